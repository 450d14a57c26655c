"""Expands what touches the stack: its pointer, which the calling convention names, and variable arguments."""

from __future__ import annotations

from ...calls.convention import Convention
from ...generic import opcodes as g
from ...mir.instruction import Instr
from ...mir.memory import MemoryAccess, natural_alignment
from ...mir.registers import Reg
from ...mir.types import Type, scalar
from ..rewriter import Declined, Rewriter
from .table import expands


def stack_pointer(b: Rewriter) -> Reg:
    return b.target.registers.physical[b.target.table("calls", Convention).stack.pointer]


@expands("lower", g.G_STACKSAVE)
def _save(b: Rewriter, instr: Instr) -> None:
    b.copy(instr.reg(0), stack_pointer(b))


@expands("lower", g.G_STACKRESTORE)
def _restore(b: Rewriter, instr: Instr) -> None:
    b.copy(stack_pointer(b), instr.reg(0))


@expands("lower", g.G_DYN_STACKALLOC)
def _allocate(b: Rewriter, instr: Instr) -> None:
    result, size, alignment = instr.reg(0), instr.reg(1), instr.imm(2)
    _require_growing_down(b)
    if size.type.bits != result.type.bits:
        raise Declined("its size is not as wide as a pointer")
    address = b.sub(b.as_integer(b.copy(result.type, stack_pointer(b))), size)
    start = b.cast(result.type, b.and_(address, -alignment) if alignment > 1 else address)
    b.copy(stack_pointer(b), start)
    b.copy(result, start)


@expands("lower", g.G_VASTART)
def _start_varargs(b: Rewriter, instr: Instr) -> None:
    """A `va_list` is one pointer: to the edge of the arguments that have been read."""
    start, pointer = b.function.variable_arguments(), instr.type(0)
    if start is None:
        raise Declined("varArgsFrameIndex names no object of the frame")
    is_stated = instr.memory and instr.memory[0].type.bits == pointer.bits
    access = instr.memory[0] if is_stated else list_access(pointer, stores=True)
    b.store(b.op(g.G_FRAME_INDEX, pointer, start), instr.reg(0), access)


@expands("lower", g.G_VAARG)
def _next_vararg(b: Rewriter, instr: Instr) -> None:
    result, va_list, alignment = instr.reg(0), instr.reg(1), instr.imm(2)
    _require_growing_down(b)
    pointer = va_list.type
    address = b.load(pointer, va_list, list_access(pointer))
    if alignment > 1:
        raised = b.ptr_add(address, alignment - 1)
        address = b.binary(g.G_PTRMASK, raised, b.constant(scalar(pointer.bits), -alignment))
    size = natural_alignment(result.type)
    b.store(b.ptr_add(address, size), va_list, list_access(pointer, stores=True))
    b.load(result, address, MemoryAccess(result.type, min(size, max(alignment, pointer.size_in_bytes)), True, False))


def copy_varargs(b: Rewriter, instr: Instr) -> None:
    """The custom action for `llvm.va_copy`."""
    to, source = instr.sources
    b.store(b.load(source.type, source, list_access(source.type)), to, list_access(source.type, stores=True))


def list_access(pointer: Type, stores: bool = False) -> MemoryAccess:
    return MemoryAccess(pointer, natural_alignment(pointer), not stores, stores)


def _require_growing_down(b: Rewriter) -> None:
    if b.target.table("calls", Convention).stack.grows_up:
        raise Declined("the stack grows upward")
