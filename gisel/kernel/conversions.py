"""Makes values of a type. Only Python's numbers convert by themselves; all else takes a call of the type."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from numbers import Integral

import ml_dtypes
import numpy as np
from llvmlite import ir

from ..errors import Error
from . import values
from .emitter import Ir, current
from .types import FLOAT, SIGNED, Numbers, Pointer, Struct, Type, bool_, float32, int32

_TRUTHS = (bool, np.bool_)
_FLOATS = (float, np.floating, ml_dtypes.bfloat16)


def described(value: object) -> str:
    if isinstance(value, values.Value):
        return value.type.name
    owner = "NumPy" if isinstance(value, (np.ndarray, np.generic)) else "Python"
    return f"the type {value}" if isinstance(value, Type) else f"{owner}'s {type(value).__name__}"


def usual_type(value: object) -> Type | None:
    """What a value becomes where nothing else gives it a type."""
    if isinstance(value, values.Value):
        return value.type
    usual = ((_TRUTHS, bool_), (Integral, int32), (_FLOATS, float32))
    return next((type for classes, type in usual if isinstance(value, classes)), None)


def expect(value: object, type: Type, what: str) -> values.Value:
    """A Python number fills every lane."""
    if isinstance(value, values.Value) and value.type == type:
        return value
    if isinstance(type, Numbers) and not isinstance(value, values.Value):
        given = usual_type(value)
        if given is not None and (given != float32 or type.kind == FLOAT):
            return _constant(type, [value] * max(type.lanes, 1))
    raise Error(f"{what} must be {type}, not {described(value)}")


def integer(value: object, what: str) -> values.Value:
    """A scalar of any integer type."""
    type = usual_type(value)
    if not isinstance(type, Numbers) or type.lanes or type.kind == FLOAT:
        raise Error(f"{what} must be an integer, not {described(value)}")
    return expect(value, type, what)


def lane_of(type: Numbers, number: object) -> float:
    """A float is rounded, but an integer must fit."""
    if type.kind == FLOAT and isinstance(number, (Integral, *_FLOATS)):
        with np.errstate(over="ignore"), suppress(OverflowError):
            return float(np.array(float(number), type.dtype))
    least = -(1 << type.lane_bits - 1) if type.kind == SIGNED else 0
    if not isinstance(number, (Integral, *_TRUTHS)):
        raise Error(f"{number!r} is not {'a number' if type.kind == FLOAT else 'an integer'}")
    if least <= int(number) < least + (1 << type.lane_bits):
        return int(number)
    raise Error(f"{number!r} does not fit {'a lane of ' if type.lanes else ''}{type}")


def _constant(type: Numbers, numbers: Sequence[object]) -> values.Value:
    lanes = [lane_of(type, number) for number in numbers]
    if type.is_packed:
        bits = sum(int(lane) % (1 << type.lane_bits) << type.lane_bits * i for i, lane in enumerate(lanes))
        lanes = list(bits.to_bytes(type.size, "little"))
    return values.Value(type, ir.Constant(type.llvm, lanes if type.lanes else lanes[0]))


def construct(type: Type, arguments: Sequence[object], fields: Mapping[str, object]) -> values.Value:
    """No argument gives zeros."""
    if not arguments and not fields:
        return values.Value(type, *(ir.Constant(leaf, None) for leaf in type.leaves))
    if isinstance(type, Struct):
        names = [name for name, _ in type.fields]
        if sorted([*names[: len(arguments)], *fields]) != sorted(names) or len(arguments) > len(names):
            raise Error(f"{type} is made of {' and '.join(names)}")
        given = {**dict(zip(names, arguments, strict=False)), **fields}
        members = [expect(given[name], field, f"the {name} of {type}") for name, field in type.fields]
        return values.Value(type, *(part for member in members for part in member.parts))
    if fields or len(arguments) > 1:
        raise Error(f"{type} is made from one value")
    [source] = arguments
    if isinstance(type, Numbers) and type.lanes and isinstance(source, (list, tuple, range, np.ndarray)):
        return _from_lanes(type, list(source.ravel() if isinstance(source, np.ndarray) else source))
    if isinstance(type, Numbers) and isinstance(source, values.Value):
        return converted(source, type)
    if isinstance(type, Pointer) and isinstance(source, values.Value):
        return view(source, type)
    return expect(source, type, "the value")


def _from_lanes(type: Numbers, lanes: Sequence[object]) -> values.Value:
    if len(lanes) != type.lanes:
        raise Error(f"{type} has {type.lanes} lanes, not {len(lanes)}")
    vector = _constant(type, [0 if isinstance(lane, values.Value) else lane for lane in lanes]).llvm
    for index, lane in enumerate(lanes):
        if isinstance(lane, values.Value):
            vector = current().b.insert_element(vector, expect(lane, type.element, "a lane").llvm, int32.llvm(index))
    return values.Value(type, vector)


def converted(value: values.Value, type: Numbers) -> values.Value:
    """Lane by lane, as C converts. A scalar fills every lane."""
    source, b = value.type, current().b
    if source == type:
        return values.Value(type, value.llvm)
    if not isinstance(source, Numbers) or source.lanes not in (0, type.lanes) or source.is_packed or type.is_packed:
        raise Error(f"cannot convert {source} to {type}", notes=["x.view(type) keeps the bits and changes the type"])
    if type.lanes and not source.lanes:
        blank = ir.Constant(type.llvm, ir.Undefined)
        first = b.insert_element(blank, converted(value, type.element).llvm, int32.llvm(0))
        return values.Value(type, shuffled(first, blank, [0] * type.lanes))
    if type.lane_bits == 1:
        return value != 0
    grows = type.lane_bits > source.lane_bits
    if source.kind == FLOAT:
        cast = (
            (b.fpext if grows else b.fptrunc) if type.kind == FLOAT else b.fptosi if type.kind == SIGNED else b.fptoui
        )
    elif type.kind == FLOAT:
        cast = b.sitofp if source.kind == SIGNED else b.uitofp
    else:
        cast = (b.sext if source.kind == SIGNED else b.zext) if grows else b.trunc
    return values.Value(type, cast(value.llvm, type.llvm))


def shuffled(first: Ir, second: Ir, lanes: Sequence[int]) -> Ir:
    return current().b.shuffle_vector(first, second, ir.Constant(int32.vector(len(lanes)).llvm, list(lanes)))


def view(value: values.Value, type: Type) -> values.Value:
    source = value.type
    if isinstance(source, Pointer) and isinstance(type, Pointer):
        return values.Value(type, value.llvm)
    if isinstance(source, Numbers) and isinstance(type, Numbers) and source.bits == type.bits:
        return values.Value(type, current().b.bitcast(value.llvm, type.llvm))
    raise Error(f"cannot view {source} as {type}", notes=["both must be pointers, or numbers of one size in all"])
