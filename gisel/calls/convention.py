"""The words of a calling convention. A target's `calls.build` returns one. See docs/calls.md."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from ..generic.opcodes import G_ANYEXT
from ..mir.opcode import Opcode
from ..mir.registers import Reg
from ..mir.types import Type


class CannotPass(Exception):
    """The convention has no place for a value. Nothing has been built yet."""


class Value:
    """One argument or result. An aggregate has a register for each member, and a named struct its `struct` name.

    `extension` says how a narrow scalar fills its word: `G_SEXT` for `signext`, `G_ZEXT` for `zeroext`.
    """

    def __init__(self, *members: Reg, extension: Opcode = G_ANYEXT, inreg: bool = False, struct: str = "") -> None:
        self.members = members
        self.extension = extension
        self.inreg = inreg
        self.struct = struct


class Row:
    """A value of one of these types takes the first free one of `registers`. `inreg` is None if it does not matter."""

    def __init__(self, types: Collection[Type], registers: str, inreg: bool | None = None) -> None:
        self.types = types
        self.registers = registers
        self.inreg = inreg


class Struct:
    """The members of such a struct take the first of `choices` that is wholly free. Each lists a register a member."""

    def __init__(self, names: str, choices: Sequence[str]) -> None:
        self.names = tuple(f"struct.{name}" for name in names.split())
        self.choices = choices


class Stack:
    """`slot_alignments` is by a value's size, in bytes. Structs are padded to a multiple of `alignment`.

    Variable arguments start at a multiple of `vararg_alignment`. `store_alignment` is the most that a store of an
    argument claims.
    """

    def __init__(
        self,
        pointer: str,
        *,
        grows_up: bool,
        alignment: int,
        slot_alignments: Mapping[int, int],
        vararg_alignment: int,
        store_alignment: int,
    ) -> None:
        self.pointer = pointer
        self.grows_up = grows_up
        self.alignment = alignment
        self.slot_alignments = slot_alignments
        self.vararg_alignment = vararg_alignment
        self.store_alignment = store_alignment


class Convention:
    """The first row that has a type and a free register decides. A scalar that is in no row goes in `word`s.

    `preserved` names a register mask. The last five name the target's instructions.
    """

    def __init__(
        self,
        rows: Sequence[Row],
        structs: Sequence[Struct],
        *,
        word: Type,
        stack: Stack,
        results_keep_registers: bool,
        preserved: str,
        call: str,
        indirect_call: str,
        return_: str,
        before_call: str,
        after_call: str,
    ) -> None:
        self.rows = rows
        self.structs = structs
        self.word = word
        self.stack = stack
        self.results_keep_registers = results_keep_registers
        self.preserved = preserved
        self.call = call
        self.indirect_call = indirect_call
        self.return_ = return_
        self.before_call = before_call
        self.after_call = after_call
