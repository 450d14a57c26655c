"""Short copies and fills become loads and stores, as wide as their alignment allows."""

from __future__ import annotations

from gisel.combine.combiner import Combiner
from gisel.combine.matching import made_by, unsigned_in
from gisel.combine.rules import Combines, Rewrite
from gisel.generic import opcodes as g
from gisel.generic.builder import Builder
from gisel.generic.queries import has_ordered_access
from gisel.mir.instruction import Instr
from gisel.mir.memory import MemoryAccess, StackObject
from gisel.mir.opcode import CALLS, LOADS, SIDE_EFFECTS, STORES
from gisel.mir.operands import Imm
from gisel.mir.registers import Reg
from gisel.mir.types import S8, S16, S32, S64, Type, scalar, vector

from ..legality.types import S20
from .addressing.accesses import distance_of
from .addressing.motion import REACH, between

RULES = Combines()

_VECTORS = (vector(16, S32), vector(8, S32), vector(4, S32))
_SCALARS = (S32, S16, S8)
_MOST_STORES = 32
_WORD = 4
_SMALLEST_VECTOR = 16
_ANY_ALIGNMENT = 64
_FILLS = "aie-optimize-memsets"

_ON_THE_STACK = """
    ---
    name: example
    stack:
      - { id: 0, size: 32, alignment: 4 }
    body: |
      bb.0:
        %0:_(p0) = G_FRAME_INDEX %stack.0
        %1:_(s8) = G_CONSTANT i8 7
        %2:_(s20) = G_CONSTANT i20 32
        G_MEMSET %0, %1, %2, 0 :: (store (s8), align 4)
        %3:_(s32) = G_LOAD %0 :: (load (s32))
        PseudoRET implicit $lr, implicit %3
"""


def _pieces(size: int, alignment: int, c: Combiner) -> list[tuple[int, Type]] | None:
    """The offset and type of each access, unless a call is shorter. What vectors leave over goes in scalars."""
    offered = (*_VECTORS, *_SCALARS) if c.is_enabled("aie-vect-reg-mem-ops") else _SCALARS
    widest = next((type for type in offered if type.size_in_bytes <= min(size, alignment)), S8)
    pieces: list[tuple[int, Type]] = []
    offset = 0
    for type in (widest, *(each for each in _SCALARS if each.bits < widest.bits)):
        while offset + type.size_in_bytes <= size:
            if len(pieces) == _MOST_STORES:
                return None
            pieces.append((offset, type))
            offset += type.size_in_bytes
    return pieces


def _own_object(address: Reg) -> StackObject | None:
    """The stack object that starts there, if its alignment is the function's to choose."""
    home = definition.operands[1] if (definition := made_by(address, g.G_FRAME_INDEX)) else None
    return home if isinstance(home, StackObject) and not home.is_fixed and home.size else None


def _base_and_offset(address: Reg) -> tuple[Reg, int]:
    step = address.definition
    distance = distance_of(step)
    return (address, 0) if step is None or distance is None else (step.reg(1), distance)


def _fixed_size(instr: Instr) -> int | None:
    return None if has_ordered_access(instr) else unsigned_in(instr.reg(2))


def _unshared(instr: Instr, c: Combiner) -> Builder:
    """LLVM reuses no constant within an expansion."""
    builder = Builder(c.function)
    builder.before(instr)
    return builder


def _finish(instr: Instr, pieces: list[tuple[int, Type]], c: Combiner) -> None:
    if pieces and (home := _own_object(instr.reg(0))):
        home.alignment = max(home.alignment, pieces[0][1].size_in_bytes)
    c.erase(instr)


@RULES.on(g.G_MEMSET, example=_ON_THE_STACK)
def align_filled_object(fill: Instr, c: Combiner) -> Rewrite:
    """Vector stores can then fill it."""
    home, size = _own_object(fill.reg(0)), _fixed_size(fill)
    if home is None or size is None or size < _SMALLEST_VECTOR or not c.is_enabled(_FILLS):
        return None
    wanted = _SMALLEST_VECTOR * min(size // _SMALLEST_VECTOR, 2)
    if fill.memory[0].alignment >= wanted:
        return None

    def align() -> None:
        home.alignment = max(home.alignment, wanted)
        fill.memory = (MemoryAccess(fill.memory[0].type, wanted, False, True, home),)
        fill.set_reg(0, fill.reg(0))

    return align


def _is_word_aligned(base: Reg, at: Instr, c: Combiner) -> bool:
    """An access that states so proves it, if it happens whenever `at` does."""
    if len(base.users) > REACH:
        return False
    steps = [user for user in base.users if (distance := distance_of(user)) is not None and distance % _WORD == 0]
    for address in (base, *(step.reg(0) for step in steps)):
        for user in address.users if len(address.users) <= REACH else ():
            if user.opcode not in (g.G_LOAD, g.G_ZEXTLOAD, g.G_SEXTLOAD, g.G_STORE) or user.reg(1) is not address:
                continue
            if user.memory and user.memory[0].alignment >= _WORD and (c.dominates(user, at) or _leads_to(at, user)):
                return True
    return False


def _leads_to(first: Instr, last: Instr) -> bool:
    passed = between(first, last) if first.block is last.block else None
    return passed is not None and not any(each.opcode.has(CALLS | SIDE_EFFECTS) for each in passed)


@RULES.on(g.G_MEMSET, example="STORE(x, p.p0); MEMSET(PTR_ADD.p0(p, s20(5)), s8(-2), s20(9), 0, align=1)")
def peel_unaligned_start(fill: Instr, c: Combiner) -> Rewrite:
    """Up to two narrow stores bring the rest to a word's boundary."""
    size, byte = _fixed_size(fill), unsigned_in(fill.reg(1))
    if size is None or byte is None or fill.memory[0].alignment >= _WORD or not c.is_enabled(_FILLS):
        return None
    base, start = _base_and_offset(fill.reg(0))
    if size < -start % _WORD or not _is_word_aligned(base, fill, c):
        return None

    def access(offset: int, type: Type, alignment: int) -> MemoryAccess:
        # What is known of the base that the operand names cannot give the new alignment.
        whole = fill.memory[0]
        made = whole.piece(0, type)
        made.base, made.offset = (whole.base, 0) if offset == start and not whole.offset else ("", 0)
        made.base_alignment = alignment
        return made

    def peel() -> None:
        offset = start
        for type in (S8, S16):
            if offset & type.size_in_bytes:
                value = c.constant(type, (byte & 0xFF) * 0x101)
                c.store(value, c.ptr_add(base, offset), access(offset, type, type.size_in_bytes))
                offset += type.size_in_bytes
        if rest := start + size - offset:
            count = c.constant(fill.type(2), rest)
            operands = [c.ptr_add(base, offset), fill.reg(1), count, fill.operands[3]]
            c.insert(g.G_MEMSET, [], operands, memory=(access(offset, fill.memory[0].type, _WORD),))
        c.erase(fill)

    return peel


def _zeros_stored(store: Instr, alignment: int) -> int:
    """How many bytes, if a wider store at that alignment could include them."""
    type = store.type(0) if store.opcode is g.G_STORE and not has_ordered_access(store) else None
    if type is None or type.is_vector or type is not store.memory[0].type or unsigned_in(store.reg(0)) != 0:
        return 0
    # A 20-bit value fills a word.
    size = _WORD if type.bits == S20.bits else 0 if type.bits % 8 else type.size_in_bytes
    return size if size < alignment else 0


@RULES.on(g.G_STORE, example="STORE(s16(0), p.p0, align=4); STORE(s16(0), PTR_ADD.p0(p, s20(2)))")
def zeros_together(first: Instr, c: Combiner) -> Rewrite:
    """Stores of zero to rising addresses, with no other access between them, become one fill."""
    alignment = first.memory[0].alignment if first.memory else 0
    size = _zeros_stored(first, alignment)
    if not size or alignment < _WORD or (size >= _WORD and alignment < _SMALLEST_VECTOR) or not c.is_enabled(_FILLS):
        return None
    base, start = _base_and_offset(first.reg(1))
    run, instr = [first], first.next
    for _ in range(REACH):
        if instr is None:
            break
        if instr.opcode.has(LOADS | STORES | SIDE_EFFECTS | CALLS):
            more = _zeros_stored(instr, alignment)
            if not more or _base_and_offset(instr.reg(1)) != (base, start + size):
                break
            run.append(instr)
            size += more
        instr = instr.next
    pieces = _pieces(size, alignment, c)
    if pieces is None or len(pieces) >= len(run) or size < _SMALLEST_VECTOR <= alignment:
        return None

    def fill() -> None:
        access = first.memory[0].piece(0, S64)
        # What the first store may alias says nothing of the others.
        access.metadata = ()
        c.insert(g.G_MEMSET, [], [first.reg(1), c.constant(S8, 0), c.constant(S20, size), Imm(0)], memory=(access,))
        for store in run:
            c.erase(store)

    return fill


def _repeated(byte: Reg, type: Type, b: Builder) -> Reg:
    known, lane = unsigned_in(byte), type.element
    ones = (1 << lane.bits) // 0xFF
    if known is not None and (not type.is_vector or known == 0):
        return b.constant(type, (known & 0xFF) * ones)
    value = byte if byte.type is S8 else b.trunc(S8, byte)
    if lane is not S8:
        value = b.mul(b.zext(lane, value), ones)
    return b.splat(type, value) if type.is_vector else value


@RULES.on(g.G_MEMSET, example="MEMSET(p.p0, x.s8, s20(39), 0, align=16)")
def inline_fill(fill: Instr, c: Combiner) -> Rewrite:
    size, target = _fixed_size(fill), fill.reg(0)
    if size is None or not c.is_enabled("aie-inline-mem-calls"):
        return None
    written = fill.memory[0]
    pieces = _pieces(size, _ANY_ALIGNMENT if _own_object(target) else written.alignment, c)
    if pieces is None:
        return None

    def expand() -> None:
        b = _unshared(fill, c)
        widest = _repeated(fill.reg(1), pieces[0][1], b) if pieces else None
        for offset, type in pieces:
            value = widest if widest is not None and type is widest.type else _repeated(fill.reg(1), type, b)
            b.store(value, b.offset_address(target, offset), written.piece(offset, type))
        _finish(fill, pieces, c)

    return expand


@RULES.on(g.G_MEMCPY, g.G_MEMMOVE, example="MEMMOVE(p.p0, q.p0, s20(39), 0, align=16); MEMCPY(p, q, s20(6), 0)")
def inline_copy(copy: Instr, c: Combiner) -> Rewrite:
    size, (target, source, _) = _fixed_size(copy), copy.sources
    if size is None or len(copy.memory) != 2 or not c.is_enabled("aie-inline-mem-calls"):
        return None
    written, read = copy.memory if copy.memory[0].stores else copy.memory[::-1]
    pieces = _pieces(size, read.alignment if _own_object(target) else min(read.alignment, written.alignment), c)
    if pieces is None:
        return None
    if (home := _own_object(target)) and pieces and pieces[0][1].is_vector and written.alignment < _SMALLEST_VECTOR:
        # The object gets this alignment. Unless the stores say so, the legalizer takes them apart again.
        written = MemoryAccess(written.type, pieces[0][1].size_in_bytes, False, True, home)

    def expand() -> None:
        b = _unshared(copy, c)
        held = []
        for offset, type in pieces:
            step = b.constant(scalar(source.type.bits), offset) if offset else None
            value = b.load(type, b.ptr_add(source, step) if step else source, read.piece(offset, type))
            if copy.opcode is g.G_MEMCPY:
                b.store(value, b.ptr_add(target, step) if step else target, written.piece(offset, type))
            else:
                held.append((offset, value))
        # Blocks that may overlap are read whole before any byte is written.
        for offset, value in held:
            b.store(value, b.offset_address(target, offset), written.piece(offset, value.type))
        _finish(copy, pieces, c)

    return expand
