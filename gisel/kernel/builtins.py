"""Clang's builtins, each declared by its signature string. A call of one is a call of an intrinsic."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from functools import cached_property

import attrs
from llvmlite import ir

from ..errors import Error, did_you_mean
from ..mir.opcode import Slot
from . import types as t
from .conversions import described, expect, integer
from .emitter import Ir, current
from .types import Numbers, Pointer, Type
from .values import Value

_TYPE = re.compile(r"(?:V(\d+))?((?:U|LL|W)*[a-z])C?(\*?)(&?)")
_LETTERS = {
    **{"c": t.int8, "s": t.int16, "i": t.int32, "Wi": t.int64, "LLi": t.int64, "f": t.float32, "y": t.bfloat16},
    **{"Uc": t.uint8, "Us": t.uint16, "Ui": t.uint32, "UWi": t.uint64, "ULLi": t.uint64},
}
_ANY_POINTER = Pointer("a pointer", t.uint8)
_IR_LANES = {"f32": t.float32.llvm, "bf16": t.bfloat16.llvm, "f16": ir.HalfType()}
_READ_TOO = "next_"


@attrs.frozen
class Parameter:
    type: Type
    is_reference: bool


def parse_signature(signature: str, letters: Mapping[str, Numbers]) -> tuple[Type | None, list[Parameter]]:
    """The result and the parameters. `letters` are the types that a target adds to clang's."""
    matches = list(_TYPE.finditer(signature))
    known = {**_LETTERS, **letters}
    if "".join(each[0] for each in matches) != signature or any(each[2] not in (*known, "v") for each in matches):
        raise ValueError(f"cannot read the signature '{signature}'")

    def type_of(lanes: str | None, letter: str, star: str) -> Type:
        return _ANY_POINTER if star else known[letter].vector(int(lanes)) if lanes else known[letter]

    result, *rest = matches
    parameters = [Parameter(type_of(*each.groups()[:3]), bool(each[4])) for each in rest]
    return None if result[0] == "v" else type_of(*result.groups()[:3]), parameters


class Builtin:
    """The intrinsic's results are the builtin's own and then its references, in order.

    A reference is also an input if the intrinsic names its result `next_...`.
    """

    def __init__(self, name: str, signature: str, intrinsic: str, letters: Mapping[str, Numbers]) -> None:
        self.name = name
        self.signature = signature
        self.intrinsic = intrinsic
        self._letters = letters

    @cached_property
    def typed(self) -> tuple[Type | None, list[Parameter]]:
        return parse_signature(self.signature, self._letters)

    def __call__(self, *arguments: object) -> Value | None:
        emitter, (result, parameters) = current(), self.typed
        callee = emitter.target.intrinsics.find(self.intrinsic)
        if callee is None or callee.own_name != self.intrinsic:
            raise Error(f"{emitter.target.name} has no {self.name}")
        if len(arguments) != len(parameters):
            listed = ", ".join(f"{each.type}{'&' * each.is_reference}" for each in parameters)
            raise Error(f"{self.name} takes {len(parameters)} arguments ({listed}), not {len(arguments)}")
        written = iter(callee.results[result is not None :])
        inputs, references = [], []
        for number, (parameter, argument) in enumerate(zip(parameters, arguments, strict=True), 1):
            value = _passed(argument, parameter, f"argument {number} of {self.name}")
            references += [value] * parameter.is_reference
            if not parameter.is_reference or next(written).name.startswith(_READ_TOO):
                inputs.append(value)
        operands = [_fitted(value.llvm, _ir_type(slot)) for value, slot in zip(inputs, callee.inputs, strict=True)]
        overloads = {slot.type_index for slot in callee.results + callee.inputs if slot.type_index >= 0}
        outputs = emitter.call(callee.name + ".p0" * len(overloads), list(map(_ir_type, callee.results)), operands)
        returned = None if result is None else Value(result, _fitted(outputs.pop(0), *result.leaves))
        for variable, output in zip(references, outputs, strict=True):
            variable.assign(Value(variable.type, _fitted(output, *variable.type.leaves)))
        return returned

    def __repr__(self) -> str:
        return f'{self.name} "{self.signature}"'


def _passed(argument: object, parameter: Parameter, what: str) -> Value:
    """As in clang, signs need not match, and any integer converts to a scalar one."""
    wanted, given = parameter.type, argument.type if isinstance(argument, Value) else None
    if isinstance(argument, Value) and given is not None and _is_alike(given, wanted):
        return argument
    if parameter.is_reference:
        raise Error(f"{what} is changed in place, so it must be a variable that is {wanted}, not {described(argument)}")
    if given is not None and isinstance(wanted, Numbers) and not wanted.lanes and wanted.kind != t.FLOAT:
        return wanted(integer(argument, what))
    return expect(argument, wanted, what)


def _is_alike(given: Type, wanted: Type) -> bool:
    if isinstance(given, Numbers) and isinstance(wanted, Numbers):
        return bool(given.llvm == wanted.llvm) and given.is_accumulator == wanted.is_accumulator
    return isinstance(given, Pointer) and isinstance(wanted, Pointer)


def _ir_type(slot: Slot) -> Ir:
    if slot.type_index >= 0 or slot.type.is_pointer:
        return ir.PointerType()
    lane = _IR_LANES.get(re.sub(r"^v\d+", "", slot.ir_type)) or ir.IntType(slot.type.lane_bits)
    return ir.VectorType(lane, slot.type.lanes) if slot.type.is_vector else lane


def _fitted(value: Ir, type: Ir) -> Ir:
    """Offsets and counters are narrower in an intrinsic than in C, and many vectors have other lanes."""
    b = current().b
    if isinstance(type, ir.IntType) and isinstance(value.type, ir.IntType):
        return (b.trunc if type.width < value.type.width else b.zext)(value, type)
    return value if type.is_pointer else b.bitcast(value, type)


class Builtins:
    """A target's builtins as attributes, with or without the prefix of their names.

    A row has the name after the prefix, the signature, and the name of the intrinsic after `llvm.{target}.` where
    that is not the builtin's with dots for underscores.
    """

    def __init__(self, target: str, letters: Mapping[str, Numbers], rows: Iterable[tuple[str, ...]]) -> None:
        self._prefix = f"__builtin_{target}_"
        self._known = {
            name: Builtin(self._prefix + name, signature, f"llvm.{target}.{(*own, name.replace('_', '.'))[0]}", letters)
            for name, signature, *own in rows
        }

    def __getattr__(self, name: str) -> Builtin:
        name = name.removeprefix(self._prefix)
        if name not in self._known:
            raise AttributeError(f"there is no builtin {self._prefix}{name}{did_you_mean(name, self._known)}")
        return self._known[name]

    def __dir__(self) -> list[str]:
        return list(self._known)


def call_builtin(name: str, *arguments: object) -> Value | None:
    """That of the kernel's target, whose `kernel.signatures` module builds its `Builtins`."""
    target = current().target
    builtins = target.table("kernel.signatures", Builtins)
    if name not in dir(builtins):
        raise Error(f"{target.name} has no builtin {name}")
    return builtins.__getattr__(name)(*arguments)


def result_of_builtin(name: str, *arguments: object) -> Value:
    result = call_builtin(name, *arguments)
    assert result is not None, f"{name} returns nothing"
    return result
