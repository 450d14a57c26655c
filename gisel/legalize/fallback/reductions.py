"""The fallback chains of reductions. Those whose order is free go by halves, as LLVM expands them."""

from __future__ import annotations

from ...generic import opcodes as g
from ...mir.instruction import Instr
from ...mir.registers import Reg
from ...mir.types import S1, S16, S32
from ..actions.reductions import ANY_ORDER, IN_ORDER
from ..conditions import Condition, element_is, is_vector
from ..query import Query
from ..rewriter import Rewriter
from .pieces import Cut, pieces_of
from .table import Fallback

_EXTREMA = (g.G_SMIN, g.G_SMAX, g.G_UMIN, g.G_UMAX)
# As a signed number, a set bit is -1.
_IF_ALL_SET = (g.G_AND, g.G_MUL, g.G_UMIN, g.G_SMAX)
_IF_ANY_SET = (g.G_OR, g.G_UMAX, g.G_SMIN)


def define(rules: Fallback, fewest_lanes: int) -> None:
    def halves_well(query: Query) -> bool:
        source, combine = query.type("src"), ANY_ORDER[query.opcode]
        if source.lanes % 2 or source.lanes < fewest_lanes:
            return False
        if combine in _EXTREMA:
            return source.lanes > fewest_lanes and bool(rules.native_lengths(g.G_ICMP, source.with_element(S1), source))
        is_widened = source.element is S16 and combine is g.G_FADD
        return bool(rules.native_lengths(combine, source.with_element(S32) if is_widened else source))

    (
        rules(*ANY_ORDER)
        .custom_if(element_is(S1, of="src"), test_as_integer)
        .custom_if(Condition("the target can combine the halves as vectors", halves_well), combine_halves)
        .custom(combine_lanes)
    )
    rules(*IN_ORDER).lower_if(is_vector("src")).custom(combine_with_start)


def test_as_integer(b: Rewriter, instr: Instr) -> None:
    bits, combine = b.as_integer(instr.reg(1)), ANY_ORDER[instr.opcode]
    if combine in _IF_ALL_SET:
        total = b.icmp("eq", bits, -1)
    elif combine in _IF_ANY_SET:
        total = b.icmp("ne", bits, 0)
    else:
        total = b.trunc(S1, b.op(g.G_CTPOP, S32, bits))
    b.resize(g.G_ANYEXT, instr.reg(0), total)


def combine_halves(b: Rewriter, instr: Instr) -> None:
    half = instr.type(1).lanes // 2
    low, high = pieces_of(b, instr.reg(1), [Cut(0, half, half), Cut(half, half, half)])
    b.op(instr.opcode, instr.reg(0), b.binary(ANY_ORDER[instr.opcode], low, high, None, instr.flags), flags=instr.flags)


def combine_lanes(b: Rewriter, instr: Instr) -> None:
    source = instr.reg(1)
    lanes: list[Reg] = b.unmerge(source.type.element, source) if source.type.is_vector else [source]
    while half := len(lanes) // 2:
        pairs = zip(lanes[:half], lanes[half : 2 * half], strict=True)
        lanes = [b.binary(ANY_ORDER[instr.opcode], low, high, None, instr.flags) for low, high in pairs] + lanes[
            2 * half :
        ]
    b.resize(g.G_ANYEXT, instr.reg(0), lanes[0])


def combine_with_start(b: Rewriter, instr: Instr) -> None:
    """One lane is passed as a scalar."""
    b.op(IN_ORDER[instr.opcode], instr.reg(0), *instr.sources, flags=instr.flags)
