"""Writes branches, switches, loops and calls."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ..calls.convention import Value
from ..calls.lowering import lower_call
from ..generic import opcodes as g
from ..legalize.query import Query
from ..mir.block import Block
from ..mir.operands import INT_PREDICATES, Operand, Symbol, TableRef
from ..mir.registers import Reg
from ..mir.types import S1, S32, Type
from . import memory
from .draft import Draft

Body = Callable[[Draft], object]


def _nothing(d: Draft) -> None:
    pass


def _enter(d: Draft, *predecessors: Block) -> Block:
    block = d.function.new_block()
    for each in predecessors:
        each.add_successor(block)
    d.b.at(block, None)
    return block


def _jump(d: Draft, source: Block, target: Block, condition: Reg | None = None) -> None:
    """From a block that is otherwise complete."""
    here = d.block
    d.b.at(source, None)
    d.b.insert(g.G_BRCOND if condition else g.G_BR, [], [condition, target] if condition else [target])
    d.b.at(here, None)


def _arm(d: Draft, fork: Block, body: Body, types: list[Type]) -> tuple[Block, Block, list[Reg]]:
    """Its first and last blocks, and its values. The first arm that computes something adds to `types`."""
    first, start = _enter(d, fork), len(d.values)
    with d.scope():
        body(d)
        types += [] if types else [reg.type for reg in d.unread(start)[:2]] or [d.palette.usual()]
        values = [d.value(type) for type in types]
        d.values[start:] = [reg for reg in d.values[start:] if reg not in values]
    return first, d.block, values


def _join(d: Draft, arms: Sequence[tuple[Block, Block, list[Reg]]]) -> Block:
    join = _enter(d, *(last for _, last, _ in arms))
    for position, model in enumerate(arms[0][2]):
        d.keep(d.op(g.G_PHI, model.type, *(each for _, last, values in arms for each in (values[position], last))))
    return join


def branch(d: Draft, body: Body = _nothing, merged: Sequence[Type] = (), condition_type: Type = S1) -> None:
    """With one arm or two."""
    types, has_two = list(merged), d.chance(0.5)
    if not has_two:
        types = types or [d.pointer if d.chance(0.1) else d.palette.modest()]
    skipping = [] if has_two else [d.value(type) for type in types]
    condition, fork = d.truth(condition_type), d.block
    arms = [_arm(d, fork, body, types)]
    arms.append(_arm(d, fork, body, types) if has_two else (fork, fork, skipping))
    join = _join(d, arms)
    _jump(d, fork, arms[1][0] if has_two else join, condition)
    if d.chance(0.5):
        _jump(d, fork, arms[0][0])
    if has_two:
        _jump(d, arms[0][1], join)


def switch(d: Draft, query: Query) -> None:
    index, fork, entry = d.below(d.palette.offset(), 4), d.block, TableRef("jump-table", len(d.function.jump_tables))
    d.b.insert(g.G_BRJT, [], [d.op(g.G_JUMP_TABLE, d.pointer, entry), entry, index])
    types: list[Type] = []
    arms = [_arm(d, fork, _nothing, types) for _ in range(d.random.randint(2, 3))]
    d.function.jump_tables.append([arms[case % len(arms)][0] for case in range(4)])
    join = _join(d, arms)
    for _, last, _ in arms[:-1]:
        _jump(d, last, join)


def loop(d: Draft, body: Body = _nothing, counting: str = "") -> None:
    """Of one to three turns. It carries a value, and may walk through memory."""
    counting = counting or (d.random.choice(_COUNTINGS) if d.habits.has_counted_loops and not d.depth else "plain")
    count = d.constant(S32, d.random.randint(1, 3))
    if d.chance(0.5):
        count = d.op(g.G_ADD, S32, d.below(S32, 2), d.constant(S32, 1))
    carried = d.palette.usual() if d.chance(0.7) else d.palette.modest()
    starts = [d.value(carried), *([d.base()] if d.chance(0.6) else [])]
    if counting == "hardware":
        d.b.intrinsic(d.target.intrinsics["llvm.set.loop.iterations"], [], count)
    elif counting == "register":
        starts += d.b.intrinsic(d.target.intrinsics["llvm.start.loop.iterations"], [S32], count)
    else:
        starts.append(count)
    before = d.block
    head = _enter(d, before)
    phis = [d.op(g.G_PHI, start.type, start, before) for start in starts]
    d.keep(phis[0])
    d.depth += 1
    walks = len(phis) > 1 and phis[1].type.is_pointer
    moved = [_walk(d, phis[1], carried)] if walks else []
    body(d)
    d.depth -= 1
    following = [d.op(d.random.choice((g.G_ADD, g.G_XOR)), carried, d.value(carried), phis[0]), *moved]
    if d.chance(0.3):
        d.observe(d.unread()[-1:])
    again = _count_down(d, counting, phis[-1], following)
    for phi, value in zip(phis, following, strict=True):
        assert phi.definition is not None
        operands: list[Operand] = [*phi.definition.operands, value, d.block]
        phi.definition.set_operands(operands, 1)
    latch = d.block
    latch.add_successor(head)
    _jump(d, latch, head, again)
    _jump(d, latch, _enter(d, latch))
    d.keep(d.op(g.COPY, carried, following[0]))


_COUNTINGS = ("plain", "plain", "plain", "register", "hardware")


def _walk(d: Draft, address: Reg, type: Type) -> Reg:
    if d.chance(0.7):
        d.keep(memory.load(d, type, address))
    else:
        memory.store(d, d.value(type), address)
    return d.op(g.G_PTR_ADD, d.pointer, address, d.offset(memory.alignment_of(type)))


def _count_down(d: Draft, counting: str, count: Reg, following: list[Reg]) -> Reg:
    """Whether to go on. The next count joins `following`."""
    one = d.constant(S32, 1)
    if counting == "hardware":
        return d.b.intrinsic(d.target.intrinsics["llvm.loop.decrement"], [S1], one)[0]
    if counting == "register":
        following += d.b.intrinsic(d.target.intrinsics["llvm.loop.decrement.reg"], [S32], count, one)
    else:
        following.append(d.op(g.G_SUB, S32, count, one))
    return d.op(g.G_ICMP, S1, INT_PREDICATES["ne"], following[-1], d.constant(S32, 0))


def call(d: Draft) -> None:
    """Of a function that nothing is known of, so its arguments are compared and it may change memory."""
    drawn = [d.passed(d.value(d.palette.usual())) for _ in range(d.random.choice((0, 1, 1, 2, 3)))]
    arguments: list[Value] = [each for each in drawn if each is not None]
    returned = d.passed(d.b.new(d.palette.usual())) if d.chance(0.7) else None
    result = Value(*returned.members, inreg=returned.inreg) if returned else None
    lower_call(d.b, d.target, Symbol("outside", is_external=True), result, arguments)
    d.keep(*(result.members if result else ()))


WRITERS: dict[str, Callable[[Draft, Query], object]] = {
    "PHI": lambda d, query: branch(d, merged=query.types),
    "BRCOND": lambda d, query: branch(d, condition_type=query.types[0]),
    "BRJT JUMP_TABLE BRINDIRECT": switch,
    "INTRINSIC_W_SIDE_EFFECTS": lambda d, query: loop(d, counting="hardware" if query.types == [S1] else "register"),
}
