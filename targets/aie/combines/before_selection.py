"""The rules of `aie-preisel-combiner`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gisel.combine.matching import made_by
from gisel.combine.rules import Combines
from gisel.generic.opcodes import COPY, G_IMPLICIT_DEF
from gisel.mir.registers import Reg
from gisel.mir.types import NO_TYPE

from ..generic import G_AIE_PAD_VECTOR_UNDEF as PAD
from ..generic import G_AIE_UNPAD_VECTOR as UNPAD

if TYPE_CHECKING:
    from gisel.combine.combiner import Combiner
    from gisel.combine.rules import Rewrite
    from gisel.mir.instruction import Instr

RULES = Combines()


@RULES.on(COPY, example="OR(x, AND(y, COPY(undef)))")
def copy_of_undefined(copy: Instr, c: Combiner) -> Rewrite:
    """Bank selection copies an undefined value to each bank that reads it, which hides it from patterns."""
    result, source = copy.operands[:2]
    if not (isinstance(result, Reg) and isinstance(source, Reg)) or result.type is NO_TYPE:
        return None
    if source.definition is None or source.definition.opcode is not G_IMPLICIT_DEF:
        return None
    return lambda: c.insert(G_IMPLICIT_DEF, [result], [])


@RULES.on(PAD, example="AIE_PAD_VECTOR_UNDEF.v16s32(AIE_UNPAD_VECTOR.v4s32(v.v8s32))")
def padding_of_the_original(pad: Instr, c: Combiner) -> Rewrite:
    """128 bits arrive in a w register. To hold them alone takes a move to another file, and one back."""
    unpad = made_by(pad.reg(1), UNPAD)
    if unpad is None or unpad.type(1).bits >= pad.type(0).bits or unpad.reg(1).bank is not pad.reg(0).bank:
        return None
    return lambda: c.insert(PAD, [pad.reg(0)], [unpad.reg(1)])
