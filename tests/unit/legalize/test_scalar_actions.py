"""Each generic scalar action, applied once, leaves valid MIR that computes what it did before."""

import pytest
from scalar_programs import INTEGERS, assert_computes_the_same, at_width, program

from gisel.generic import opcodes
from gisel.legalize.actions.table import perform
from gisel.legalize.decisions import Decisions
from gisel.legalize.rewriter import Declined, Rewriter
from gisel.legalize.rules import Legality
from gisel.mir.types import NO_TYPE, scalar
from gisel.verify import verify


def apply(text, verb, index=0, bits=0, legal=""):
    """`legal` names the opcodes that the target has."""
    parsed, function, instr = program(text)
    before = (instr.opcode, list(instr.operands))
    legality = Legality(parsed._target, [])
    legality(*[getattr(opcodes, name) for name in legal.split()]).legal()
    b = Rewriter(function, None, parsed._target, Decisions(legality))
    b.before(instr)
    perform(verb, b, instr, index, scalar(bits) if bits else NO_TYPE)
    if (instr.opcode, instr.operands) == before:
        instr.erase()
    verify(function, parsed._target, verb)
    assert_computes_the_same(text, function, parsed._target)


def lines_of(names):
    return [line for name in names.split() for line in INTEGERS[name]]


SUMS = "ADD SUB UADDO USUBO SADDO SSUBO UADDE USUBE SADDE SSUBE"
SATURATING = "UADDSAT SADDSAT USUBSAT SSUBSAT USHLSAT SSHLSAT"
ORDERS = "SMIN SMAX UMIN UMAX ABS ABDS ABDU UAVGFLOOR UAVGCEIL SAVGFLOOR SAVGCEIL"
DIVISIONS = "SDIV UDIV SREM UREM SDIVREM UDIVREM"
ROTATIONS = "ROTL ROTR FSHL FSHR"
COUNTS = "CTLZ CTTZ CTLZ_ZERO_UNDEF CTTZ_ZERO_UNDEF CTPOP"
PRODUCTS = "UMULH SMULH UMULO SMULO"


@pytest.mark.parametrize(
    "line",
    lines_of(f"{SUMS} {SATURATING} {ORDERS} {DIVISIONS} {ROTATIONS} {PRODUCTS} MUL AND OR XOR SHL LSHR ASHR FREEZE")
    + lines_of("SELECT SEXT_INREG CONSTANT BITREVERSE SBFX UBFX SEXT ZEXT INSERT MERGE_VALUES UNMERGE_VALUES"),
)
def test_widening_the_result(line):
    apply(at_width(line, 6), "widen", 0, 9)
    apply(at_width(line, 16), "widen", 0, 96)


@pytest.mark.parametrize("line", lines_of(f"{COUNTS} CTLS ICMP SCMP UCMP EXTRACT UNMERGE_VALUES MERGE_VALUES"))
def test_widening_the_source(line):
    apply(at_width(line, 6), "widen", 1, 24)
    apply(at_width(line, 20), "widen", 1, 67)


@pytest.mark.parametrize("line", lines_of(f"{SUMS} MUL AND FREEZE SELECT SEXT_INREG CONSTANT SHL LSHR ASHR INSERT"))
@pytest.mark.parametrize(("bits", "part"), [(16, 8), (32, 8), (64, 8), (24, 8), (21, 8), (12, 6)])
def test_narrowing_the_result(line, bits, part):
    apply(at_width(line, bits), "narrow", 0, part)


@pytest.mark.parametrize("line", lines_of(f"{COUNTS} ICMP EXTRACT MERGE_VALUES UNMERGE_VALUES") + ["H = G_TRUNC {T}"])
@pytest.mark.parametrize("bits", [16, 24, 21])
def test_narrowing_the_source(line, bits):
    apply(at_width(line, bits), "narrow", 1, 8)


@pytest.mark.parametrize(
    "line",
    lines_of(f"{SUMS[8:]} {SATURATING} {ORDERS} {DIVISIONS} {ROTATIONS} {COUNTS} {PRODUCTS} CTLS SCMP UCMP BITREVERSE")
    + lines_of("SEXT_INREG SBFX UBFX EXTRACT INSERT MERGE_VALUES UNMERGE_VALUES TRUNC_SSAT_S TRUNC_SSAT_U TRUNC_USAT_U")
    + lines_of("SMULFIX UMULFIX SMULFIXSAT UMULFIXSAT SDIVFIX UDIVFIX SDIVFIXSAT UDIVFIXSAT"),
)
def test_lowering(line):
    for bits in (5, 8, 24):
        apply(at_width(line, bits), "lower")


@pytest.mark.parametrize(
    ("names", "legal"),
    [
        ("UADDSAT SADDSAT USUBSAT SSUBSAT", "G_UMIN"),
        ("ROTL", "G_FSHL"),
        ("ROTR", "G_ROTL"),
        ("CTLZ CTTZ", "G_CTLZ_ZERO_UNDEF G_CTTZ_ZERO_UNDEF"),
        ("CTTZ", "G_CTLZ"),
    ],
)
def test_lowering_to_what_the_target_has(names, legal):
    for line in lines_of(names):
        apply(at_width(line, 8), "lower", legal=legal)


@pytest.mark.parametrize(
    ("line", "verb", "index", "bits"),
    [
        # LLVM's lowering masks the fourth byte with a sign-extended 0xFF000000.
        ("s64 = G_BSWAP {s64}", "lower", 0, 0),
        ("s48 = G_BSWAP {s48}", "lower", 0, 0),
        ("s48 = G_BSWAP {s48}", "widen", 0, 64),
        ("s48 = G_BSWAP {s48}", "narrow", 0, 16),
        ("s24 = G_BITREVERSE {s24}", "narrow", 0, 8),
        ("s24 = G_UMULH {s24}, {s24}", "narrow", 0, 8),
        ("s64 = G_SEXT {s20}", "narrow", 0, 32),
        ("s40 = G_SEXT {s16}", "narrow", 0, 16),
        ("s96 = G_ZEXT {s64}", "narrow", 0, 32),
        ("s8 = G_EXTRACT {s24}, 9", "widen", 0, 32),
        ("s32 = G_SHL {s32}, {s64=word}", "narrow", 1, 8),
        ("s32 = G_ROTL {s32}, {s3}", "widen", 1, 8),
        ("s8, s1 = G_UADDE {s8}, {s8}, {s1}", "widen", 1, 32),
        ("s2 = G_SCMP {s8}, {s8}", "widen", 0, 32),
        ("s64 = G_CTPOP {s64}", "narrow", 0, 8),
        ("s16 = nuw nsw G_ADD {s16}, {s16}", "widen", 0, 32),
    ],
)
def test_single_cases(line, verb, index, bits):
    apply(line, verb, index, bits)


FLOATS = [
    *[f"T = G_{name} {{T}}" for name in ("FNEG", "FABS", "FFLOOR", "FCEIL", "INTRINSIC_ROUND")],
    *[f"T = G_FCOPYSIGN {{T}}, {{{sign}}}" for sign in ("s32", "s64")],
    *[f"{to} = G_{name} {{T}}" for to in ("s8", "s32", "s64") for name in ("FPTOSI", "FPTOUI")],
    *[f"{to} = G_{name}_SAT {{T}}" for to in ("s8", "s64", "s160") for name in ("FPTOSI", "FPTOUI")],
    *[f"T = G_{name} {{{source}}}" for source in ("s8", "s32", "s64", "s128") for name in ("SITOFP", "UITOFP")],
    *[f"s1 = G_IS_FPCLASS {{T}}, {classes}" for classes in (0, 3, 516, 0x155, 0x2AA, 0x0F0)],
    *["s32 = G_LROUND {T}", "s64 = G_INTRINSIC_LLRINT {T}", "T, T = G_FSINCOS {T}", "T = G_FMAD {T}, {T}, {T}"],
    *[f"T = G_{name} {{T}}, {{T}}" for name in ("FSUB", "FMINNUM", "FMAXNUM")],
]


@pytest.mark.parametrize("line", FLOATS)
@pytest.mark.parametrize("bits", [32, 64])
def test_lowering_floats(line, bits):
    apply(at_width(line, bits), "lower")


@pytest.mark.parametrize(
    ("line", "verb", "index", "bits"),
    [
        ("s32 = G_FMUL {s32}, {s32}", "widen", 0, 64),
        ("s1 = G_FCMP floatpred(ult), {s32}, {s32}", "widen", 1, 64),
        ("s1 = G_FCMP floatpred(ult), {s32}, {s32}", "widen", 0, 32),
        ("s8 = G_FPTOUI {s32}", "widen", 0, 32),
        ("s32 = G_UITOFP {s8}", "widen", 1, 32),
        ("s32 = G_SITOFP {s8}", "widen", 0, 64),
        ("s32 = G_FLDEXP {s32}, {s8}", "widen", 1, 32),
        ("s32 = G_FLDEXP {s32}, {s32}", "narrow", 1, 16),
        ("s64 = G_FPEXT {s16}", "narrow", 0, 32),
    ],
)
def test_floats_in_other_types(line, verb, index, bits):
    apply(line, verb, index, bits)


@pytest.mark.parametrize(
    "line",
    lines_of("MUL SDIV UDIV SREM UREM CTPOP CTLZ_ZERO_UNDEF CTTZ_ZERO_UNDEF")
    + [f"T = G_{name} {{T}}, {{T}}" for name in ("FADD", "FSUB", "FMUL", "FDIV", "FREM", "FPOW", "FMINNUM", "FATAN2")]
    + [f"T = G_{name} {{T}}" for name in ("FSQRT", "FCEIL", "FLOG2", "FTANH", "INTRINSIC_ROUNDEVEN", "LROUND")]
    + [f"s32 = G_{name} {{T}}" for name in ("FPTOSI", "FPTOUI", "SITOFP", "UITOFP")]
    + ["T = G_FMA {T}, {T}, {T}", "T = G_FLDEXP {T}, {s32}"],
)
def test_runtime_calls(line):
    apply(at_width(line, 32), "libcall")
    apply(at_width(line, 64), "libcall")


@pytest.mark.parametrize(
    ("line", "verb", "index", "bits", "reason"),
    [
        ("s16 = G_FADD {s16}, {s16}", "libcall", 0, 0, "no function for these types"),
        ("s32 = G_FPTOSI {s24}", "lower", 0, 0, "format of s24 is not known"),
        ("s32 = G_FMA {s32}, {s32}, {s32}", "widen", 0, 64, "no generic 'widen' action"),
        ("s64 = G_LSHR {s64}, {s8}", "narrow", 1, 5, "cannot hold every amount"),
        ("s64 = G_ZEXT {s48}", "narrow", 0, 32, "no whole number of s32"),
        ("s8192 = G_UDIV {s8192=word}, {s8192=word}", "lower", 0, 0, "only up to 4096 bits"),
    ],
)
def test_refusals(line, verb, index, bits, reason):
    with pytest.raises(Declined, match=reason):
        apply(line, verb, index, bits)
