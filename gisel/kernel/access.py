"""Indexing: loads and stores through a pointer, and the lanes of a vector."""

from __future__ import annotations

from numbers import Integral

from llvmlite import ir

from ..errors import Error
from . import conversions, values
from .emitter import Ir, current
from .types import Numbers, Opaque, Pointer, int8, int32, places


def moved(pointer: values.Value, count: object, backwards: bool = False) -> values.Value:
    """By so many of what it points to."""
    assert isinstance(pointer.type, Pointer)
    pointee, b = pointer.type.pointee, current().b
    stride = ir.ArrayType(int8.llvm, pointee.size)
    index = int32(conversions.integer(count, "an offset"))
    if isinstance(count, Integral) and count == 0:
        return values.Value(pointer.type, pointer.llvm)
    step = pointee.llvm if isinstance(pointee, Numbers) else stride
    return values.Value(pointer.type, b.gep(pointer.llvm, [(-index if backwards else index).llvm], source_etype=step))


def _addresses(pointer: values.Value, index: object) -> list[tuple[Ir, int]]:
    """Of each leaf, with its alignment."""
    assert isinstance(pointer.type, Pointer)
    if isinstance(pointer.type.pointee, Opaque):
        raise Error(f"{pointer.type} cannot be indexed, as its memory is not laid out as a value is")
    if isinstance(index, slice):
        raise Error(f"{pointer.type} cannot be sliced", notes=["p.view(ptr[T]) loads and stores vectors of type T"])
    start = moved(pointer, index).llvm
    return [
        (current().b.gep(start, [int32.llvm(offset)], source_etype=int8.llvm) if offset else start, alignment)
        for offset, alignment in places(pointer.type.pointee)
    ]


def vector_type(vector: values.Value, complaint: str = "cannot be indexed") -> Numbers:
    if not isinstance(vector.type, Numbers) or not vector.type.lanes:
        raise Error(f"{vector.type} {complaint}")
    return vector.type


def _lane(type: Numbers, index: object) -> Ir:
    if isinstance(index, Integral):
        if not -type.lanes <= int(index) < type.lanes:
            raise Error(f"{type} has no lane {index}")
        index = int(index) % type.lanes
    return int32(conversions.integer(index, "a lane's number")).llvm


def _sliced(type: Numbers, index: slice) -> range:
    lanes = range(type.lanes)[index]
    if len(lanes) < 2:
        raise Error(f"a slice of {type} must have at least two lanes")
    return lanes


def _with_slice(whole: values.Value, type: Numbers, lanes: range, value: object) -> Ir:
    part_type = type.vector(len(lanes))
    if isinstance(value, values.Value) and value.type == type.element:
        value = part_type(value)
    part = conversions.expect(value, part_type, f"this slice of {type}").llvm
    places = [lanes.index(lane) if lane in lanes else 0 for lane in range(type.lanes)]
    spread = conversions.shuffled(part, ir.Constant(part_type.llvm, ir.Undefined), places)
    return conversions.shuffled(whole.llvm, spread, [lane + type.lanes * (lane in lanes) for lane in range(type.lanes)])


def read(whole: values.Value, index: object) -> values.Value:
    b = current().b
    if isinstance(whole.type, Pointer):
        pointee = whole.type.pointee
        pairs = zip(_addresses(whole, index), pointee.leaves, strict=True)
        return values.Value(pointee, *(b.load(address, align=align, typ=leaf) for (address, align), leaf in pairs))
    type = vector_type(whole)
    element = type.element
    if not isinstance(index, slice):
        return values.Value(element, b.extract_element(whole.llvm, _lane(type, index)))
    lanes = _sliced(type, index)
    blank = ir.Constant(type.llvm, ir.Undefined)
    return values.Value(type.vector(len(lanes)), conversions.shuffled(whole.llvm, blank, lanes))


def write(whole: values.Value, index: object, value: object) -> None:
    b = current().b
    if isinstance(whole.type, Pointer):
        addresses = _addresses(whole, index)
        stored = conversions.expect(value, whole.type.pointee, f"what is stored through {whole.type}")
        for (address, alignment), part in zip(addresses, stored.parts, strict=True):
            b.store(part, address, alignment)
        return
    type = vector_type(whole)
    element = type.element
    if isinstance(index, slice):
        whole.assign(values.Value(type, _with_slice(whole, type, _sliced(type, index), value)))
        return
    lane = conversions.expect(value, element, f"a lane of {type}")
    whole.assign(values.Value(type, b.insert_element(whole.llvm, lane.llvm, _lane(type, index))))
