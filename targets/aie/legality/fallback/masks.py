"""Vectors of `s1` beside full vectors. Such a mask lies in a scalar register, with a bit for each lane."""

from gisel.generic.opcodes import G_SEXT
from gisel.legalize.rewriter import Rewriter
from gisel.mir.instruction import Instr

from ...generic import G_AIE_VSEL
from ..vector_parts import in_register
from .registers import broadcast_if_uniform, filled


def select_by_mask(b: Rewriter, instr: Instr) -> None:
    """A set bit picks the instruction's second vector."""
    mask, if_true, if_false = instr.reg(1), broadcast_if_uniform(b, instr.reg(2)), broadcast_if_uniform(b, instr.reg(3))
    b.op(G_AIE_VSEL, instr.reg(0), if_false, if_true, in_register(b, b.as_integer(mask)))


def spread_mask(b: Rewriter, instr: Instr) -> None:
    type = instr.type(0)
    b.select(instr.reg(1), filled(b, type, -1 if instr.opcode is G_SEXT else 1), filled(b, type, 0), instr.reg(0))


def gather_lowest_bits(b: Rewriter, instr: Instr) -> None:
    ones = filled(b, instr.type(1), 1)
    b.icmp("eq", b.and_(instr.reg(1), ones), ones, instr.reg(0))
