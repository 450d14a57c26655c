"""The `register-coalescer` pass: the two sides of a copy become one register, or one a part of the other.

They may if no lane would hold two values at once. The allocator can undo any join, so none makes allocation fail.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...generic.queries import is_used
from ...mir.builder import Inserter
from ...mir.function import Function
from ...mir.instruction import Instr
from ...mir.opcode import META
from ...mir.registers import PhysReg, Reg, RegClass, SubRegIndex, index_in
from .constants import recipe_of, remake, sink_constants
from .detours import cut_detours
from .editing import erase_definition, forget, leave_ssa, positions_of, rename
from .liveness import instructions_by_register, lanes_in, pool_for, writers_of
from .pools import Pool, pools_of
from .timeline import Timeline
from .tracks import NOBODY
from .values import Values

if TYPE_CHECKING:
    from ...describe.context import Context

Part = tuple[Reg, SubRegIndex | None]


def run(function: Function, context: Context) -> None:
    leave_ssa(function)
    _Coalescer(function, context).run()


class _Coalescer:
    """`inside` says of each joined register in which part of which other it now lies."""

    def __init__(self, function: Function, context: Context) -> None:
        self.function = function
        self.file = context.target.registers
        self.pools = pools_of(context.target)
        self.timeline = Timeline(function)
        self.inside: dict[Reg, Part] = {}
        self.pool: dict[Reg, Pool] = {}

    def run(self) -> None:
        function, timeline = self.function, self.timeline
        naming = instructions_by_register(function)
        if cut_detours(naming, self.pools, timeline):
            naming = instructions_by_register(function)
        if sink_constants(naming, timeline):
            naming = instructions_by_register(function)
        if self._remake_constants(naming):
            naming = instructions_by_register(function)
        timeline.number()
        copies = [copy for copy in self._exact_copies() if copy.reg(0).is_virtual and copy.reg(1).is_virtual]
        values = Values(timeline)
        for copy in copies:
            for reg in (copy.reg(0), copy.reg(1)):
                if reg not in self.pool:
                    self.pool[reg] = pool_for(reg, copy, self.pools)
                    values.add(reg, self.pool[reg], naming[reg])
            values.note_copy(copy)
        values.settle()
        self._forget_dead_values(values)
        solid = {reg for reg in self.pool if not self._comes_apart(reg, naming[reg])}
        for copy in sorted(copies, key=self._urgency):
            if copy.reg(0) not in solid and copy.reg(1) not in solid and self._join(copy, values):
                copy.erase()
        for reg in self.inside:
            self._rename(reg, naming[reg])
        function.live_ins = [(reg, None if held in self.inside else held) for reg, held in function.live_ins]

    def _exact_copies(self) -> list[Instr]:
        return [instr for instr in self.function.instructions() if self.pools.is_exact_copy(instr)]

    def _comes_apart(self, reg: Reg, naming: list[Instr]) -> bool:
        """Whether the allocator could give each part that is named a register of its own, and so undo a join."""
        pool = self.pool[reg]
        if pool.lane_count == 1:
            return True
        named = {index_in(instr.operands[position]) for instr in naming for position in positions_of(reg, instr)}
        return named == {None} or pool.atoms([pool.lanes[index] for index in named]) != [None]

    def _urgency(self, copy: Instr) -> tuple[float, bool]:
        """The hottest first, and of those the copies of whole registers, which may be many moves."""
        has_parts = index_in(copy.operands[0]) is not None or index_in(copy.operands[1]) is not None
        return -self.timeline.frequency(copy), has_parts

    def _remake_constants(self, naming: dict[Reg, list[Instr]]) -> bool:
        """To make a constant in its place costs no more than to copy it there, unless a join takes it out of a loop."""
        inserter = Inserter(self.function)
        recipes: dict[Reg, Instr | None] = {}
        changed = False
        for copy in self._exact_copies():
            source = copy.operands[1]
            if not isinstance(source, Reg) or not source.is_virtual:
                continue
            if source not in recipes:
                recipes[source] = recipe_of(source, naming[source])
            recipe = recipes[source]
            if recipe is None or not self._can_write(recipe, copy):
                continue
            if self.timeline.frequency(copy) > self.timeline.frequency(recipe) and self._is_joinable(copy, naming):
                continue
            inserter.before(copy)
            remake(recipe, copy.operands[0], inserter)
            copy.erase()
            if not is_used(source):
                erase_definition(recipe)
            changed = True
        return changed

    def _is_joinable(self, copy: Instr, naming: dict[Reg, list[Instr]]) -> bool:
        """A guess: a whole register that is written again cannot also keep a constant for the next trip."""
        reg = copy.reg(0)
        if not reg.is_virtual or index_in(copy.operands[0]) is not None:
            return reg.is_virtual
        return writers_of(reg, naming[reg]) == [copy]

    def _can_write(self, recipe: Instr, copy: Instr) -> bool:
        reg, wanted = copy.reg(0), recipe.opcode.results[0].regclass
        if wanted is None or isinstance(reg, PhysReg):
            return wanted is not None and wanted.contains(reg)
        fitting = pool_for(reg, copy, self.pools).fitting(index_in(copy.operands[0]), wanted)
        return reg.regclass is not None and not reg.regclass.member_bits & ~fitting

    def _forget_dead_values(self, values: Values) -> None:
        """After a join, the register would show the debugger some other value there."""
        for reg, tracks in values.tracks.items():
            for user in [user for user in reg.users if user.opcode.traits & META]:
                if any(track.owner_at(user.order) == NOBODY for track in tracks):
                    for position in positions_of(reg, user):
                        forget(user, position)

    def _find(self, reg: Reg, index: SubRegIndex | None) -> Part:
        path: list[Reg] = []
        while reg in self.inside:
            path.append(reg)
            reg = self.inside[reg][0]
        pool = self.pool[reg]
        place: SubRegIndex | None = None
        for inner in reversed(path):
            place = pool.compose(place, self.inside[inner][1])
            self.inside[inner] = (reg, place)
        return reg, pool.compose(place, index)

    def _join(self, copy: Instr, values: Values) -> bool:
        to = self._find(copy.reg(0), index_in(copy.operands[0]))
        source = self._find(copy.reg(1), index_in(copy.operands[1]))
        if to[0] is source[0]:
            return to[1] is source[1]
        (whole, wanted), (part, given) = (
            (to, source) if self.pool[to[0]].lane_count > self.pool[source[0]].lane_count else (source, to)
        )
        pool = self.pool[whole]
        for index, fitting in pool.parts.items():
            if fitting is self.pool[part] and pool.compose(index, given) is wanted:
                return self._put(part, whole, index, values)
        return False

    def _put(self, part: Reg, whole: Reg, index: SubRegIndex | None, values: Values) -> bool:
        regclass = self._joint_class(whole, index, part)
        outer, inner = values.tracks[whole], values.tracks[part]
        lanes = lanes_in(self.pool[whole].lanes[index])
        if regclass is None or not all(outer[lane].agrees_with(inner[at]) for at, lane in enumerate(lanes)):
            return False
        for at, lane in enumerate(lanes):
            outer[lane] = outer[lane].joined(inner[at])
        whole.regclass = regclass
        self.inside[part] = (whole, index)
        return True

    def _joint_class(self, whole: Reg, index: SubRegIndex | None, part: Reg) -> RegClass | None:
        outer, inner = whole.regclass, part.regclass
        assert outer is not None and inner is not None
        members = outer.member_bits & self.pool[whole].fitting(index, inner)
        if members == outer.member_bits or not members:
            return outer if members else None
        if index is None:
            found = self.file.common_subclass(outer, inner)
        else:
            found = self.file.find_class(f"{outer.printed_name}_with_{index.name}_in_{inner.printed_name}")
        return found if found is not None and found.member_bits == members else None

    def _rename(self, reg: Reg, naming: list[Instr]) -> None:
        for instr in [*naming, *[user for user in reg.users if user.opcode.traits & META]]:
            for position in positions_of(reg, instr) if instr.block is not None else ():
                rename(instr, position, *self._find(reg, index_in(instr.operands[position])))
