"""Writes one generic instruction of given types, with operands for which it is mostly defined."""

from __future__ import annotations

from collections.abc import Callable

from ..generic import opcodes as g
from ..generic.forms import FORMS
from ..legalize.query import Query
from ..legalize.worklists import ARTIFACTS
from ..lint.probes import part_count
from ..mir.opcode import Slot
from ..mir.operands import FLOAT_PREDICATES, INT_PREDICATES, Imm, IntConst, Operand, ShuffleMask
from ..mir.registers import Reg
from ..mir.types import S32, Type
from . import control, memory
from .draft import Draft

_DIVISIONS = {name for name in FORMS if ("DIV" in name or "REM" in name) and not FORMS[name].takes_floats}
_ROTATIONS = ("G_ROTL", "G_ROTR", "G_FSHL", "G_FSHR")
_MOST_DISTINCT_PARTS = 4
_WRITERS: dict[str, Callable[[Draft, Query], object]] = {
    f"G_{name}": writer for names, writer in (memory.WRITERS | control.WRITERS).items() for name in names.split()
}


def write(d: Draft, query: Query) -> None:
    opcode, types = query.opcode, query.types
    if opcode is g.G_INTRINSIC:
        d.habits.calls[query.callee](d)
        return
    if query.callee == "llvm.va_copy":
        opcode = g.G_VASTART
    if opcode.name in _WRITERS:
        _WRITERS[opcode.name](d, query)
        return
    inputs: list[Operand] = []
    for slot in opcode.inputs:
        if slot.repeats:
            count = types[0].lanes if opcode is g.G_BUILD_VECTOR_TRUNC else part_count(opcode, types)
            inputs += _parts(d, types[slot.type_index], count)
        else:
            inputs.append(_register(d, query, slot) if slot.kind == "reg" else _immediate(d, query, slot))
    results = [
        d.b.new(types[slot.type_index])
        for slot in opcode.results
        for _ in range(part_count(opcode, types) if slot.repeats else 1)
    ]
    d.b.insert(opcode, results, inputs)
    if opcode is g.G_IMPLICIT_DEF and not types[0].is_pointer:
        # An undefined value would leave all that reads it unchecked.
        results = [d.op(g.G_SELECT, types[0], d.truth(), results[0], d.value(types[0]))]
    if types[0].is_vector and types[0].element.is_pointer:
        results = [d.op(g.G_EXTRACT_VECTOR_ELT, d.pointer, results[0], d.below(S32, types[0].lanes))]
    d.keep(*(d.random.sample(results, 2) if len(results) > 2 else results))


def _parts(d: Draft, type: Type, count: int) -> list[Reg]:
    distinct = [d.value(type) for _ in range(min(count, _MOST_DISTINCT_PARTS))]
    if d.chance(0.15):
        distinct[d.random.randrange(len(distinct))] = d.op(g.G_IMPLICIT_DEF, type)
    parts = distinct + d.random.choices(distinct, k=count - len(distinct))
    d.random.shuffle(parts)
    return parts


def _register(d: Draft, query: Query, slot: Slot) -> Reg:
    name, type, whole = query.opcode.name, query.types[slot.type_index], query.types[0]
    if slot.name == "amount" and name not in _ROTATIONS:
        return d.below(type, whole.lane_bits)
    if slot.name == "index":
        return d.below(type, query.type("vector").lanes)
    if slot.name in ("position", "width"):
        return d.below(type, whole.lane_bits // 2 + 1)
    if slot.name == "src" and query.opcode in ARTIFACTS and d.chance(0.3):
        # Most other values come out of a cast, with which this one would combine.
        return memory.load(d, type, d.address(memory.alignment_of(type)))
    if slot.name == "condition":
        return d.truth(type)
    if slot.name == "rhs" and name in _DIVISIONS and type.is_vector:
        return d.op(g.G_OR, type, d.value(type), d.constant(type, 1))
    if name in FORMS and FORMS[name].takes_floats and type is whole and type.is_scalar and d.chance(0.1):
        return d.op(g.G_FCONSTANT, type, d.real(type.bits)) if type.bits in (16, 32, 64) else d.value(type)
    return d.value(type)


def _immediate(d: Draft, query: Query, slot: Slot) -> Operand:
    random, first = d.random, query.types[0]
    small, large = (pick(query.types, key=lambda type: type.bits) for pick in (min, max))
    if slot.kind == "pred":
        return random.choice(list((FLOAT_PREDICATES if query.opcode is g.G_FCMP else INT_PREDICATES).values()))
    if slot.kind == "mask":
        return shuffle_mask(d, first.lanes, query.types[1].lanes)
    if slot.kind == "int":
        return IntConst(d.number(first.lane_bits), first.lane_bits)
    if slot.kind == "float":
        return d.real(first.bits)
    if slot.name == "index":
        return Imm(small.lanes * random.randrange(large.lanes // small.lanes))
    if slot.name == "offset":
        return Imm(random.choice((0, large.bits - small.bits, random.randint(0, large.bits - small.bits))))
    if slot.name == "classes":
        return Imm(random.choice((random.getrandbits(10), 3 << random.randrange(9), 0x204, 0x1F8)))
    return Imm(query.immediate or random.randrange(first.lane_bits))


def shuffle_mask(d: Draft, count: int, lanes: int) -> ShuffleMask:
    """`count` picks from two vectors of `lanes` each. Most follow a scheme that may have an instruction."""
    random = d.random
    start, run = random.randrange(2 * lanes), random.choice((2, 4, 8))
    half = random.choice((0, lanes // 2))
    schemes: list[Callable[[int], int]] = [
        lambda lane: start,
        lambda lane: lane + half,
        lambda lane: lane + start,
        lambda lane: lanes - 1 - lane,
        lambda lane: start // run * run + lane % run,
        lambda lane: half + lane // 2 + lane % 2 * lanes,
        lambda lane: 2 * lane + start % 2,
        lambda lane: lane + lanes * random.randrange(2),
        lambda lane: lanes if lane == start % count else lane,
        lambda lane: random.randrange(2 * lanes),
    ]
    scheme, gaps = random.choice(schemes), random.choice((0, 0, 0, 0.2))
    return ShuffleMask([-1 if d.chance(gaps) else scheme(lane) % (2 * lanes) for lane in range(count)])
