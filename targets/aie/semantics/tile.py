"""Locks and events."""

from collections.abc import Iterator

from gisel.describe.target import Target
from gisel.emulate.meanings import Behaviour, Meaning, documented
from gisel.emulate.step import ALWAYS, Step
from gisel.emulate.values import Value

_API = "AMD's API"


def meanings(target: Target) -> Iterator[Meaning]:
    for action, mnemonic in (("acquire", "ACQ"), ("release", "REL")):
        instructions = " ".join(f"{mnemonic}{cond}_mLockId_{form}" for cond in ("", "_COND") for form in ("imm", "reg"))
        yield documented(f".{action} .{action}.cond {instructions}", _lock(action), _API)
        yield documented(f".{action}.ptr .{action}.cond.ptr", _lock(action, names_buffer=True), _API)
    yield documented(".done DONE", lambda x: x.effect("done", yields_memory=True), _API)


def _lock(action: str, names_buffer: bool = False) -> Behaviour:
    def behaviour(x: Step, *inputs: Value) -> None:
        lock, value, *conditions = inputs[names_buffer:]
        for condition in conditions:
            x.require_defined(condition, "has an undefined condition")
        x.effect(action, lock, value, when=conditions[0].data != 0 if conditions else ALWAYS, yields_memory=True)

    return behaviour
