"""Calls the function of compiler-rt or of the C library that does what an instruction does."""

from __future__ import annotations

from typing import Final

from ...calls.convention import Convention
from ...generic import opcodes as g
from ...mir.instruction import Instr
from ...mir.registers import Reg
from ...mir.types import S16, S32, Type
from ..rewriter import Declined, Rewriter
from .table import expands

_INTEGER_MODES: Final = {32: "si", 64: "di", 128: "ti"}
_FLOAT_MODES: Final = {32: "sf", 64: "df", 80: "xf", 128: "tf"}
_C_SUFFIXES: Final = {32: "f", 64: "", 80: "l", 128: "f128"}

_NAMES: Final = {
    g.G_MUL: "__mul{int}3",
    g.G_SDIV: "__div{int}3",
    g.G_UDIV: "__udiv{int}3",
    g.G_SREM: "__mod{int}3",
    g.G_UREM: "__umod{int}3",
    g.G_FADD: "__add{float}3",
    g.G_FSUB: "__sub{float}3",
    g.G_FMUL: "__mul{float}3",
    g.G_FDIV: "__div{float}3",
    g.G_FPTOSI: "__fix{from_float}{int}",
    g.G_FPTOUI: "__fixuns{from_float}{int}",
    g.G_SITOFP: "__float{from_int}{float}",
    g.G_UITOFP: "__floatun{from_int}{float}",
    g.G_FPOWI: "__powi{float}2",
    g.G_FLDEXP: "ldexp{c}",
    g.G_FREM: "fmod{c}",
    g.G_FMA: "fma{c}",
    g.G_FMINNUM: "fmin{c}",
    g.G_FMAXNUM: "fmax{c}",
    g.G_FMINIMUM: "fminimum{c}",
    g.G_FMAXIMUM: "fmaximum{c}",
    g.G_FMINIMUMNUM: "fminimum_num{c}",
    g.G_FMAXIMUMNUM: "fmaximum_num{c}",
    g.G_INTRINSIC_TRUNC: "trunc{c}",
    g.G_INTRINSIC_ROUND: "round{c}",
    g.G_INTRINSIC_ROUNDEVEN: "roundeven{c}",
    g.G_LROUND: "{long}round{c}",
    g.G_LLROUND: "{long}round{c}",
    g.G_INTRINSIC_LRINT: "{long}rint{c}",
    g.G_INTRINSIC_LLRINT: "{long}rint{c}",
    **{
        opcode: opcode.name.removeprefix("G_F").lower() + "{c}"
        for opcode in (
            *(g.G_FSQRT, g.G_FCEIL, g.G_FFLOOR, g.G_FRINT, g.G_FNEARBYINT, g.G_FPOW),
            *(g.G_FEXP, g.G_FEXP2, g.G_FEXP10, g.G_FLOG, g.G_FLOG2, g.G_FLOG10),
            *(g.G_FSIN, g.G_FCOS, g.G_FTAN, g.G_FASIN, g.G_FACOS, g.G_FATAN, g.G_FATAN2),
            *(g.G_FSINH, g.G_FCOSH, g.G_FTANH),
        )
    },
}
"""`int` and `float` spell the result's type, `from_int`, `from_float` and `c` the first input's. An `s16` has none."""

_SHORT_FLOAT_MODES: Final = {"half": "hf", "bfloat": "bf"}

_COUNTS: Final = {g.G_CTLZ_ZERO_UNDEF: "clz", g.G_CTTZ_ZERO_UNDEF: "ctz", g.G_CTPOP: "popcount"}

# Each of compiler-rt's functions answers with an integer whose comparison with zero gives its ordered predicate.
# A NaN makes that comparison fail, so the opposite one gives the opposite, unordered predicate.
_COMPARISONS: Final = {
    "oeq": [("eq", "eq")],
    "une": [("ne", "ne")],
    "olt": [("lt", "slt")],
    "uge": [("lt", "sge")],
    "ole": [("le", "sle")],
    "ugt": [("le", "sgt")],
    "ogt": [("gt", "sgt")],
    "ule": [("gt", "sle")],
    "oge": [("ge", "sge")],
    "ult": [("ge", "slt")],
    "uno": [("unord", "ne")],
    "ord": [("unord", "eq")],
    "one": [("eq", "ne"), ("unord", "eq")],
    "ueq": [("eq", "eq"), ("unord", "ne")],
    "true": [],
    "false": [],
}


@expands("libcall", *_NAMES)
def _by_name(b: Rewriter, instr: Instr) -> None:
    if instr.opcode in (g.G_FPOWI, g.G_FLDEXP) and instr.type(2) is not S32:
        raise Declined("the runtime library takes the exponent as an s32")
    b.call_runtime(_spelled(_NAMES[instr.opcode], instr.type(0), instr.type(1)), instr.reg(0), instr.sources)


@expands("libcall", g.G_FPEXT, g.G_FPTRUNC)
def _change_of_format(b: Rewriter, instr: Instr) -> None:
    """This is all that the library does with an `s16`."""
    short = _SHORT_FLOAT_MODES[b.target.s16_float]
    source, result = short if instr.type(1) is S16 else "{from_float}", short if instr.type(0) is S16 else "{float}"
    name = f"__{'extend' if instr.opcode is g.G_FPEXT else 'trunc'}{source}{result}2"
    b.call_runtime(_spelled(name, instr.type(0), instr.type(1)), instr.reg(0), instr.sources)


@expands("libcall", *_COUNTS)
def _count(b: Rewriter, instr: Instr) -> None:
    count = b.new(S32)
    b.call_runtime(_spelled(f"__{_COUNTS[instr.opcode]}{{from_int}}2", S32, instr.type(1)), count, instr.sources)
    b.resize(g.G_ZEXT, instr.reg(0), count)


@expands("libcall", g.G_FCMP)
def _comparison(b: Rewriter, instr: Instr) -> None:
    result, predicate = instr.reg(0), instr.predicate(1).name
    tests = _COMPARISONS[predicate]
    if not tests:
        b.constant(result, int(predicate == "true"))
        return
    answers: list[Reg] = []
    for function, against_zero in tests:
        name, returned = _spelled(f"__{function}{{from_float}}2", result.type, instr.type(2)), b.new(S32)
        b.call_runtime(name, returned, instr.sources)
        answers.append(b.icmp(against_zero, returned, 0, result if len(tests) == 1 else result.type))
    if len(answers) == 2:
        b.binary(g.G_AND if predicate == "one" else g.G_OR, answers[0], answers[1], result)


@expands("libcall", g.G_MEMCPY, g.G_MEMMOVE, g.G_MEMSET, g.G_BZERO)
def _block_of_memory(b: Rewriter, instr: Instr) -> None:
    """Most of them return their target. That matters where a result's register moves the arguments."""
    matters = instr.opcode is not g.G_BZERO and b.target.table("calls", Convention).results_keep_registers
    returned = b.new(instr.type(0)) if matters else None
    b.call_runtime(instr.opcode.name.removeprefix("G_").lower(), returned, instr.sources)


def _spelled(name: str, result: Type, source: Type) -> str:
    # `long` has 32 bits or 64, so only `long long` is sure to have 64.
    spellings = {
        "int": _INTEGER_MODES.get(result.bits),
        "float": _FLOAT_MODES.get(result.bits),
        "long": {32: "l", 64: "ll"}.get(result.bits),
        "from_int": _INTEGER_MODES.get(source.bits),
        "from_float": _FLOAT_MODES.get(source.bits),
        "c": _C_SUFFIXES.get(source.bits),
    }
    if result.is_vector or any(f"{{{key}}}" in name for key, spelling in spellings.items() if spelling is None):
        raise Declined("the runtime library has no function for these types")
    return name.format(**spellings)
