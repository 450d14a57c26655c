"""The rules of `aie-preisel-combiner`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from gisel.combine.rules import Combines
from gisel.generic.opcodes import COPY, G_IMPLICIT_DEF
from gisel.mir.registers import Reg
from gisel.mir.types import NO_TYPE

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
