"""The fallback chains of scalar integers and addresses. Everything ends up in the target's word."""

from __future__ import annotations

from ...generic import opcodes as g
from ...mir.instruction import Instr
from ...mir.registers import register_in
from ...mir.types import Type, scalar
from ..actions.lanewise import DIVISIONS, INTEGERS
from ..conditions import Condition, about, type_in
from ..rewriter import Rewriter
from ..rules import Chain
from .table import Fallback

_SUMS_WITH_CARRY = (g.G_UADDO, g.G_USUBO, g.G_UADDE, g.G_USUBE, g.G_SADDO, g.G_SSUBO, g.G_SADDE, g.G_SSUBE)
_BUILT_FROM_OTHERS = (
    *(g.G_SMIN, g.G_SMAX, g.G_UMIN, g.G_UMAX, g.G_ABS, g.G_ABDS, g.G_ABDU, g.G_SCMP, g.G_UCMP, g.G_SEXT_INREG),
    *(g.G_UADDSAT, g.G_USUBSAT, g.G_SADDSAT, g.G_SSUBSAT, g.G_USHLSAT, g.G_SSHLSAT, g.G_UMULH, g.G_SMULH),
    *(g.G_UAVGFLOOR, g.G_SAVGFLOOR, g.G_UAVGCEIL, g.G_SAVGCEIL, g.G_SDIVREM, g.G_UDIVREM),
    *(g.G_TRUNC_SSAT_S, g.G_TRUNC_SSAT_U, g.G_TRUNC_USAT_U),
    *(
        g.G_SMULFIX,
        g.G_UMULFIX,
        g.G_SMULFIXSAT,
        g.G_UMULFIXSAT,
        g.G_SDIVFIX,
        g.G_UDIVFIX,
        g.G_SDIVFIXSAT,
        g.G_UDIVFIXSAT,
    ),
    *(g.G_FSHL, g.G_FSHR, g.G_ROTL, g.G_ROTR, g.G_SBFX, g.G_UBFX, g.G_CTLS),
)
_COUNTS = (g.G_CTLZ, g.G_CTLZ_ZERO_UNDEF, g.G_CTTZ, g.G_CTTZ_ZERO_UNDEF, g.G_CTPOP)


def define(rules: Fallback) -> None:
    word = rules.word
    pair = scalar(2 * word.bits)
    has_pointer = Condition("an operand is a pointer", lambda query: any(type.is_pointer for type in query.types))
    arithmetic = [opcode for opcode in INTEGERS + DIVISIONS if opcode not in (g.G_PTR_ADD, g.G_PTRMASK)]
    rules(*arithmetic, g.G_SELECT, g.G_FREEZE).custom_if(has_pointer, on_integers)
    in_words(rules(g.G_CONSTANT, g.G_FREEZE, g.G_PHI, g.G_ADD, g.G_SUB, g.G_AND, g.G_OR, g.G_XOR), word)
    in_words(rules(g.G_SHL, g.G_LSHR, g.G_ASHR).clamp_scalar(word, of="amount"), word)
    in_words(rules(g.G_SELECT).clamp_scalar(word, of="condition"), word)
    in_words(rules(g.G_ICMP).clamp_scalar(word), word, of="lhs")
    to_whole_words(rules(g.G_MUL), word).libcall_for(word, pair).max_scalar(word)
    to_whole_words(rules(g.G_SDIV, g.G_UDIV, g.G_SREM, g.G_UREM), word).libcall_for(word, pair).lower()
    to_whole_words(rules(g.G_UMULO, g.G_SMULO), word).lower()
    in_words(rules(*_COUNTS).clamp_scalar(word), word, of="src").lower()
    in_words(rules(g.G_BSWAP, g.G_BITREVERSE), word).lower()
    rules(*_SUMS_WITH_CARRY, *_BUILT_FROM_OTHERS).lower()
    rules(g.G_BRCOND).clamp_scalar(word)
    rules(g.G_CONSTANT_FOLD_BARRIER).custom(pass_on)
    _define_addresses(rules)


def to_whole_words(chain: Chain, word: Type, of: str = "") -> Chain:
    is_ragged = about(
        of, f"is a scalar and no whole number of {word}", lambda t: t.is_scalar and t.bits % word.bits > 0
    )
    return chain.widen_if(is_ragged, lambda type, _: scalar(type.bits + -type.bits % word.bits), of)


def in_words(chain: Chain, word: Type, of: str = "") -> Chain:
    return to_whole_words(chain, word, of).max_scalar(word, of)


def _define_addresses(rules: Fallback) -> None:
    offset = scalar(rules.target.pointer_bits)
    rules(g.G_PTR_ADD).clamp_scalar(offset, of="offset")
    rules(g.G_INTTOPTR).clamp_scalar(offset, of="src")
    rules(g.G_PTRTOINT).clamp_scalar(offset)
    rules(g.G_PTRMASK).max_scalar(offset, of="mask").lower_if(type_in(offset, of="mask")).custom(extend_mask)


def on_integers(b: Rewriter, instr: Instr) -> None:
    """Pointers are converted on the way in and out."""
    registers = [(index, register_in(operand)) for index, operand in enumerate(instr.operands)]
    for index, reg in reversed(registers):
        if reg is not None and reg.type.element.is_pointer:
            integers = reg.type.with_lane_bits(reg.type.lane_bits)
            b.before(instr)
            if index < instr.result_count:
                b.convert_result(instr, integers, g.G_INTTOPTR, index)
            else:
                b.convert_input(instr, index, g.G_PTRTOINT, integers)


def pass_on(b: Rewriter, instr: Instr) -> None:
    b.copy(instr.reg(0), instr.reg(1))


def extend_mask(b: Rewriter, instr: Instr) -> None:
    """It clears no bit above its own."""
    mask = instr.reg(2)
    instr.set_reg(2, b.or_(b.anyext(scalar(instr.type(0).bits), mask), -1 << mask.type.bits))
