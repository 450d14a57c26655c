"""Accesses, the steps that move a pointer, and the one instruction that a pair of them becomes."""

from __future__ import annotations

from gisel.generic import opcodes as g
from gisel.generic.queries import constant_behind
from gisel.mir.builder import Inserter
from gisel.mir.operands import to_signed

from ... import generic as aie

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gisel.describe.context import Context
    from gisel.mir.instruction import Instr
    from gisel.mir.opcode import Opcode
    from gisel.mir.registers import Reg

PLAIN = (g.G_LOAD, g.G_ZEXTLOAD, g.G_SEXTLOAD, g.G_STORE)
_FORMS: dict[tuple[str, Opcode], Opcode] = {
    (mode, plain): getattr(aie, f"G_AIE_{mode}_{plain.name.removeprefix('G_')}")
    for mode in ("OFFSET", "POSTINC", "POSTINC_2D", "POSTINC_3D")
    for plain in PLAIN
}
WITH_OFFSET = frozenset(_FORMS["OFFSET", plain] for plain in PLAIN)
WITH_INCREMENT = frozenset(_FORMS["POSTINC", plain] for plain in PLAIN)
_ITERATORS = {".add.2d": "POSTINC_2D", ".add.3d": "POSTINC_3D"}

_WIDEST_VALUE = 2048
_WIDEST_PIECE = 64
_IMMEDIATES = range(-8, 8)
"""In units of the bytes that one instruction moves."""
_LONGEST_CHAIN = 64

MODES_ARE_CHOSEN = "addressingModesChosen"
"""A property of a function that has been through `aie-ptr-mod-opt`. MIR does not record it."""


def is_on(context: Context, flag: str) -> bool:
    """For the switches that are on unless the command line says otherwise."""
    return bool(context.options.get(flag, True))


def is_foldable(instr: Instr) -> bool:
    """Whether it is a plain load or store that has forms with an offset and with an increment."""
    return instr.opcode in PLAIN and len(instr.memory) == 1 and instr.type(0).bits <= _WIDEST_VALUE


def mode_of(step: Instr) -> str:
    """The addressing mode that moves a pointer as this instruction does, or "" if it is no step."""
    if step.opcode is g.G_INTRINSIC:
        return _ITERATORS.get(step.operation.name[-len(".add.2d") :], "")
    return "POSTINC" if step.opcode is g.G_PTR_ADD else ""


def base_of(step: Instr) -> Reg:
    return step.reg(step.first_input)


def distance_of(step: Instr | None) -> int | None:
    """The constant that a `G_PTR_ADD` adds."""
    return constant_behind(step.reg(2)) if step is not None and step.opcode is g.G_PTR_ADD else None


def root_of(pointer: Reg, past_accesses: bool = False) -> tuple[Reg, int]:
    """The pointer from which a chain of constant steps leads to this one, and their sum."""
    total = 0
    for _ in range(_LONGEST_CHAIN):
        step = pointer.definition
        if step is None:
            break
        if past_accesses and step.opcode in WITH_INCREMENT and step.named("next") is pointer:
            base, distance = step.named("base"), constant_behind(step.named("offset"))
        elif step.opcode is g.G_PTR_ADD:
            base, distance = step.reg(1), distance_of(step)
        else:
            break
        if distance is None:
            break
        pointer, total = base, total + distance
    return pointer, to_signed(total, pointer.type.bits)


def bytes_moved(access: Instr) -> int:
    """A 20-bit value takes a whole word."""
    size = access.memory[0].type.size_in_bytes
    return 4 if size == 3 else size


def fits_immediate(access: Instr, distance: int, increments: bool) -> bool:
    """A wide access goes in pieces. Each has its own offset, but only one moves the pointer."""
    size = bytes_moved(access)
    if size not in ((1, 2, 4, 16, 32, 64, 128, 256) if access.opcode in (g.G_LOAD, g.G_STORE) else (1, 2)):
        return False
    unit = min(size, _WIDEST_PIECE)
    last = distance if increments else distance + size - unit
    return distance % unit == 0 and distance // unit in _IMMEDIATES and last // unit in _IMMEDIATES


def fold_offset(access: Instr, step: Instr) -> Instr:
    """`step` is the `G_PTR_ADD` that gives the address. It stays, for its other users."""
    return _replace(access, "OFFSET", [], step.sources, access)


def fold_increment(access: Instr, step: Instr, before: Instr | None) -> Instr:
    """`step` starts from the address. Both give way to one instruction at `before`."""
    folded = _replace(access, mode_of(step), step.results, step.sources, before)
    step.erase()
    return folded


def _replace(access: Instr, mode: str, moved: list[Reg], address: list[Reg], before: Instr | None) -> Instr:
    inserter = Inserter(access.parent.function)
    inserter.at(access.parent, before)
    inserter.line = access.line
    stored = [access.reg(0)] if access.opcode is g.G_STORE else []
    folded = inserter.insert(_FORMS[mode, access.opcode], access.results + moved, stored + address, 0, access.memory)
    folded.trailer = access.trailer
    access.erase()
    return folded
