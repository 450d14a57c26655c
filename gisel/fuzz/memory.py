"""Writes accesses: through parameters, to globals, and to the stack."""

from __future__ import annotations

from collections.abc import Callable

from ..generic import opcodes as g
from ..legalize.query import Query
from ..mir.memory import MemoryAccess, natural_alignment
from ..mir.operands import Imm, Operand, Symbol
from ..mir.registers import Reg
from ..mir.types import NO_TYPE, S8, S16, S32, Type
from .draft import LINE, Draft

_GLOBAL = "table"


def alignment_of(type: Type) -> int:
    return min(LINE, natural_alignment(type))


def load(d: Draft, type: Type, address: Reg, alignment: int = 0) -> Reg:
    return d.b.load(type, address, MemoryAccess(type, alignment or alignment_of(type), True, False))


def store(d: Draft, value: Reg, address: Reg, alignment: int = 0) -> None:
    d.b.store(value, address, MemoryAccess(value.type, alignment or alignment_of(value.type), False, True))


def _access(d: Draft, query: Query) -> None:
    stores = query.opcode is g.G_STORE
    access = MemoryAccess(query.memory, query.alignment, not stores, stores)
    access.qualifiers = ("volatile",) if d.chance(0.05) else ()
    if stores:
        d.b.store(d.value(query.types[0]), d.address(query.alignment), access)
    else:
        d.keep(d.b.load(query.types[0], d.address(query.alignment), access, query.opcode))


def _indexed_access(d: Draft, query: Query) -> None:
    stores = query.opcode is g.G_INDEXED_STORE
    type = query.types[stores]
    moved = d.random.choice((S8, S16)) if "EXT" in query.opcode.name else type
    access = MemoryAccess(moved, alignment_of(moved), not stores, stores)
    address: list[Operand] = [d.base(), d.offset(access.alignment), Imm(d.random.randrange(2))]
    results = [d.b.new(each) for each in (type, d.pointer)[stores:]]
    d.b.insert(query.opcode, results, [d.value(type), *address] if stores else address, memory=(access,))
    d.keep(*results)


def _block(d: Draft, query: Query) -> None:
    opcode, alignment = query.opcode, d.random.choice((1, 2, 4, 4, 32))
    to, written = d.address(alignment), MemoryAccess(S8, alignment, False, True)
    is_known = opcode is g.G_MEMCPY_INLINE or d.chance(0.7)
    sizes = (0, 1, 3, 4, 7, 8, 12) if alignment < 4 else (4, 6, 16, 23, 32, 64)
    size = d.constant(query.types[-1], d.random.choice(sizes)) if is_known else d.below(query.types[-1], 16)
    tail: list[Operand] = [] if opcode is g.G_MEMCPY_INLINE else [Imm(0)]
    if opcode in (g.G_MEMSET, g.G_BZERO):
        d.b.insert(opcode, [], [to, *([d.value(S8)] if opcode is g.G_MEMSET else []), size, *tail], memory=(written,))
        return
    source = d.address(alignment) if opcode is g.G_MEMMOVE else d.moved(d.base(), -16 * LINE)
    d.b.insert(opcode, [], [to, source, size, *tail], memory=(written, MemoryAccess(S8, alignment, True, False)))


def _global(d: Draft, query: Query) -> None:
    module, type = d.function.module, d.palette.usual()
    module.ir = f"@{_GLOBAL} = external global [1024 x i8], align {LINE}\n\n"
    module.ir += f"define void @{d.function.name}() {{\n  unreachable\n}}"
    address = d.moved(d.op(g.G_GLOBAL_VALUE, d.pointer, Symbol(_GLOBAL)), alignment_of(type) * d.random.randrange(4))
    if d.chance(0.5):
        store(d, d.value(type), address)
    else:
        d.keep(load(d, type, address))


def _stack_object(d: Draft, query: Query) -> None:
    """Fills an object, may change a part of it, and reads a part back."""
    whole = d.palette.usual() if d.chance(0.7) else d.palette.modest()
    alignment = alignment_of(whole)
    home = d.function.new_stack_object(max(4, whole.size_in_bytes), alignment)
    start = d.op(g.G_FRAME_INDEX, d.pointer, home)
    d.b.store(d.value(whole), start, MemoryAccess(whole, alignment, False, True, home))
    for stores in (True, False)[d.random.randrange(2) :]:
        part = whole if d.chance(0.4) else d.palette.usual()
        part = part if part.bits <= whole.bits else whole
        offset = part.size_in_bytes * d.random.randrange(whole.bits // part.bits)
        access = MemoryAccess(part, alignment, not stores, stores, home, offset)
        if stores:
            d.b.store(d.value(part), d.moved(start, offset), access)
        else:
            d.keep(d.b.load(part, d.moved(start, offset), access))


def _dynamic_object(d: Draft, query: Query) -> None:
    saved, type = d.op(g.G_STACKSAVE, d.pointer), d.palette.offset()
    size = d.op(g.G_ADD, type, d.op(g.G_AND, type, d.value(type), d.offset_of(LINE)), d.offset_of(LINE))
    d.function.new_stack_object(0, 1).details["type"] = "variable-sized"
    objects = [d.op(g.G_DYN_STACKALLOC, d.pointer, size, Imm(d.random.choice((1, 2 * LINE)))) for _ in range(2)]
    for each in objects:
        store(d, d.value(S32), each)
    d.keep(load(d, S32, objects[0]))
    d.b.insert(g.G_STACKRESTORE, [], [saved])


def _variable_arguments(d: Draft, query: Query) -> None:
    d.is_variadic = True
    cursor = d.op(g.G_FRAME_INDEX, d.pointer, d.function.new_stack_object(4, 4))
    d.b.insert(g.G_VASTART, [], [cursor], memory=(MemoryAccess(NO_TYPE, 4, False, True),))
    if query.callee:
        original, cursor = cursor, d.op(g.G_FRAME_INDEX, d.pointer, d.function.new_stack_object(4, 4))
        d.b.intrinsic(d.target.intrinsics[query.callee], [], cursor, original)
    for type in (query.types[0] if query.opcode is g.G_VAARG else S32, S32):
        d.keep(d.op(g.G_VAARG, type, cursor, Imm(4)))


WRITERS: dict[str, Callable[[Draft, Query], object]] = {
    "LOAD ZEXTLOAD SEXTLOAD STORE": _access,
    "INDEXED_LOAD INDEXED_ZEXTLOAD INDEXED_SEXTLOAD INDEXED_STORE": _indexed_access,
    "MEMCPY MEMMOVE MEMCPY_INLINE MEMSET BZERO": _block,
    "GLOBAL_VALUE": _global,
    "FRAME_INDEX": _stack_object,
    "DYN_STACKALLOC STACKSAVE STACKRESTORE": _dynamic_object,
    "VASTART VAARG": _variable_arguments,
}
