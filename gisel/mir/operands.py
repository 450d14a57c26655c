"""The operands that are not registers or blocks. All are immutable, so instructions share them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

if TYPE_CHECKING:
    from .opcode import Opcode


class Operand:
    __slots__ = ()


class Imm(Operand):
    """A plain number: `12`."""

    __slots__ = ("value",)

    def __init__(self, value: int) -> None:
        self.value = int(value)  # A folded comparison is a bool, which would print as a word.


class IntConst(Imm):
    """A number with a width: `i32 -1`. `value` is its signed reading."""

    __slots__ = ("bits",)

    def __init__(self, value: int, bits: int) -> None:
        self.value = to_signed(int(value), bits)
        self.bits = bits

    @property
    def unsigned(self) -> int:
        return self.value & ((1 << self.bits) - 1)


def to_signed(value: int, bits: int) -> int:
    half = 1 << (bits - 1)
    return value if -half <= value < half else ((value + half) & (2 * half - 1)) - half


class FloatConst(Operand):
    """`float 1.0`: the name of an IR float type, and the value's encoding in that type."""

    __slots__ = ("encoding", "format")

    def __init__(self, format: str, encoding: int) -> None:
        self.format = format
        self.encoding = encoding


class Predicate(Operand):
    """`intpred(slt)` or `floatpred(oeq)`. Take them from the two tables below, and compare them with `is`."""

    __slots__ = ("is_float", "name")

    def __init__(self, name: str, is_float: bool) -> None:
        self.name = name
        self.is_float = is_float


INT_PREDICATES: Final = {name: Predicate(name, False) for name in "eq ne ugt uge ult ule sgt sge slt sle".split()}
FLOAT_PREDICATES: Final = {
    name: Predicate(name, True) for name in "false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true".split()
}


class ShuffleMask(Operand):
    """`shufflemask(0, undef, 3)`; an undefined lane is -1."""

    __slots__ = ("lanes",)

    def __init__(self, lanes: list[int]) -> None:
        self.lanes = lanes


class Symbol(Operand):
    """The address of an IR global (`@table + 4`) or of an external name (`&memcpy`)."""

    __slots__ = ("is_external", "name", "offset", "target_flags")

    def __init__(self, name: str, is_external: bool = False, offset: int = 0, target_flags: str = "") -> None:
        self.name = name
        self.is_external = is_external
        self.offset = offset
        self.target_flags = target_flags


class TableRef(Operand):
    """An entry of one of the function's tables: `%jump-table.0` or `%const.1 + 4`."""

    __slots__ = ("index", "offset", "table", "target_flags")

    def __init__(self, table: str, index: int, offset: int = 0, target_flags: str = "") -> None:
        self.table = table
        self.index = index
        self.offset = offset
        self.target_flags = target_flags


class IntrinsicRef(Operand):
    """`intrinsic(@llvm.name)`."""

    __slots__ = ("intrinsic",)

    def __init__(self, intrinsic: Opcode) -> None:
        self.intrinsic = intrinsic


class Verbatim(Operand):
    """An operand that no pass looks into, such as metadata. It prints as it was read."""

    __slots__ = ("text",)

    def __init__(self, text: str) -> None:
        self.text = text
