"""`aie-ptr-mod-opt`: chooses the addressing modes of a block's accesses together."""

from __future__ import annotations

from gisel.describe.rule import Rule
from gisel.generic import opcodes as g
from gisel.generic.builder import Builder
from gisel.generic.reuse import CONSTANTS, Reuse
from gisel.optimize.editor import Editor

from .accesses import MODES_ARE_CHOSEN, base_of, distance_of, fold_increment, fold_offset, is_on, mode_of, root_of
from .candidates import Candidates, room_for
from .choice import best_folds
from .motion import load_may_rise, move_all, to_lift

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gisel.describe.context import Context
    from gisel.mir.function import Function
    from gisel.mir.instruction import Instr
    from gisel.mir.registers import Reg

    from .choice import Fold

OFFSET_ACCESS = Rule("offset_access")
POST_INCREMENT = Rule("post_increment")
POST_INCREMENT_2D = Rule("post_increment_2d")
POST_INCREMENT_3D = Rule("post_increment_3d")
OFFSET_FROM_ROOT = Rule("offset_from_root")
LOAD_BEFORE_INCREMENT = Rule("load_before_increment")

_INCREMENTS = {"POSTINC": POST_INCREMENT, "POSTINC_2D": POST_INCREMENT_2D, "POSTINC_3D": POST_INCREMENT_3D}


def run(function: Function, context: Context) -> None:
    if not is_on(context, "aie-global-ptr-mod-opt"):
        return
    function.properties.add(MODES_ARE_CHOSEN)
    candidates = Candidates(function, context)
    absorbed: set[Instr] = set()
    plans = []
    for block in function.blocks:
        options = [[fold for fold in folds if fold.step not in absorbed] for folds in candidates.of_block(block)]
        plan = [fold for group in _unrelated(options) for fold in best_folds(group)]
        absorbed.update(fold.step for fold in plan if fold.absorbs)
        plans.append(sorted(plan, key=lambda fold: fold.access.order))
    if any(plans):
        folder = _Folder(function, context)
        function.listener = folder.builder.reuse
        try:
            for plan in plans:
                folder.apply(plan)
        finally:
            function.listener = None


def _unrelated(options: list[list[Fold]]) -> list[list[list[Fold]]]:
    """Accesses whose pointers no step connects can be decided apart."""
    leaders: dict[Reg, Reg] = {}

    def leader(pointer: Reg) -> Reg:
        while (above := leaders.get(pointer, pointer)) is not pointer:
            leaders[pointer] = leaders.get(above, above)
            pointer = above
        return pointer

    for folds in options:
        for fold in folds:
            leaders[leader(fold.step.reg(0))] = leader(base_of(fold.step))
    groups: dict[Reg, list[list[Fold]]] = {}
    for folds in filter(None, options):
        groups.setdefault(leader(folds[0].access.reg(1)), []).append(folds)
    return list(groups.values())


class _Folder:
    """One fold may move or change what the next was planned on, so each is checked again as it is made."""

    def __init__(self, function: Function, context: Context) -> None:
        self.editor = Editor(function, context)
        self.builder = Builder(function, Reuse(function, CONSTANTS))
        self._moving_loads: dict[Reg, Instr] = {}

    def apply(self, plan: list[Fold]) -> None:
        self._moving_loads.clear()
        for fold in plan:
            if fold.step.block is not None:
                (self._increment if fold.absorbs else self._offset)(fold.access, fold.step)

    def _increment(self, access: Instr, step: Instr) -> None:
        rule, address = _INCREMENTS[mode_of(step)], access.reg(1)
        displaced = room_for(access, step) if base_of(step) is address else None
        if displaced is None or not self.editor.begin(rule, access):
            return
        block, sinks = access.parent, step.comes_before(access)
        folded = fold_increment(access, step, access)
        point = folded.next if sinks else folded
        for instr in displaced:
            block.move(instr, point)
        if access.opcode is not g.G_STORE:
            self._moving_loads.setdefault(address, folded)
        self.editor.end(rule)

    def _offset(self, access: Instr, step: Instr) -> None:
        is_constant = distance_of(step) is not None
        may_rise = is_constant and access.opcode is not g.G_STORE and step.block is access.block
        moving = self._moving_loads.get(base_of(step)) if may_rise else None
        if is_constant and distance_of(base_of(step).definition) is not None:
            self._start_from_root(step)
        if not self.editor.begin(OFFSET_ACCESS, access):
            return
        folded = fold_offset(access, step)
        self.editor.end(OFFSET_ACCESS)
        if moving is not None:
            self._read_first(folded, moving)

    def _start_from_root(self, step: Instr) -> None:
        """The links of a chain that no access absorbed would each cost an instruction."""
        if self.editor.begin(OFFSET_FROM_ROOT, step):
            root, distance = root_of(step.reg(0))
            self.builder.before(step)
            step.set_operands([step.operands[0], root, self.builder.constant(step.type(2), distance)], 1)
            step.flags = 0
            self.editor.end(OFFSET_FROM_ROOT)

    def _read_first(self, load: Instr, moving: Instr) -> None:
        """A pointer that is read after an access has moved it needs a copy."""
        inputs = to_lift(load.sources, moving)
        if inputs is not None and load_may_rise(load, moving) and self.editor.begin(LOAD_BEFORE_INCREMENT, load):
            move_all([*inputs, load], moving)
            self.editor.end(LOAD_BEFORE_INCREMENT)
