"""Locks, events, and the tile's own registers."""

from collections.abc import Iterator

from gisel.describe.target import Target
from gisel.emulate.meanings import Behaviour, Meaning, documented
from gisel.emulate.step import ALWAYS, Step
from gisel.emulate.values import Value, constant

from .addressing import POINTER_BITS
from .memory import accesses

_API = "AMD's API"
_EVENTS = ("event0", "event1", "WARNING", "ERROR")


def meanings(target: Target) -> Iterator[Meaning]:
    for action, mnemonic in (("acquire", "ACQ"), ("release", "REL")):
        instructions = " ".join(f"{mnemonic}{cond}_mLockId_{form}" for cond in ("", "_COND") for form in ("imm", "reg"))
        yield documented(f".{action} .{action}.cond {instructions}", _lock(action), _API)
        yield documented(f".{action}.ptr .{action}.cond.ptr", _lock(action, names_buffer=True), _API)
    yield documented(".done DONE", lambda x: x.effect("done", yields_memory=True), _API)
    yield documented(".event", lambda x, number: x.effect("event", number), _API)
    yield from (documented(f"EVENT_{name}", _event(number), _API) for number, name in enumerate(_EVENTS))
    yield documented(".get.coreid", lambda x: x.read("core_id").extended(32), _API)
    yield documented("MOV_alu_mv_mv_mv_cntr2l", _read_cycles, _API)
    yield documented(".read.tm", _read_tile_memory, _API)
    yield documented(".write.tm", _write_tile_memory, _API)
    yield from accesses(target, r"LDA_TM_.*", _read_tile_memory)
    yield from accesses(target, r"ST_TM_.*", _write_tile_memory)


def _event(number: int) -> Behaviour:
    return lambda x: x.effect("event", constant(number, 32))


def _read_cycles(x: Step) -> Value:
    x.effect("get.cycles")
    return x.incoming("cycles", 64)


def _read_tile_memory(x: Step, address: Value) -> Value:
    """These are registers of the tile's devices, so a read need not give what was written."""
    x.effect("read.tm", address.extended(POINTER_BITS))
    return x.incoming("tile memory", 32)


def _write_tile_memory(x: Step, value: Value, address: Value) -> None:
    x.effect("write.tm", value, address.extended(POINTER_BITS))


def _lock(action: str, names_buffer: bool = False) -> Behaviour:
    def behaviour(x: Step, *inputs: Value) -> None:
        lock, value, *conditions = inputs[names_buffer:]
        for condition in conditions:
            x.require_defined(condition, "has an undefined condition")
        x.effect(action, lock, value, when=conditions[0].data != 0 if conditions else ALWAYS, yields_memory=True)

    return behaviour
