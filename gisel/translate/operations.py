"""The instructions that compute a value from values: arithmetic, casts, comparisons, vectors and aggregates."""

from __future__ import annotations

from functools import partial

from ..generic import opcodes as g
from ..mir.opcode import Opcode
from ..mir.operands import ShuffleMask
from ..mir.registers import Reg
from ..mir.types import scalar
from .halves import through_floats
from .instructions import BINARY
from .state import Handler, Translation, flags_of
from .values import Instruction, Value

_NAMESAKES = (*BINARY, *"fneg trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint inttoptr".split())
_OPCODES: dict[str, Opcode] = {name: getattr(g, f"G_{name.upper()}") for name in _NAMESAKES} | {
    "ptrtoaddr": g.G_PTRTOINT,
    "addrspacecast": g.G_ADDRSPACE_CAST,
    "bitcast": g.G_BITCAST,
}
_OF_FLOATS = "fadd fsub fmul fdiv frem fptrunc fpext fptoui fptosi uitofp sitofp".split()
_LANE_INDEX_BITS = 32


def _plain(t: Translation, instr: Instruction) -> None:
    inputs = t.inputs(instr.operands)
    t.b.op(_OPCODES[instr.opcode], t.result(instr), *inputs, flags=flags_of(instr))


def _bitcast(t: Translation, instr: Instruction) -> None:
    [source] = instr.operands
    if source.type.low is not instr.type.low:
        _plain(t, instr)
    elif source.kind == "int":
        # That is how LLVM marks a constant which it has hoisted on purpose.
        constant = t.reg(source)
        t.b.op(g.G_CONSTANT_FOLD_BARRIER, t.result(instr), constant)
    else:
        t.alias(instr, t.regs(source))


def _compare(t: Translation, instr: Instruction) -> None:
    lhs, rhs = t.inputs(instr.operands)
    predicate, to, flags = instr.words[-1], t.result(instr), flags_of(instr)
    if predicate in ("true", "false"):
        layout, truth = t.ir.scope.layout, t.ir.scope.integer(1, predicate == "true")
        if to.type.is_vector:
            lanes = [truth] * to.type.lanes
            truth = t.ir.scope.constant(layout.vector(len(lanes), truth.type), "aggregate", items=lanes)
        t.b.copy(to, t.reg(truth))
    elif instr.opcode == "fcmp":
        t.b.fcmp(predicate, lhs, rhs, to, flags)
    else:
        t.b.icmp(predicate, lhs, rhs, to)
        if to.definition is not None and to.definition.opcode is g.G_ICMP:
            to.definition.flags = flags


def _select(t: Translation, instr: Instruction) -> None:
    condition, if_true, if_false = instr.operands
    test = t.reg(condition)
    for to, one, other in zip(t.results(instr), t.regs(if_true), t.regs(if_false), strict=True):
        t.b.select(test, one, other, to, flags_of(instr))


def _freeze(t: Translation, instr: Instruction) -> None:
    for to, source in zip(t.results(instr), t.regs(instr.operands[0]), strict=True):
        t.b.op(g.G_FREEZE, to, source)


def _extract_member(t: Translation, instr: Instruction) -> None:
    [whole] = instr.operands
    start = whole.type.locate(instr.numbers)[0]
    t.alias(instr, t.regs(whole)[start : start + instr.type.leaf_count])


def _insert_member(t: Translation, instr: Instruction) -> None:
    whole, member = map(t.regs, instr.operands)
    start = instr.type.locate(instr.numbers)[0]
    t.alias(instr, [*whole[:start], *member, *whole[start + len(member) :]])


def lane_index(t: Translation, index: Value) -> Reg:
    if index.kind == "int":
        return t.integer(_LANE_INDEX_BITS, index.number % (1 << index.type.low.bits))
    return t.resized(g.G_ZEXT, scalar(_LANE_INDEX_BITS), t.reg(index))


def _extract_lane(t: Translation, instr: Instruction) -> None:
    vector, index = instr.operands
    if vector.type.count == 1:
        t.alias(instr, t.regs(vector))
    else:
        to = t.result(instr)
        t.b.extract_lane(t.reg(vector), lane_index(t, index), to)


def _insert_lane(t: Translation, instr: Instruction) -> None:
    vector, element, index = instr.operands
    if vector.type.count == 1:
        t.alias(instr, t.regs(element))
    else:
        to = t.result(instr)
        t.b.insert_lane(t.reg(vector), t.reg(element), lane_index(t, index), to)


def _shuffle(t: Translation, instr: Instruction) -> None:
    *sources, mask = instr.operands
    items = mask.items or [mask] * mask.type.count
    lanes = [-1 if item.kind in ("undef", "poison") else item.number for item in items]
    to, count = t.result(instr), sources[0].type.count
    if count > 1 and len(lanes) > 1:
        t.b.op(g.G_SHUFFLE_VECTOR, to, *t.inputs(sources), ShuffleMask(lanes))
    elif count > 1 and lanes[0] >= 0:
        t.b.extract_lane(t.reg(sources[lanes[0] // count]), t.integer(_LANE_INDEX_BITS, lanes[0] % count), to)
    else:
        t.join_lanes(to, [t.b.undef(to.type.element) if lane < 0 else t.reg(sources[lane]) for lane in lanes])


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(_OPCODES, _plain),
    "bitcast": _bitcast,
    **{name: partial(through_floats, _plain) for name in _OF_FLOATS},
    "icmp": _compare,
    "fcmp": partial(through_floats, _compare),
    "select": _select,
    "freeze": _freeze,
    "extractvalue": _extract_member,
    "insertvalue": _insert_member,
    "extractelement": _extract_lane,
    "insertelement": _insert_lane,
    "shufflevector": _shuffle,
}
