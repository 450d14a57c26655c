"""Pointer arithmetic, scalar loads and stores, and the `G_AIE_*` accesses."""

from collections.abc import Iterator

from gisel.describe.target import Target
from gisel.emulate.arrays import Array
from gisel.emulate.generic import memory as generic
from gisel.emulate.meanings import Behaviour, Meaning, documented, inferred
from gisel.emulate.step import Step
from gisel.emulate.values import Value

from .addressing import STEPPING, in_every_mode, load, moved, stepped_by_operands, stepped_by_register, store
from .names import named

_PATTERNS = "Peano's patterns"


def meanings(target: Target) -> Iterator[Meaning]:
    yield documented(named(target, r"PADD(_mod_pseudo|_imm_pseudo|[ABS]_pstm_nrm.*)"), moved, _PATTERNS)
    yield inferred(named(target, r"PADD[ABS]?_[23]D.*"), stepped_by_register, STEPPING)
    yield inferred(".add.2d .add.3d", stepped_by_operands, STEPPING)
    for kind, signed in (("", None), ("ZEXT", False), ("SEXT", True)):
        yield from _generic_loads(kind, signed)
    yield documented("G_AIE_OFFSET_STORE", lambda x, value, *address: _generic_store(x, value, moved(x, *address)))
    yield from _post_incrementing("STORE", _store_and_step)
    for size in (8, 16):
        for letter, signed in (("s", True), ("u", False)):
            yield from accesses(target, rf"LDA_([23]D_)?{letter}{size}.*", _loading(size, signed))
        yield from accesses(target, rf"ST_([23]D_)?s{size}.*", _storing(size))
    for size, form in ((32, "dms"), (64, "dml")):
        yield from accesses(target, rf"LDA_([23]D_)?{form}_lda.*", _loading(size, False))
        yield from accesses(target, rf"ST_([23]D_)?{form}_sts.*", _storing(size))


def accesses(target: Target, pattern: str, access: Behaviour) -> Iterator[Meaning]:
    """For the loads or stores whose names match, in all their addressing modes."""
    for name, behaviour in in_every_mode(target, named(target, pattern), access):
        is_stepping = "_2D" in name or "_3D" in name
        yield inferred(name, behaviour, STEPPING) if is_stepping else documented(name, behaviour, _PATTERNS)


def _is_misaligned(x: Step, address: Value) -> Array:
    """A `G_AIE_*` access stands for one instruction, which needs its natural alignment whatever the operand states."""
    size = max((-(-access.type.bits // 8) for access in x.instr.memory), default=1)
    misaligned: Array = address.data % min(1 << max(size - 1, 0).bit_length(), 64) != 0
    return misaligned


def _generic_load(x: Step, address: Value, signed: bool | None) -> Value:
    return generic.load(x, address, signed).undefined_where(_is_misaligned(x, address))


def _generic_store(x: Step, value: Value, address: Value) -> None:
    x.fault(_is_misaligned(x, address), "stores below its natural alignment")
    generic.store(x, value, address)


def _generic_loads(kind: str, signed: bool | None) -> Iterator[Meaning]:
    def load_and_step(x: Step, base: Value, *step: Value) -> list[Value]:
        return [_generic_load(x, base, signed), *stepped_by_operands(x, base, *step)]

    yield documented(f"G_AIE_OFFSET_{kind}LOAD", lambda x, *address: _generic_load(x, moved(x, *address), signed))
    yield from _post_incrementing(f"{kind}LOAD", load_and_step)


def _store_and_step(x: Step, value: Value, base: Value, *step: Value) -> list[Value]:
    _generic_store(x, value, base)
    return stepped_by_operands(x, base, *step)


def _post_incrementing(access: str, behaviour: Behaviour) -> Iterator[Meaning]:
    yield documented(f"G_AIE_POSTINC_{access}", behaviour)
    yield inferred(f"G_AIE_POSTINC_2D_{access} G_AIE_POSTINC_3D_{access}", behaviour, STEPPING)


def _loading(size: int, signed: bool) -> Behaviour:
    return lambda x, address: load(x, address, size // 8).as_scalar().extended(max(size, 32), signed)


def _storing(size: int) -> Behaviour:
    return lambda x, value, address: store(x, address, value.slice(0, size))
