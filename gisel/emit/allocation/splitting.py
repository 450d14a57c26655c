"""Splits an interval that found no register into pieces, which hold its value only around its instructions.

Between pieces the value is in a home, with one home for each part of a tuple. A constant needs none, since each piece
makes it again. A piece covers a loop or a stretch of a block, and is split again if need be, down to one instruction.
"""

from __future__ import annotations

from ...describe.tuples import Tuples
from ...generic.opcodes import COPY
from ...mir.block import Block
from ...mir.builder import Inserter
from ...mir.instruction import Instr
from ...mir.opcode import TERMINATOR
from ...mir.operands import Operand
from ...mir.registers import PhysReg, Reg, SubRegIndex, index_in
from .constants import remake
from .editing import insert_copy, new_register, positions_of, reading, rename, writing
from .intervals import Interval, Shelter, allowed_by_operands
from .liveness import Mention
from .occupancy import Occupancy
from .pools import Pool, Pools, part_of
from .stretches import divided, stretches
from .timeline import Timeline


class Splitter:
    """`intervals` has them all, by the number of the register. `links` are the copies between pieces and homes."""

    def __init__(
        self, intervals: dict[int, Interval], pools: Pools, tuples: Tuples, timeline: Timeline, occupancy: Occupancy
    ) -> None:
        self.intervals = intervals
        self.pools = pools
        self.tuples = tuples
        self.timeline = timeline
        self.occupancy = occupancy
        self.inserter = Inserter(timeline.function)
        self.links: dict[Instr, Shelter] = {}

    def split(self, interval: Interval, recipe: Instr | None) -> list[Interval]:
        del self.intervals[interval.reg.number]
        return _Split(self, interval, recipe).run()

    def add(self, reg: Reg, pool: Pool, naming: list[Instr]) -> Interval:
        naming = sorted(dict.fromkeys(naming), key=_position)
        interval = Interval(reg, pool, naming, allowed_by_operands(reg, pool, naming, self.pools), self.timeline)
        self.intervals[reg.number] = interval
        return interval

    def spill(self, home: Interval) -> list[Interval]:
        """Returns the registers needed to pass its value to and from other places on the stack."""
        shelter = home.shelter
        assert shelter is not None
        home.is_spilled = True
        shelter.start = home.start if shelter.start < 0 else min(shelter.start, home.start)
        shelter.end = max(shelter.end, home.end)
        added = []
        for copy in home.naming:
            other = self.partner(copy, home.reg)
            if other is not None and other.is_spilled and other.shelter is not shelter:
                between = new_register(self.timeline.function, home.pool.regclass)
                self.inserter.before(copy)
                load = insert_copy(self.inserter, between, copy.reg(1))
                self.timeline.place(load, True)
                rename(copy, 1, between, None)
                added.append(self.add(between, home.pool, [load, copy]))
                added[-1].is_pinned = True
        return added

    def partner(self, instr: Instr, reg: Reg) -> Interval | None:
        """The interval at the other end of a copy."""
        other = instr.reg(1 if instr.reg(0) is reg else 0) if instr.opcode is COPY else reg
        return self.intervals.get(other.number) if other.is_virtual and other is not reg else None


class _Piece:
    """It stands for the part `index` of the old register."""

    def __init__(self, reg: Reg, pool: Pool, index: SubRegIndex | None) -> None:
        self.reg = reg
        self.pool = pool
        self.index = index
        self.naming: list[Instr] = []
        self.scope: Block | None = None
        self.is_pinned = False


class _Split:
    def __init__(self, splitter: Splitter, old: Interval, recipe: Instr | None) -> None:
        self.splitter = splitter
        self.timeline = splitter.timeline
        self.inserter = splitter.inserter
        self.old = old
        self.pool = old.pool
        self.recipe = recipe
        self.pieces: list[_Piece] = []
        cuts = {old.pool.lanes[index] for mention in old.mentions for index in self._indices(mention.instr)}
        self.homes = {atom: self._new(atom) for atom in ([] if recipe else old.pool.atoms(cuts))}
        self.shelters = {atom: self._shelter_of(atom) for atom in self.homes}

    def run(self) -> list[Interval]:
        old = self.old
        loops: dict[Block, list[Mention]] = {}
        others: list[Mention] = []
        for mention in old.mentions:
            if mention.instr is not self.recipe:
                header = self._loop_of(mention.instr.parent)
                (others if header is None else loops.setdefault(header, [])).append(mention)
        links = {each.instr for each in others if each.instr in self.splitter.links and self._can_go_home(each.instr)}
        found = stretches(others, links, self.splitter.occupancy)
        inner = [stretch for stretch in found if stretch[0].instr not in links]
        if old.is_local and len(inner) == 1 and len(inner[0]) > 1:
            found = [stretch for stretch in found if stretch is not inner[0]] + divided(inner[0], self._can_go_home)
        for stretch in found:
            self._serve_stretch(stretch)
        pieces = {header: self._serve_loop(header, mentions) for header, mentions in loops.items()}
        # One loop may lead straight into another, so every copy out comes before every copy in.
        for header, piece in pieces.items():
            self._enter_loop(header, piece, loops[header])
        if self.recipe is not None:
            self.recipe.erase()
        added = []
        for piece in self.pieces:
            added.append(self.splitter.add(piece.reg, piece.pool, piece.naming))
            added[-1].scope, added[-1].is_pinned = piece.scope, piece.is_pinned
        for atom, home in self.homes.items():
            if home.naming:
                added.append(self.splitter.add(home.reg, home.pool, home.naming))
                added[-1].shelter = self.shelters[atom]
        return added

    def _new(self, index: SubRegIndex | None) -> _Piece:
        pool = self.pool.parts[index]
        return _Piece(new_register(self.timeline.function, pool.regclass), pool, index)

    def _indices(self, instr: Instr) -> list[SubRegIndex | None]:
        return [index_in(instr.operands[position]) for position in positions_of(self.old.reg, instr)]

    def _shelter_of(self, atom: SubRegIndex | None) -> Shelter:
        """A piece's homes share a place with the homes that it was split from, so that no copy is left between."""
        for instr in self.old.naming:
            shelter = self.splitter.links.get(instr)
            if shelter is not None and self._indices(instr) == [atom]:
                return shelter
        return Shelter(self.pool.parts[atom])

    # Choosing the pieces

    def _loop_of(self, block: Block) -> Block | None:
        """The outermost loop around the block that lies within the interval's scope."""
        headers, scope = self.timeline.loops[block.number], self.old.scope
        if self.old.is_local or (scope is not None and scope not in headers):
            return None
        inner = headers if scope is None else headers[headers.index(scope) + 1 :]
        return inner[0] if inner and inner[0].number != 0 else None

    def _can_go_home(self, instr: Instr) -> bool:
        """Whether it is a copy that can name a home itself."""
        return self.splitter.pools.is_exact_copy(instr) and all(index in self.homes for index in self._indices(instr))

    def _is_from_fixed_register(self, instr: Instr) -> bool:
        has_atoms = bool(self.homes) and None not in self.homes
        return has_atoms and self.splitter.pools.is_exact_copy(instr) and not instr.reg(1).is_virtual

    def _send_home(self, copy: Instr) -> None:
        for position in positions_of(self.old.reg, copy):
            home = self.homes[index_in(copy.operands[position])]
            rename(copy, position, home.reg, None)
            home.naming.append(copy)

    def _send_home_in_parts(self, copy: Instr) -> None:
        """Arguments may fill their pool, and leave no register in which to take one apart."""
        source, index = copy.reg(1), index_in(copy.operands[0])
        assert isinstance(source, PhysReg)
        self.inserter.before(copy)
        for atom, inner in self._atoms_in(index):
            if self._is_live(atom, copy.order + 2):
                home = self.homes[atom]
                self._note(insert_copy(self.inserter, home.reg, part_of(source, inner)), home, False)
        copy.erase()

    # Making the pieces

    def _serve_stretch(self, stretch: list[Mention]) -> None:
        first = stretch[0].instr
        if len(stretch) > 1:
            self._connect(self._take_over(stretch), stretch)
        elif self._can_go_home(first):
            self._send_home(first)
        elif self._is_from_fixed_register(first):
            self._send_home_in_parts(first)
        else:
            for positions in self._inseparable(first):
                piece = self._piece_for([index_in(first.operands[position]) for position in positions])
                piece.is_pinned = True
                self._rename(first, positions, piece)
                self._connect(piece, stretch)

    def _inseparable(self, instr: Instr) -> list[list[int]]:
        """The operands that name the old register, in groups that need one register each."""
        positions = positions_of(self.old.reg, instr)
        if self.splitter.tuples.of(instr.opcode):
            return [positions]
        groups: dict[SubRegIndex | None, list[int]] = {}
        for position in positions:
            groups.setdefault(index_in(instr.operands[position]), []).append(position)
        return list(groups.values()) if all(map(self._can_stand_alone, groups)) else [positions]

    def _can_stand_alone(self, index: SubRegIndex | None) -> bool:
        return index is None or (index in self.pool.parts and self.recipe is None and None not in self.homes)

    def _piece_for(self, indices: list[SubRegIndex | None]) -> _Piece:
        """Where only one part is named, the piece is no more than that part."""
        is_one = all(index is indices[0] for index in indices) and self._can_stand_alone(indices[0])
        self.pieces.append(self._new(indices[0] if is_one else None))
        return self.pieces[-1]

    def _take_over(self, mentions: list[Mention]) -> _Piece:
        piece = self._piece_for([index for mention in mentions for index in self._indices(mention.instr)])
        for mention in mentions:
            self._rename(mention.instr, positions_of(self.old.reg, mention.instr), piece)
        return piece

    def _rename(self, instr: Instr, positions: list[int], piece: _Piece) -> None:
        for position in positions:
            rename(instr, position, piece.reg, None if piece.index else index_in(instr.operands[position]))
        piece.naming.append(instr)

    def _atoms_in(self, index: SubRegIndex | None) -> list[tuple[SubRegIndex | None, SubRegIndex | None]]:
        """Each atom in this part, by its name in the old register and by its name in the part."""
        named = [(self.pool.compose(index, inner), inner) for inner in self.pool.parts[index].parts]
        return [(atom, inner) for atom, inner in named if atom in self.homes]

    def _is_live(self, atom: SubRegIndex | None, position: int) -> bool:
        return self.old.live_lanes(position) & self.pool.lanes[atom] != 0

    def _connect(self, piece: _Piece, stretch: list[Mention]) -> None:
        """Each atom is fetched just before it is first needed, and put back just after it is last written."""
        mentions = [Mention(each.instr, piece.reg, piece.pool) for each in stretch]
        if self.recipe is not None:
            self._before(mentions[0].instr)
            self._note(remake(self.recipe, piece.reg, self.inserter), piece, False)
        for atom, inner in self._atoms_in(piece.index):
            lanes = piece.pool.lanes[inner]
            touching = [each for each in mentions if (each.reads | each.writes) & lanes]
            writers = [each.instr for each in touching if each.writes & lanes]
            needs_old_value = bool(touching) and (touching[0].reads | ~touching[0].writes) & lanes != 0
            if needs_old_value and self._is_live(atom, touching[0].instr.order):
                self._before(touching[0].instr)
                self._fetch(piece, atom, inner)
            if writers and self._is_live(atom, mentions[-1].instr.order + 2):
                self.inserter.after(writers[-1])
                self._put_back(piece, atom, inner, True)

    def _serve_loop(self, header: Block, mentions: list[Mention]) -> _Piece:
        piece = self._take_over(mentions)
        piece.scope = header
        self.inserter.line = mentions[0].instr.line
        written = 0
        for mention in mentions:
            written |= mention.writes
        atoms = [(atom, inner) for atom, inner in self._atoms_in(piece.index) if written & self.pool.lanes[atom]]
        exits = self.timeline.exits(header) if atoms else {}
        for atom, inner in atoms:
            shared: dict[Block, None] = {}
            for after, leavers in exits.items():
                if not self._is_live(atom, self.timeline.starts[after.number]):
                    continue
                if len(leavers) < len(after.predecessors):
                    shared.update(dict.fromkeys(leavers))
                else:
                    self.inserter.at(after, after.first)
                    self._put_back(piece, atom, inner, True)
            for leaver in shared:
                self.inserter.at(leaver, leaver.first_terminator())
                self._put_back(piece, atom, inner, False)
        return piece

    def _enter_loop(self, header: Block, piece: _Piece, mentions: list[Mention]) -> None:
        self.inserter.line = mentions[0].instr.line
        touched = 0
        for mention in mentions:
            touched |= mention.reads | mention.writes
        if self.recipe is not None:
            ahead = self.timeline.preheader(header)
            assert ahead is not None
            self.inserter.at(ahead, ahead.first_terminator())
            self._note(remake(self.recipe, piece.reg, self.inserter), piece, False)
        for atom, inner in self._atoms_in(piece.index):
            if touched & self.pool.lanes[atom] and self._is_live(atom, self.timeline.starts[header.number]):
                for block in header.predecessors:
                    if header not in self.timeline.loops[block.number]:
                        self.inserter.at(block, block.first_terminator())
                        self._fetch(piece, atom, inner)

    def _before(self, instr: Instr) -> None:
        self.inserter.before(instr)
        if instr.opcode.traits & TERMINATOR:
            self.inserter.at(instr.parent, instr.parent.first_terminator())

    def _fetch(self, piece: _Piece, atom: SubRegIndex | None, inner: SubRegIndex | None) -> None:
        self._link(writing(piece.reg, inner), self.homes[atom].reg, piece, atom, False)

    def _put_back(self, piece: _Piece, atom: SubRegIndex | None, inner: SubRegIndex | None, follows: bool) -> None:
        self._link(self.homes[atom].reg, reading(piece.reg, inner), piece, atom, follows)

    def _link(self, to: Operand, source: Operand, piece: _Piece, atom: SubRegIndex | None, follows: bool) -> None:
        copy = insert_copy(self.inserter, to, source)
        self._note(copy, piece, follows)
        self.homes[atom].naming.append(copy)
        self.splitter.links[copy] = self.shelters[atom]

    def _note(self, added: Instr, piece: _Piece, follows: bool) -> None:
        self.timeline.place(added, follows)
        piece.naming.append(added)


def _position(instr: Instr) -> int:
    return instr.order
