"""The types of a kernel's values. Calling a type makes a value of it."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cached_property
from math import gcd
from typing import TYPE_CHECKING, Any

import attrs
import ml_dtypes
import numpy as np
from llvmlite import ir

from ..errors import Error
from .emitter import Ir

if TYPE_CHECKING:
    from .values import Value

SIGNED, UNSIGNED, FLOAT = "signed", "unsigned", "float"


class _BFloatType(ir.Type):  # type: ignore[misc]
    """llvmlite has none."""

    null = "0xR0000"

    def _to_string(self) -> str:
        return "bfloat"

    def format_constant(self, value: float) -> str:
        return f"0xR{int(np.array(value, ml_dtypes.bfloat16).view(np.uint16)):04X}"


_FLOATS = {16: _BFloatType(), 32: ir.FloatType()}


@attrs.frozen(repr=False, slots=False)
class Type:
    name: str

    @property
    def leaves(self) -> list[Ir]:
        """The IR types of the parts that a value is held in."""
        raise Error(f"there are no values of {self}, only pointers to it")

    @property
    def size(self) -> int:
        """In memory, in bytes."""
        raise Error(f"{self} cannot be kept in memory")

    def __call__(self, *arguments: object, **fields: object) -> Value:
        from .conversions import construct

        return construct(self, arguments, fields)

    def __repr__(self) -> str:
        return self.name


@attrs.frozen(repr=False, slots=False)
class Numbers(Type):
    """A scalar if it has no `lanes`, else a vector. An accumulator is passed `inreg`."""

    kind: str
    lane_bits: int
    lanes: int = 0
    is_accumulator: bool = False
    lane_name: str = ""

    def vector(self, lanes: int) -> Numbers:
        name = self.lane_name or self.name
        return attrs.evolve(self, name=f"v{lanes}{name}", lanes=lanes, lane_name=name)

    @property
    def element(self) -> Numbers:
        """What reading a lane gives."""
        plain = (each for each in SCALARS if (each.kind, each.lane_bits) == (self.kind, self.lane_bits))
        found = next(plain, None if self.lanes else self)
        if found is None:
            raise Error(f"the lanes of {self} cannot be reached one by one; view it as bytes")
        return found

    @property
    def is_packed(self) -> bool:
        """Lanes of less than a byte, which IR sees as bytes."""
        return 1 < self.lane_bits < 8

    @property
    def bits(self) -> int:
        return self.lane_bits * max(self.lanes, 1)

    @cached_property
    def llvm(self) -> Ir:
        if self.is_packed:
            return ir.VectorType(ir.IntType(8), self.bits // 8)
        lane = _FLOATS[self.lane_bits] if self.kind == FLOAT else ir.IntType(self.lane_bits)
        return ir.VectorType(lane, self.lanes) if self.lanes else lane

    @property
    def leaves(self) -> list[Ir]:
        return [self.llvm]

    @property
    def size(self) -> int:
        return super().size if self.lane_bits == 1 else self.bits // 8

    @property
    def dtype(self) -> np.dtype[Any] | None:
        """That of a lane, if NumPy has one."""
        if self.kind == FLOAT:
            return np.dtype(ml_dtypes.bfloat16 if self.lane_bits == 16 else np.float32)
        if self.lane_bits in (8, 16, 32, 64):
            return np.dtype(f"{'i' if self.kind == SIGNED else 'u'}{self.lane_bits // 8}")
        return np.dtype(bool) if self.lane_bits == 1 else None


@attrs.frozen(repr=False, slots=False)
class Opaque(Type):
    """Memory in a layout that only certain functions read. It holds what becomes a value of `content`."""

    content: Type
    stride: int

    @property
    def size(self) -> int:
        return self.stride


@attrs.frozen(repr=False, slots=False)
class Struct(Type):
    """It is packed: no padding lies between its fields."""

    fields: tuple[tuple[str, Type], ...]

    @property
    def leaves(self) -> list[Ir]:
        return [leaf for _, type in self.fields for leaf in type.leaves]

    @property
    def size(self) -> int:
        return sum(type.size for _, type in self.fields)


def struct(name: str, **fields: Type) -> Struct:
    return Struct(name, tuple(fields.items()))


@attrs.frozen(repr=False, slots=False)
class Pointer(Type):
    pointee: Type

    @property
    def leaves(self) -> list[Ir]:
        return [ir.PointerType()]


class _Pointers:
    """`ptr[int32]` is the type of a pointer to `int32`."""

    def __getitem__(self, pointee: object) -> Pointer:
        if not isinstance(pointee, Type):
            raise Error(f"ptr[...] needs a kernel type, such as int32, not {pointee!r}")
        return Pointer(f"ptr[{pointee}]", pointee)

    def __repr__(self) -> str:
        return "ptr"


def places(type: Type, offset: int = 0, alignment: int = 0) -> Iterator[tuple[int, int]]:
    """The offset and the alignment of each leaf, in an array that is aligned as well as its first leaf wants."""
    alignment = alignment or gcd(type.size, MAX_ALIGNMENT)
    if not isinstance(type, Struct):
        yield offset, gcd(alignment, offset, type.size)
        return
    for _, field in type.fields:
        yield from places(field, offset, alignment)
        offset += field.size


MAX_ALIGNMENT = 64
ptr = _Pointers()
bool_ = Numbers("bool_", UNSIGNED, 1)
int8, int16, int32, int64 = (Numbers(f"int{bits}", SIGNED, bits) for bits in (8, 16, 32, 64))
uint8, uint16, uint32, uint64 = (Numbers(f"uint{bits}", UNSIGNED, bits) for bits in (8, 16, 32, 64))
bfloat16, float32 = Numbers("bfloat16", FLOAT, 16), Numbers("float32", FLOAT, 32, lane_name="float")
SCALARS = (bool_, int8, int16, int32, int64, uint8, uint16, uint32, uint64, bfloat16, float32)
