"""The `machine-cse` pass: an instruction that repeats one on every path to it gives way to that one."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from ..generic.opcodes import BUNDLE, COPY, G_PHI, IMPLICIT_DEF, KILL, PHI, SUBREG_TO_REG
from ..generic.queries import is_used
from ..mir.block import Block
from ..mir.dominance import Dominance
from ..mir.function import Function
from ..mir.instruction import Instr
from ..mir.opcode import CALLS, COMMUTES, LOADS, META, SIDE_EFFECTS, STORES, TERMINATOR
from ..mir.operands import FloatConst, Imm, IntrinsicRef, Operand, Symbol, TableRef
from ..mir.registers import DEAD, NO_REG, PhysReg, Reg, RegMask, RegRef, register_in
from .editor import Editor
from .rules import READ_THROUGH_COPY, REUSE_EARLIER

if TYPE_CHECKING:
    from ..describe.context import Context

_EFFECTS: Final = LOADS | STORES | SIDE_EFFECTS | CALLS | TERMINATOR | META
_COMPUTE_NOTHING: Final = frozenset((COPY, SUBREG_TO_REG, PHI, G_PHI, IMPLICIT_DEF, KILL, BUNDLE))
_PHYSICAL_REACH: Final = 5
"""Over how many instructions LLVM looks for a change to a physical register that a repeated instruction uses."""


def run(function: Function, context: Context) -> None:
    Eliminator(function, context).run()


class Eliminator:
    def __init__(self, function: Function, context: Context) -> None:
        self.editor = Editor(function, context)
        self.dominance = Dominance(function.post_order())
        self.seen: dict[tuple[object, ...], list[Instr]] = {}
        self.places: dict[Reg, set[Block | None]] = {}
        """The blocks in which a value is read, and None if a PHI reads it."""

    def run(self) -> None:
        for block in self.dominance.tree_order():
            for instr in block.instructions():
                if _is_candidate(instr):
                    self._visit(instr)

    def _visit(self, instr: Instr) -> None:
        key = _key(instr)
        earlier = self._available(key, instr.parent)
        if earlier is None and self._read_through_copies(instr):
            key = _key(instr)
            earlier = self._available(key, instr.parent)
        if earlier is not None and self._can_reuse(earlier, instr) and self.editor.begin(REUSE_EARLIER, instr):
            instr.erase()
            for old, new in zip(instr.results, earlier.results, strict=True):
                self._places_of(new).update(self._places_of(old))
                self.editor.replace(old, new)
            self.editor.end(REUSE_EARLIER)
        else:
            self.seen.setdefault(key, []).append(instr)

    def _available(self, key: tuple[object, ...], block: Block) -> Instr | None:
        """Blocks come in the order of the dominator tree, so what does not dominate this one dominates no later one."""
        candidates = self.seen.get(key)
        while candidates and not self.dominance.dominates(candidates[-1].parent, block):
            candidates.pop()
        return candidates[-1] if candidates else None

    def _read_through_copies(self, instr: Instr) -> bool:
        changed = False
        for index in range(instr.result_count, len(instr.operands)):
            read = instr.operands[index]
            if not isinstance(read, Reg):
                continue
            copy = read.definition
            if copy is None or copy.opcode is not COPY or copy.operands[0] is not read:
                continue
            source = copy.operands[1]
            if not isinstance(source, Reg) or not self.editor.fits(source, read):
                continue
            if self.editor.begin(READ_THROUGH_COPY, instr):
                self.editor.prepare(source, read)
                instr.set_reg(index, source)
                if not is_used(read):
                    copy.erase()
                    read.replace_uses_with(source)
                self.editor.end(READ_THROUGH_COPY)
                changed = True
        return changed

    def _can_reuse(self, earlier: Instr, instr: Instr) -> bool:
        for old, new in zip(instr.results, earlier.results, strict=True):
            if not self.editor.fits(new, old) or not self._pays(new, old, earlier, instr):
                return False
        return _same_machine_state(earlier, instr)

    def _pays(self, new: Reg, old: Reg, earlier: Instr, instr: Instr) -> bool:
        """LLVM's guesses at when a longer live range costs more than the repeated instruction."""
        if all(user in new.users for user in old.users):
            return True
        if not any(source.is_virtual for source in instr.sources):
            is_near = earlier.block is instr.block or instr.parent in earlier.parent.successors
            if not is_near or all(user.opcode is COPY for user in old.users):
                return False
        places = self._places_of(new)
        return None not in places or instr.block in places

    def _places_of(self, reg: Reg) -> set[Block | None]:
        if reg not in self.places:
            self.places[reg] = {user.block for user in reg.users}
            if any(user.opcode is PHI for user in reg.users):
                self.places[reg].add(None)
        return self.places[reg]


def _is_candidate(instr: Instr) -> bool:
    if instr.opcode.traits & _EFFECTS or instr.opcode in _COMPUTE_NOTHING or instr.in_bundle:
        return False
    for index, operand in enumerate(instr.operands):
        reg = register_in(operand)
        if reg is None or not instr.writes(index):
            continue
        if index < instr.result_count:
            if not reg.is_virtual or (isinstance(operand, RegRef) and operand.sub is not None):
                return False
        elif reg.is_virtual:
            return False
    return instr.result_count > 0


def _key(instr: Instr) -> tuple[object, ...]:
    inputs = [_identity(operand) for operand in instr.operands[instr.result_count :]]
    if instr.opcode.traits & COMMUTES and len(instr.opcode.inputs) == 2:
        inputs[:2] = [frozenset(inputs[:2])]
    return (instr.opcode, instr.flags, instr.result_count, instr.type(0), *inputs)


def _identity(operand: Operand) -> object:
    if isinstance(operand, RegRef):
        return operand.reg if operand.sub is None else (operand.reg, operand.sub)
    if isinstance(operand, Imm):
        return operand.value
    if isinstance(operand, FloatConst):
        return (operand.format, operand.encoding)
    if isinstance(operand, Symbol):
        return (operand.name, operand.is_external, operand.offset, operand.target_flags)
    if isinstance(operand, TableRef):
        return (operand.table, operand.index, operand.offset, operand.target_flags)
    return operand.intrinsic if isinstance(operand, IntrinsicRef) else operand


def _same_machine_state(earlier: Instr, instr: Instr) -> bool:
    """Whether `instr` reads the physical registers as `earlier` did, and nothing needs those that it writes."""
    read: list[PhysReg] = []
    for index, operand in enumerate(instr.operands):
        reg = register_in(operand)
        if not isinstance(reg, PhysReg) or reg is NO_REG:
            continue
        if not instr.writes(index):
            read.append(reg)
        elif not (isinstance(operand, RegRef) and operand.flags & DEAD):
            return False
    if not read:
        return True
    if earlier.block is not instr.block and instr.parent.predecessors != [earlier.parent]:
        return False
    between: Instr | None = earlier
    reach = _PHYSICAL_REACH + 1
    while between is not None and between is not instr:
        reach -= 0 if between.opcode.traits & META else 1
        if reach < 0 or _changes_any(between, read):
            return False
        between = between.next or instr.parent.first
    return True


def _changes_any(instr: Instr, regs: list[PhysReg]) -> bool:
    for index, operand in enumerate(instr.operands):
        written = register_in(operand) if instr.writes(index) else None
        if isinstance(operand, RegMask) or (isinstance(written, PhysReg) and any(_overlap(written, r) for r in regs)):
            return True
    return instr.opcode.traits & CALLS != 0


def _overlap(first: PhysReg, second: PhysReg) -> bool:
    return not {first, *first.parts.values()}.isdisjoint([second, *second.parts.values()])
