"""Global variables, as bytes."""

from __future__ import annotations

from collections.abc import Callable


class Global:
    """`initial` is None for one that is only declared.

    `addresses` has the offset, symbol and addend of each 32-bit word that holds an address.
    `kind` is variable, function or alias; an alias has one address, that of what it stands for.
    """

    def __init__(self, name: str, size: int, alignment: int, is_constant: bool = False) -> None:
        self.name = name
        self.size = size
        self.alignment = alignment
        self.is_constant = is_constant
        self.kind = "variable"
        self.linkage = "external"
        self.attributes: dict[str, str] = {}
        self.initial: bytes | None = None
        self.addresses: list[tuple[int, str, int]] = []

    def linked(self, address_of: Callable[[str], int]) -> bytes:
        data = bytearray(self.initial or b"")
        for offset, symbol, addend in self.addresses:
            data[offset : offset + 4] = ((address_of(symbol) + addend) & 0xFFFFFFFF).to_bytes(4, "little")
        return bytes(data)
