"""Replaces the instructions that name a stack object, and the spill pseudos, with real ones."""

from __future__ import annotations

from ...describe.rule import Rule
from ...generic.opcodes import LIFETIME_END, LIFETIME_START
from ...mir.instruction import Instr
from ...mir.memory import StackObject
from ...mir.opcode import META
from ...mir.operands import Imm
from ...mir.registers import PhysReg
from ..physical import units_of
from .accesses import Place, Transfer, round_down, take_address, transfer, transfers_of
from .editor import FRAME_CODE, Editor, physical
from .spills import Piece
from .table import class_at

TAKE_ADDRESS = Rule("stack_address")


class References:
    """The instructions that name each object. Under None are the pseudos that have an offset already.

    `rounded` are the objects whose address is taken, and must be more aligned than the stack is.
    """

    def __init__(self, e: Editor) -> None:
        self._e = e
        self._users: dict[StackObject | None, list[Instr]] = {}
        self.rounded: set[StackObject] = set()
        for instr in e.function.instructions():
            self.add(instr)

    def add(self, instr: Instr) -> None:
        e, opcode = self._e, instr.opcode
        home = next((each for each in instr.operands if isinstance(each, StackObject)), None)
        if home is None and opcode not in e.spills.pseudos:
            return
        if opcode.has(META) or opcode is LIFETIME_START or opcode is LIFETIME_END:
            instr.erase()
            return
        is_access = opcode in e.spills.pseudos or opcode in e.spills.named_accesses
        if not (is_access or opcode is e.frames.address) or not isinstance(instr.operands[1], StackObject | Imm):
            raise e.function.error(f"{opcode.name} cannot address the stack with such an operand", instr)
        self._users.setdefault(home, []).append(instr)
        if home is None or home.is_fixed:
            return
        if is_access:
            home.alignment = max(home.alignment, self._transfers(instr)[0].access.size)
        elif home.alignment > e.frames.alignment:
            self.rounded.add(home)

    def resolve(self, frame_size: int, base: PhysReg) -> None:
        """`base` holds the stack pointer as the prologue leaves it.

        One object's accesses change together, since the order of a register's pieces in a slot changes with them.
        """
        e = self._e
        for home, users in self._users.items():
            rule = TAKE_ADDRESS if users[0].opcode is e.frames.address else self._transfers(users[0])[0].access
            with e.applying(rule, users[0]):
                for instr in users:
                    with e.replacing(instr):
                        if home is None:
                            place = Place(e.frames.stack_pointer, instr.imm(1))
                        else:
                            start = e.frames.stack_pointer if instr.flags & FRAME_CODE else base
                            place = Place(start, home.offset - e.frames.direction * frame_size)
                        self._rewrite(instr, home, place)

    def _rewrite(self, instr: Instr, home: StackObject | None, place: Place) -> None:
        e = self._e
        if instr.opcode is e.frames.address:
            self._take_address(physical(instr, 0), home, place)
            return
        transfers = self._transfers(instr)
        if instr.result_count and len(transfers) > 1 and not any(each.is_ordered for each in instr.memory):
            needed = e.needed_parts(instr, physical(instr, 0))
            transfers = [each for each in transfers if units_of(each.piece.reg) & needed]
        if home in self.rounded:
            with e.scratch(class_at(e.frames.address, 0)) as pointer:
                self._take_address(pointer, home, place)
                transfer(e, transfers, Place(pointer, 0), instr.memory)
        else:
            transfer(e, transfers, place, instr.memory)

    def _take_address(self, pointer: PhysReg, home: StackObject | None, place: Place) -> None:
        e = self._e
        if home is not None and home in self.rounded:
            take_address(e, pointer, Place(place.base, place.offset + home.alignment - e.frames.alignment))
            round_down(e, pointer, home.alignment)
        else:
            take_address(e, pointer, place)

    def _transfers(self, instr: Instr) -> list[Transfer]:
        reg = physical(instr, 0)
        if access := self._e.spills.named_accesses.get(instr.opcode):
            if not access.regclass.contains(reg):
                raise self._e.function.error(f"{instr.opcode.name} cannot move {reg}", instr)
            return [Transfer(Piece(reg, 0, access.size), access)]
        return transfers_of(self._e, instr, reg, loads=instr.result_count > 0)
