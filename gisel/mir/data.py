"""Global variables, as bytes."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Final

ADDRESS_BYTES: Final = 4
CONSTRUCTORS: Final = "llvm.global_ctors"
DESTRUCTORS: Final = "llvm.global_dtors"
DEFAULT_PRIORITY: Final = 65535
_ROW: Final = 12
"""The bytes of a row of those two tables: a priority, a function, and the variable that it is for."""


class Global:
    """`initial` is None for one that is only declared.

    `addresses` has the offset, symbol and addend of each 32-bit word that holds an address.
    `kind` is variable, function or alias; an alias has one address, that of what it stands for.
    `unit` is the bytes of the numbers as which it is best shown: 1, 2 or 4.
    """

    def __init__(self, name: str, size: int, alignment: int, is_constant: bool = False) -> None:
        self.name = name
        self.size = size
        self.alignment = alignment
        self.is_constant = is_constant
        self.kind = "variable"
        self.unit = 4
        self.linkage = "external"
        self.attributes: dict[str, str] = {}
        self.initial: bytes | None = None
        self.addresses: list[tuple[int, str, int]] = []

    def linked(self, address_of: Callable[[str], int]) -> bytes:
        data = bytearray(self.initial or b"")
        for offset, symbol, addend in self.addresses:
            data[offset : offset + 4] = ((address_of(symbol) + addend) & 0xFFFFFFFF).to_bytes(4, "little")
        return bytes(data)


def constructor_table(rows: Sequence[tuple[int, str]]) -> Global:
    """From each function's priority and name."""
    table = Global(CONSTRUCTORS, _ROW * len(rows), 4)
    table.initial = b"".join([max(priority, 0).to_bytes(_ROW, "little") for priority, _ in rows])
    table.addresses = [(_ROW * index + 4, name, 0) for index, (_, name) in enumerate(rows)]
    return table


def prioritized(table: Global) -> list[tuple[int, str, str]]:
    """The rows of a table of constructors or destructors, the lowest priority first."""
    image, names = table.initial or b"", {at: name for at, name, _ in table.addresses}
    starts = [at for at in range(0, len(image), _ROW) if at + 4 in names]
    rows = [(int.from_bytes(image[at : at + 4], "little"), names[at + 4], names.get(at + 8, "")) for at in starts]
    return sorted(rows, key=lambda row: row[0])
