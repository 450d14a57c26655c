"""Dynamic allocation and variable arguments. The stack grows upward, and a caller's arguments lie below it."""

from gisel.calls.convention import Convention
from gisel.legalize.actions.stack import list_access, stack_pointer
from gisel.legalize.rewriter import Rewriter
from gisel.mir.instruction import Instr
from gisel.mir.memory import MemoryAccess
from gisel.mir.types import S32

_STACK_ALIGNMENT = 64
_SLOT_BYTES = 4


def allocate_upward(b: Rewriter, instr: Instr) -> None:
    """The object starts at the old stack pointer. As in LLVM, its size is a multiple of the stack's alignment."""
    result, size, alignment = instr.reg(0), instr.reg(1), instr.imm(2)
    start = b.copy(result.type, stack_pointer(b))
    if alignment > _STACK_ALIGNMENT:
        start = b.cast(result.type, b.and_(b.add(b.cast(S32, start), alignment - 1), -alignment))
    b.copy(result, start)
    b.copy(stack_pointer(b), b.ptr_add(start, size))


def read_next_vararg(b: Rewriter, instr: Instr) -> None:
    """It lies where a call puts a value of its type, whatever alignment the instruction states."""
    result, va_list, convention = instr.reg(0), instr.reg(1), b.target.table("calls", Convention)
    part, count = convention.parts_of(result.type)
    size, alignment = convention.slot_of(part)
    previous = b.load(va_list.type, va_list, list_access(va_list.type))
    address = b.ptr_add(previous, b.constant(S32, -count * size))
    if alignment > _SLOT_BYTES:
        address = b.cast(va_list.type, b.and_(b.cast(S32, address), -alignment))
    b.load(result, address, MemoryAccess(result.type, alignment, True, False))
    b.store(address, va_list, list_access(va_list.type, stores=True))
