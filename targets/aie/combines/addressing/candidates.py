"""Lists the folds that a block allows, each with what it gains."""

from __future__ import annotations

from bisect import bisect
from functools import cached_property

from gisel.combine.matching import readers
from gisel.generic import opcodes as g
from gisel.generic.queries import is_dead
from gisel.mir.loops import Loops

from .accesses import base_of, distance_of, fits_immediate, is_foldable, is_on, mode_of, root_of
from .choice import SAVES_COPY, SAVES_REGISTER, SAVES_STEP, Fold
from .motion import to_lift, to_sink

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gisel.describe.context import Context
    from gisel.mir.block import Block
    from gisel.mir.function import Function
    from gisel.mir.instruction import Instr
    from gisel.mir.registers import Reg

_NEAREST_STEPS = 4
"""Of the steps from an access's address, this many before it and after it are tried."""


class Candidates:
    """It remembers what it has seen, so the function must not change while it is in use."""

    def __init__(self, function: Function, context: Context) -> None:
        self._function = function
        self._counts_cursors = is_on(context, "aie-postinc-extra-cursor-penalty")
        self._movers: dict[Reg, tuple[bool, int]] = {}

    def of_block(self, block: Block) -> list[list[Fold]]:
        """The folds of each access that has any."""
        accesses = []
        steps: dict[Reg, list[Instr]] = {}
        for instr in block.instructions():
            if is_foldable(instr) and not is_dead(instr):
                accesses.append(instr)
            elif mode_of(instr) and not is_dead(instr):
                steps.setdefault(base_of(instr), []).append(instr)
        options = []
        for access in accesses:
            source = access.reg(1).definition
            folds = [self._offset(access, source)] if source is not None and self._lends_offset(source, block) else []
            onward = steps.get(access.reg(1), [])
            middle = bisect(onward, access.order, key=lambda step: step.order)
            nearest = onward[max(0, middle - _NEAREST_STEPS) : middle + _NEAREST_STEPS]
            folds += [self._increment(access, step) for step in nearest if room_for(access, step) is not None]
            if folds:
                options.append(folds)
        return options

    @cached_property
    def _loops(self) -> Loops:
        return Loops(self._function.post_order())

    def _lends_offset(self, step: Instr, block: Block) -> bool:
        """An access after a loop would keep two of the loop's values alive, where the sum is one."""
        return step.opcode is g.G_PTR_ADD and (step.block is block or not self._loops.leaves(step.parent, block))

    def _offset(self, access: Instr, step: Instr) -> Fold:
        gain = SAVES_COPY if self._moves_on(access, step) else SAVES_COPY + SAVES_STEP
        distance = distance_of(step)
        fits = distance is None or fits_immediate(access, distance, increments=False)
        return Fold(access, step, False, gain + SAVES_REGISTER * fits)

    def _moves_on(self, access: Instr, step: Instr) -> bool:
        """Whether a later step starts from the address, which must then be computed after all."""
        address = step.reg(0)
        if address not in self._movers:
            movers = [user for user in reversed(readers(address)) if _takes_offset(user)]
            orders = [user.order for user in movers if user.block is step.block]
            self._movers[address] = len(orders) < len(movers), max(orders, default=step.order)
        is_moved_elsewhere, last = self._movers[address]
        return is_moved_elsewhere or (access.block is step.block and last > access.order)

    def _increment(self, access: Instr, step: Instr) -> Fold:
        if step.opcode is not g.G_PTR_ADD:
            # The programmer chose a 2D or 3D step in order to have it folded.
            return Fold(access, step, True, 2 * SAVES_STEP + SAVES_REGISTER)
        gain = 0 if self._counts_cursors and _needs_second_cursor(access) else SAVES_STEP
        distance = distance_of(step)
        if distance is None or fits_immediate(access, distance, increments=True):
            return Fold(access, step, True, gain + SAVES_REGISTER)
        return Fold(access, step, True, gain, held=distance)


def room_for(access: Instr, step: Instr) -> list[Instr] | None:
    """What must change sides for the access to make this step, or None if it cannot."""
    return to_sink(step, access) if step.comes_before(access) else to_lift(step.sources, access)


def _takes_offset(instr: Instr) -> bool:
    return any(source.type.is_scalar and source.type.bits == 20 for source in instr.sources)


def _needs_second_cursor(access: Instr) -> bool:
    """Whether its address hangs by constants on a loop's pointer that a step of another kind advances.

    Walking along those constants then takes a copy of that pointer in each round, and offsets from it take nothing.
    """
    block = access.parent
    root, distance = root_of(access.reg(1))
    phi = root.definition
    if phi is None or phi.opcode is not g.G_PHI or phi.block is not block or len(phi.operands) > 5:
        return False
    carried = [phi.reg(index) for index in range(1, len(phi.operands), 2) if phi.operands[index + 1] is block]
    if not carried or not fits_immediate(access, distance, increments=False):
        return False
    advance = root_of(carried[0])[0].definition
    if advance is None or advance.opcode is not g.G_PTR_ADD:
        return advance is not phi
    # Folded into an access, a stride that the loop computes would hold that access up.
    stride = advance.reg(2).definition
    return stride is not None and stride.block is not block
