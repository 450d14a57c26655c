"""Runs of instructions that combiners, register allocators and schedulers look for. They suit any target."""

from __future__ import annotations

from collections.abc import Mapping

from ..generic import opcodes as g
from ..mir.opcode import Slot
from ..mir.operands import INT_PREDICATES, Imm, ShuffleMask
from ..mir.registers import Reg
from ..mir.types import NO_TYPE, S1, S32, Type, scalar
from . import control
from .draft import LINE, Draft
from .habits import Shape
from .memory import alignment_of, load, store
from .operations import shuffle_mask

_CASTS = (g.G_ZEXT, g.G_SEXT, g.G_ANYEXT)
_ALGEBRA = (g.G_ADD, g.G_SUB, g.G_MUL, g.G_AND, g.G_OR, g.G_XOR, g.G_SHL, g.G_LSHR, g.G_ASHR, g.G_UDIV, g.G_SREM)
_MOST_LIVE = 36


def _access(d: Draft, type: Type, address: Reg) -> None:
    if d.chance(0.45):
        store(d, d.value(type), address)
        return
    loaded = load(d, type, address)
    d.keep(d.op(d.extension(), S32, loaded) if type.bits < 32 and d.chance(0.7) else loaded)


def pointer_walk(d: Draft) -> None:
    """Each step is taken before or after its access, from the last address or from the first."""
    type, is_chained = d.palette.usual(), d.chance(0.7)
    first = address = d.base()
    for _ in range(d.random.randint(1, 3)):
        base, is_early = address if is_chained else first, d.chance(0.4)
        if not is_early:
            _access(d, type, address)
        following = d.op(g.G_PTR_ADD, d.pointer, base, d.offset(alignment_of(type)))
        if is_early:
            _access(d, type, address if d.chance(0.6) else following)
        address = following
    d.keep(address)


def ordered_accesses(d: Draft) -> None:
    """Something that a load must not cross stands between it and its use."""
    type = d.palette.usual()
    address = d.address(alignment_of(type))
    loaded = load(d, type, address)
    if d.habits.barriers and d.chance(0.6):
        intrinsic(d, d.random.choice(d.habits.barriers))
    elif d.chance(0.3):
        control.call(d)
    else:
        store(d, d.value(type), d.address(alignment_of(type)))
    d.keep(loaded)
    _access(d, type, address if d.chance(0.5) else d.address(alignment_of(type)))


def intrinsic(d: Draft, name: str, given: Mapping[str, Reg] | None = None) -> dict[str, Reg]:
    """`given` has some of its inputs by their names. So does the answer have its results."""
    callee = d.target.intrinsics[name]
    inputs = [(given or {}).get(slot.name) or operand(d, slot, slot.type) for slot in callee.inputs]
    types = [d.pointer if slot.type is NO_TYPE else slot.type for slot in callee.results]
    results = d.b.intrinsic(callee, types, *inputs)
    d.keep(*results)
    return {slot.name: result for slot, result in zip(callee.results, results, strict=True)}


def follow(d: Draft, name: str, results: Mapping[str, Reg]) -> None:
    """Perhaps adds intrinsics that go on from the state which the one of that name has left."""
    while (wanted := [then for first, then in d.habits.followers.items() if first in name]) and d.chance(0.4):
        name = d.random.choice([each for each in d.target.intrinsics.names() if wanted[0] in each])
        state = {key.removeprefix("next_"): reg for key, reg in results.items() if key.startswith("next_")}
        results = intrinsic(d, name, state)


def operand(d: Draft, slot: Slot, type: Type) -> Reg:
    """For an operation of the target's."""
    if type is NO_TYPE or type.is_pointer:
        return d.base()
    if slot.name == "offset":
        return d.offset(LINE)
    sensible = d.habits.operands.get(slot.name)
    if not sensible or type.is_vector:
        return d.value(type, slot.bank)
    first, second = (d.constant(type, d.random.choice(sensible)) for _ in range(2))
    return d.op(g.G_SELECT, type, d.truth(), first, second)


def casts(d: Draft) -> None:
    """Extensions and truncations of each other, of a constant, or of an undefined value."""
    start = d.palette.integer()
    type = start = start if start.lanes <= 4 else start.element
    value = d.op(g.G_IMPLICIT_DEF, S32) if d.chance(0.1) and type.is_scalar else d.value(type)
    for _ in range(d.random.randint(2, 3)):
        type = start if d.chance(0.3) else type.with_lane_bits(d.palette.width())
        if type is not value.type:
            value = d.op(g.G_TRUNC if type.bits < value.type.bits else d.random.choice(_CASTS), type, value)
    d.keep(value)


def regrouping(d: Draft) -> None:
    """Parts are joined, perhaps cast, and split again; or split and joined again."""
    part, count = d.palette.modest(), d.random.choice((2, 2, 4))
    part = part if part.bits * count <= 1024 and part.lanes <= 16 else part.element
    as_vector = part.is_vector or (bool(d.habits.vector_bits) and d.chance(0.4))
    whole = part.with_lanes(part.lanes * count) if as_vector else scalar(part.bits * count)
    if d.chance(0.4):
        is_undefined = d.chance(0.2)
        parts = d.b.unmerge(part, d.op(g.G_IMPLICIT_DEF, whole) if is_undefined else d.value(whole))
        parts[0] = d.value(part) if is_undefined else parts[0]
        parts = d.random.sample(parts, count) if d.chance(0.3) else parts
    else:
        parts = [d.value(part) for _ in range(count)]
    value = d.b.merge(whole, parts)
    if d.chance(0.4) and whole.lane_bits % 2 == 0 and whole.lanes <= 8:
        opcode = d.random.choice((g.G_TRUNC, g.G_TRUNC, *_CASTS))
        bits = whole.lane_bits // 2 if opcode is g.G_TRUNC else whole.lane_bits * 2
        value = d.op(opcode, whole.with_lane_bits(bits), value)
    if not as_vector and value.type is whole and d.chance(0.3):
        bits = d.random.randint(1, part.bits)
        d.keep(d.op(g.G_EXTRACT, scalar(bits), value, Imm(d.random.randint(0, whole.bits - bits))))
        return
    for _ in range(d.random.randint(1, 2)):
        type, count = value.type, d.random.choice((2, 2, 4))
        if (type.lanes if type.is_vector else type.bits) % count == 0:
            piece = type.with_lanes(type.lanes // count) if type.is_vector else scalar(type.bits // count)
            value = d.random.choice(d.b.unmerge(piece, value))
    d.keep(value)


def algebra(d: Draft) -> None:
    """Arithmetic with constants and with the value itself, which has identities to find."""
    type = d.palette.scalar()
    type = type if type.bits <= 64 else S32
    first = value = d.value(type)
    for opcode in d.random.choices(_ALGEBRA, k=d.random.randint(2, 3)):
        if opcode in (g.G_SHL, g.G_LSHR, g.G_ASHR):
            other = d.constant(type, d.random.randrange(type.bits))
        elif opcode in (g.G_UDIV, g.G_SREM):
            other = d.constant(type, d.number(type.bits) % (1 << type.bits) or 1)
        else:
            other = first if d.chance(0.25) else d.constant(type, d.number(type.bits))
        value = d.op(opcode, type, value, other)
    d.keep(value)


def compare_and_select(d: Draft) -> None:
    type = d.palette.usual()
    left, right = d.value(type), d.value(type)
    flag = d.op(g.G_ICMP, type.with_element(S1), d.random.choice(list(INT_PREDICATES.values())), left, right)
    if d.chance(0.2):
        flag = d.op(g.G_XOR, flag.type, flag, d.constant(flag.type, -1))
    d.keep(d.op(g.G_SELECT, type, flag, *d.random.sample([left, right, d.value(type)], 2)))


def repetition(d: Draft) -> None:
    """The same expression twice, perhaps in two blocks."""
    type, opcode = d.palette.usual(), d.random.choice((g.G_ADD, g.G_SUB, g.G_AND, g.G_XOR))
    inputs = d.value(type), d.value(type)
    d.keep(d.op(opcode, type, *inputs))
    control.branch(d, lambda d: d.keep(d.op(opcode, type, *inputs)))


def pressure(d: Draft) -> None:
    """More values of one type than there are registers for, all live at once, perhaps across a call."""
    type = d.palette.usual()
    type = type if type.is_vector and type.lane_bits <= 32 and type.bits > 128 else S32
    step, live = d.value(type), [d.fresh(type)]
    for position in range(min(_MOST_LIVE, d.ports.registers_for(type) + d.random.randint(0, 4))):
        live.append(
            d.op(g.G_XOR, type, live[-1], live[position // 2]) if position % 3 == 2 else d.b.add(live[-1], step)
        )
    if d.chance(0.4):
        control.call(d)
    total = live.pop()
    for value in d.random.sample(live, len(live)):
        total = d.op(d.random.choice((g.G_ADD, g.G_SUB, g.G_XOR)), type, total, value)
    d.keep(total)


def splat(d: Draft) -> None:
    type = d.palette.native_vector()
    lane = d.value(type.element) if d.chance(0.7) else _lane(d, type)
    if d.chance(0.5):
        d.keep(d.op(g.G_BUILD_VECTOR, type, *[lane] * type.lanes))
        return
    nothing = d.op(g.G_IMPLICIT_DEF, type)
    first = d.op(g.G_INSERT_VECTOR_ELT, type, nothing, lane, d.constant(S32, 0))
    d.keep(d.op(g.G_SHUFFLE_VECTOR, type, first, nothing, ShuffleMask([0] * type.lanes)))


def shuffle(d: Draft) -> None:
    type = d.palette.native_vector(64 if d.chance(0.15) else 16)
    lanes = max(2, d.random.choice((type.lanes, type.lanes, type.lanes // 2, type.lanes // 4, min(64, type.lanes * 2))))
    other = d.op(g.G_IMPLICIT_DEF, type) if d.chance(0.3) else d.value(type)
    d.keep(d.op(g.G_SHUFFLE_VECTOR, type.with_lanes(lanes), d.value(type), other, shuffle_mask(d, lanes, type.lanes)))


def _lane(d: Draft, type: Type) -> Reg:
    return d.op(g.G_EXTRACT_VECTOR_ELT, type.element, d.value(type), d.below(S32, type.lanes))


def extended_lane(d: Draft) -> None:
    lane = _lane(d, d.palette.native_vector())
    wider = S32 if lane.type.bits < 32 else scalar(2 * lane.type.bits)
    d.keep(*(d.op(opcode, wider, lane) for opcode in d.random.sample(_CASTS, d.random.choice((1, 1, 2)))))


def moved_lane(d: Draft) -> None:
    type = d.palette.native_vector()
    d.keep(d.op(g.G_INSERT_VECTOR_ELT, type, d.value(type), _lane(d, type), d.below(S32, type.lanes)))


SHAPES: dict[Shape, float] = {
    **{pointer_walk: 5, ordered_accesses: 3, casts: 4, regrouping: 4, algebra: 4, compare_and_select: 2},
    **{repetition: 1, pressure: 0.8, control.call: 2},
}
VECTOR_SHAPES: dict[Shape, float] = {splat: 1.5, shuffle: 1, extended_lane: 2, moved_lane: 1}
