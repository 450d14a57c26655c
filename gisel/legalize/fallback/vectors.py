"""The fallback chains of vectors. They lead to the target's vector operations where it has any, and else to lanes."""

from __future__ import annotations

from ...generic import opcodes as g
from ...mir.instruction import Instr
from ...mir.opcode import Opcode
from ...mir.operands import Operand
from ...mir.registers import Reg, register_in
from ...mir.types import S1, S16, S32, Type, scalar
from ..actions.lanewise import HARMLESS, LANEWISE
from ..actions.phis import go_past_phis, go_to_predecessor
from ..conditions import Condition, about, as_scalar, element_is, is_scalar, is_vector, size_above, size_below
from ..query import Query, query_of
from ..rewriter import Declined, Rewriter
from . import reductions
from .integers import on_integers
from .pieces import Cut, cuts, define_from_pieces, pieces_of
from .table import Fallback, table_of

FEWEST_LANES = 8
"""Fewer are computed as quickly one by one as they are moved into a longer vector and out again."""

_BITWISE = (g.G_AND, g.G_OR, g.G_XOR, g.G_FREEZE, g.G_SELECT, g.G_PHI)
_EXTENSIONS = (g.G_ANYEXT, g.G_SEXT, g.G_ZEXT)
_FLOAT_ARITHMETIC = (g.G_FADD, g.G_FSUB, g.G_FMUL)
_BY_COMPARING = (
    *(g.G_SMIN, g.G_SMAX, g.G_UMIN, g.G_UMAX, g.G_ABDS, g.G_ABDU, g.G_SCMP, g.G_UCMP),
    *(g.G_UADDO, g.G_USUBO, g.G_SADDO, g.G_SSUBO, g.G_TRUNC_SSAT_S, g.G_TRUNC_SSAT_U, g.G_TRUNC_USAT_U),
)
_BY_SHIFTING = (g.G_UAVGFLOOR, g.G_SAVGFLOOR, g.G_UAVGCEIL, g.G_SAVGCEIL, g.G_SEXT_INREG)


def define(rules: Fallback) -> None:
    _define_lanewise(rules)
    _define_lane_moves(rules)
    reductions.define(rules, FEWEST_LANES)


def _define_lanewise(rules: Fallback) -> None:
    word = rules.word

    def does(opcode: Opcode, text: str, *elements: Type | None) -> Condition:
        """None stands for the element of the instruction's last type."""

        def holds(query: Query) -> bool:
            source = query.types[-1] if query.opcode not in _WITH_FLAG else query.types[0]
            types = [source.with_element(element or source.element) for element in elements]
            return source.lanes >= FEWEST_LANES and bool(rules.native_lengths(opcode, *types))

        return Condition(f"the target {text}", holds)

    # An undefined vector is left to the rules that rewire its users.
    computing = [opcode for opcode in (*LANEWISE, g.G_PHI) if opcode is not g.G_IMPLICIT_DEF]
    harmless = [opcode for opcode in computing if opcode in HARMLESS or opcode is g.G_PHI]
    fits = Condition("the target has the operation at another length", lambda query: bool(_plan(rules, query)))
    rules(*harmless).custom_if(is_vector() & fits, at_native_length)

    in_words = about("", f"is held in lanes of {word}", lambda t: t.bits % word.bits == 0 and _has_vectors(rules))
    is_mask = element_is(S1) & about("", f"has {FEWEST_LANES} lanes or more", lambda t: t.lanes >= FEWEST_LANES)
    has_masks = Condition("the target has vectors", lambda query: _has_vectors(rules))
    numbers = about("", "is a vector of numbers", lambda type: type.is_vector and type.element.is_scalar)
    for opcode in _BITWISE:
        whole = numbers & is_scalar("condition") if opcode is g.G_SELECT else numbers
        (
            rules(opcode)
            .bitcast_if(whole & is_mask & has_masks, as_scalar)
            .bitcast_if(whole & in_words & ~element_is(word), lambda type, _: word.with_lanes(type.bits // word.bits))
        )
    rules(g.G_ADD, g.G_SUB, g.G_MUL).custom_if(element_is(S1), as_logic)
    compares = does(g.G_ICMP, "compares such vectors", S1, None)
    rules(*_BY_COMPARING).lower_if(compares)
    rules(g.G_ABS).custom_if(compares, negate_where_negative)
    rules(*_BY_SHIFTING).lower_if(does(g.G_ASHR, "shifts such vectors", None, None))
    rules(g.G_FNEG, g.G_FABS, g.G_FCOPYSIGN).lower_if(does(g.G_AND, "masks such vectors", None))
    for opcode in _FLOAT_ARITHMETIC:
        wider = element_is(S16) & does(opcode, "has the operation on vectors of s32", S32)
        rules(opcode).widen_if(wider, lambda type, _: type.with_element(S32))
    rules(g.G_SELECT).custom_if(is_mask & has_masks & element_is(S1, of="condition"), choose_bits)
    rules(g.G_SPLAT_VECTOR).custom_if(is_mask & has_masks, repeat_bit).lower()
    rules(*computing).scalarize()


_WITH_FLAG = (g.G_UADDO, g.G_USUBO, g.G_SADDO, g.G_SSUBO)


def _define_lane_moves(rules: Fallback) -> None:
    word = rules.word
    for opcode, lane in ((g.G_EXTRACT_VECTOR_ELT, "dst"), (g.G_INSERT_VECTOR_ELT, "element")):
        is_other = Condition(
            f"{lane} is not the vector's element",
            lambda query, lane=lane: query.type(lane) is not query.type("vector").element,  # type: ignore[misc]
        )
        (
            rules(opcode)
            .custom_if(is_other, resize_lane)
            .clamp_scalar(word, of="index")
            .custom_if(about("vector", "has lanes of pointers", lambda t: t.element.is_pointer), on_integers)
            .bitcast_if(
                about("vector", f"has several lanes in each {word}", lambda type: _nests(type, word))
                & ~size_below(word.bits, "vector")
                & (~size_above(2 * word.bits, "vector") | element_is(S1, of="vector")),
                lambda type, _: word.with_lanes(type.bits // word.bits),
                of="vector",
            )
            .lower()
        )
    rules(g.G_SHUFFLE_VECTOR, g.G_EXTRACT_SUBVECTOR, g.G_INSERT_SUBVECTOR, g.G_VECTOR_COMPRESS).lower()
    rules(g.G_BUILD_VECTOR_TRUNC, g.G_STEP_VECTOR).lower()


def _has_vectors(rules: Fallback) -> bool:
    return bool(rules.native_lengths(g.G_AND, rules.word.with_lanes(2)))


def _nests(type: Type, word: Type) -> bool:
    return type.lane_bits < word.bits and word.bits % type.lane_bits == 0 and type.bits % word.bits == 0


def _plan(rules: Fallback, query: Query) -> list[Cut]:
    """Empty where lanes are better computed one by one, or where the target has declined just this length."""
    lanes, lengths = query.type().lanes, rules.native_lengths(query.opcode, *query.types)
    if not lengths or lanes in lengths:
        return []
    plan = cuts(lanes, lengths, 2 if query.opcode in _FLOAT_ARITHMETIC else FEWEST_LANES)
    return [] if plan == [Cut(0, lanes, lanes)] else plan


def at_native_length(b: Rewriter, instr: Instr) -> None:
    plan, results, is_phi = _plan(table_of(b), query_of(instr)), instr.results, instr.opcode is g.G_PHI
    inputs: list[list[Operand]] = []
    for position in range(instr.result_count, len(instr.operands)):
        source = register_in(instr.operands[position])
        if source is None or not source.type.is_vector:
            inputs.append([source or instr.operands[position]] * len(plan))
            continue
        if is_phi:
            go_to_predecessor(b, instr, position)
        inputs.append([*pieces_of(b, source, plan)])
    b.before(instr)
    computed = [_on_piece(b, instr, cut.length, [each[n] for each in inputs]) for n, cut in enumerate(plan)]
    if is_phi:
        go_past_phis(b, instr)
    for position, result in enumerate(results):
        define_from_pieces(b, result, [each[position] for each in computed], plan)


def _on_piece(b: Rewriter, instr: Instr, lanes: int, inputs: list[Operand]) -> list[Reg]:
    types = [result.type.with_lanes(lanes) for result in instr.results]
    if instr.opcode is g.G_SPLAT_VECTOR and lanes == 1:
        return [b.resize(g.G_ANYEXT, types[0], instr.reg(1))]
    return b.multi(instr.opcode, types, inputs, instr.flags)


def as_logic(b: Rewriter, instr: Instr) -> None:
    b.op(g.G_AND if instr.opcode is g.G_MUL else g.G_XOR, instr.reg(0), *instr.sources)


def choose_bits(b: Rewriter, instr: Instr) -> None:
    condition, if_true, if_false = instr.sources
    b.xor(b.and_(b.xor(if_true, if_false), condition), if_false, instr.reg(0))


def repeat_bit(b: Rewriter, instr: Instr) -> None:
    b.bitcast(instr.reg(0), b.sext(scalar(instr.type(0).bits), b.resize(g.G_ANYEXT, S1, instr.reg(1))))


def negate_where_negative(b: Rewriter, instr: Instr) -> None:
    source = instr.reg(1)
    zero = b.op(g.G_SPLAT_VECTOR, source.type, b.constant(source.type.element, 0))
    b.select(b.icmp("slt", source, zero), b.sub(zero, source), source, instr.reg(0))


def resize_lane(b: Rewriter, instr: Instr) -> None:
    """A scalar may be wider than the lane that it is read from or written to."""
    element, inserts = instr.type(1).element, instr.opcode is g.G_INSERT_VECTOR_ELT
    given = instr.type(2 if inserts else 0)
    if not (element.is_scalar and given.is_scalar):
        raise Declined(f"{given} is no lane of {instr.type(1)}")
    is_wider = given.bits > element.bits
    if inserts:
        b.convert_input(instr, 2, g.G_TRUNC if is_wider else g.G_ANYEXT, element)
    else:
        b.convert_result(instr, element, g.G_ANYEXT if is_wider else g.G_TRUNC)
