"""Memory operands, and the objects of a stack frame."""

from __future__ import annotations

from typing import Final

from .operands import Operand
from .types import Type

SPILL_SLOT: Final = "spill-slot"


class StackObject(Operand):
    """`%stack.0.name` or `%fixed-stack.0`. `details` holds the other fields of its table row, as text."""

    __slots__ = ("alignment", "details", "index", "is_fixed", "name", "offset", "size")

    def __init__(self, index: int, size: int, alignment: int, is_fixed: bool = False, offset: int = 0) -> None:
        self.index = index
        self.size = size
        self.alignment = alignment
        self.is_fixed = is_fixed
        self.offset = offset
        self.name = ""
        self.details: dict[str, str] = {}

    @property
    def is_spill_slot(self) -> bool:
        return self.details.get("type") == SPILL_SLOT


class MemoryAccess:
    """`(volatile load (s32) from %ir.p + 4, align 2)`. Instructions share these: never change one in place.

    `base` is a stack object, the text of any other base, or "" when unknown. `type` is `NO_TYPE` when the size is.
    """

    __slots__ = (
        "address_space",
        "base",
        "base_alignment",
        "loads",
        "metadata",
        "offset",
        "ordering",
        "qualifiers",
        "stores",
        "type",
    )

    def __init__(
        self, type: Type, base_alignment: int, loads: bool, stores: bool, base: StackObject | str = "", offset: int = 0
    ) -> None:
        self.type = type
        self.base_alignment = base_alignment
        self.loads = loads
        self.stores = stores
        self.base = base
        self.offset = offset
        self.address_space = 0
        self.qualifiers: tuple[str, ...] = ()
        self.ordering = ""
        self.metadata: tuple[str, ...] = ()

    @property
    def alignment(self) -> int:
        """The bytes to which the accessed address is aligned."""
        both = self.base_alignment | self.offset
        return both & -both

    @property
    def is_ordered(self) -> bool:
        """Volatile and atomic accesses may be neither moved nor dropped."""
        return "volatile" in self.qualifiers or not (self.ordering == "" or self.ordering.endswith("unordered"))

    def piece(self, offset: int, type: Type) -> MemoryAccess:
        """The access to a `type` that lies `offset` bytes into this one."""
        # With no base to count from, LLVM folds the offset into the alignment.
        both = self.base_alignment | (0 if self.base else offset)
        piece = MemoryAccess(type, both & -both, self.loads, self.stores, self.base, self.offset + offset)
        piece.address_space = self.address_space
        piece.qualifiers = self.qualifiers
        piece.ordering = self.ordering
        piece.metadata = tuple([item for item in self.metadata if not item.startswith("!range")])
        return piece


def aligned(size: int, alignment: int) -> int:
    """Rounded up."""
    return size + -size % alignment


def natural_alignment(type: Type) -> int:
    """The alignment of an access that states none: its size, rounded up to a power of two."""
    return 1 << max(type.size_in_bytes - 1, 0).bit_length()
