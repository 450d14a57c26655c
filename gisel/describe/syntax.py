"""The words that say how machine instructions are spelled, which slot each takes, and which slots go together."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from .target import Target


class Spelling(NamedTuple):
    """`text` is the mnemonic, a space, and the operands, with `{name}` for a declared one: `add {dst}, {a}, #{b}`.

    A field may also have the name of a `Tuple`, for its whole register.
    A register that the text leaves out is tied to another, part of a tuple, or the only one of its class.
    """

    opcode: str
    slot: str
    text: str


class Format(NamedTuple):
    """A bundle of `size` bytes with an instruction in each of `slots`, which are in the order in which they print."""

    size: int
    slots: tuple[str, ...]


class Syntax:
    """What a target's `syntax` module builds.

    `alternatives` has the real instructions that can stand for a pseudo, the best first. They take the pseudo's
    operands, and serve only where their classes and ranges admit them. `fillers` has each slot's no-operation, and
    `idle` is the shortest bundle that does nothing. `register_names` has those that print otherwise than in MIR.
    Where a jump lands, code starts at a multiple of `alignment` bytes.
    """

    def __init__(
        self,
        spellings: Iterable[Spelling],
        *,
        alternatives: Mapping[str, Sequence[str]],
        formats: Iterable[Format],
        fillers: Mapping[str, str],
        idle: str,
        register_names: Mapping[str, str],
        alignment: int,
    ) -> None:
        self.spellings = {each.opcode: each for each in spellings}
        self.alternatives = alternatives
        self.formats = sorted(formats, key=lambda each: each.size)
        self.fillers = fillers
        self.idle = idle
        self.no_operations = frozenset([idle, *fillers.values()])
        self.register_names = register_names
        self.alignment = alignment
        self._fitting: dict[frozenset[str], list[Format]] = {}

    def formats_for(self, slots: frozenset[str]) -> list[Format]:
        """Those that have all these slots, the shortest first."""
        if slots not in self._fitting:
            self._fitting[slots] = [each for each in self.formats if slots.issubset(each.slots)]
        return self._fitting[slots]


def syntax_of(target: Target) -> Syntax:
    return target.table("syntax", Syntax)
