"""Operations on bfloat16, which is the upper half of a float."""

from functools import reduce

from gisel.generic.opcodes import G_FPEXT
from gisel.legalize.rewriter import Rewriter
from gisel.mir.instruction import Instr
from gisel.mir.registers import Reg
from gisel.mir.types import S16, S32, Type

from ..core import core_of, own_intrinsic
from ..float_compares import VECTOR_TESTS
from ..vector_unit import FULL_BITS, WORDS
from .registers import LOWER, UPPER, define_from_full_vectors, filled, full_vectors, interleaved

# A NaN makes every ordered predicate false, and so its opposite true.
_OPPOSITES = {"uge": "olt", "ule": "ogt", "ueq": "one", "ult": "oge", "ugt": "ole", "une": "oeq", "uno": "ord"}


def append_zero_fractions(b: Rewriter, instr: Instr) -> None:
    source, zeros = instr.reg(1), filled(b, WORDS, 0)
    halves = (LOWER, UPPER) if source.type.bits >= FULL_BITS else (LOWER,)
    parts = [interleaved(b, S16.bits, zeros, part, half) for part in full_vectors(b, source) for half in halves]
    define_from_full_vectors(b, instr.reg(0), parts)


def round_in_accumulator(b: Rewriter, instr: Instr) -> None:
    """It rounds as `crRnd` says."""
    lanes = instr.type(0).lanes
    b.intrinsic(own_intrinsic(b.target, f"v{lanes}accfloat.to.v{lanes}bf16"), instr.results, instr.reg(1))


def compare_bf16_lanes(b: Rewriter, instr: Instr) -> None:
    predicate, sources = instr.predicate(1).name, instr.sources
    ordered = _OPPOSITES.get(predicate, predicate)

    def test(stem: str, *vectors: Reg) -> Reg:
        return b.intrinsic(own_intrinsic(b.target, stem + core_of(b.target).bf16), [S32], *vectors)[0]

    if ordered in VECTOR_TESTS:
        stem, orders, join = VECTOR_TESTS[ordered]
        mask = reduce(lambda x, y: b.binary(join, x, y), [test(stem, *sources[::order]) for order in orders])
    elif ordered == "ord":
        mask = b.or_(test("vge", *sources), test("vlt", *sources))
    else:
        mask = b.constant(S32, -(ordered == "true"))
    b.bitcast(instr.reg(0), mask if ordered == predicate else b.xor(mask, -1))


def compute_as_float(b: Rewriter, instr: Instr) -> None:
    """For results that need no rounding, and so no visit to the vector unit, which may flush a subnormal."""
    results = instr.results
    to: list[Type | Reg] = [
        result if slot.type_index else S32 for result, slot in zip(results, instr.opcode.results, strict=True)
    ]
    computed = b.multi(instr.opcode, to, [b.op(G_FPEXT, S32, source) for source in instr.sources], instr.flags)
    for result, value in zip(results, computed, strict=True):
        if value is not result:
            b.trunc(result, b.lshr(value, S16.bits))


def classify_as_float(b: Rewriter, instr: Instr) -> None:
    """A float with the same upper half is of the same class."""
    instr.set_reg(1, b.shl(b.anyext(S32, instr.reg(1)), S16.bits))
