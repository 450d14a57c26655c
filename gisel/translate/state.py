"""What is known while one function is translated: the registers of its values, and the blocks of its labels."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from itertools import pairwise

from ..generic import opcodes as g
from ..generic.builder import Builder
from ..generic.reuse import CONSTANTS, EXPRESSIONS, Reuse
from ..mir.block import Block
from ..mir.function import Function
from ..mir.instruction import FLAGS
from ..mir.memory import StackObject
from ..mir.opcode import Opcode
from ..mir.operands import FloatConst, Symbol
from ..mir.registers import Reg
from ..mir.types import Type, scalar
from .counters import plain_counters
from .graph import Graph
from .module import IRModule
from .odds import Odds
from .types import IRType, Refusal
from .values import Instruction, Value

Handler = Callable[["Translation", Instruction], None]

_FLAGS = FLAGS | {"fast": sum(FLAGS[name] for name in "nnan ninf nsz arcp contract afn reassoc".split())}


class Translation:
    """Registers are made when a value is first asked for, so the order of asking decides their numbers.

    Parameters and constants go into `prologue`, which joins the entry block at the end. `label` names the IR block
    that is being translated, and `edges` has the blocks that stand for the start of each edge from a label.
    `following` gives the next block in the layout.
    """

    def __init__(self, ir: IRModule, function: Function, opt_level: int, handlers: Mapping[str, Handler]) -> None:
        definition = ir.definition(function.name)
        assert definition is not None
        self.ir = ir
        self.target = ir.target
        self.function = function
        self.definition = definition
        self.optimizes = opt_level > 0 and "optnone" not in definition.attributes
        self.graph = Graph(ir.body(function.name))
        self.body = self.graph.body
        self.definers = {instr.name: instr for block in self.body.values() for instr in block if instr.name}
        self.offset_type = scalar(ir.scope.layout.pointer_bits)
        self.prologue = Block(function, 0)
        function.first_block_number = 1  # In LLVM the prologue is block 0.
        self.blocks = {label: self.new_block(label) for label in self.body}
        self.label = next(iter(self.body))
        self.following: dict[Block, Block | None] = dict(pairwise(function.blocks)) | {function.blocks[-1]: None}
        self.edges: dict[tuple[str, Block], list[Block]] = {}
        self.entry_instructions = set(self.body[self.label])
        self.parameter_attributes = {value.name: attributes for value, attributes in definition.parameters}
        self.stack_objects: dict[str, StackObject] = {}
        self.b = Builder(function, Reuse(function, EXPRESSIONS if opt_level else CONSTANTS))
        self.b.at(self.prologue, None)
        self._handlers = handlers
        self._registers: dict[object, list[Reg]] = {}

    @property
    def block(self) -> Block:
        assert self.b.block is not None
        return self.b.block

    @cached_property
    def odds(self) -> Odds:
        return Odds(self.ir, self.graph, self.definers)

    @cached_property
    def plain_counters(self) -> set[Instruction]:
        return plain_counters(self.body, self.definers)

    @cached_property
    def use_counts(self) -> Counter[str]:
        operands = (each for block in self.body.values() for instr in block for each in instr.operands)
        return Counter(each.name for each in operands if each.kind == "local")

    def new_block(self, label: str) -> Block:
        block = self.function.new_block("" if label.isdigit() else label)
        block.attributes = [f"%ir-block.{label}"] if label.isdigit() else []
        return block

    def translate(self, instr: Instruction) -> None:
        self._handlers[instr.opcode](self, instr)

    def regs(self, value: Value) -> list[Reg]:
        """One for each member of an aggregate."""
        key = value.name if value.kind == "local" else value
        if key not in self._registers:
            self._registers[key] = self._new(value.type) if value.kind == "local" else self._constant(value)
        return self._registers[key]

    def reg(self, value: Value) -> Reg:
        return self.regs(value)[0]

    def inputs(self, values: Sequence[Value]) -> list[Reg]:
        return [self.reg(value) for value in values]

    def results(self, instr: Instruction) -> list[Reg]:
        key = instr.name or instr
        if key not in self._registers:
            self._registers[key] = self._new(instr.type)
        return self._registers[key]

    def result(self, instr: Instruction) -> Reg:
        return self.results(instr)[0]

    def alias(self, instr: Instruction, regs: list[Reg]) -> None:
        """The result is what these registers hold already."""
        own = self._registers.setdefault(instr.name or instr, regs)
        if own is not regs:
            for to, source in zip(own, regs, strict=True):
                self.b.copy(to, source)

    def integer(self, bits: int, number: int) -> Reg:
        """The function's one register for that constant."""
        return self.reg(self.ir.scope.integer(bits, number))

    def resized(self, extension: Opcode, type: Type, reg: Reg) -> Reg:
        """Like `Builder.resize`, but one that has the type already is not copied."""
        return reg if reg.type is type else self.b.resize(extension, type, reg)

    def join_lanes(self, to: Reg, lanes: Sequence[Reg]) -> Reg:
        """IR's vector of one lane is a scalar in MIR."""
        return self.b.merge(to, lanes) if to.type.is_vector else self.b.copy(to, lanes[0])

    def definer(self, value: Value) -> Instruction | None:
        """The instruction or constant expression that gives it."""
        return self.definers.get(value.name) if value.kind == "local" else value.expression

    def _new(self, type: IRType) -> list[Reg]:
        return [self.b.new(low) for _, low in type.leaves]

    def _constant(self, value: Value) -> list[Reg]:
        type = value.type
        if type.is_aggregate:
            return [reg for member in (self._members(value) if type.leaves else ()) for reg in self.regs(member)]
        if not type.leaves:
            return []
        with self.in_prologue():
            if value.expression is not None:
                self._registers.pop(value.expression, None)
                self.results(value.expression)
                self.translate(value.expression)
                return self.results(value.expression)
            return [self._plain_constant(self.b.new(type.low), value)]

    def _plain_constant(self, to: Reg, value: Value) -> Reg:
        if value.kind in ("undef", "poison"):
            return self.b.undef(to)
        if value.type.kind == "vector":
            return self.join_lanes(to, self.inputs(self._members(value)))
        if value.kind == "global":
            definition = self.ir.definition(value.name)
            if definition is not None and "thread_local" in definition.attributes:
                raise Refusal(f"thread-local variables ('{value.name}') are not supported")
            return self.b.op(g.G_GLOBAL_VALUE, to, Symbol(value.name))
        if value.type.kind == "float":
            return self.b.op(g.G_FCONSTANT, to, FloatConst(value.type.name, value.number))
        return self.b.constant(to, value.number)

    def _members(self, value: Value) -> Sequence[Value]:
        scope, type = self.ir.scope, value.type
        if value.kind == "aggregate":
            return value.items
        if value.kind == "string":
            return [scope.integer(8, byte) for byte in value.data]
        members = [type.member(index)[1] for index in range(type.count)]
        is_zero = value.kind == "zero"
        return [scope.constant(m, m.kind if is_zero and m.kind in ("int", "float") else value.kind) for m in members]

    @contextmanager
    def in_prologue(self) -> Iterator[None]:
        place = self.block, self.b.point
        self.b.at(self.prologue, None)
        yield
        self.b.at(*place)


def flags_of(instr: Instruction) -> int:
    return sum({_FLAGS.get(word, 0) for word in instr.words})
