"""The fallback chains of loads, stores and block moves."""

from __future__ import annotations

from ...generic import opcodes as g
from ...mir.instruction import Instr
from ...mir.operands import Imm
from ...mir.types import S8
from ..actions.memory import divisible_access
from ..conditions import Condition, about, is_scalar, is_vector, next_pow2
from ..query import Query, query_of
from ..rewriter import Declined, Rewriter
from .pieces import Cut, define_from_pieces, pieces_of
from .table import Fallback, table_of

_PLAIN_FORMS = {
    g.G_INDEXED_LOAD: g.G_LOAD,
    g.G_INDEXED_SEXTLOAD: g.G_SEXTLOAD,
    g.G_INDEXED_ZEXTLOAD: g.G_ZEXTLOAD,
    g.G_INDEXED_STORE: g.G_STORE,
}


def define(rules: Fallback) -> None:
    word = rules.word
    has_vectors = Condition("the target moves such vectors at this alignment", lambda query: bool(_plan(rules, query)))
    is_too_wide = Condition(f"it moves more than a {word}", lambda query: query.memory.bits > word.bits)
    is_ragged = Condition(f"it moves no whole number of {word}", lambda query: query.memory.bits % word.bits > 0)
    rules(g.G_LOAD, g.G_STORE).custom_if(is_vector() & has_vectors, in_vectors)
    (
        rules(g.G_LOAD, g.G_SEXTLOAD, g.G_ZEXTLOAD, g.G_STORE)
        .min_scalar(word)
        .lower_if(is_scalar() & is_too_wide & is_ragged)
        .max_scalar(word)
        .lower()
    )
    rules(*_PLAIN_FORMS).custom(add_and_access)
    is_other_size = about("size", f"is no {word}", lambda type: type is not word)
    rules(g.G_MEMCPY, g.G_MEMMOVE, g.G_MEMSET).custom_if(is_other_size, size_as_word).libcall()
    rules(g.G_MEMCPY_INLINE).lower()
    rules(g.G_BZERO).custom(set_to_zero)
    rules(g.G_PREFETCH).custom(drop_hint)


def _plan(rules: Fallback, query: Query) -> list[Cut]:
    """The longest legal accesses, one after the other, and then the rest. It is empty if there are none.

    A load may read on to the end of a block that its alignment keeps it in.
    """
    type = query.type()
    if query.memory.bits != type.bits or type.lane_bits % 8 or type.element.is_pointer:
        return []

    def is_legal(lanes: int, start: int) -> bool:
        both, piece = query.alignment | start * type.lane_bits // 8, type.with_lanes(lanes)
        is_whole = both & -both >= piece.size_in_bytes or start + lanes <= type.lanes
        return (
            is_whole and rules.first.decide(Query(query.opcode, [piece, query.types[1]], piece, both & -both)).is_legal
        )

    plan: list[Cut] = []
    start = 0
    while (rest := type.lanes - start) > 1:
        longest = next_pow2(rest) if query.opcode is g.G_LOAD else next_pow2(rest + 1) // 2
        length = next((longest >> n for n in range(longest.bit_length() - 1) if is_legal(longest >> n, start)), 0)
        if not length:
            break
        plan.append(Cut(start, min(rest, length), length))
        start += plan[-1].lanes
    if plan and start < type.lanes:
        plan.append(Cut(start, type.lanes - start, type.lanes - start))
    return [] if plan == [Cut(0, type.lanes, type.lanes)] else plan


def in_vectors(b: Rewriter, instr: Instr) -> None:
    value, address, access = instr.reg(0), instr.reg(1), divisible_access(instr)
    plan = _plan(table_of(b), query_of(instr))
    if access.is_ordered and plan[-1].lanes < plan[-1].length:
        raise Declined("a volatile load must read no more than it says")
    pieces = pieces_of(b, value, plan) if instr.opcode is g.G_STORE else []
    for position, cut in enumerate(plan):
        offset, type = cut.start * value.type.lane_bits // 8, value.type.with_lanes(cut.length)
        if instr.opcode is g.G_STORE:
            b.store(pieces[position], b.offset_address(address, offset), access.piece(offset, type))
        else:
            pieces.append(b.load(type, b.offset_address(address, offset), access.piece(offset, type)))
    if instr.opcode is g.G_LOAD:
        define_from_pieces(b, value, pieces, plan)


def add_and_access(b: Rewriter, instr: Instr) -> None:
    base, moved = instr.named("base"), b.ptr_add(instr.named("base"), instr.named("offset"), instr.named("next"))
    address = moved if instr.imm(-1) else base
    if instr.opcode is g.G_INDEXED_STORE:
        b.insert(g.G_STORE, [], [instr.named("value"), address], 0, instr.memory)
    else:
        b.insert(_PLAIN_FORMS[instr.opcode], [instr.reg(0)], [address], 0, instr.memory)


def size_as_word(b: Rewriter, instr: Instr) -> None:
    instr.set_reg(2, b.resize(g.G_ZEXT, table_of(b).word, instr.reg(2)))


def set_to_zero(b: Rewriter, instr: Instr) -> None:
    """Not every C library has `bzero`."""
    target, size = instr.sources
    b.insert(g.G_MEMSET, [], [target, b.constant(S8, 0), size, Imm(instr.imm(2))], 0, instr.memory)


def drop_hint(b: Rewriter, instr: Instr) -> None:
    instr.erase()
