"""Edits that take instructions away, and give the values that are then missing a simple source."""

from __future__ import annotations

from collections.abc import Sequence

from ..calls.convention import CannotPass, Value
from ..calls.lowering import lower_return
from ..describe.target import Target
from ..generic import opcodes as g
from ..generic.builder import Builder
from ..generic.queries import is_dead
from ..mir.block import Block
from ..mir.function import Function
from ..mir.instruction import Instr
from ..mir.memory import MemoryAccess, StackObject, natural_alignment
from ..mir.opcode import CALLS, META, RETURNS, TERMINATOR
from ..mir.operands import IntConst
from ..mir.registers import IMPLICIT, NO_REG, PhysReg, Reg, RegRef, register_in
from ..mir.types import NO_TYPE, Type, pointer
from . import flow
from .ports import ports_of

_WIDEST_ALIGNMENT = 64


class Editing:
    """A function of which one candidate is made. An edit returns whether it applied; `tidy` must follow."""

    def __init__(self, function: Function, target: Target) -> None:
        self.function = function
        self.instructions = function.instructions()
        self._target = target
        self._ports = ports_of(target)
        self._b = Builder(function)
        self._pointer = pointer(0, target.pointer_bits)
        self._taken: set[PhysReg] = set()
        self._is_generic = not function.properties & {"legalized", "regBankSelected", "selected"}

    def remove(self, start: int, stop: int) -> bool:
        """The instructions at these positions. What they gave becomes an input of the function."""
        chosen = [instr for instr in self.instructions[start:stop] if not instr.opcode.has(TERMINATOR)]
        doomed = dict.fromkeys(each for instr in chosen for each in self._inseparable(instr))
        for instr in doomed:
            for written in instr.results:
                if isinstance(written, PhysReg):
                    _forget_passing(instr, written)
        for instr in doomed:
            instr.erase()
        return bool(doomed) and self._feed_undefined([reg for instr in doomed for reg in instr.results])

    def _inseparable(self, instr: Instr) -> list[Instr]:
        """A call goes together with all that stands between the marks around it."""
        opening, closing = self._ports.convention.before_call, self._ports.convention.after_call
        if not (instr.opcode.has(CALLS) or instr.opcode.name in (opening, closing)):
            return [instr]
        around = instr.parent.instructions()
        at = around.index(instr)
        first = next((n for n in range(at, -1, -1) if around[n].opcode.name == opening), at)
        last = next((n for n in range(at, len(around)) if around[n].opcode.name == closing), at)
        return [each for each in around[first : last + 1] if not each.opcode.has(TERMINATOR)]

    def bypass(self, position: int, operand: int) -> bool:
        """Its readers read one of its inputs, or any earlier value of the type."""
        instr = self.instructions[position]
        if instr.result_count != 1 or not instr.reg(0).is_virtual or flow.is_phi(instr):
            return False
        result = instr.reg(0)
        earlier = [reg for each in instr.parent.instructions() if each.comes_before(instr) for reg in each.results]
        fitting = [reg for reg in dict.fromkeys(instr.sources + earlier) if _are_alike(reg, result)]
        if operand >= len(fitting):
            return False
        instr.erase()
        result.replace_uses_with(fitting[operand])
        return True

    def make_constant(self, position: int, number: int) -> bool:
        instr = self.instructions[position]
        if instr.result_count != 1 or not instr.type(0).is_scalar or not self._is_generic or flow.is_phi(instr):
            return False
        self._b.before(instr)
        self._b.insert(g.G_CONSTANT, instr.results, [IntConst(number, instr.type(0).bits)])
        instr.erase()
        return True

    def end_at(self, position: int, result: int) -> bool:
        """The function returns that result of the instruction, and no other return stays."""
        instr = self.instructions[position]
        if result >= instr.result_count or not instr.reg(result).is_virtual or self._is_within_call(instr):
            return False
        block, value = instr.parent, instr.reg(result)
        for later in block.instructions():
            if instr.comes_before(later) and not flow.is_phi(later):
                later.erase()
        flow.cut_successors(block)
        self._b.at(block, None)
        return self._return(value)

    def _is_within_call(self, instr: Instr) -> bool:
        convention = self._ports.convention
        before = [each.opcode.name for each in instr.parent.instructions() if each.comes_before(instr)]
        return before.count(convention.before_call) > before.count(convention.after_call)

    def _return(self, value: Reg) -> bool:
        b, ways = self._b, self._ports.ways(value.type)
        if not self._is_generic or value.type is NO_TYPE:
            plain = b.insert(self._target.opcodes[self._ports.convention.return_], [], [])
            plain.set_operands([*plain.operands, RegRef(value, IMPLICIT)], 0)
            return True
        if not ways:
            address = b.new(self._pointer)
            b.store(value, address, _access(value.type, stores=True))
        try:
            lower_return(b, self._target, Value(value, inreg=ways[0]) if ways else None)
        except CannotPass:
            return False
        return bool(ways) or self._feed_undefined([address])

    def _feed_undefined(self, regs: Sequence[Reg]) -> bool:
        entry, units = self.function.blocks[0], self._target.registers.units
        self._taken = {unit for reg in _read_unwritten(entry, self._target) for unit, _ in units(reg)}
        for reg in regs:
            if reg.is_virtual and reg.users and reg.definition is None:
                self._b.at(entry, entry.first)
                if not self._feed(reg):
                    return False
        return True

    def _feed(self, reg: Reg) -> bool:
        b, type = self._b, reg.type
        listed = reg.regclass.members if reg.regclass else self._ports.registers(type)
        if register := self._free(listed):
            b.copy(reg, register)
        elif not self._is_generic:
            b.insert(g.IMPLICIT_DEF if type is NO_TYPE else g.G_IMPLICIT_DEF, [reg], [])
        elif type.is_scalar and type.bits < self._ports.word.bits:
            word = b.new(self._ports.word)
            self._feed(word)
            b.trunc(reg, word)
        elif address := self._free(self._ports.registers(self._pointer)):
            b.load(reg, b.copy(self._pointer, address), _access(type, stores=False))
        else:
            return False
        return True

    def _free(self, registers: Sequence[PhysReg]) -> PhysReg | None:
        """Takes one that is no input yet; failing that, any."""
        usable = [reg for reg in registers if not reg.is_reserved]
        for reg in usable:
            units = {unit for unit, _ in self._target.registers.units(reg)}
            if self._taken.isdisjoint(units):
                self._taken |= units
                return reg
        return usable[0] if usable else None

    def tidy(self, keeps_dead: bool) -> None:
        function = self.function
        flow.tidy(function)
        for instr in reversed(function.instructions()):
            if instr.opcode.has(META) or (is_dead(instr) and not keeps_dead):
                instr.erase()
        entry = function.blocks[0]
        passed_on = [reg for block in function.blocks[1:] for reg in block.live_ins if reg in entry.live_ins]
        entry.live_ins = list(dict.fromkeys(_read_unwritten(entry, self._target) + passed_on))
        function.live_ins = [(reg, held) for reg, held in function.live_ins if held is None or held.definition]
        _drop_unused_objects(function)


def _are_alike(first: Reg, second: Reg) -> bool:
    return first.is_virtual and (first.type, first.bank, first.regclass) == (second.type, second.bank, second.regclass)


def _access(type: Type, stores: bool) -> MemoryAccess:
    return MemoryAccess(type, min(_WIDEST_ALIGNMENT, max(4, natural_alignment(type))), not stores, stores)


def _forget_passing(writer: Instr, register: PhysReg) -> None:
    """The next call or return no longer passes it."""
    reader = writer.next
    while reader is not None and not reader.opcode.has(CALLS | RETURNS):
        reader = reader.next
    if reader is not None:
        passes = [
            isinstance(each, RegRef) and each.reg is register and each.flags == IMPLICIT for each in reader.operands
        ]
        reader.set_operands(
            [each for each, gone in zip(reader.operands, passes, strict=True) if not gone], reader.result_count
        )


def _read_unwritten(block: Block, target: Target) -> list[PhysReg]:
    written: set[PhysReg] = set()
    found: dict[PhysReg, None] = {}
    for instr in block.instructions():
        named = [(register_in(operand), instr.writes(index)) for index, operand in enumerate(instr.operands)]
        for reg, writes in sorted(named, key=lambda entry: entry[1]):
            if isinstance(reg, PhysReg) and reg is not NO_REG and not reg.is_reserved:
                units = {unit for unit, _ in target.registers.units(reg)}
                if writes:
                    written |= units
                elif not units <= written:
                    found[reg] = None
    return list(found)


def _drop_unused_objects(function: Function) -> None:
    """Others refer to the start of variable arguments by its number, and to a variable-sized object not at all."""
    instructions = function.instructions()
    opcodes = {instr.opcode for instr in instructions}
    if g.G_VASTART in opcodes:
        return
    if "varArgsFrameIndex" in function.sections.get("machineFunctionInfo", ""):
        del function.sections["machineFunctionInfo"]
    named = [each for instr in instructions for each in (*instr.operands, *(access.base for access in instr.memory))]
    used = {each for each in named if isinstance(each, StackObject)}
    used |= {each for each in function.stack if not each.size and g.G_DYN_STACKALLOC in opcodes}
    for objects in (function.stack, function.fixed_stack):
        objects[:] = [each for each in objects if each in used]
        for index, each in enumerate(objects):
            each.index = index
