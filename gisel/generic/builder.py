"""Builds generic instructions, folding constants and reusing equal instructions where LLVM's builder does.

`to` says where a result goes: into a new register of that type, or into that register. Where an operand may be an
`int`, a constant of the other operand's type is built just before the instruction.
"""

from __future__ import annotations

from collections.abc import Sequence

from ..mir.builder import Inserter
from ..mir.function import Function
from ..mir.instruction import Instr
from ..mir.memory import MemoryAccess
from ..mir.opcode import LOADS, SIDE_EFFECTS, STORES, Opcode
from ..mir.operands import FLOAT_PREDICATES, INT_PREDICATES, Imm, IntConst, IntrinsicRef, Operand, Predicate, to_signed
from ..mir.registers import Reg
from ..mir.types import S1, Type, scalar
from . import opcodes as g
from .folding import FOLDED_BINARY, fold_binary, fold_compare, fold_zero_count
from .queries import constant_of
from .reuse import Reuse, key_of


def type_of(to: Type | Reg) -> Type:
    return to if isinstance(to, Type) else to.type


class Builder(Inserter):
    """Without `reuse` it only folds."""

    def __init__(self, function: Function, reuse: Reuse | None = None) -> None:
        super().__init__(function)
        self.reuse = reuse

    def new(self, type: Type) -> Reg:
        """A register that nothing defines yet."""
        return self.function.new_reg(type)

    # Any opcode

    def op(self, opcode: Opcode, to: Type | Reg, *inputs: Operand, flags: int = 0) -> Reg:
        """An instruction with one result."""
        return self.build(opcode, to, list(inputs), flags)

    def build(self, opcode: Opcode, to: Type | Reg, inputs: list[Operand], flags: int = 0) -> Reg:
        folded = self._fold(opcode, to, inputs)
        if folded is not None:
            return folded
        reuse = self.reuse
        if reuse is None or opcode not in reuse.opcodes:
            return self.insert(opcode, [self._register(to)], inputs, flags).reg(0)
        assert self.block is not None
        place = None if isinstance(to, Type) else to.regclass or to.bank
        key = key_of(self.block, opcode, type_of(to), place, inputs, flags)
        found = self._reach(reuse.find(key))
        if found is not None:
            return found.reg(0) if isinstance(to, Type) else self.copy(to, found.reg(0))
        built = self.insert(opcode, [self._register(to)], inputs, flags)
        reuse.remember(built, key)
        return built.reg(0)

    def multi(self, opcode: Opcode, to: Sequence[Type | Reg], inputs: Sequence[Operand], flags: int = 0) -> list[Reg]:
        """An instruction with any number of results."""
        if len(to) == 1:
            return [self.build(opcode, to[0], list(inputs), flags)]
        return self.insert(opcode, [self._register(each) for each in to], inputs, flags).results

    def intrinsic(self, callee: Opcode, to: Sequence[Type | Reg], *inputs: Operand) -> list[Reg]:
        opcode = g.G_INTRINSIC_W_SIDE_EFFECTS if callee.has(LOADS | STORES | SIDE_EFFECTS) else g.G_INTRINSIC
        return self.multi(opcode, to, [IntrinsicRef(callee), *inputs])

    # Values

    def constant(self, to: Type | Reg, value: int) -> Reg:
        """For a vector, `value` in every lane."""
        type = type_of(to)
        if type.is_vector:
            return self.splat(to, self.constant(type.element, value))
        return self.build(g.G_CONSTANT, to, [IntConst(value, type.bits)])

    def undef(self, to: Type | Reg) -> Reg:
        return self.build(g.G_IMPLICIT_DEF, to, [])

    def copy(self, to: Type | Reg, source: Reg) -> Reg:
        return self.insert(g.COPY, [self._register(to)], [source]).reg(0)

    # Changes of type

    def anyext(self, to: Type | Reg, source: Reg) -> Reg:
        return self.build(g.G_ANYEXT, to, [source])

    def zext(self, to: Type | Reg, source: Reg) -> Reg:
        return self.build(g.G_ZEXT, to, [source])

    def sext(self, to: Type | Reg, source: Reg) -> Reg:
        return self.build(g.G_SEXT, to, [source])

    def trunc(self, to: Type | Reg, source: Reg) -> Reg:
        return self.build(g.G_TRUNC, to, [source])

    def resize(self, extension: Opcode, to: Type | Reg, source: Reg) -> Reg:
        """That extension, a truncation or a copy, as the sizes demand."""
        bits = type_of(to).bits
        if bits == source.type.bits:
            return self.copy(to, source)
        return self.build(extension if bits > source.type.bits else g.G_TRUNC, to, [source])

    def bitcast(self, to: Type | Reg, source: Reg) -> Reg:
        return self.build(g.G_BITCAST, to, [source])

    def cast(self, to: Type | Reg, source: Reg) -> Reg:
        """A copy, a bitcast, or a conversion from or to a pointer, as the types demand."""
        type = type_of(to)
        if type is source.type:
            return self.copy(to, source)
        if source.type.element.is_pointer != type.element.is_pointer:
            return self.build(g.G_INTTOPTR if type.element.is_pointer else g.G_PTRTOINT, to, [source])
        return self.bitcast(to, source)

    def as_integer(self, source: Reg) -> Reg:
        """The same bits as one scalar."""
        type = source.type
        if type.is_vector and type.element.is_pointer:
            source = self.cast(type.with_lane_bits(type.lane_bits), source)
        return source if type.is_scalar else self.cast(scalar(type.bits), source)

    def sext_inreg(self, source: Reg, bits: int, to: Reg | None = None) -> Reg:
        return self.build(g.G_SEXT_INREG, to or source.type, [source, Imm(bits)])

    def zext_inreg(self, source: Reg, bits: int, to: Reg | None = None) -> Reg:
        return self.and_(source, (1 << bits) - 1, to)

    # Parts and wholes

    def merge(self, to: Type | Reg, parts: Sequence[Reg]) -> Reg:
        """`G_MERGE_VALUES`, `G_BUILD_VECTOR` or `G_CONCAT_VECTORS`, as the types demand."""
        if not type_of(to).is_vector:
            return self.build(g.G_MERGE_VALUES, to, list(parts))
        return self.build(g.G_CONCAT_VECTORS if parts[0].type.is_vector else g.G_BUILD_VECTOR, to, list(parts))

    def splat(self, to: Type | Reg, element: Reg) -> Reg:
        return self.merge(to, [element] * type_of(to).lanes)

    def unmerge(self, part: Type, source: Reg) -> list[Reg]:
        """All the parts of that type, from the lowest bits up."""
        count = source.type.bits // part.bits
        reuse = self.reuse
        if reuse is not None and g.G_UNMERGE_VALUES in reuse.opcodes:
            assert self.block is not None
            found = self._reach(reuse.find(key_of(self.block, g.G_UNMERGE_VALUES, part, None, [source], 0)))
            if found is not None:
                return found.results
        return self.insert(g.G_UNMERGE_VALUES, [self.new(part) for _ in range(count)], [source]).results

    def unmerge_into(self, parts: Sequence[Reg], source: Reg) -> list[Reg]:
        """Such an instruction is never reused, nor does it reuse another."""
        built = self.insert(g.G_UNMERGE_VALUES, parts, [source])
        if self.reuse is not None:
            self.reuse.forget(built)
        return list(parts)

    def padded(self, to: Type | Reg, source: Reg) -> Reg:
        """A longer vector, lane by lane, whose new lanes are undefined."""
        type = type_of(to)
        lanes = self.unmerge(type.element, source) if source.type.is_vector else [source]
        return self.merge(to, lanes + [self.undef(type.element)] * (type.lanes - len(lanes)))

    def shortened(self, to: Type | Reg, source: Reg) -> Reg:
        """The first lanes of a vector, lane by lane."""
        type = type_of(to)
        lanes = self.unmerge(type.element, source)
        return self.merge(to, lanes[: type.lanes]) if type.is_vector else self.copy(to, lanes[0])

    def extract_lane(self, vector: Reg, index: Reg, to: Reg | None = None) -> Reg:
        return self.build(g.G_EXTRACT_VECTOR_ELT, to or vector.type.element, [vector, index])

    def insert_lane(self, vector: Reg, element: Reg, index: Reg, to: Reg | None = None) -> Reg:
        return self.build(g.G_INSERT_VECTOR_ELT, to or vector.type, [vector, element, index])

    # Integers

    def binary(self, opcode: Opcode, lhs: Reg, rhs: Reg | int, to: Reg | None = None, flags: int = 0) -> Reg:
        return self.build(opcode, to or lhs.type, [lhs, self._value(rhs, lhs.type)], flags)

    def add(self, lhs: Reg, rhs: Reg | int, to: Reg | None = None) -> Reg:
        return self.binary(g.G_ADD, lhs, rhs, to)

    def sub(self, lhs: Reg, rhs: Reg | int, to: Reg | None = None) -> Reg:
        return self.binary(g.G_SUB, lhs, rhs, to)

    def mul(self, lhs: Reg, rhs: Reg | int, to: Reg | None = None) -> Reg:
        return self.binary(g.G_MUL, lhs, rhs, to)

    def and_(self, lhs: Reg, rhs: Reg | int, to: Reg | None = None) -> Reg:
        return self.binary(g.G_AND, lhs, rhs, to)

    def or_(self, lhs: Reg, rhs: Reg | int, to: Reg | None = None) -> Reg:
        return self.binary(g.G_OR, lhs, rhs, to)

    def xor(self, lhs: Reg, rhs: Reg | int, to: Reg | None = None) -> Reg:
        return self.binary(g.G_XOR, lhs, rhs, to)

    def shl(self, source: Reg, amount: Reg | int, to: Reg | None = None) -> Reg:
        return self.binary(g.G_SHL, source, amount, to)

    def lshr(self, source: Reg, amount: Reg | int, to: Reg | None = None) -> Reg:
        return self.binary(g.G_LSHR, source, amount, to)

    def ashr(self, source: Reg, amount: Reg | int, to: Reg | None = None) -> Reg:
        return self.binary(g.G_ASHR, source, amount, to)

    def icmp(self, predicate: str, lhs: Reg, rhs: Reg | int, to: Type | Reg | None = None) -> Reg:
        """The result is `s1`, or a vector of them, unless `to` says otherwise."""
        inputs: list[Operand] = [INT_PREDICATES[predicate], lhs, self._value(rhs, lhs.type)]
        return self.build(g.G_ICMP, to or lhs.type.with_element(S1), inputs)

    def fcmp(self, predicate: str, lhs: Reg, rhs: Reg, to: Type | Reg | None = None, flags: int = 0) -> Reg:
        return self.build(g.G_FCMP, to or lhs.type.with_element(S1), [FLOAT_PREDICATES[predicate], lhs, rhs], flags)

    def select(self, condition: Reg, if_true: Reg, if_false: Reg, to: Reg | None = None, flags: int = 0) -> Reg:
        return self.build(g.G_SELECT, to or if_true.type, [condition, if_true, if_false], flags)

    # Memory

    def ptr_add(self, base: Reg, offset: Reg | int, to: Reg | None = None) -> Reg:
        return self.build(g.G_PTR_ADD, to or base.type, [base, self._value(offset, scalar(base.type.bits))])

    def offset_address(self, base: Reg, offset: int) -> Reg:
        """Like `ptr_add`, but an offset of 0 builds nothing."""
        return self.ptr_add(base, offset, self.new(base.type)) if offset else base

    def load(self, to: Type | Reg, address: Reg, access: MemoryAccess, opcode: Opcode = g.G_LOAD) -> Reg:
        return self.insert(opcode, [self._register(to)], [address], 0, (access,)).reg(0)

    def store(self, value: Reg, address: Reg, access: MemoryAccess) -> None:
        self.insert(g.G_STORE, [], [value, address], 0, (access,))

    def _register(self, to: Type | Reg) -> Reg:
        return self.function.new_reg(to) if isinstance(to, Type) else to

    def _value(self, value: Reg | int, type: Type) -> Reg:
        return value if isinstance(value, Reg) else self.constant(type, value)

    def _reach(self, found: Instr | None) -> Instr | None:
        """Makes an instruction of this block come before what is built next."""
        if found is not None and self.point is not None:
            if found is self.point:
                self.point = found.next
            elif self.point.comes_before(found):
                found.parent.move(found, self.point)
        return found

    def _fold(self, opcode: Opcode, to: Type | Reg, inputs: list[Operand]) -> Reg | None:
        lanes: list[int] | None = None
        if opcode in FOLDED_BINARY or opcode is g.G_ICMP:
            lanes = _fold_pairs(opcode, inputs)
        elif opcode is g.G_SEXT_INREG or opcode is g.G_CTLZ or opcode is g.G_CTTZ:
            lanes = _fold_singles(opcode, inputs)
        if lanes is None:
            return None
        type = type_of(to)
        if type.is_vector:
            return self.merge(to, [self.constant(type.element, lane) for lane in lanes])
        return self.constant(to, lanes[0])


def _constant_lanes(reg: Reg) -> list[int] | None:
    definition = reg.definition
    if definition is None or not (definition.opcode is g.G_CONSTANT or definition.opcode is g.G_BUILD_VECTOR):
        return None
    lanes = []
    for element in definition.sources if reg.type.is_vector else [reg]:
        value = constant_of(element)
        if value is None:
            return None
        lanes.append(value)
    return lanes


def _fold_pairs(opcode: Opcode, inputs: list[Operand]) -> list[int] | None:
    first, lhs, rhs = inputs[0], inputs[-2], inputs[-1]
    assert isinstance(lhs, Reg) and isinstance(rhs, Reg)
    lefts = _constant_lanes(lhs)
    rights = None if lefts is None else _constant_lanes(rhs)
    if lefts is None or rights is None:
        return None
    lanes = []
    for index, left in enumerate(lefts):
        if isinstance(first, Predicate):
            lanes.append(int(fold_compare(first.name, left, rights[index], lhs.type.lane_bits)))
            continue
        value = fold_binary(opcode, left, rights[index], lhs.type.lane_bits, rhs.type.lane_bits)
        if value is None:
            return None
        lanes.append(value)
    return lanes


def _fold_singles(opcode: Opcode, inputs: list[Operand]) -> list[int] | None:
    source, width = inputs[0], inputs[-1]
    assert isinstance(source, Reg)
    lanes = _constant_lanes(source)
    if lanes is None:
        return None
    if isinstance(width, Imm):
        return None if source.type.is_vector else [to_signed(lanes[0], width.value)]
    return [fold_zero_count(opcode, lane, source.type.lane_bits) for lane in lanes]
