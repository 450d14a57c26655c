"""The `aie-preisel-combiner` pass."""

from __future__ import annotations

from gisel.describe.rule import Rule
from gisel.generic.opcodes import COPY, G_IMPLICIT_DEF
from gisel.generic.queries import is_dead
from gisel.mir.registers import Reg
from gisel.mir.types import NO_TYPE
from gisel.optimize.editor import Editor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gisel.describe.context import Context
    from gisel.mir.function import Function
    from gisel.mir.instruction import Instr

# Bank selection copies an undefined value to each bank that reads it, which hides it from patterns.
COPY_OF_UNDEFINED = Rule("copy_of_undefined")


def run(function: Function, context: Context) -> None:
    editor = Editor(function, context)
    for block in reversed(function.post_order()):
        for instr in block.instructions():
            undefined = _undefined_source(instr) if instr.opcode is COPY else None
            if undefined is not None and editor.begin(COPY_OF_UNDEFINED, instr):
                editor.inserter.insert(G_IMPLICIT_DEF, instr.results, [])
                instr.erase()
                if is_dead(undefined):
                    editor.erase(undefined)
                editor.end(COPY_OF_UNDEFINED)


def _undefined_source(copy: Instr) -> Instr | None:
    result, source = copy.operands[:2]
    if not (isinstance(result, Reg) and isinstance(source, Reg)) or result.type is NO_TYPE:
        return None
    return source.definition if source.definition and source.definition.opcode is G_IMPLICIT_DEF else None
