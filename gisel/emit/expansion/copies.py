"""Expands a copy: into moves, through a scratch register, or through the stack."""

from __future__ import annotations

from ...describe.rule import Rule
from ...mir.instruction import Instr
from ...mir.registers import UNDEF, PhysReg, RegClass, RegRef
from ..frames.accesses import Place, transfer, transfers_of
from ..frames.editor import Editor, physical
from ..physical import units_of
from .routes import Step, route, spans_of
from .table import expansions_of

NO_MOVE = Rule("copy_of_nothing")
THROUGH_REGISTER = Rule("copy_through_register")
THROUGH_STACK = Rule("copy_through_stack")


def expand_copy(e: Editor, instr: Instr) -> None:
    to, source, given = physical(instr, 0), physical(instr, 1), instr.operands[1]
    is_undefined = isinstance(given, RegRef) and given.flags & UNDEF
    needed = e.needed_parts(instr, to)
    steps = [] if is_undefined else _route(e, to, source, needed)
    if steps is not None:
        with e.applying(steps[0].move if steps else NO_MOVE, instr), e.replacing(instr):
            _emit(e, steps)
    elif relay := _relay_for(e, to, source, needed):
        with e.applying(THROUGH_REGISTER, instr), e.replacing(instr), e.scratch(relay) as middle:
            _emit(e, _route_through(e, middle, to, source, needed))
    elif _lies_in_order(e, to) and _lies_in_order(e, source):
        size = max(e.spills.shape_of(to)[0], e.spills.shape_of(source)[0])
        with e.applying(THROUGH_STACK, instr), e.replacing(instr), e.room(size) as offset:
            for reg, loads in ((source, False), (to, True)):
                transfer(e, transfers_of(e, instr, reg, loads), Place(e.frames.stack_pointer, offset))
    else:
        raise e.function.error(f"no instructions copy {source} to {to}", instr)


def _route(e: Editor, to: PhysReg, source: PhysReg, needed: int) -> list[Step] | None:
    return route(e.target, expansions_of(e.target), to, source, needed)


def _emit(e: Editor, steps: list[Step] | None) -> None:
    assert steps is not None, "the registers of a relay's class must all be alike"
    for step in steps:
        e.emit(step.move.opcode, [step.to], step.source)


def _relay_for(e: Editor, to: PhysReg, source: PhysReg, needed: int) -> RegClass | None:
    for relay in expansions_of(e.target).relays:
        model = next(reg for reg in relay.members if not units_of(reg) & (units_of(to) | units_of(source)))
        if model.bits >= min(to.bits, source.bits) and _route_through(e, model, to, source, needed):
            return relay
    return None


def _route_through(e: Editor, middle: PhysReg, to: PhysReg, source: PhysReg, needed: int) -> list[Step] | None:
    there, back = _route(e, middle, source, units_of(middle)), _route(e, to, middle, needed)
    return there + back if there and back else None


def _lies_in_order(e: Editor, reg: PhysReg) -> bool:
    """Whether its bits are in the same order in a slot as in the register."""
    pieces, spans = e.spills.pieces(reg), spans_of(e.target, reg)
    return bool(pieces) and all(spans.get(piece.reg) == 8 * piece.offset for piece in pieces)
