"""Comparisons, selections and branches."""

from __future__ import annotations

from ...generic import opcodes as g
from ...generic.folding import fold_compare
from ...generic.queries import constant_behind, constant_of
from ...mir.block import Block
from ...mir.instruction import Instr
from ...mir.operands import FLOAT_PREDICATES, INT_PREDICATES, Predicate, to_signed
from ...mir.registers import Reg
from ...mir.types import S1
from ..combiner import Combiner
from ..matching import (
    are_equal,
    exponent_in,
    made_by,
    made_for_one_use,
    number_in,
    ones,
    unsigned_in,
)
from ..rules import Combines, Rewrite
from .casts import resized

RULES = Combines()
_OPPOSITES = {"eq": "ne", "ugt": "ule", "uge": "ult", "sgt": "sle", "sge": "slt"}
_OPPOSITES |= {second: first for first, second in _OPPOSITES.items()}
_MIRRORED = str.maketrans("gl", "lg")


def _opposite(predicate: Predicate) -> Predicate:
    if not predicate.is_float:
        return INT_PREDICATES[_OPPOSITES[predicate.name]]
    # A float predicate's position has a bit for each of the four outcomes that it accepts.
    listed = list(FLOAT_PREDICATES.values())
    return listed[-1 - listed.index(predicate)]


def _bounds(c: Combiner, reg: Reg, is_signed: bool) -> tuple[int, int]:
    zeros, known_ones = c.known(reg)
    bits = reg.type.lane_bits
    least, most = known_ones, ~zeros & ones(bits)
    if not is_signed:
        return least, most
    open_sign = (least ^ most) & 1 << (bits - 1)
    return to_signed(least | open_sign, bits), to_signed(most & ~open_sign, bits)


@RULES.on(g.G_ICMP, example="ICMP.s1(ult, LSHR.s32(x, 24), s32(256))")
def decided_comparison(instr: Instr, c: Combiner) -> Rewrite:
    name, bits = instr.predicate(1).name, instr.type(2).bits
    if not instr.type(2).is_scalar or c.known(instr.reg(3)) == (0, 0):
        return None
    (least, most), (other_least, other_most) = [_bounds(c, each, name[0] == "s") for each in instr.sources]
    if name in ("eq", "ne"):
        if most < other_least or other_most < least:
            return c.as_constant(instr.reg(0), name == "ne")
        return c.as_constant(instr.reg(0), name == "eq") if least == most == other_least == other_most else None
    extremes = {fold_compare(name, least, other_most, bits), fold_compare(name, most, other_least, bits)}
    return c.as_constant(instr.reg(0), int(extremes.pop())) if len(extremes) == 1 else None


@RULES.on(g.G_ICMP, example="ICMP.s1(slt, s32(5), x.s32)")
def compare_constant_on_the_right(instr: Instr, c: Combiner) -> Rewrite:
    lhs, rhs = instr.sources
    if constant_behind(lhs) is None or constant_behind(rhs) is not None:
        return None
    mirrored = INT_PREDICATES[instr.predicate(1).name.translate(_MIRRORED)]
    return lambda: instr.set_operands([instr.reg(0), mirrored, rhs, lhs], 1)


@RULES.on(g.G_ICMP, example="ICMP(ne, AND(x, 1), 0)")
def comparison_of_truth(instr: Instr, c: Combiner) -> Rewrite:
    truth, result = instr.reg(2), instr.reg(0)
    if (instr.predicate(1).name, constant_of(instr.reg(3))) not in (("ne", 0), ("eq", 1)) or not truth.type.is_scalar:
        return None
    is_truth = c.known(truth)[0] | 1 == ones(truth.type.bits) and truth.type.bits > 1
    return resized(c, g.G_ZEXT, result, truth) if is_truth else None


@RULES.on(g.G_XOR, example="XOR.s1(ICMP(sge, x.s32, y.s32), 1)")
def inverted_comparison(instr: Instr, c: Combiner) -> Rewrite:
    compare = made_for_one_use(instr.reg(1), g.G_ICMP, g.G_FCMP)
    if compare is None or instr.type(0).is_vector or unsigned_in(instr.reg(2)) != 1:
        return None

    def invert() -> Reg:
        compare.set_operand(1, _opposite(compare.predicate(1)))
        return compare.reg(0)

    return invert


@RULES.on(g.G_SELECT, example="SELECT(s1(0), x, y)")
def decided_selection(instr: Instr, c: Combiner) -> Rewrite:
    condition, if_true, if_false = instr.sources
    if are_equal(if_true, if_false):
        return if_true
    truth = number_in(condition)
    return None if truth is None else if_true if truth else if_false


@RULES.on(g.G_SELECT, example="SELECT(t.s1, 8, 7)")
def selection_of_neighbours(instr: Instr, c: Combiner) -> Rewrite:
    """Constants that differ by one are the second plus the extended condition."""
    result, (condition, if_true, if_false) = instr.reg(0), instr.sources
    first, second = constant_of(if_true), constant_of(if_false)
    if first is None or second is None or condition.type is not S1 or not result.type.is_scalar or c.is_legalized:
        return None
    step = to_signed(first - second, result.type.bits)
    if abs(step) != 1:
        return None
    extension = g.G_ZEXT if step == 1 else g.G_SEXT
    if first == 0:
        return lambda: c.resize(g.G_SEXT if step == 1 else g.G_ZEXT, result, c.xor(condition, -1))
    return lambda: c.add(c.resize(extension, result.type, condition), if_false, result)


@RULES.on(g.G_SELECT, example="SELECT(t.s1, 16, 0); SELECT(t, -1, 40); SELECT(t, 40, -1)")
def selection_of_bits(instr: Instr, c: Combiner) -> Rewrite:
    """One bit or none is the shifted condition, and all bits or some are a union with it."""
    result, (condition, if_true, if_false) = instr.reg(0), instr.sources
    first, second, type = constant_of(if_true), constant_of(if_false), instr.type(0)
    if first is None or second is None or condition.type is not S1 or not type.is_scalar or c.is_legalized:
        return None
    if second == 0 and (exponent := exponent_in(if_true)):
        return lambda: c.shl(c.zext(type, condition), exponent, result)
    if first == -1:
        return lambda: c.or_(c.resize(g.G_SEXT, type, condition), if_false, result)
    return (lambda: c.or_(c.resize(g.G_SEXT, type, c.xor(condition, -1)), if_true, result)) if second == -1 else None


@RULES.on(g.G_SELECT, example="SELECT.s1(t, u, 0); SELECT.s1(t, 1, v)")
def selection_of_truths(instr: Instr, c: Combiner) -> Rewrite:
    """The other operand is frozen, as logic would pass on an undefined value that was not selected."""
    result, (condition, if_true, if_false) = instr.reg(0), instr.sources
    if result.type is not S1 or condition.type is not S1 or c.is_legalized:
        return None
    if if_true is condition or unsigned_in(if_true) == 1:
        return lambda: c.or_(condition, c.op(g.G_FREEZE, S1, if_false), result)
    if if_false is condition or unsigned_in(if_false) == 0:
        return lambda: c.and_(condition, c.op(g.G_FREEZE, S1, if_true), result)
    return None


@RULES.on(g.G_BRCOND, example="BRCOND(t.s1, 1); BR(2); block; STORE(x, p.p0); block; COPY(x)")
def fall_through_when_true(instr: Instr, c: Combiner) -> Rewrite:
    jump, taken, condition = instr.next, instr.operands[1], instr.reg(0)
    if jump is None or jump.opcode is not g.G_BR or not isinstance(taken, Block) or jump.operands[0] is taken:
        return None
    # A wider condition is inverted by its lowest bit only if that is all it has.
    if taken.number != instr.parent.number + 1 or c.known(condition)[0] | 1 != ones(condition.type.bits):
        return None
    if not c.allows(g.G_XOR, condition.type) or _may_count_down(condition):
        return None

    def invert() -> None:
        instr.set_operands([c.xor(condition, 1), jump.operands[0]], 0)
        jump.set_operand(0, taken)

    return invert


def _may_count_down(condition: Reg) -> bool:
    """The branch of a counted loop is selected together with its intrinsic, and only the way round that it came."""
    while source := made_by(condition, g.COPY, g.G_ASSERT_ZEXT):
        condition = source.reg(1)
    test = made_by(condition, g.G_ICMP)
    call = made_by(test.reg(2) if test else condition, g.G_INTRINSIC_W_SIDE_EFFECTS)
    return call is not None and (test is None or call.operation.own_name == "llvm.loop.decrement.reg")
