"""Changes the width of lanes by shuffles. Unlike the accumulator's shifts, those heed no control register."""

from gisel.generic.opcodes import G_ANYEXT, G_SEXT
from gisel.legalize.rewriter import Rewriter
from gisel.mir.instruction import Instr
from gisel.mir.registers import Reg
from gisel.mir.types import S32, scalar

from ...generic import G_AIE_BROADCAST_VECTOR
from ..vector_parts import viewed
from ..vector_unit import FULL_BITS, WORDS, sized
from .registers import LOWER, UPPER, define_from_full_vectors, filled, full_vectors, halved, interleaved


def interleave_with_upper_halves(b: Rewriter, instr: Instr) -> None:
    result, source = instr.reg(0), instr.reg(1)
    parts, bits = full_vectors(b, source), source.type.lane_bits
    while bits < result.type.lane_bits:
        halves = (LOWER, UPPER) if source.type.lanes * bits >= FULL_BITS else (LOWER,)
        pairs = [(part, _upper_halves(b, instr, part, bits)) for part in parts]
        parts = [interleaved(b, bits, part, above, half) for part, above in pairs for half in halves]
        bits *= 2
    define_from_full_vectors(b, result, parts)


def _upper_halves(b: Rewriter, instr: Instr, part: Reg, bits: int) -> Reg:
    if instr.opcode is not G_SEXT:
        return part if instr.opcode is G_ANYEXT else filled(b, WORDS, 0)
    type = sized(scalar(bits))
    zeros = filled(b, type, 0)
    return viewed(b, WORDS, b.select(b.icmp("slt", viewed(b, type, part), zeros), filled(b, type, -1), zeros))


def keep_lower_halves(b: Rewriter, instr: Instr) -> None:
    result, source = instr.reg(0), instr.reg(1)
    parts, bits = full_vectors(b, source), source.type.lane_bits
    while bits > result.type.lane_bits:
        bits //= 2
        parts = halved(b, bits, parts)
    define_from_full_vectors(b, result, parts)


def broadcast(b: Rewriter, instr: Instr) -> None:
    lane = instr.reg(1)
    b.op(G_AIE_BROADCAST_VECTOR, instr.reg(0), lane if lane.type is S32 else b.resize(G_ANYEXT, S32, lane))
