"""A vector access ignores the low bits of its address, so a mask that clears only those can go."""

from __future__ import annotations

from gisel.generic import opcodes as g
from gisel.generic.queries import constant_behind
from gisel.select.patterns import Preparation

from ..generic import G_AIE_OFFSET_LOAD, G_AIE_OFFSET_STORE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gisel.mir.builder import Inserter
    from gisel.mir.instruction import Instr
    from gisel.mir.registers import Reg

_ACCESSES = (g.G_LOAD, g.G_STORE, G_AIE_OFFSET_LOAD, G_AIE_OFFSET_STORE)
_CASTS = (g.COPY, g.G_TRUNC, g.G_ANYEXT, g.G_ZEXT)
_ADDRESS_BITS = 20


def _source(value: Reg) -> Instr | None:
    """What computes the address bits of a value."""
    instr = value.definition
    while instr is not None and instr.opcode in _CASTS and instr.reg(1).type.bits >= _ADDRESS_BITS:
        instr = instr.reg(1).definition
    return instr


def _is_multiple(offset: Reg, alignment: int) -> bool:
    number = constant_behind(offset)
    return number is not None and number % alignment == 0


def _ignores(access: Instr, pointer: Reg, alignment: int) -> bool:
    if access.opcode not in _ACCESSES or not access.reg(0).type.is_vector or access.reg(1) is not pointer:
        return False
    size = access.reg(0).type.bits // 8
    return (
        size >= 16
        and alignment <= min(size, 64)
        and all(_is_multiple(each, alignment) for each in access.sources[1 + (not access.results) :])
    )


def absorb_address_mask(cast: Instr, inserter: Inserter) -> bool:
    masking = _source(cast.reg(1))
    if masking is None or masking.opcode is not g.G_AND:
        return False
    alignment, origin = -(constant_behind(masking.reg(2)) or 0), _source(masking.reg(1))
    if alignment <= 0 or alignment & (alignment - 1) or origin is None or origin.opcode is not g.G_PTRTOINT:
        return False
    masked, unmasked = cast.reg(0), origin.reg(1)
    changed = False
    for user in list(masked.users):
        if _ignores(user, masked, alignment):
            user.set_operand(1, unmasked)
            changed = True
        elif user.opcode is g.G_PTR_ADD and _is_multiple(user.reg(2), alignment):
            moved = user.reg(0)
            for access in [each for each in moved.users if _ignores(each, moved, alignment)]:
                rebuilt = inserter.function.new_reg(moved.type)
                rebuilt.bank = moved.bank
                inserter.before(access)
                inserter.insert(g.G_PTR_ADD, [rebuilt], [unmasked, user.reg(2)])
                access.set_operand(1, rebuilt)
                changed = True
    return changed


ABSORB_ADDRESS_MASK = Preparation(g.G_INTTOPTR, absorb_address_mask, "aie-isel-absorb-addr-truncating-mask")
