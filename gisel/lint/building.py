"""Makes a function of a filled sketch. Its inputs come from registers, and it returns whatever nothing else reads."""

from __future__ import annotations

from functools import cache

from ..banks.rules import BankRules
from ..describe.target import Target
from ..generic import opcodes as g
from ..mir.block import Block
from ..mir.builder import Inserter
from ..mir.instruction import Instr
from ..mir.memory import MemoryAccess, natural_alignment
from ..mir.opcode import BARRIER, BRANCH, CALLS, INTRINSIC, LOADS, RETURNS, SIDE_EFFECTS, STORES, Opcode
from ..mir.operands import INT_PREDICATES, FloatConst, Imm, IntConst, IntrinsicRef, Operand, Symbol, TableRef
from ..mir.registers import IMPLICIT, Bank, PhysReg, Reg, RegClass, RegRef
from ..mir.types import NO_TYPE, S32, Type
from ..verify.operands import WORD_BITS
from .fillings import Filling
from .probes import empty_function
from .sketch import Hole, Node, Sketch

_FLOAT_ONES = {16: FloatConst("half", 0x3C00), 64: FloatConst("double", 0x3FF << 52)}


class Unbuildable(Exception):
    pass


@cache
def return_of(target: Target) -> Opcode:
    for opcode in target.opcodes:
        if opcode.has(RETURNS) and not opcode.has(CALLS) and not opcode.inputs:
            return opcode
    raise Unbuildable(f"{target.name} declares no plain return")


class Built:
    """`root` is the instruction of the sketch's last node, and `operands` has what stands in each hole."""

    def __init__(self, sketch: Sketch, filling: Filling, target: Target) -> None:
        self.function = empty_function("lint")
        self.operands: dict[Hole, Operand] = {}
        self._filling = filling
        self._target = target
        self._taken: set[PhysReg] = set()
        self._observed: list[Reg] = []
        self._inserter = Inserter(self.function)
        self._inserter.at(self.function.blocks[0], None)
        if filling.homes or not filling.types:
            self.function.properties.add("regBankSelected")

        is_branch = sketch.nodes[-1].operation.has(BRANCH)
        markers = [self._input(S32, None, True) for _ in range(2 * is_branch)]
        self._exits = [self.function.new_block() for _ in markers]
        for hole in sketch.holes:
            self.operands[hole] = self._operand(hole, sketch.nodes[-1])
        self._observed += [self._reg(hole) for hole in sketch.holes if hole.producer and not hole.is_read]
        self.root = [self._instruction(node) for node in sketch.nodes][-1]
        for block, marker in zip(self._exits, markers, strict=True):
            if block is self._exits[-1] or not self.root.opcode.has(BARRIER):
                self.function.blocks[0].add_successor(block)
            self._inserter.at(block, None)
            self._return([marker])
        if not is_branch:
            self._return([])

    def _reg(self, hole: Hole) -> Reg:
        operand = self.operands[hole]
        if not isinstance(operand, Reg):
            raise Unbuildable(f"one variable stands for a register and for an operand of the kind '{hole.kind}'")
        return operand

    def _operand(self, hole: Hole, root: Node) -> Operand:
        filling = self._filling
        if hole.exact is not None:
            return hole.exact
        if hole.is_register:
            type, home = filling.types[hole], filling.homes.get(hole)
            if hole.producer is None and not hole.is_constant:
                return self._input(type, home)
            reg = self._new(type, home)
            if hole.producer is None:
                self._inserter.insert(g.G_CONSTANT, [reg], [IntConst(filling.numbers[hole], type.bits)])
            return reg
        if hole.kind in ("int", "float"):
            bits = filling.types[root.results[0]].bits if hole in root.inputs else WORD_BITS
            if hole.kind == "float":
                return _FLOAT_ONES.get(bits, FloatConst("float", 0x3F800000))
            return IntConst(filling.numbers.get(hole, 3), bits)
        if hole.kind == "imm":
            return Imm(filling.numbers.get(hole, 1))
        if hole.kind == "pred":
            return INT_PREDICATES["ult"]
        if hole.kind == "block" and self._exits:
            return self._exits[-1]
        if hole.kind == "stack":
            return self.function.new_stack_object(max(type.size_in_bytes for type in filling.types.values()), 64)
        if hole.kind == "table" and root.operation is g.G_JUMP_TABLE:
            self.function.jump_tables = [self.function.blocks[:1]]
            return TableRef("jump-table", 0)
        if hole.kind == "table":
            self.function.sections["constants"] = "[{ id: 0, value: i32 1 }]"
            return TableRef("const", 0)
        if hole.kind in ("symbol", "any"):
            return Symbol("table", offset=64)
        raise Unbuildable(f"lint makes no operands of the kind '{hole.kind}'")

    def _new(self, type: Type, home: Bank | RegClass | None) -> Reg:
        reg = self.function.new_reg(type)
        reg.bank = home if isinstance(home, Bank) else None
        reg.regclass = home if isinstance(home, RegClass) else None
        return reg

    def _usual_bank(self, type: Type) -> Bank | None:
        return self._target.table("banks", BankRules).home_of(type)

    def _input(self, type: Type, home: Bank | RegClass | None, has_bank: bool = False) -> Reg:
        """It is undefined if no register of its size is left."""
        registers = self._target.registers
        source = home or self._usual_bank(type)
        reg = self._new(type, source if has_bank else home)
        regclass = registers.class_for(source, type.bits) if isinstance(source, Bank) else source
        for member in regclass.members if regclass else ():
            units = {unit for unit, _ in registers.units(member)}
            fits = member.bits == type.bits or type.bits < member.bits <= WORD_BITS
            if fits and not member.is_reserved and units.isdisjoint(self._taken):
                self._taken |= units
                self._inserter.insert(g.COPY, [reg], [member])
                return reg
        self._inserter.insert(g.G_IMPLICIT_DEF, [reg], [])
        return reg

    def _instruction(self, node: Node) -> Instr:
        opcode, results = node.operation, [self._reg(hole) for hole in node.results]
        inputs = [self.operands[hole] for hole in node.inputs]
        if opcode is g.G_PHI:
            inputs = [self._input(results[0].type, results[0].bank), self._leave_block()]
        elif opcode.has(INTRINSIC):
            inputs.insert(0, IntrinsicRef(opcode))
            opcode = g.G_INTRINSIC_W_SIDE_EFFECTS if opcode.has(LOADS | STORES | SIDE_EFFECTS) else g.G_INTRINSIC
        if node.moved is None:
            return self._inserter.insert(opcode, results, inputs)
        return self._access(node, self._reg(node.moved), results, inputs)

    def _leave_block(self) -> Block:
        left, entered = self.function.blocks[-1], self.function.new_block()
        left.add_successor(entered)
        self._inserter.at(entered, None)
        return left

    def _access(self, node: Node, moved: Reg, results: list[Reg], inputs: list[Operand]) -> Instr:
        """The stack starts undefined and is not observed, so a slot is filled first, or read back afterwards."""
        opcode = node.operation
        type = moved.type if self._filling.accessed is NO_TYPE else self._filling.accessed
        alignment = self._filling.alignment or min(64, natural_alignment(type))
        slots = [hole for hole in node.inputs if hole.producer and hole.producer.operation is g.G_FRAME_INDEX]

        def memory(kind: Opcode) -> tuple[MemoryAccess]:
            return (MemoryAccess(type, alignment, kind.has(LOADS), kind.has(STORES)),)

        if slots and opcode.has(LOADS):
            content = self._input(moved.type, moved.bank)
            self._inserter.insert(g.G_STORE, [], [content, self._reg(slots[-1])], memory=memory(g.G_STORE))
        instr = self._inserter.insert(opcode, results, inputs, memory=memory(opcode))
        if slots and opcode.has(STORES):
            self._observed.append(self.function.new_reg_like(moved))
            self._inserter.insert(g.G_LOAD, self._observed[-1:], [self._reg(slots[-1])], memory=memory(g.G_LOAD))
        return instr

    def _return(self, markers: list[Reg]) -> None:
        instr = self._inserter.insert(return_of(self._target), [], [])
        instr.set_operands([*instr.operands, *(RegRef(reg, IMPLICIT) for reg in markers + self._observed)], 0)
