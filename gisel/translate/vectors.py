"""LLVM's vector intrinsics that have no generic opcode to themselves."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from math import gcd

from ..generic import opcodes as g
from ..mir.memory import MemoryAccess
from ..mir.operands import Imm, ShuffleMask
from ..mir.registers import Reg
from .operations import lane_index
from .state import Handler, Translation
from .types import IRType, Refusal
from .values import Instruction, Value


def _lanes(t: Translation, value: Value) -> list[Reg]:
    reg = t.reg(value)
    return t.b.unmerge(reg.type.element, reg) if reg.type.is_vector else [reg]


def _masked_places(
    t: Translation, instr: Instruction, position: int, element: IRType, stores: bool
) -> Iterator[tuple[Reg, Reg, MemoryAccess]]:
    """Each lane's bit, address and access. A lane that is off goes to a scratch slot, which saves a branch."""
    address, mask = instr.operands[position : position + 2]
    if element.low.bits % 8 or element.low.size_in_bytes != element.size:
        raise Refusal(f"a masked access to lanes of {element.low.bits} bits is not supported")
    alignment = gcd(int(instr.attributes[position].get("align", 1)), element.size)
    pointers = _lanes(t, address)
    scratch = t.b.op(g.G_FRAME_INDEX, pointers[0].type, t.function.new_stack_object(element.size, alignment))
    access = MemoryAccess(element.low, alignment, not stores, stores)
    for lane, is_on in enumerate(_lanes(t, mask)):
        place = pointers[lane] if len(pointers) > 1 else t.b.offset_address(pointers[0], lane * element.size)
        yield is_on, t.b.select(is_on, place, scratch), access


def _masked_load(t: Translation, instr: Instruction) -> None:
    places, others = _masked_places(t, instr, 0, instr.type.element, False), _lanes(t, instr.operands[2])
    lanes = [
        t.b.select(is_on, t.b.load(access.type, place, access), other)
        for (is_on, place, access), other in zip(places, others, strict=True)
    ]
    t.join_lanes(t.result(instr), lanes)


def _masked_store(t: Translation, instr: Instruction) -> None:
    value = instr.operands[0]
    places = _masked_places(t, instr, 1, value.type.element, True)
    for lane, (_, place, access) in zip(_lanes(t, value), places, strict=True):
        t.b.store(lane, place, access)


def _active_lanes(t: Translation, instr: Instruction) -> None:
    first, count = t.inputs(instr.operands[:2])
    left = t.b.op(g.G_USUBSAT, count.type, count, first)
    lanes = [min(lane, (1 << left.type.bits) - 1) for lane in range(instr.type.count)]
    t.join_lanes(t.result(instr), [t.b.icmp("ugt", left, lane) for lane in lanes])


def _extract(t: Translation, instr: Instruction) -> None:
    whole, index = instr.operands[:2]
    if instr.type is whole.type:
        t.alias(instr, t.regs(whole))
    elif instr.type.count == 1:
        t.b.extract_lane(t.reg(whole), lane_index(t, index), t.result(instr))
    else:
        t.b.op(g.G_EXTRACT_SUBVECTOR, t.result(instr), t.reg(whole), Imm(index.number))


def _insert(t: Translation, instr: Instruction) -> None:
    whole, part, index = instr.operands[:3]
    if part.type is whole.type:
        t.alias(instr, t.regs(part))
    elif part.type.count == 1:
        t.b.insert_lane(t.reg(whole), t.reg(part), lane_index(t, index), t.result(instr))
    else:
        t.b.op(g.G_INSERT_SUBVECTOR, t.result(instr), t.reg(whole), t.reg(part), Imm(index.number))


def _permute(lane_of: Callable[[int, int, int], int], t: Translation, instr: Instruction) -> None:
    """`lane_of` takes a result's position, a lane of it and its length, and gives a lane of the joined arguments."""
    sources = instr.operands[:-1]
    for position, to in enumerate(t.results(instr)):
        picked = [lane_of(position, lane, to.type.lanes) for lane in range(to.type.lanes)]
        if to.type.is_vector and sources[0].type.count > 1:
            t.b.op(g.G_SHUFFLE_VECTOR, to, t.reg(sources[0]), t.reg(sources[-1]), ShuffleMask(picked))
        else:
            lanes = [lane for source in sources for lane in _lanes(t, source)]
            t.join_lanes(to, [lanes[each] for each in picked])


def _steps(t: Translation, instr: Instruction) -> None:
    t.join_lanes(t.result(instr), [t.integer(instr.type.low.lane_bits, lane) for lane in range(instr.type.count)])


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(("masked.load", "masked.gather"), _masked_load),
    **dict.fromkeys(("masked.store", "masked.scatter"), _masked_store),
    "get.active.lane.mask": _active_lanes,
    "vector.extract": _extract,
    "vector.insert": _insert,
    "vector.reverse": partial(_permute, lambda _, lane, count: count - 1 - lane),
    "vector.interleave2": partial(_permute, lambda _, lane, count: lane // 2 + lane % 2 * (count // 2)),
    "vector.deinterleave2": partial(_permute, lambda position, lane, _: 2 * lane + position),
    "stepvector": _steps,
}
