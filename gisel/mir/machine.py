"""What the reader needs to know of a target. `gisel.describe.target.Target` provides it."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Protocol

from .opcode import Opcode
from .registers import Bank, PhysReg, RegClass, RegMask, SubRegIndex


class RegisterNames(Protocol):
    """Each table is keyed by the name that MIR prints."""

    @property
    def physical(self) -> dict[str, PhysReg]: ...
    @property
    def classes(self) -> dict[str, RegClass]: ...
    @property
    def banks(self) -> dict[str, Bank]: ...
    @property
    def sub_indices(self) -> dict[str, SubRegIndex]: ...
    @property
    def masks(self) -> dict[str, RegMask]: ...
    def find_class(self, printed_name: str) -> RegClass | None:
        """Also finds the classes that are derived from the declared ones."""


class OpcodeNames(Protocol):
    def find(self, name: str) -> Opcode | None: ...
    def names(self) -> Iterable[str]: ...


class Machine(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def data_layout(self) -> str: ...
    @property
    def pointer_bits(self) -> int: ...
    @property
    def function_alignment(self) -> int: ...
    @property
    def registers(self) -> RegisterNames: ...
    @property
    def opcodes(self) -> OpcodeNames: ...
    @property
    def intrinsics(self) -> OpcodeNames: ...
