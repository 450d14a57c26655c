"""Random code that the vector combines look for, and near misses of it."""

from gisel.fuzz.control import loop
from gisel.fuzz.draft import Draft
from gisel.fuzz.habits import Shape
from gisel.generic import opcodes as g
from gisel.mir.operands import ShuffleMask
from gisel.mir.types import S8, S16, S32, S64, Type

from ...generic import G_AIE_BROADCAST_VECTOR, G_AIE_PAD_VECTOR_UNDEF, G_AIE_UNPAD_VECTOR
from ...legality.vector_unit import FULL_BITS, sized


def _vector(d: Draft, *sizes: int) -> Type:
    bits = d.random.choice(sizes)
    return sized(d.random.choice([lane for lane in (S8, S16, S32, S32, S64) if lane.bits < bits]), bits)


def resizing(d: Draft) -> None:
    """A value grows and shrinks a few times, in each of the ways there are."""
    value = d.value(_vector(d, 128, 256, FULL_BITS))
    for _ in range(d.random.randint(2, 4)):
        old = value.type
        new = sized(old, d.random.choice([bits for bits in (128, 256, FULL_BITS) if bits != old.bits]))
        if new.bits > old.bits and d.chance(0.5):
            value = d.op(G_AIE_PAD_VECTOR_UNDEF, new, value)
        elif new.bits > old.bits:
            filler = d.op(g.G_IMPLICIT_DEF, old) if d.chance(0.4) else d.value(old)
            value = d.op(g.G_CONCAT_VECTORS, new, value, *[filler] * (new.bits // old.bits - 1))
        else:
            low, *others = d.b.unmerge(new, value)
            d.keep(*others[: d.random.randint(0, 1)])
            value = low if d.chance(0.4) else d.op(G_AIE_UNPAD_VECTOR, new, value)
    d.keep(value)


def near_splat(d: Draft) -> None:
    type = _vector(d, 128, 256, FULL_BITS)
    group = [d.value(type.element) for _ in range(d.random.choice((1, 1, 2, 4)))]
    lanes = [group[at % len(group)] for at in range(type.lanes)]
    for _ in range(d.random.choice((0, 1, 2))):
        lanes[d.random.randrange(type.lanes)] = d.value(type.element)
    d.keep(d.op(g.G_BUILD_VECTOR, type, *lanes))


def shuffled_runs(d: Draft) -> None:
    type = _vector(d, 64, 256, FULL_BITS, FULL_BITS)
    lanes = sized(type, d.random.choice((type.bits, type.bits, 64, 256, FULL_BITS))).lanes
    length = 1 << d.random.randrange(min(lanes, type.lanes).bit_length())
    starts = [d.random.randrange(0, 2 * type.lanes, length) for _ in range(d.random.choice((1, 2, 4)))]
    mask = [starts[at // length % len(starts)] + at % length for at in range(lanes)]
    if d.chance(0.3):
        mask[d.random.randrange(lanes)] = d.random.randrange(-1, 2 * type.lanes)
    first = d.value(type)
    if type.bits == FULL_BITS and d.chance(0.3):
        first = d.op(G_AIE_BROADCAST_VECTOR, type, d.value(S64 if type.element is S64 else sized(type, 64)))
    if lanes > 1:
        d.keep(d.op(g.G_SHUFFLE_VECTOR, type.with_lanes(lanes), first, d.value(type), ShuffleMask(mask)))


def neighbouring_words(d: Draft) -> None:
    vector = d.value(sized(S32, d.random.choice((FULL_BITS, 1024, 2048))))
    start = d.random.randrange(vector.type.lanes - 2)
    for lane in d.random.sample(range(start, start + 3), 3):
        d.keep(d.op(g.G_EXTRACT_VECTOR_ELT, S32, vector, d.constant(S32, lane)))


def operation_with_splat(d: Draft) -> None:
    type = _vector(d, 256, FULL_BITS, FULL_BITS, 1024)
    opcode, number = d.random.choice(((g.G_SHL, d.random.randrange(8)), (g.G_XOR, 1 << type.lane_bits - 1)))
    d.keep(d.op(opcode, type, d.value(type), d.constant(type, number)))


def split_cast(d: Draft) -> None:
    source = _vector(d, 1024, 2048)
    cast = sized(S64 if source.element is S32 else S32, source.bits)
    d.keep(*d.b.unmerge(sized(cast), d.op(g.G_BITCAST, cast, d.value(source))))


def product_of_halves(d: Draft) -> None:
    factors = [d.op(g.G_FPEXT, S32, d.value(S16)) for _ in range(2)]
    d.keep(d.op(g.G_FMUL, S32, *[d.op(g.G_FNEG, S32, each) if d.chance(0.3) else each for each in factors]))


def loop_in_another_form(d: Draft) -> None:
    """A loop carries a vector in halves, or with other lanes than its body uses."""
    whole, before = sized(S32), d.block
    carried = sized(S32, 256) if d.chance(0.5) else sized(S16)
    starts, step = [d.value(carried) for _ in range(whole.bits // carried.bits)], d.value(whole)

    def body(d: Draft) -> None:
        head = d.block
        values = [d.b.new(carried) for _ in starts]
        total = d.op(g.G_ADD, whole, d.op(g.G_CONCAT_VECTORS if values[1:] else g.G_BITCAST, whole, *values), step)
        nexts = d.b.unmerge(carried, total) if values[1:] else [d.op(g.G_BITCAST, carried, total)]
        if d.chance(0.2):
            nexts.reverse()
        d.b.at(head, head.first)
        for value, start, following in zip(values, starts, nexts, strict=True):
            d.b.insert(g.G_PHI, [value], [start, before, following, head])
        d.b.at(head, None)
        d.keep(d.op(g.COPY, whole, total))

    loop(d, body)


SHAPES: dict[Shape, float] = {
    resizing: 1.5,
    near_splat: 1,
    shuffled_runs: 1.5,
    neighbouring_words: 0.3,
    operation_with_splat: 0.5,
    split_cast: 0.3,
    product_of_halves: 0.3,
    loop_in_another_form: 0.5,
}
