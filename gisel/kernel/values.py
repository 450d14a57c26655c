"""A kernel's values, and the variables that hold them. Their operators build IR."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import NoReturn

from ..errors import Error, did_you_mean
from . import access, arithmetic, conversions
from .emitter import Ir, current
from .types import Struct, Type


def _operator(symbol: str) -> Callable[[Value, object], Value]:
    return lambda self, other: arithmetic.binary(symbol, self, other)


def _both_ways(symbol: str) -> tuple[Callable[[Value, object], Value], Callable[[Value, object], Value]]:
    return _operator(symbol), lambda self, other: arithmetic.binary(symbol, other, self)


class Value:
    """It is held in one IR value for each of its type's leaves."""

    type: Type
    _held: Sequence[Ir]
    # NumPy's scalars then leave their operators to this class.
    __array_ufunc__ = None

    def __init__(self, type: Type, *held: Ir) -> None:
        vars(self).update(type=type, _held=held)

    @property
    def parts(self) -> Sequence[Ir]:
        return self._held

    @property
    def llvm(self) -> Ir:
        [only] = self.parts
        return only

    def view(self, type: Type) -> Value:
        """The same bits as another type."""
        return conversions.view(self, type)

    def assign(self, value: object) -> None:
        raise Error(
            f"this {self.type} is changed in place, so it must be a variable; give it a name first",
            notes=["a name holds a copy, so what was loaded must be stored again"],
        )

    def _part(self, type: Type, held: Sequence[Ir]) -> Value:
        return Value(type, *held)

    def __getattr__(self, name: str) -> Value:
        fields, start = dict(self.type.fields) if isinstance(self.type, Struct) else {}, 0
        for each, type in fields.items():
            if each == name:
                return self._part(type, self._held[start : start + len(type.leaves)])
            start += len(type.leaves)
        raise AttributeError(f"{self.type} has no field '{name}'{did_you_mean(name, fields)}")

    def __setattr__(self, name: str, value: object) -> None:
        self.__getattr__(name).assign(value)

    def __getitem__(self, index: object) -> Value:
        return access.read(self, index)

    def __setitem__(self, index: object, value: object) -> None:
        access.write(self, index, value)

    def __iter__(self) -> NoReturn:
        raise Error(f"cannot iterate over {self.type}; index it in a loop over a range")

    def __bool__(self) -> NoReturn:
        raise Error(
            f"this {self.type} is not known until the kernel runs",
            notes=["test it in an 'if' or 'while' statement of the kernel, or use '&', '|', '~' and select()"],
        )

    def __index__(self) -> NoReturn:
        raise Error(
            f"a Python number is needed here, but this {self.type} is not known until the kernel runs",
            notes=["a loop over unrolled(n) counts in Python's numbers; int32(x) and float32(x) convert a value"],
        )

    def __len__(self) -> int:
        return access.vector_type(self, "has no length").lanes

    __add__, __radd__ = _both_ways("+")
    __sub__, __rsub__ = _both_ways("-")
    __mul__, __rmul__ = _both_ways("*")
    __truediv__, __rtruediv__ = _both_ways("/")
    __floordiv__, __rfloordiv__ = _both_ways("//")
    __mod__, __rmod__ = _both_ways("%")
    __and__, __rand__ = _both_ways("&")
    __or__, __ror__ = _both_ways("|")
    __xor__, __rxor__ = _both_ways("^")
    __lshift__, __rlshift__ = _both_ways("<<")
    __rshift__, __rrshift__ = _both_ways(">>")
    __pow__, __rpow__ = _both_ways("**")
    __matmul__, __rmatmul__ = _both_ways("@")
    __lt__, __le__, __gt__, __ge__ = _operator("<"), _operator("<="), _operator(">"), _operator(">=")
    __eq__, __ne__ = _operator("=="), _operator("!=")  # type: ignore[assignment]

    def __pos__(self) -> Value:
        return Value(self.type, *self.parts)

    def __neg__(self) -> Value:
        return arithmetic.negated(self)

    def __invert__(self) -> Value:
        return arithmetic.inverted(self)

    def __abs__(self) -> Value:
        return arithmetic.magnitude(self)

    def __repr__(self) -> str:
        return f"<{self.type}>"


class Variable(Value):
    """It is held in stack slots, which `Emitter.finish` removes. So it can change in place, in any loop or branch."""

    @staticmethod
    def of(type: Type, name: str = "") -> Variable:
        return Variable(type, *(current().slot(leaf, name) for leaf in type.leaves))

    @staticmethod
    def holding(value: Value, name: str = "") -> Variable:
        variable = Variable.of(value.type, name)
        variable.assign(value)
        return variable

    @property
    def parts(self) -> Sequence[Ir]:
        return [current().b.load(slot, typ=leaf) for slot, leaf in zip(self._held, self.type.leaves, strict=True)]

    def assign(self, value: object) -> None:
        for slot, part in zip(self._held, conversions.expect(value, self.type, "the variable").parts, strict=True):
            current().b.store(part, slot)

    def _part(self, type: Type, held: Sequence[Ir]) -> Value:
        return Variable(type, *held)
