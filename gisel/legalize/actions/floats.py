"""Computes floats in another format, or lowers them to simpler operations and to their bits."""

from __future__ import annotations

from functools import reduce
from typing import Final

from ...generic import opcodes as g
from ...mir.instruction import Instr
from ...mir.operands import FloatConst
from ...mir.registers import Reg
from ...mir.types import Type
from ..rewriter import Declined, Rewriter
from .lower_arithmetic import least_signed
from .table import expands, retypes
from .widen import widen_operands

_ARITHMETIC: Final = (
    *(g.G_FADD, g.G_FSUB, g.G_FMUL, g.G_FDIV, g.G_FREM, g.G_FSQRT, g.G_FNEG, g.G_FABS, g.G_FCANONICALIZE),
    *(g.G_FMINNUM, g.G_FMAXNUM, g.G_FMINNUM_IEEE, g.G_FMAXNUM_IEEE),
    *(g.G_FMINIMUM, g.G_FMAXIMUM, g.G_FMINIMUMNUM, g.G_FMAXIMUMNUM),
    *(g.G_FCEIL, g.G_FFLOOR, g.G_FRINT, g.G_FNEARBYINT),
    *(g.G_INTRINSIC_TRUNC, g.G_INTRINSIC_ROUND, g.G_INTRINSIC_ROUNDEVEN, g.G_FMODF),
    *(g.G_FPOW, g.G_FEXP, g.G_FEXP2, g.G_FEXP10, g.G_FLOG, g.G_FLOG2, g.G_FLOG10),
    *(g.G_FSIN, g.G_FCOS, g.G_FSINCOS, g.G_FTAN, g.G_FASIN, g.G_FACOS, g.G_FATAN, g.G_FATAN2),
    *(g.G_FSINH, g.G_FCOSH, g.G_FTANH),
)
"""`G_FMA` and `G_FMAD` are not among them: in a wider format they would round differently."""

_TO_INTEGERS: Final = (g.G_FPTOSI, g.G_FPTOUI, g.G_LROUND, g.G_LLROUND, g.G_INTRINSIC_LRINT, g.G_INTRINSIC_LLRINT)
_WITH_EXPONENT: Final = (g.G_FPOWI, g.G_FLDEXP, g.G_FFREXP)

# Whether it is a minimum, and whether a NaN loses against a number.
_ORDERED_EXTREMA: Final = {
    **{g.G_FMINIMUM: (True, False), g.G_FMINIMUMNUM: (True, True), g.G_FMINNUM_IEEE: (True, True)},
    **{g.G_FMAXIMUM: (False, False), g.G_FMAXIMUMNUM: (False, True), g.G_FMAXNUM_IEEE: (False, True)},
}

_FORMATS: Final = {32: "float", 64: "double", 128: "fp128"}
_FRACTION_BITS: Final = {"half": 10, "bfloat": 7, "float": 23, "double": 52, "fp128": 112}


@retypes("widen", *_ARITHMETIC, *_WITH_EXPONENT, *_TO_INTEGERS, g.G_FCMP, g.G_SITOFP, g.G_UITOFP)
def _widen(b: Rewriter, instr: Instr, index: int, wide: Type) -> None:
    gives_integer = instr.opcode in _TO_INTEGERS or instr.opcode is g.G_FCMP
    if bool(index) == gives_integer:
        widen_operands(b, instr, index, wide, g.G_FPEXT, g.G_FPTRUNC)
    else:
        widen_operands(b, instr, index, wide, g.G_ZEXT if instr.opcode is g.G_UITOFP else g.G_SEXT)


@retypes("widen", g.G_FPTOSI_SAT, g.G_FPTOUI_SAT)
def _widen_saturating(b: Rewriter, instr: Instr, index: int, wide: Type) -> None:
    if not index:
        raise Declined("a wider result would saturate at other limits")
    b.convert_input(instr, 1, g.G_FPEXT, wide)


@retypes("widen", g.G_FCONSTANT)
def _widen_constant(b: Rewriter, instr: Instr, index: int, wide: Type) -> None:
    _constant_as_integer(b, instr)


@retypes("narrow", g.G_FPEXT, g.G_FCMP, g.G_IS_FPCLASS)
def _narrow_result(b: Rewriter, instr: Instr, index: int, narrow: Type) -> None:
    if index:
        raise Declined("a float cannot be read in parts")
    b.convert_result(instr, narrow, g.G_FPEXT if instr.opcode is g.G_FPEXT else g.G_ZEXT)


@retypes("narrow", g.G_FLDEXP)
def _narrow_exponent(b: Rewriter, instr: Instr, index: int, narrow: Type) -> None:
    """Exponents past these limits all give zero or infinity."""
    if index == 0:
        raise Declined("a float cannot be computed in parts")
    least = least_signed(narrow)
    instr.set_reg(2, b.trunc(narrow, b.binary(g.G_SMIN, b.binary(g.G_SMAX, instr.reg(2), least), ~least)))


@expands("lower", g.G_FCONSTANT)
def _constant_as_integer(b: Rewriter, instr: Instr) -> None:
    value = instr.operands[1]
    assert isinstance(value, FloatConst)
    b.constant(instr.reg(0), value.encoding)


# Signs


@expands("lower", g.G_FNEG)
def _negation(b: Rewriter, instr: Instr) -> None:
    b.xor(instr.reg(1), least_signed(instr.type(0)), instr.reg(0))


@expands("lower", g.G_FABS)
def _magnitude(b: Rewriter, instr: Instr) -> None:
    b.and_(instr.reg(1), ~least_signed(instr.type(0)), instr.reg(0))


@expands("lower", g.G_FCOPYSIGN)
def _sign_of_another(b: Rewriter, instr: Instr) -> None:
    (magnitude, sign), type = instr.sources, instr.type(0)
    gap = type.lane_bits - sign.type.lane_bits
    mask, cleared = b.constant(type, least_signed(type)), b.and_(magnitude, ~least_signed(type))
    if gap:
        sign = b.shl(b.zext(type, sign), gap) if gap > 0 else b.trunc(type, b.lshr(sign, -gap))
    b.disjoint_or(cleared, b.and_(sign, mask), instr.reg(0))


# Arithmetic


@expands("lower", g.G_FSUB)
def _difference(b: Rewriter, instr: Instr) -> None:
    b.binary(g.G_FADD, instr.reg(1), b.op(g.G_FNEG, instr.type(0), instr.reg(2)), instr.reg(0), instr.flags)


@expands("lower", g.G_FMAD)
def _product_and_sum(b: Rewriter, instr: Instr) -> None:
    lhs, rhs, addend = instr.sources
    b.binary(g.G_FADD, b.binary(g.G_FMUL, lhs, rhs, flags=instr.flags), addend, instr.reg(0), instr.flags)


@expands("lower", g.G_FSINCOS)
def _sine_and_cosine(b: Rewriter, instr: Instr) -> None:
    for opcode, result in zip((g.G_FSIN, g.G_FCOS), instr.results, strict=True):
        b.op(opcode, result, instr.reg(2), flags=instr.flags)


@expands("lower", g.G_FMINNUM, g.G_FMAXNUM)
def _extremum(b: Rewriter, instr: Instr) -> None:
    """A NaN loses against a number. Of two NaNs, a sum makes a quiet one."""
    lhs, rhs = instr.sources
    wins = b.fcmp("olt" if instr.opcode is g.G_FMINNUM else "ogt", lhs, rhs)
    chosen = b.select(b.or_(wins, b.fcmp("uno", rhs, rhs)), lhs, rhs)
    b.select(b.fcmp("uno", chosen, chosen), b.binary(g.G_FADD, lhs, rhs), chosen, instr.reg(0))


@expands("lower", *_ORDERED_EXTREMA)
def _extremum_of_signed_zeros(b: Rewriter, instr: Instr) -> None:
    """Equal numbers have equal bits, but for the sign of zero: the minimum has it if either does."""
    lhs, rhs = instr.sources
    is_minimum, ignores_nan = _ORDERED_EXTREMA[instr.opcode]
    chosen = b.select(b.fcmp("olt" if is_minimum else "ogt", lhs, rhs), lhs, rhs)
    chosen = b.select(b.fcmp("oeq", lhs, rhs), b.binary(g.G_OR if is_minimum else g.G_AND, lhs, rhs), chosen)
    if ignores_nan:
        chosen = b.select(b.fcmp("uno", rhs, rhs), lhs, chosen)
    is_nan = b.fcmp("uno", chosen, chosen) if ignores_nan else b.fcmp("uno", lhs, rhs)
    b.select(is_nan, b.constant(lhs.type, _quiet_nan(b, lhs.type)), chosen, instr.reg(0))


@expands("lower", g.G_FCANONICALIZE)
def _quieted(b: Rewriter, instr: Instr) -> None:
    source = instr.reg(1)
    b.select(b.fcmp("uno", source, source), b.or_(source, _quiet_nan(b, source.type)), source, instr.reg(0))


@expands("lower", g.G_FMODF)
def _fraction_and_whole(b: Rewriter, instr: Instr) -> None:
    """An infinity is whole, and its fraction is no NaN."""
    (fraction, whole), source = instr.results, instr.reg(2)
    b.op(g.G_INTRINSIC_TRUNC, whole, source)
    rest = b.select(b.fcmp("oeq", source, whole), b.constant(source.type, 0), b.binary(g.G_FSUB, source, whole))
    b.binary(g.G_FCOPYSIGN, rest, source, fraction)


@expands("lower", g.G_FFREXP)
def _fraction_and_exponent(b: Rewriter, instr: Instr) -> None:
    """A subnormal is first shifted up until its leading one stands where a normal number implies it."""
    (fraction, exponent), source = instr.results, instr.reg(2)
    type, fraction_bits, bias = source.type, _fraction_bits(b, source.type), _bias(b, source.type)
    magnitude = b.and_(source, ~least_signed(type))
    zeros = b.op(g.G_CTLZ, type, magnitude)
    shift = b.binary(g.G_SMAX, b.sub(zeros, type.lane_bits - 1 - fraction_bits), 0)
    normal = b.shl(magnitude, shift)
    power = b.sub(b.sub(b.lshr(normal, fraction_bits), shift), bias - 1)
    scaled = b.or_(b.or_(b.zext_inreg(normal, fraction_bits), bias - 1 << fraction_bits), b.xor(source, magnitude))
    is_finite_nonzero = b.icmp("ult", b.sub(magnitude, 1), (2 * bias + 1 << fraction_bits) - 1)
    b.select(is_finite_nonzero, scaled, b.op(g.G_FCANONICALIZE, type, source), fraction)
    b.resize(g.G_SEXT, exponent, b.select(is_finite_nonzero, power, b.constant(type, 0)))


# Rounding


@expands("lower", g.G_INTRINSIC_ROUNDEVEN)
def _round_ties_to_even(b: Rewriter, instr: Instr) -> None:
    """Generic floats are computed in the default rounding mode."""
    instr.set_opcode(g.G_FRINT)


@expands("lower", g.G_FFLOOR, g.G_FCEIL)
def _round_outward(b: Rewriter, instr: Instr) -> None:
    source, type, goes_down = instr.reg(1), instr.type(0), instr.opcode is g.G_FFLOOR
    whole = b.op(g.G_INTRINSIC_TRUNC, type, source)
    stepped = b.binary(g.G_FSUB if goes_down else g.G_FADD, whole, _power_of_two(b, type, 0))
    b.select(b.fcmp("olt" if goes_down else "ogt", source, whole), stepped, whole, instr.reg(0))


@expands("lower", g.G_INTRINSIC_ROUND)
def _round_ties_away(b: Rewriter, instr: Instr) -> None:
    source, type = instr.reg(1), instr.type(0)
    whole = b.op(g.G_INTRINSIC_TRUNC, type, source)
    fraction = b.op(g.G_FABS, type, b.binary(g.G_FSUB, source, whole))
    stepped = b.binary(g.G_FADD, whole, b.binary(g.G_FCOPYSIGN, _power_of_two(b, type, 0), source))
    b.select(b.fcmp("oge", fraction, _power_of_two(b, type, -1)), stepped, whole, instr.reg(0))


@expands("lower", g.G_LROUND, g.G_LLROUND, g.G_INTRINSIC_LRINT, g.G_INTRINSIC_LLRINT)
def _round_to_integer(b: Rewriter, instr: Instr) -> None:
    rounding = g.G_FRINT if instr.opcode.name.endswith("RINT") else g.G_INTRINSIC_ROUND
    b.op(g.G_FPTOSI, instr.reg(0), b.op(rounding, instr.type(1), instr.reg(1), flags=instr.flags))


# Conversions


@expands("lower", g.G_FPTOSI, g.G_FPTOUI)
def _to_integer(b: Rewriter, instr: Instr) -> None:
    """Shifts the significand by the exponent. A value that the integer cannot hold gives poison, as it may."""
    result, source = instr.reg(0), instr.reg(1)
    fraction_bits, bias = _fraction_bits(b, source.type), _bias(b, source.type)
    type = result.type if result.type.bits > source.type.bits else source.type
    exponent = b.lshr(b.and_(source, ~least_signed(source.type)), fraction_bits)
    significand = b.resize(g.G_ZEXT, type, b.or_(b.zext_inreg(source, fraction_bits), 1 << fraction_bits))
    raised = b.shl(significand, b.sub(exponent, bias + fraction_bits))
    lowered = b.lshr(significand, b.sub(b.constant(source.type, bias + fraction_bits), exponent))
    value = b.select(b.icmp("ugt", exponent, bias + fraction_bits), raised, lowered)
    value = b.select(b.icmp("ult", exponent, bias), b.constant(type, 0), value)
    sign = b.resize(g.G_SEXT, type, b.ashr(source, source.type.lane_bits - 1))
    b.resize(g.G_ANYEXT, result, b.sub(b.xor(value, sign), sign))


@expands("lower", g.G_FPTOSI_SAT, g.G_FPTOUI_SAT)
def _to_integer_saturating(b: Rewriter, instr: Instr) -> None:
    result, source, signed = instr.reg(0), instr.reg(1), instr.opcode is g.G_FPTOSI_SAT
    digits, zero = result.type.lane_bits - signed, b.constant(result.type, 0)
    limit = _power_of_two(b, source.type, digits)
    value = b.op(g.G_FPTOSI if signed else g.G_FPTOUI, result.type, source)
    value = b.select(b.fcmp("oge", source, limit), b.constant(result.type, (1 << digits) - 1), value)
    if signed:
        is_low = b.fcmp("ole", source, b.op(g.G_FNEG, source.type, limit))
        value = b.select(is_low, b.constant(result.type, least_signed(result.type)), value)
    is_zero = b.fcmp("uno", source, source) if signed else b.fcmp("ult", source, _power_of_two(b, source.type, 0))
    b.select(is_zero, zero, value, result)


@expands("lower", g.G_SITOFP)
def _from_signed(b: Rewriter, instr: Instr) -> None:
    source, type = instr.reg(1), instr.type(0)
    magnitude = b.op(g.G_UITOFP, type, b.op(g.G_ABS, source.type, source))
    b.select(b.icmp("slt", source, 0), b.op(g.G_FNEG, type, magnitude), magnitude, instr.reg(0))


@expands("lower", g.G_UITOFP)
def _from_unsigned(b: Rewriter, instr: Instr) -> None:
    """Rounds to nearest, ties to even. A carry out of the fraction raises the exponent, as it should."""
    result, source = instr.reg(0), instr.reg(1)
    fraction_bits, bias = _fraction_bits(b, result.type), _bias(b, result.type)
    if source.type.lane_bits > bias + 1:
        held = b.op(g.G_UITOFP, result.type, b.trunc(source.type.with_lane_bits(bias + 1), source))
        infinity = _power_of_two(b, result.type, bias + 1)
        b.select(b.icmp("eq", b.lshr(source, bias + 1), 0), held, infinity, result)
        return
    value = source if source.type.bits >= result.type.bits else b.zext(result.type, source)
    bits = value.type.lane_bits
    dropped = bits - 1 - fraction_bits
    zeros = b.op(g.G_CTLZ_ZERO_UNDEF, value.type, value)
    at_top = b.shl(value, zeros)
    kept = b.lshr(at_top, dropped)
    carry = b.lshr(b.add(b.add(b.zext_inreg(at_top, dropped), b.and_(kept, 1)), (1 << dropped - 1) - 1), dropped)
    # The leading one lands in the exponent, and adds one to it.
    exponent = b.shl(b.sub(b.constant(value.type, bias + bits - 2), zeros), fraction_bits)
    encoding = b.resize(g.G_ANYEXT, result.type, b.add(b.add(exponent, kept), carry))
    b.select(b.icmp("eq", value, 0), b.constant(result.type, 0), encoding, result)


@expands("lower", g.G_IS_FPCLASS)
def _is_of_class(b: Rewriter, instr: Instr) -> None:
    """Each class is a range of encodings. The mask lists the two NaNs, then the classes from -infinity to +infinity."""
    result, source, classes = instr.reg(0), instr.reg(1), instr.imm(2)
    normal, sign = 1 << _fraction_bits(b, source.type), -least_signed(source.type)
    infinity, quiet = sign - normal, sign - normal // 2
    positive = [(0, 1), (1, normal), (normal, infinity), (infinity, infinity + 1)]
    magnitude = b.and_(source, sign - 1)
    ranges = [(magnitude, infinity + 1, quiet), (magnitude, quiet, sign)]
    ranges += [(source, sign + start, sign + end) for start, end in reversed(positive)]
    ranges += [(source, start, end) for start, end in positive]
    tests = [
        b.icmp("ult", b.sub(value, start), end - start, result.type)
        for bit, (value, start, end) in enumerate(ranges)
        if classes >> bit & 1
    ]
    b.copy(result, reduce(b.or_, tests) if tests else b.constant(result.type, 0))


def _format(b: Rewriter, type: Type) -> str:
    if type.lane_bits == 16:
        return b.target.s16_float
    if type.lane_bits not in _FORMATS:
        raise Declined(f"the format of {type.element} is not known")
    return _FORMATS[type.lane_bits]


def _fraction_bits(b: Rewriter, type: Type) -> int:
    return _FRACTION_BITS[_format(b, type)]


def _bias(b: Rewriter, type: Type) -> int:
    return (1 << (type.lane_bits - _fraction_bits(b, type) - 2)) - 1


def _quiet_nan(b: Rewriter, type: Type) -> int:
    return -least_signed(type) - (1 << _fraction_bits(b, type) - 1)


def _power_of_two(b: Rewriter, type: Type, exponent: int) -> Reg:
    """Infinity, if the format cannot hold it."""
    biased = min(_bias(b, type) + exponent, 2 * _bias(b, type) + 1)
    value = b.op(g.G_FCONSTANT, type.element, FloatConst(_format(b, type), biased << _fraction_bits(b, type)))
    return b.splat(type, value) if type.is_vector else value
