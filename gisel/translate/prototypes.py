"""IR's parameters and results in the words of the calling convention."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..calls import convention
from ..calls.assignment import fits_in_registers
from ..generic import opcodes as g
from ..mir.registers import Reg
from ..mir.types import pointer
from .module import Definition
from .types import IRType
from .values import Attributes

if TYPE_CHECKING:
    from ..describe.target import Target


def passed(members: list[Reg], type: IRType, attributes: Attributes) -> convention.Value:
    extension = g.G_SEXT if "signext" in attributes else g.G_ZEXT if "zeroext" in attributes else g.G_ANYEXT
    return convention.Value(
        *members,
        extension=extension,
        inreg="inreg" in attributes,
        struct=type.name if type.kind == "struct" else "",
        floats={reg for reg, leaf in zip(members, _leaf_types(type), strict=True) if leaf.kind == "float"},
    )


def _leaf_types(type: IRType) -> list[IRType]:
    if not type.is_aggregate or not type.leaf_count:
        return [type] * type.leaf_count
    if type.kind == "array":
        return _leaf_types(type.element) * type.count
    return [leaf for member in type.members for leaf in _leaf_types(member)]


def stand_in(type: IRType, attributes: Attributes) -> convention.Value:
    """A value whose registers belong to no function."""
    return passed([Reg(-1, low) for _, low in type.leaves], type, attributes)


class Prototype:
    """A result that does not fit in registers is stored through `hidden`, a pointer that goes before all arguments."""

    def __init__(self, target: Target, type: IRType, attributes: Attributes) -> None:
        self.result: convention.Value | None = stand_in(type, attributes)
        self.hidden: convention.Value | None = None
        if not fits_in_registers(target, self.result):
            self.result, self.hidden = None, convention.Value(Reg(-1, pointer(0, target.pointer_bits)))

    @staticmethod
    def of(target: Target, function: Definition) -> Prototype:
        return Prototype(target, function.type, function.result_attributes)
