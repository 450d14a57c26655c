"""LLVM's low-level types: `s32`, `p0`, `<16 x s32>`. They are interned, so compare them with `is`."""

from __future__ import annotations

from typing import Final


class Type:
    """Made by `scalar`, `pointer` and `vector`. A type that is no vector is its own `element`, with one lane."""

    __slots__ = ("address_space", "bits", "element", "is_pointer", "is_scalar", "is_vector", "lanes", "text")

    def __init__(self, text: str, bits: int, address_space: int = -1, element: Type | None = None) -> None:
        self.text = text
        self.bits = bits
        self.address_space = address_space
        self.is_vector = element is not None
        self.is_pointer = element is None and address_space >= 0
        self.is_scalar = element is None and address_space < 0 and bits > 0
        self.lanes = 1 if element is None else bits // element.bits
        self.element: Type = self if element is None else element

    @property
    def lane_bits(self) -> int:
        return self.element.bits

    @property
    def size_in_bytes(self) -> int:
        return (self.bits + 7) // 8

    def with_element(self, element: Type) -> Type:
        return vector(self.lanes, element) if self.is_vector else element

    def with_lane_bits(self, bits: int) -> Type:
        return self.with_element(scalar(bits))

    def with_lanes(self, lanes: int) -> Type:
        """The same element `lanes` times; one lane gives the element itself."""
        return self.element if lanes == 1 else vector(lanes, self.element)

    def __repr__(self) -> str:
        return self.text


_scalars: Final[dict[int, Type]] = {}
_pointers: Final[dict[tuple[int, int], Type]] = {}
_vectors: Final[dict[tuple[int, Type], Type]] = {}


def scalar(bits: int) -> Type:
    found = _scalars.get(bits)
    if found is None:
        found = _scalars[bits] = Type(f"s{bits}", bits)
    return found


def pointer(address_space: int, bits: int) -> Type:
    found = _pointers.get((address_space, bits))
    if found is None:
        found = _pointers[address_space, bits] = Type(f"p{address_space}", bits, address_space)
    return found


def vector(lanes: int, element: Type) -> Type:
    found = _vectors.get((lanes, element))
    if found is None:
        text = f"<{lanes} x {element.text}>"
        found = _vectors[lanes, element] = Type(text, lanes * element.bits, element.address_space, element)
    return found


NO_TYPE: Final = Type("<no type>", 0)
"""The type of physical registers, and of virtual ones after selection."""

S1: Final = scalar(1)
S8: Final = scalar(8)
S16: Final = scalar(16)
S32: Final = scalar(32)
S64: Final = scalar(64)
S128: Final = scalar(128)
