"""Computes an integer operation in parts. They run from the lowest bits up, and the last may be shorter."""

from __future__ import annotations

from functools import reduce
from math import lcm
from typing import Final

from ...generic import opcodes as g
from ...mir.instruction import Instr
from ...mir.opcode import Opcode
from ...mir.registers import Reg
from ...mir.types import S1, S64, Type, scalar
from ..rewriter import Declined, Rewriter
from .parts import common_piece, join, part_types, regroup, split
from .table import retypes

_CHAINS: Final = {
    **dict.fromkeys((g.G_ADD, g.G_UADDO, g.G_UADDE), (g.G_UADDO, g.G_UADDE, g.G_UADDE)),
    **dict.fromkeys((g.G_SUB, g.G_USUBO, g.G_USUBE), (g.G_USUBO, g.G_USUBE, g.G_USUBE)),
    **dict.fromkeys((g.G_SADDO, g.G_SADDE), (g.G_UADDO, g.G_UADDE, g.G_SADDE)),
    **dict.fromkeys((g.G_SSUBO, g.G_SSUBE), (g.G_USUBO, g.G_USUBE, g.G_SSUBE)),
}
"""The opcodes for a part without a carry to take in, for one with it, and for the top part."""

LONGEST_PRODUCT: Final = 4096
"""In bits, for quotients too. Their code grows with the square."""


def require_scalar(instr: Instr, index: int, wanted_index: int = 0) -> None:
    if index != wanted_index or not instr.type(0).is_scalar:
        raise Declined("only a scalar value can be computed in parts")


def split_padded(b: Rewriter, source: Reg, part: Type, extension: Opcode = g.G_ANYEXT) -> list[Reg]:
    """Parts that all have that type. The top one is extended as need be."""
    if source.type.bits % part.bits:
        source = b.op(extension, scalar(-(-source.type.bits // part.bits) * part.bits), source)
    return split(b, source, part)


def join_padded(b: Rewriter, result: Reg, parts: list[Reg]) -> None:
    """The inverse of `split_padded`."""
    whole = scalar(len(parts) * parts[0].type.bits)
    if whole is result.type:
        join(b, result, parts)
    else:
        b.trunc(result, join(b, whole, parts))


@retypes("narrow", g.G_IMPLICIT_DEF)
def _undefined(b: Rewriter, instr: Instr, index: int, part: Type) -> None:
    require_scalar(instr, index)
    count, rest = divmod(instr.type(0).bits, part.bits)
    if rest:
        b.anyext(instr.reg(0), b.undef(part))
    else:
        b.merge(instr.reg(0), [b.undef(part) for _ in range(count)])


@retypes("narrow", g.G_CONSTANT)
def _constant(b: Rewriter, instr: Instr, index: int, part: Type) -> None:
    types = enumerate(part_types(instr.type(0), part))
    join(b, instr.reg(0), [b.constant(type, instr.imm(1) >> position * part.bits) for position, type in types])


@retypes("narrow", g.G_ANYEXT, g.G_SEXT, g.G_ZEXT)
def _extension(b: Rewriter, instr: Instr, index: int, part: Type) -> None:
    require_scalar(instr, index)
    result, source = instr.reg(0), instr.reg(1)
    piece = common_piece(result.type, source.type, part)
    if piece is not part and piece.bits >= 8 and b.is_supported(g.G_MERGE_VALUES, part, piece):
        _extension_in_pieces(b, instr, part, piece)
        return
    if source.type.bits < part.bits:
        source = b.op(instr.opcode, part, source)
    elif source.type.bits % part.bits:
        raise Declined(f"its source is no whole number of {part}")
    parts = split(b, source, part)
    filler = _filler(b, instr.opcode, parts[-1])
    join_padded(b, result, parts + [filler] * (len(part_types(result.type, part)) - len(parts)))


def _extension_in_pieces(b: Rewriter, instr: Instr, part: Type, piece: Type) -> None:
    """LLVM's way, for a target that can merge the pieces into parts."""
    result, source = instr.reg(0), instr.reg(1)
    pieces = [source] if source.type is piece else b.unmerge(piece, source)
    filler, count = _filler(b, instr.opcode, pieces[-1]), part.bits // piece.bits
    pieces += [filler] * (-len(pieces) % count)
    parts = regroup(b, pieces, [part] * (len(pieces) // count))
    missing = lcm(result.type.bits, part.bits) // part.bits - len(parts)
    if missing:
        whole_filler = (
            b.merge(part, [filler] * count) if instr.opcode is g.G_SEXT else _filler(b, instr.opcode, parts[-1])
        )
        parts += [whole_filler] * missing
    join_padded(b, result, parts)


def _filler(b: Rewriter, extension: Opcode, top: Reg) -> Reg:
    """What that extension puts above `top`, in its type."""
    if extension is g.G_SEXT:
        return b.ashr(top, b.constant(S64, top.type.bits - 1))
    return b.constant(top.type, 0) if extension is g.G_ZEXT else b.undef(top.type)


@retypes("narrow", g.G_TRUNC)
def _truncation(b: Rewriter, instr: Instr, index: int, part: Type) -> None:
    require_scalar(instr, index, 1)
    result = instr.reg(0)
    join_padded(b, result, split_padded(b, instr.reg(1), part)[: len(part_types(result.type, part))])


@retypes("narrow", g.G_AND, g.G_OR, g.G_XOR, g.G_FREEZE, g.G_CONSTANT_FOLD_BARRIER)
def _bitwise(b: Rewriter, instr: Instr, index: int, part: Type) -> None:
    require_scalar(instr, index)
    rows = zip(*[split(b, source, part) for source in instr.sources], strict=True)
    join(b, instr.reg(0), [b.op(instr.opcode, row[0].type, *row) for row in rows])


@retypes("narrow", g.G_SELECT)
def _choice(b: Rewriter, instr: Instr, index: int, part: Type) -> None:
    if index:
        b.convert_input(instr, 1, g.G_TRUNC, part)
        return
    require_scalar(instr, index)
    rows = zip(split(b, instr.reg(2), part), split(b, instr.reg(3), part), strict=True)
    join(b, instr.reg(0), [b.select(instr.reg(1), if_true, if_false) for if_true, if_false in rows])


@retypes("narrow", *_CHAINS)
def _sum(b: Rewriter, instr: Instr, index: int, part: Type) -> None:
    require_scalar(instr, index)
    (result, *carry_out), (lhs, rhs, *carry) = instr.results, instr.sources
    first, middle, top = _CHAINS[instr.opcode]
    flag = carry_out[0].type if carry_out else S1
    rows = list(zip(split(b, lhs, part), split(b, rhs, part), strict=True))
    sums = []
    for position, row in enumerate(rows, 1):
        is_top = position == len(rows)
        opcode = first if not carry else top if is_top else middle
        total, *carry = b.multi(opcode, [row[0].type, carry_out[0] if is_top and carry_out else flag], [*row, *carry])
        sums.append(total)
    join(b, result, sums)


@retypes("narrow", g.G_MUL, g.G_UMULH)
def _product(b: Rewriter, instr: Instr, index: int, part: Type) -> None:
    """Long multiplication, column by column."""
    require_scalar(instr, index)
    gives_high = instr.opcode is g.G_UMULH
    if instr.type(0).bits > LONGEST_PRODUCT:
        raise Declined(f"a product is expanded only up to {LONGEST_PRODUCT} bits")
    if gives_high and instr.type(0).bits % part.bits:
        raise Declined(f"it is no whole number of {part}")
    lefts, rights = [split_padded(b, source, part) for source in instr.sources]
    count = len(lefts)

    def products(opcode: Opcode, column: int) -> list[Reg]:
        rows = range(max(0, column - count + 1), min(column + 1, count))
        return [b.binary(opcode, lefts[column - row], rights[row]) for row in rows]

    columns = 2 * count if gives_high else count
    digits: list[Reg] = []
    carried: list[Reg] = []
    for column in range(columns):
        digit, *terms = products(g.G_MUL, column) + products(g.G_UMULH, column - 1) + carried
        carried = []
        for term in terms:
            if column == columns - 1:
                digit = b.add(digit, term)
            else:
                digit, carry = b.multi(g.G_UADDO, [part, S1], [digit, term])
                carried = [reduce(b.add, [*carried, b.zext(part, carry)])]
        digits.append(digit)
    join_padded(b, instr.reg(0), digits[-count:])


@retypes("narrow", g.G_ICMP)
def _comparison(b: Rewriter, instr: Instr, index: int, part: Type) -> None:
    if index == 0:
        b.convert_result(instr, part, g.G_ZEXT)
        return
    require_scalar(instr, index, 1)
    result, predicate = instr.reg(0), instr.predicate(1).name
    extension = g.G_SEXT if predicate.startswith("s") else g.G_ZEXT
    rows = list(zip(*[split_padded(b, source, part, extension) for source in instr.sources], strict=True))
    if predicate in ("eq", "ne"):
        zero = b.constant(part, 0)
        b.icmp(predicate, reduce(b.or_, [b.xor(lhs, rhs) for lhs, rhs in rows]), zero, result)
        return
    # The highest part that differs decides, and only the top one has a sign.
    unsigned = f"u{predicate[1:]}"
    verdict = b.icmp(unsigned, rows[0][0], rows[0][1], result.type)
    for position, (lhs, rhs) in enumerate(rows[1:], 2):
        is_top = position == len(rows)
        own = b.icmp(predicate if is_top else unsigned, lhs, rhs, result.type)
        verdict = b.select(b.icmp("eq", lhs, rhs, result.type), verdict, own, result if is_top else b.new(result.type))


@retypes("narrow", g.G_SEXT_INREG)
def _sign_extension(b: Rewriter, instr: Instr, index: int, part: Type) -> None:
    require_scalar(instr, index)
    result, source, kept = instr.reg(0), instr.reg(1), instr.imm(2)
    if kept <= part.bits:
        low = b.trunc(part, source)
        b.sext(result, b.sext_inreg(low, kept) if kept < part.bits else low)
        return
    parts = split_padded(b, source, part)
    top_bit = b.constant(part, part.bits - 1)
    whole_parts, rest = divmod(kept, part.bits)
    lower = parts[:whole_parts] + ([b.sext_inreg(parts[whole_parts], rest)] if rest else [])
    signs = [b.ashr(lower[-1], top_bit)] * (len(parts) - len(lower)) if len(lower) < len(parts) else []
    join_padded(b, result, lower + signs)


@retypes("narrow", g.G_BSWAP, g.G_BITREVERSE)
def _reversal(b: Rewriter, instr: Instr, index: int, part: Type) -> None:
    require_scalar(instr, index)
    if instr.type(0).bits % part.bits:
        raise Declined(f"it is no whole number of {part}")
    join(b, instr.reg(0), [b.op(instr.opcode, part, each) for each in reversed(split(b, instr.reg(1), part))])


@retypes("narrow", g.G_PTR_ADD, g.G_PTRMASK, g.G_INTTOPTR, g.G_PTRTOINT)
def _beside_pointer(b: Rewriter, instr: Instr, index: int, narrow: Type) -> None:
    gives_integer = instr.opcode is g.G_PTRTOINT
    if index == gives_integer or narrow.lane_bits < instr.type(gives_integer).lane_bits:
        raise Declined("bits of the pointer would be lost")
    if gives_integer:
        b.convert_result(instr, narrow, g.G_ZEXT)
    else:
        b.convert_input(instr, len(instr.operands) - 1, g.G_TRUNC, narrow)


@retypes("narrow", g.G_BRCOND)
def _branch(b: Rewriter, instr: Instr, index: int, narrow: Type) -> None:
    instr.set_reg(0, b.icmp("ne", instr.reg(0), 0, narrow))
