"""Two steps in a row by variable amounts become one. The amounts are added once, where both are known."""

from __future__ import annotations

from gisel.combine.rules import Combines
from gisel.generic import opcodes as g
from gisel.mir.opcode import META
from gisel.mir.registers import NO_REG
from gisel.mir.types import S16, S32

from ...generic import G_AIE_POSTINC_LOAD, G_AIE_POSTINC_STORE

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gisel.combine.combiner import Combiner
    from gisel.combine.rules import Rewrite
    from gisel.mir.instruction import Instr
    from gisel.mir.registers import Reg

RULES = Combines()
AFTER_ACCESSES = Combines()


def _untruncated(offset: Reg) -> Reg | None:
    definition = offset.definition
    if definition is None or definition.opcode is not g.G_TRUNC or definition.type(1) is not S32:
        return None
    return definition.reg(1)


def _addend(offset: Reg) -> Reg | None:
    """A register with this offset's value that the scalar unit can add at no cost."""
    load = offset.definition
    if load is not None and load.opcode is g.G_ZEXTLOAD and load.memory and load.memory[0].type is S16:
        return offset
    return _untruncated(offset)


def _later(one: Reg | None, other: Reg | None, c: Combiner) -> Instr | None:
    """Of two definitions that both dominate an instruction, the one that the other dominates."""
    if one is None or other is None or one.definition is None or other.definition is None:
        return None
    return other.definition if c.dominates(one.definition, other.definition) else one.definition


def _build_sum(addends: list[Reg], after: Instr, like: Reg, c: Combiner) -> Reg:
    while after.next is not None and after.next.opcode is g.G_PHI:
        after = after.next
    c.after(after)
    left, right = (each if each.type is S32 else c.zext(S32, each) for each in addends)
    return c.trunc(like.type, c.add(left, right))


@RULES.on(g.G_PTR_ADD, example="PTR_ADD.p0(PTR_ADD(p, TRUNC.s20(x.s32)), TRUNC.s20(y.s32))")
def sum_of_strides(step: Instr, c: Combiner) -> Rewrite:
    """Only within a block: an earlier step may lie outside a loop that the sum would be in."""
    first = step.reg(1).definition
    if first is None or first.opcode is not g.G_PTR_ADD or first.block is not step.block:
        return None
    one, other = _addend(first.reg(2)), _addend(step.reg(2))
    place = _later(one, other, c)
    if one is None or other is None or place is None:
        return None

    def rewrite() -> None:
        total = _build_sum([one, other], place, step.reg(2), c)
        c.before(step)
        c.ptr_add(first.reg(1), total, step.reg(0))

    return rewrite


@AFTER_ACCESSES.on(
    g.G_PTR_ADD, example="n = TRUNC.s20(y.s32); PTR_ADD.p0(AIE_POSTINC_STORE(y, p, TRUNC.s20(x.s32)), n)"
)
def stride_into_increment(step: Instr, c: Combiner) -> Rewrite:
    """The access makes both steps, if the second amount is known by then."""
    middle = step.reg(1)
    access = middle.definition
    if access is None or access.opcode not in (G_AIE_POSTINC_LOAD, G_AIE_POSTINC_STORE):
        return None
    one, other = _untruncated(access.named("offset")), _untruncated(step.reg(2))
    place = _later(one, other, c)
    if one is None or other is None or place is None or place is access or not c.dominates(place, access):
        return None
    if access.named("next") is not middle or any(u is not step and not u.opcode.traits & META for u in middle.users):
        return None

    def rewrite() -> None:
        total = _build_sum([one, other] if other.definition is place else [other, one], place, step.reg(2), c)
        end = step.reg(0)
        step.erase()
        middle.replace_uses_with(NO_REG)
        access.set_reg(access.index_of("offset"), total)
        access.set_reg(access.index_of("next"), end)

    return rewrite
