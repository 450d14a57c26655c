"""A random function while it is written: the values at hand, where new ones come from, and where unread ones go."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from random import Random

from ..calls.assignment import Assignment
from ..calls.convention import CannotPass, Value
from ..calls.lowering import lower_parameters, lower_return
from ..describe.target import Target
from ..emulate.floats import BF16
from ..emulate.meanings import semantics_of
from ..errors import Source
from ..generic import opcodes as g
from ..generic.builder import Builder
from ..mir.block import Block
from ..mir.floats import parse_float
from ..mir.function import Function, Module
from ..mir.memory import MemoryAccess, natural_alignment
from ..mir.opcode import Opcode
from ..mir.operands import INT_PREDICATES, FloatConst, IntConst, Operand
from ..mir.registers import Bank, Reg
from ..mir.types import S1, Type, pointer, scalar
from ..reduce.ports import Ports, ports_of
from .habits import Habits
from .palette import Palette

LINE = 64
"""The most that an access is aligned to."""

_NUMBERS = (0, 0, 1, 1, -1, -1, 2, 3, 4, 7, 8, 15, 16, 31, 32, 63, 64, 127, 128, 255, 256, 0xFFFF, 0x8000, -128, -2)
_REALS = "0.0 -0.0 1.0 -1.0 0.5 2.0 -3.5 100.0 0.15625 inf -inf nan".split()
_MOST_PARAMETERS, _MOST_RESULTS, _MOST_BASES = 9, 4, 2


class Draft:
    """`values` are those that instructions at the present place may read. They never point into the stack.

    `homes` has the banks in which some of them should be returned.
    """

    def __init__(self, target: Target, habits: Habits, random: Random, name: str) -> None:
        self.target = target
        self.habits = habits
        self.random = random
        self.pointer = pointer(0, target.pointer_bits)
        self.ports: Ports = ports_of(target)
        self.function = Function(Module(Source(name, "")), name)
        self.function.alignment = target.function_alignment
        self.function.properties.add("tracksRegLiveness")
        self.b = Builder(self.function)
        self.b.at(self.function.new_block(), None)
        self.values: list[Reg] = []
        self.homes: dict[Reg, Bank] = {}
        self.is_variadic = False
        self.depth = 0
        self._types: list[Type] = []
        self.palette = Palette(random, self.pointer, habits.vector_bits, self._types)
        self._parameters: list[Value] = []
        self._bases: list[Reg] = []
        self._output: Reg | None = None
        self._output_size = 0

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    @property
    def block(self) -> Block:
        assert self.b.block is not None
        return self.b.block

    # Instructions

    def op(self, opcode: Opcode, type: Type, *inputs: Operand) -> Reg:
        """Unlike the builder, it folds nothing."""
        return self.b.insert(opcode, [self.b.new(type)], inputs).reg(0)

    def keep(self, *regs: Reg) -> None:
        """Later instructions may read these. If none does, they become results."""
        self.values += regs
        self._types += dict.fromkeys(reg.type for reg in regs if reg.type.lanes <= 64 and reg.type.lane_bits <= 128)

    def constant(self, type: Type, number: int) -> Reg:
        lane = self.op(g.G_CONSTANT, type.element, IntConst(number, type.lane_bits))
        return self.op(g.G_BUILD_VECTOR, type, *[lane] * type.lanes) if type.is_vector else lane

    def number(self, bits: int) -> int:
        dice, random = self.random.random(), self.random
        if dice < 0.55:
            return random.choice(_NUMBERS)
        if dice < 0.8:
            return random.choice((1, -1)) * (1 << random.randrange(bits)) - random.randrange(2)
        return random.getrandbits(bits)

    def real(self, bits: int) -> FloatConst:
        half = "bfloat" if semantics_of(self.target).half is BF16 else "half"
        return parse_float({16: half, 32: "float", 64: "double"}[bits], self.random.choice(_REALS))

    # Operands

    def value(self, type: Type, bank: Bank | None = None) -> Reg:
        """One that nothing reads yet, if it can be had."""
        fitting = [reg for reg in self.values if reg.type is type]
        unread = [reg for reg in fitting if not reg.users]
        if unread and self.chance(0.9):
            return self.random.choice(unread)
        if fitting and self.chance(0.35):
            return self.random.choice(fitting)
        if self.chance(0.12) and not type.element.is_pointer:
            return self._some_constant(type)
        return self._converted(type) or self.fresh(type, bank)

    def _some_constant(self, type: Type) -> Reg:
        if not type.is_vector or type.lanes > 8 or self.chance(0.6):
            return self.constant(type, self.number(type.lane_bits))
        lanes = [self.constant(type.element, self.number(type.lane_bits)) for _ in range(type.lanes)]
        return self.op(g.G_BUILD_VECTOR, type, *lanes)

    def _converted(self, type: Type) -> Reg | None:
        unread = [reg for reg in self.values if not reg.users and not reg.type.is_pointer and reg.type is not type]
        if not unread or type.is_pointer or self.chance(0.3):
            return None
        source = self.random.choice(unread)
        if source.type.bits == type.bits:
            return self.op(g.G_BITCAST, type, source)
        if source.type.lanes != type.lanes or type.lanes > 8:
            return None
        return self.op(g.G_TRUNC if source.type.bits > type.bits else self.extension(), type, source)

    def extension(self) -> Opcode:
        return self.random.choice((g.G_ZEXT, g.G_SEXT))

    def fresh(self, type: Type, bank: Bank | None = None) -> Reg:
        """An input of the function."""
        if type.lane_bits == 1 and self.chance(0.8):
            compared = type.with_lane_bits(32 if type.lanes <= 16 else 16 if type.lanes <= 32 else 8)
            predicate = self.random.choice(list(INT_PREDICATES.values()))
            return self.op(g.G_ICMP, type, predicate, self.fresh(compared), self.value(compared))
        if type.is_pointer:
            return self.base()
        reg = self.b.new(type)
        passed = self.passed(reg, bank)
        if passed is not None and len(self._parameters) < _MOST_PARAMETERS and self.chance(0.95):
            self._parameters.append(passed)
        else:
            self._load_input(reg)
        self.values.append(reg)
        return reg

    def _load_input(self, reg: Reg) -> None:
        """In whole bytes: a load of less counts on the rest of its last byte being zero, and memory is random."""
        is_partial = reg.type.is_scalar and reg.type.bits % 8 and reg.type.bits != self.pointer.bits
        whole = self.b.new(scalar(8 * reg.type.size_in_bytes)) if is_partial else reg
        access = MemoryAccess(whole.type, min(LINE, natural_alignment(whole.type)), True, False)
        self.b.load(whole, self.moved(self.base(), LINE * self.random.randrange(4)), access)
        if is_partial:
            self.b.insert(g.G_TRUNC, [reg], [whole])

    def passed(self, reg: Reg, bank: Bank | None = None) -> Value | None:
        """How it goes in the calling convention's registers, if it can."""
        ways = self.ports.ways(reg.type, bank)
        if not ways:
            return None
        # The checker extends only the inputs that are in registers, which the first few are.
        is_extended = reg.type.bits < self.ports.word.bits and len(self._parameters) < 2 and self.chance(0.5)
        extension = self.extension() if is_extended else g.G_ANYEXT
        return Value(reg, extension=extension, inreg=ways[0] if self.chance(0.8) else self.random.choice(ways))

    def below(self, type: Type, limit: int) -> Reg:
        """Each lane is less than `limit`."""
        limit = min(limit, 1 << type.lane_bits)
        if limit == 1 or self.chance(0.5):
            return self.constant(type, self.random.choice((0, limit - 1, limit // 2, self.random.randrange(limit))))
        return self.op(g.G_AND, type, self.value(type), self.constant(type, limit - 1))

    def truth(self, type: Type = S1) -> Reg:
        """Each lane is 0 or 1."""
        flag = self.value(type.with_element(S1))
        if not type.is_vector and self.chance(0.15):
            flag = self.op(g.G_XOR, S1, flag, self.constant(S1, 1))
        return flag if type.lane_bits == 1 else self.op(g.G_ZEXT, type, flag)

    # Addresses

    def base(self) -> Reg:
        """A pointer parameter. The checker aligns it as its accesses need."""
        if not self._bases or (len(self._bases) < _MOST_BASES and self.chance(0.4)):
            self._bases.append(self.b.new(self.pointer))
            return self._bases[-1]
        return self.random.choice(self._bases)

    def moved(self, address: Reg, offset: int) -> Reg:
        return self.op(g.G_PTR_ADD, self.pointer, address, self.offset_of(offset)) if offset else address

    def offset_of(self, number: int) -> Reg:
        return self.constant(scalar(self.pointer.bits), number)

    def offset(self, alignment: int) -> Reg:
        """A multiple of `alignment`, too small to lead from a parameter into the stack."""
        if self.chance(0.7):
            return self.offset_of(alignment * self.random.choice((1, 1, 2, 3, 7, 8, -1, -2, -8, -9, 40)))
        type = scalar(self.pointer.bits)
        return self.op(g.G_AND, type, self.value(type), self.constant(type, 7 * alignment))

    def address(self, alignment: int) -> Reg:
        base = self.base()
        return base if self.chance(0.5) else self.op(g.G_PTR_ADD, self.pointer, base, self.offset(alignment))

    # Results

    def unread(self, start: int = 0) -> list[Reg]:
        """Of the values from that position on. Parameters are left out."""
        return [reg for reg in self.values[start:] if not reg.users and reg.definition is not None]

    def observe(self, regs: Sequence[Reg]) -> None:
        """Stores each where no other is stored."""
        for reg in regs:
            self._output = self._output or self.b.new(self.pointer)
            alignment = min(LINE, max(4, natural_alignment(reg.type)))
            start = self._output_size + -self._output_size % alignment
            self._output_size = start + max(4, reg.type.size_in_bytes)
            self.b.store(reg, self.moved(self._output, start), MemoryAccess(reg.type, alignment, False, True))

    @contextmanager
    def scope(self) -> Iterator[None]:
        """For code that does not dominate what follows it."""
        start = len(self.values)
        self.depth += 1
        yield
        self.depth -= 1
        self.observe(self.unread(start))
        del self.values[start:]

    def finish(self) -> Function:
        result = self._result(self.unread()) if self.chance(0.85) else None
        self.observe([reg for reg in self.unread() if result is None or reg not in result.members])
        lower_return(self.b, self.target, result)
        entry = self.function.blocks[0]
        self.b.at(entry, entry.first)
        # Addresses come first, so that they are in registers, where the checker looks for them.
        addresses = [Value(reg) for reg in (*self._bases, self._output) if reg is not None]
        start = lower_parameters(self.b, self.target, result, addresses + self._parameters, self.is_variadic)
        if start is not None:
            self.function.start_variable_arguments_at(start)
        return self.function

    def _result(self, regs: Sequence[Reg]) -> Value | None:
        """As many of the last ones as fit in registers, of which one may be a pointer."""
        result: Value | None = None
        for reg in reversed(regs[-_MOST_RESULTS:]):
            passed = self.passed(reg, self.homes.get(reg))
            if passed is None or (result is not None and reg.type.is_pointer):
                continue
            if result is not None:
                passed = Value(*result.members, reg, extension=result.extension, inreg=result.inreg)
            try:
                Assignment(self.target, passed, [])
            except CannotPass:
                continue
            result = passed
        return result
