"""Scalar values, arithmetic, compares and branches."""

from __future__ import annotations

from gisel.generic import opcodes as g
from gisel.mir.operands import INT_PREDICATES
from gisel.mir.types import S8, S16, S32, scalar, vector
from gisel.select.patterns import (
    REST,
    Folded,
    Pattern,
    bank,
    cls,
    const,
    join,
    negated,
    op,
    part,
    pattern,
    relocated,
    variables,
    width,
)

from .loops import counted_branches

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gisel.describe.target import Target
    from gisel.mir.opcode import Term

a, b, c, k, low, high, block = variables("a b c k low high block")
WORD = (S32, bank.gpr)
ADDRESS = width(20)
_SPARE_BITS = 12
_IN_A_PAIR = {scalar(bits) for bits in range(33, 65)}
_ADDRESS_BANKS = {bank.ptrs, bank.mod}
_EQ, _NE = INT_PREDICATES["eq"], INT_PREDICATES["ne"]
_PACKED_WORD = {S32, vector(2, S16), vector(4, S8)}

# The hardware has no greater-than and no less-or-equal: those swap their operands.
_COMPARES = {
    "eq": op.EQ(a, b),
    "ne": op.NE(a, b),
    "ult": op.LTU(a, b),
    "uge": op.GEU(a, b),
    "ugt": op.LTU(b, a),
    "ule": op.GEU(b, a),
    "slt": op.LT(a, b),
    "sge": op.GE(a, b),
    "sgt": op.LT(b, a),
    "sle": op.GE(b, a),
}


def patterns(target: Target) -> Iterator[Pattern]:
    yield from _values(target)
    yield from _casts()
    yield from _arithmetic()
    yield from _compares()
    yield from _branches()


def _values(target: Target) -> Iterator[Pattern]:
    yield pattern(g.G_IMPLICIT_DEF(), g.IMPLICIT_DEF())
    yield pattern(g.G_PHI(REST), g.PHI(REST))
    for move, homes in (
        (op.MOV_RLC_imm11_pseudo, [bank.gpr, cls.mAluCg]),
        (op.MOV_PD_imm11_pseudo, _ADDRESS_BANKS),
        (op.MOV_S_imm11_pseudo, [cls.eS]),
        (op.MOV_scalar_imm11_pseudo, [cls.mMvSclDst]),
    ):
        yield pattern(g.G_CONSTANT(k), move(k), on=(width(20, 32), homes))
    yield pattern(g.G_CONSTANT(k), op.MOVXM(k), on=width(20, 32))
    yield pattern(g.G_GLOBAL_VALUE(a), op.MOVXM(relocated(a, f"{target.name}-global")))
    yield pattern(g.G_FRAME_INDEX(a), op.PseudoFI(a))


def _at_top(address: object) -> Term:
    """There its sign is the word's."""
    return op.LSHL(address, op.MOV_RLC_imm11_pseudo(_SPARE_BITS))


def _casts() -> Iterator[Pattern]:
    for cast in (g.G_BITCAST, g.G_FREEZE, g.G_PTRTOINT, g.G_INTTOPTR):
        yield pattern(cast(a), g.COPY(a))
    yield pattern(g.G_ANYEXT(a), g.COPY(a), on={S32, scalar(20)})
    # Inferred from Peano: a move out of a 20-bit register clears the other 12 bits. In an r register they may be set.
    yield pattern(g.G_ZEXT(a(ADDRESS, _ADDRESS_BANKS)), g.COPY(a), on=S32)
    for move in (g.COPY, g.G_PTRTOINT):
        yield pattern(g.G_ZEXT(Folded(move(b(ADDRESS, _ADDRESS_BANKS)), name=a)), g.COPY(a), on=S32)
    yield pattern(g.G_ZEXT(a(ADDRESS)), op.AND(a, op.MOVXM(0xFFFFF)), on=S32)
    yield pattern(g.G_SEXT(a(ADDRESS)), op.ASHL(_at_top(a), op.MOV_RLC_imm11_pseudo(-_SPARE_BITS)), on=S32)
    yield pattern(g.G_ZEXT(a(S16)), op.EXTEND_u16(a), on=WORD)
    yield pattern(g.G_TRUNC(a(_IN_A_PAIR)), part(a, "sub_l_even"), on=width(*range(1, 33)))
    yield pattern(g.G_TRUNC(a({S32, scalar(20), S16, S8})), g.COPY(a))
    yield pattern(g.G_SEXT_INREG(a, 8), op.EXTEND_s8(a), on=WORD)
    yield pattern(g.G_SEXT_INREG(a, 16), op.EXTEND_s16(a), on=WORD)
    for merge in (g.G_MERGE_VALUES, g.G_BUILD_VECTOR):
        pair = join(cls.eL, sub_l_even=low(cls.eR), sub_l_odd=high(cls.eR))
        yield pattern(merge(low(width(32), bank.gpr), high(bank.gpr)), pair, on=bank.gpr)
    yield pattern(
        g.G_UNMERGE_VALUES(a(width(64))).gives(low(bank.gpr), high),
        part(a(cls.eL), "sub_l_even").gives(low),
        part(a(cls.eL), "sub_l_odd").gives(high),
    )


def _arithmetic() -> Iterator[Pattern]:
    yield pattern(g.G_ADD(a, const(k)), op.ADD_add_r_ri(a, k), on=WORD)
    yield pattern(g.G_SUB(a, const(k)), op.ADD_add_r_ri(a, negated(k)), on=WORD)
    yield pattern(g.G_ADD(c, g.G_MUL(a, b)), op.MAC(c, a, b), on=WORD)
    yield pattern(g.G_SUB(c, g.G_MUL(a, b)), op.MSC(c, a, b), on=WORD)
    yield pattern(g.G_AND(a, 0xFF), op.EXTEND_u8(a), on=WORD)
    yield pattern(g.G_AND(a, 0xFFFF), op.EXTEND_u16(a), on=WORD)
    for generic, selected in ((g.G_ADD, op.ADD_alu_r_rr), (g.G_SUB, op.SUB), (g.G_MUL, op.MUL)):
        yield pattern(generic(a, b), selected(a, b), on=WORD)
    for generic, selected in ((g.G_AND, op.AND), (g.G_OR, op.OR), (g.G_XOR, op.XOR)):
        yield pattern(generic(a, b), selected(a, b), on=(_PACKED_WORD, bank.gpr))
    unary = ((g.G_ABS, op.ABS), (g.G_CTLZ, op.CLZ), (g.G_CTLZ_ZERO_UNDEF, op.CLZ), (g.G_CTPOP, op.POPCOUNT))
    for generic, selected in unary:
        yield pattern(generic(a(S32)), selected(a), on=WORD)

    # There are only left shifts: a negative amount shifts right.
    yield pattern(g.G_SHL(a, b(S32)), op.LSHL(a, b), on=WORD)
    for generic, selected in ((g.G_LSHR, op.LSHL), (g.G_ASHR, op.ASHL)):
        yield pattern(generic(a, const(k)), selected(a, op.MOV_RLC_imm11_pseudo(negated(k))), on=WORD)
        yield pattern(generic(a, b(S32)), selected(a, op.SUB(op.MOV_RLC_imm11_pseudo(0), b)), on=WORD)

    yield pattern(g.G_PTR_ADD(a, b), op.ADD_alu_r_rr(a, b), on=bank.gpr, keeps_status=True)
    yield pattern(g.G_PTR_ADD(a, const(k)), op.PADD_imm_pseudo(a, k), on=bank.ptrs)
    yield pattern(g.G_PTR_ADD(a, b(ADDRESS)), op.PADD_mod_pseudo(a, b), on=bank.ptrs)


def _compares() -> Iterator[Pattern]:
    comparable = width(20, 32)
    for predicate, selected in ((_EQ, op.EQZ), (_NE, op.NEZ)):
        yield pattern(g.G_ICMP(predicate, a(comparable), 0), selected(a), on=WORD)
        yield pattern(g.G_ICMP(predicate, 0, a(comparable)), selected(a), on=WORD)
    for name, compare in _COMPARES.items():
        operand = a(S32) if name.startswith("s") else a(comparable)
        yield pattern(g.G_ICMP(INT_PREDICATES[name], operand, b), compare, on=WORD)
    for name, selected, order in (("slt", op.LT, 1), ("sge", op.GE, 1), ("sgt", op.LT, -1), ("sle", op.GE, -1)):
        compare = selected(*[_at_top(a), _at_top(b)][::order])
        yield pattern(g.G_ICMP(INT_PREDICATES[name], a(ADDRESS), b), compare, on=WORD)

    yield pattern(g.G_SELECT(g.G_ICMP(_NE, c(S32), 0), a, b), op.SEL_NEZ(a, b, c), on=comparable)
    yield pattern(g.G_SELECT(g.G_ICMP(_EQ, c(S32), 0), a, b), op.SEL_EQZ(a, b, c), on=comparable)
    yield pattern(g.G_SELECT(c(S32), a, b), op.SEL_NEZ(a, b, c), on=comparable)


def _branches() -> Iterator[Pattern]:
    yield from counted_branches()
    yield pattern(g.G_BR(block), op.PseudoJ_jump_imm(block))
    yield pattern(g.G_BRINDIRECT(a), op.PseudoJ_jump_ind(a))
    for name, compare in _COMPARES.items():
        inverted = g.G_XOR(g.G_ICMP(INT_PREDICATES[name], a(S32), b), 1)
        yield pattern(g.G_BRCOND(inverted, block), op.PseudoJZ(compare, block))
    yield pattern(g.G_BRCOND(g.G_ICMP(_NE, a(S32), 0), block), op.PseudoJNZ(a, block))
    yield pattern(g.G_BRCOND(g.G_ICMP(_EQ, a(S32), 0), block), op.PseudoJZ(a, block))
    yield pattern(g.G_BRCOND(a(S32), block), op.PseudoJNZ(a, block))
