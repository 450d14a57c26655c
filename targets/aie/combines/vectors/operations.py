"""Operations for which the vector unit has a cheaper one, or needs none."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gisel.combine.matching import made_by, unsigned_in
from gisel.combine.rules import Combines
from gisel.generic import opcodes as g
from gisel.mir.types import S16, S32

from ...generic import G_AIE_BROADCAST_VECTOR, G_AIE_INSERT_VECTOR_ELT, G_AIE_SEXT_EXTRACT_VECTOR_ELT, G_AIE_VSEL
from ...legality.core import own_intrinsic
from ...legality.vector_unit import sized
from .pieces import HALF_BITS, fills_register, split_off

if TYPE_CHECKING:
    from gisel.combine.combiner import Combiner
    from gisel.combine.rules import Rewrite
    from gisel.mir.instruction import Instr
    from gisel.mir.registers import Reg

RULES = Combines()

LANEWISE_BF16 = 60
"""The multiplier's conf word for that on AIE2P."""
_NEGATIONS_FOLLOWED = 8


def _broadcast_number(vector: Reg) -> int | None:
    filling = made_by(vector, G_AIE_BROADCAST_VECTOR)
    return unsigned_in(filling.reg(1)) if filling and filling.type(1) is S32 and vector.type.lane_bits <= 32 else None


@RULES.on(g.G_SHL, example="SHL.v32s16(v, AIE_BROADCAST_VECTOR(s32(3)))")
def shift_by_doubling(instr: Instr, c: Combiner) -> Rewrite:
    """The vector unit shifts no lanes."""
    amount = _broadcast_number(instr.reg(2))
    if amount is None or amount >= min(instr.type(0).lane_bits, 1 << instr.type(2).lane_bits):
        return None

    def double() -> Reg:
        value = instr.reg(1)
        for _ in range(amount):
            value = c.insert(g.G_ADD, [c.new(value.type)], [value, value]).reg(0)
        return c.copy(instr.reg(0), value)

    return double


@RULES.on(g.G_XOR, example="XOR.v64s8(v, AIE_BROADCAST_VECTOR(s32(128)))")
def sign_flip_by_addition(instr: Instr, c: Combiner) -> Rewrite:
    """The vector unit has no exclusive or, and the carry out of the top bit is lost."""
    if _broadcast_number(instr.reg(2)) != 1 << instr.type(0).lane_bits - 1:
        return None
    return lambda: c.add(instr.reg(1), instr.reg(2), instr.reg(0))


@RULES.on(G_AIE_VSEL, example="AIE_VSEL.v16s32(v, w, s32(255))")
def choice_of_halves(instr: Instr, c: Combiner) -> Rewrite:
    result, (*choices, mask) = instr.reg(0), instr.sources
    picks, middle = unsigned_in(mask), result.type.lanes // 2
    if picks is None or not fills_register(result.type) or result.type.bits < HALF_BITS:
        return None
    side_of = {0: 0, (1 << middle) - 1: 1}
    high, low = [side_of.get(half) for half in divmod(picks, 1 << middle)]
    if low is None or high is None:
        return None
    if low == high:
        return c.as_copy(result, choices[low])

    def join() -> Reg:
        half, taken = result.type.with_lanes(middle), {low: 0, high: 1}
        parts = [split_off(c, c.new(half), choice, taken[side]) for side, choice in enumerate(choices)]
        return c.merge(result, [parts[low], parts[high]])

    return join


@RULES.on(g.G_INTRINSIC, example="INTRINSIC.v16s32('vshift.I512.I512', v, w, s32(0), s32(0))")
def shift_by_no_bytes(instr: Instr, c: Combiner) -> Rewrite:
    if not instr.operation.name.endswith(".vshift.I512.I512") or not c.is_enabled("aie-combine-vec-shift-by-zero"):
        return None
    is_still = all(unsigned_in(instr.named(name)) == 0 for name in ("step", "shift"))
    return c.as_copy(instr.reg(0), instr.named("lhs")) if is_still else None


def _signed_bf16(factor: Reg) -> tuple[Reg, bool] | None:
    """The bf16 value that was extended to give this one, and whether it was negated too."""
    for negations in range(_NEGATIONS_FOLLOWED):
        step = made_by(factor, g.G_FNEG, g.G_FPEXT)
        if step is None:
            break
        factor = step.reg(1)
        if step.opcode is g.G_FPEXT:
            return (factor, negations % 2 == 1) if factor.type is S16 else None
    return None


@RULES.on(g.G_FMUL, example="FMUL(FNEG(FPEXT(x.s16)), FPEXT(y.s16))", only=["aie2p"])
def product_of_bf16(instr: Instr, c: Combiner) -> Rewrite:
    """The multiplier gives such a product as a float, which saves a call."""
    lhs, rhs = map(_signed_bf16, instr.sources)
    if lhs is None or rhs is None or instr.type(0) is not S32:
        return None
    name = f"I512.I512.ACC1024.bf.{'mul' if lhs[1] == rhs[1] else 'negmul'}.conf"

    def in_first_lane(factor: Reg) -> Reg:
        word = c.anyext(S32, factor)
        if c.is_enabled("aie-prefer-broadcast-over-insert"):
            return c.op(G_AIE_BROADCAST_VECTOR, sized(S16), word)
        first = c.constant(S32, 0)
        return c.op(G_AIE_INSERT_VECTOR_ELT, sized(S16), c.undef(sized(S16)), word, first)

    def multiply() -> Reg:
        inputs = in_first_lane(lhs[0]), in_first_lane(rhs[0]), c.constant(S32, LANEWISE_BF16)
        [products] = c.intrinsic(own_intrinsic(c.target, name), [sized(S16).with_element(S32)], *inputs)
        return c.op(G_AIE_SEXT_EXTRACT_VECTOR_ELT, S32, products, c.constant(S32, 0))

    return multiply
