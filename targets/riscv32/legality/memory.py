"""The chains of pointers, memory and jumps. An access below its natural alignment is split."""

from gisel.generic import opcodes as g
from gisel.legalize.actions.stack import copy_varargs
from gisel.legalize.conditions import MEMORY_SIZE_NOT_POW2, Condition, access_in, calls
from gisel.legalize.rewriter import Declined, Rewriter
from gisel.legalize.rules import Legality
from gisel.mir.instruction import Instr
from gisel.mir.memory import MemoryAccess
from gisel.mir.types import S8, S16, S32, S64

from . import P0

_EXTENDING = ((S32, P0, S8, 1), (S32, P0, S16, 2))
_NATIVE = access_in(*_EXTENDING, (S16, P0, S8, 1), (S16, P0, S16, 2), (S32, P0, S32, 4), (P0, P0, S32, 4))
_ODD_SIZE = MEMORY_SIZE_NOT_POW2 | Condition("it accesses part of a byte", lambda query: query.memory.bits % 8 != 0)


def define(rules: Legality) -> None:
    rules(g.G_LOAD).legal_if(_NATIVE).widen_to_pow2(8).lower_if(_ODD_SIZE).clamp_scalar(S16, S32).lower()
    rules(g.G_STORE).legal_if(_NATIVE).clamp_scalar(S16, S32).lower()
    rules(g.G_SEXTLOAD, g.G_ZEXTLOAD).legal_if(access_in(*_EXTENDING)).widen_to_pow2().clamp_scalar(S32).lower()
    rules(g.G_MEMCPY, g.G_MEMMOVE, g.G_MEMSET).libcall()
    rules(g.G_MEMCPY_INLINE, g.G_DYN_STACKALLOC, g.G_STACKSAVE, g.G_STACKRESTORE, g.G_VASTART).lower()
    rules(g.G_VAARG).lower_for(S32, S64, P0)
    rules(g.G_INTRINSIC_W_SIDE_EFFECTS).custom_if(calls("llvm.va_copy"), copy_varargs)

    rules(g.G_FRAME_INDEX, g.G_GLOBAL_VALUE, g.G_CONSTANT_POOL, g.G_JUMP_TABLE, g.G_BRINDIRECT).legal_for(P0)
    rules(g.G_PTR_ADD, g.G_PTRMASK).legal_for((P0, S32))
    rules(g.G_PTRTOINT).legal_for((S32, P0)).clamp_scalar(S32)
    rules(g.G_INTTOPTR).legal_for((P0, S32)).clamp_scalar(S32, of="src")
    rules(g.G_FENCE, g.G_TRAP, g.G_DEBUGTRAP, g.G_UBSANTRAP).legal()
    rules(g.G_BRJT).custom_for([(P0, S32)], jump_through_entry)


def jump_through_entry(b: Rewriter, instr: Instr) -> None:
    if b.function.jump_table_kind != "block-address":
        raise Declined("the table's entries are no block addresses")
    table, index = instr.sources
    entry = b.ptr_add(table, b.shl(index, 2))
    b.insert(g.G_BRINDIRECT, [], [b.load(P0, entry, MemoryAccess(S32, 4, True, False, "jump-table"))])
