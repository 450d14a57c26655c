"""Functions and the modules that hold them."""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..errors import Error, Source
from .block import Block
from .data import Global
from .instruction import Instr, Listener
from .memory import StackObject
from .opcode import BARRIER, META, TERMINATOR
from .registers import PhysReg, Reg
from .types import Type


class Module:
    """One input file. `ir` is the text of its embedded IR module, or "" when it has none."""

    def __init__(self, source: Source, triple: str = "", ir: str = "") -> None:
        self.source = source
        self.triple = triple
        self.ir = ir
        self.functions: list[Function] = []
        self.globals: dict[str, Global] = {}


class Function:
    """`properties` holds the names of the true ones among MIR's flags, such as "legalized".

    `sections` holds the text of the tables that no pass reads, by key.
    """

    def __init__(self, module: Module, name: str, line: int = 0) -> None:
        self.module = module
        self.name = name
        self.line = line
        self.alignment = 1
        self.properties: set[str] = set()
        self.blocks: list[Block] = []
        self.first_block_number = 0
        self.regs: list[Reg] = []
        self.live_ins: list[tuple[PhysReg, Reg | None]] = []
        self.stack: list[StackObject] = []
        self.fixed_stack: list[StackObject] = []
        self.frame_info: dict[str, str] = {}
        self.jump_tables: list[list[Block]] = []
        self.jump_table_kind = "block-address"
        self.sections: dict[str, str] = {}
        self.listener: Listener | None = None

    def new_reg(self, type: Type, name: str = "") -> Reg:
        reg = Reg(len(self.regs), type, name)
        self.regs.append(reg)
        return reg

    def new_reg_like(self, model: Reg) -> Reg:
        reg = self.new_reg(model.type)
        reg.bank = model.bank
        reg.regclass = model.regclass
        return reg

    def new_block(self, name: str = "") -> Block:
        block = Block(self, len(self.blocks), name)
        block.shown_number += self.first_block_number
        self.blocks.append(block)
        return block

    def new_stack_object(self, size: int, alignment: int) -> StackObject:
        created = StackObject(len(self.stack), size, alignment)
        self.stack.append(created)
        return created

    def variable_arguments(self) -> StackObject | None:
        """The object at which they begin. Frame indices count the fixed objects down from -1, and others up from 0."""
        stated = re.search(r"varArgsFrameIndex: *(-?\d{1,9})", self.sections.get("machineFunctionInfo", ""))
        index = int(stated[1]) if stated else 0
        if index < 0:
            return self.fixed_stack[-1 - index] if -index <= len(self.fixed_stack) else None
        return next((each for each in self.stack if each.index == index), None)

    def start_variable_arguments_at(self, start: StackObject) -> None:
        stated = f"varArgsFrameIndex: {-1 - start.index}"
        text, found = re.subn(r"varArgsFrameIndex: *-?\d+", stated, self.sections.get("machineFunctionInfo", ""))
        self.sections["machineFunctionInfo"] = text if found else f"\n  {stated}"

    def set_fixed_stack(self, objects: list[StackObject]) -> None:
        self.fixed_stack = objects
        for index, each in enumerate(objects):
            each.index = index

    def instructions(self) -> list[Instr]:
        return [instr for block in self.blocks for instr in block.instructions()]

    def post_order(self) -> list[Block]:
        """The blocks that the entry reaches, each after its successors but for those of back edges."""
        order: list[Block] = []
        seen = set(self.blocks[:1])
        path = [(block, 0) for block in self.blocks[:1]]
        while path:
            block, visited = path.pop()
            if visited == len(block.successors):
                order.append(block)
                continue
            path.append((block, visited + 1))
            successor = block.successors[visited]
            if successor not in seen:
                seen.add(successor)
                path.append((successor, 0))
        return order

    def implied_successors(self, block: Block) -> list[Block]:
        """What MIR takes a block's successors to be when it lists none: those it names, then the next one."""
        found: dict[Block, None] = {}
        falls_through = True
        instr = block.first
        while instr is not None:
            traits = instr.opcode.traits
            if traits & TERMINATOR:
                for operand in instr.operands:
                    if isinstance(operand, Block):
                        found[operand] = None
            if not traits & META:
                falls_through = not traits & BARRIER
            instr = instr.next
        if falls_through and block.number + 1 < len(self.blocks):
            found[self.blocks[block.number + 1]] = None
        return list(found)

    def dismantle(self) -> None:
        """Empties it. With its cycles cut, its parts are freed at once, and the collector need not search for them."""
        for reg in self.regs:
            reg.definition = None
            reg.users.clear()
        for block in self.blocks:
            instr = block.first
            block.first = block.last = None
            while instr is not None:
                following = instr.next
                instr.block = instr.previous = instr.next = None
                instr = following
            block.successors.clear()
            block.predecessors.clear()
        self.regs.clear()
        self.blocks.clear()

    def error(self, message: str, instr: Instr | None = None, notes: Sequence[str] = ()) -> Error:
        """An error that points at the input line which `instr` came from."""
        line = instr.line if instr is not None and instr.line else self.line
        return Error(message, self.module.source, line, 0, notes)

    def __repr__(self) -> str:
        return f"<Function {self.name}>"
