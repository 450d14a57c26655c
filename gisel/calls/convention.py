"""The words of a calling convention. A target's `calls.build` returns one. See docs/calls.md."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence

from ..generic.opcodes import G_ANYEXT
from ..mir.memory import aligned
from ..mir.opcode import Opcode
from ..mir.registers import Reg
from ..mir.types import Type, pointer


class CannotPass(Exception):
    """The convention has no place for a value. Nothing has been built yet."""


class Value:
    """One argument or result. An aggregate has a register for each member, and a named struct its `struct` name.

    `extension` says how a narrow scalar fills its word: `G_SEXT` for `signext`, `G_ZEXT` for `zeroext`. `floats` are
    the members that are floating-point numbers.
    """

    def __init__(
        self,
        *members: Reg,
        extension: Opcode = G_ANYEXT,
        inreg: bool = False,
        struct: str = "",
        floats: Collection[Reg] = (),
    ) -> None:
        self.members = members
        self.extension = extension
        self.inreg = inreg
        self.struct = struct
        self.floats = floats


class Row:
    """A value of one of these types takes the first free one of `registers`. `inreg` is None if it does not matter.

    With `as_pointer`, an integer is read from its register as a pointer, and converted.
    """

    def __init__(
        self, types: Collection[Type], registers: str, inreg: bool | None = None, as_pointer: bool = False
    ) -> None:
        self.types = types
        self.registers = registers
        self.inreg = inreg
        self.as_pointer = as_pointer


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
    """The first row that has a type and a free register decides. A type in no row is padded, or goes in `word`s.

    `preserved` names a register mask. The rest name the target's instructions; one without `tail_call` makes none.
    A callee's symbol gets `callee_flags`, and with `reads_results_last` results are read below `after_call`.

    A value of more than `most_words` travels through a pointer to a copy. With `word_by_word`, the words of a value
    take what registers are left and go on in the stack, and variable arguments do the same.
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
        tail_call: str = "",
        indirect_tail_call: str = "",
        callee_flags: str = "",
        reads_results_last: bool = False,
        most_words: int | None = None,
        word_by_word: bool = False,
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
        self.tail_call = tail_call
        self.indirect_tail_call = indirect_tail_call
        self.callee_flags = callee_flags
        self.reads_results_last = reads_results_last
        self.most_words = most_words
        self.word_by_word = word_by_word

    def is_too_wide(self, *types: Type) -> bool:
        """Whether they take more than `most_words` together."""
        return self.most_words is not None and sum(self.parts_of(type)[1] for type in types) > self.most_words

    def rows_for(self, type: Type) -> list[Row]:
        # Address spaces of one size share their registers.
        kind = pointer(0, type.bits) if type.is_pointer else type
        return [row for row in self.rows if kind in row.types]

    def parts_of(self, type: Type) -> tuple[Type, int]:
        """The type that a value travels as, and how many of those it takes."""
        if self.rows_for(type):
            return type, 1
        alike = [each for row in self.rows for each in row.types if each.is_vector and each.element is type.element]
        if type.is_vector and (longer := [each for each in alike if each.lanes > type.lanes]):
            return min(longer, key=lambda each: each.lanes), 1
        return self.word, -(-type.bits // self.word.bits)

    def slot_of(self, part: Type) -> tuple[int, int]:
        """The size and the alignment of its place on the stack."""
        size = aligned(part.size_in_bytes, self.word.size_in_bytes)
        return size, self.stack.slot_alignments[size]
