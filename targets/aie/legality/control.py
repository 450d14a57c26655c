"""The chains of branches, phis and jump tables."""

from gisel.generic import opcodes as g
from gisel.legalize.rewriter import Declined, Rewriter
from gisel.legalize.rules import Legality
from gisel.mir.instruction import Instr
from gisel.mir.memory import MemoryAccess
from gisel.mir.types import S32

from .integers import in_words
from .types import ACCUMULATORS, P0, S20, VECTORS, vectors

_ENTRY_BYTES = 4


def define(rules: Legality) -> None:
    rules(g.G_BRCOND).legal_for(S32).clamp_scalar(S32)
    rules(g.G_BRINDIRECT).legal_for(P0)
    in_words(rules(g.G_PHI).legal_for(S20, S32, P0, *vectors(64, 128), *VECTORS, *ACCUMULATORS))
    rules(g.G_JUMP_TABLE).custom(as_global_value)
    rules(g.G_BRJT).custom(jump_through_entry)


def as_global_value(b: Rewriter, instr: Instr) -> None:
    instr.set_opcode(g.G_GLOBAL_VALUE)


def jump_through_entry(b: Rewriter, instr: Instr) -> None:
    if b.function.jump_table_kind != "block-address":
        raise Declined("the table's entries are no block addresses")
    table, index = instr.sources
    offset = b.shl(index if index.type is S32 else b.resize(g.G_ZEXT, S32, index), _ENTRY_BYTES.bit_length() - 1)
    target = b.load(table.type, b.ptr_add(table, offset), MemoryAccess(table.type, _ENTRY_BYTES, True, False))
    b.insert(g.G_BRINDIRECT, [], [target])
