"""Finds the generic action for a verb and an opcode. Modules are imported in turn, and only until it is found."""

from __future__ import annotations

from collections.abc import Callable
from importlib import import_module
from typing import Final

from ...mir.instruction import Instr
from ...mir.opcode import Opcode
from ...mir.types import NO_TYPE, Type
from ..rewriter import Declined, Rewriter

Retyping = Callable[[Rewriter, Instr, int, Type], None]
"""Is given the index of the type to change, and the new type."""
Expansion = Callable[[Rewriter, Instr], None]

_MODULES: Final = {
    "widen": "widen memory phis bit_counts lanes floats bit_fields lower_vectors reductions",
    "narrow": "narrow narrow_shifts memory phis bit_counts floats bit_fields lanes",
    "fewer": "fewer memory lanes phis reductions",
    "more": "more lanes phis memory reductions",
    "bitcast": "bitcast memory lanes phis",
    "lower": "lower_arithmetic lower_bits bit_counts division memory lanes floats bit_fields lower_vectors reductions "
    "memory_blocks stack",
    "libcall": "libcall",
}
_retypings: Final[dict[tuple[str, Opcode], Retyping]] = {}
_expansions: Final[dict[tuple[str, Opcode], Expansion]] = {}


def retypes(verb: str, *opcodes: Opcode) -> Callable[[Retyping], Retyping]:
    """Declares how to "widen", "narrow" or "bitcast" these opcodes, or to give them "fewer" or "more" lanes."""

    def declare(action: Retyping) -> Retyping:
        _retypings.update({(verb, opcode): action for opcode in opcodes})
        return action

    return declare


def expands(verb: str, *opcodes: Opcode) -> Callable[[Expansion], Expansion]:
    """Declares how to "lower" these opcodes, or their "libcall"."""

    def declare(action: Expansion) -> Expansion:
        _expansions.update({(verb, opcode): action for opcode in opcodes})
        return action

    return declare


def perform(verb: str, b: Rewriter, instr: Instr, index: int = 0, type: Type = NO_TYPE) -> None:
    """Custom actions may call this too: `perform("lower", b, instr)`."""
    key = (verb, instr.opcode)
    if key not in _retypings and key not in _expansions:
        for module in _MODULES[verb].split():
            import_module(f"gisel.legalize.actions.{module}")
            if key in _retypings or key in _expansions:
                break
    if key in _retypings:
        _retypings[key](b, instr, index, type)
    elif key in _expansions:
        _expansions[key](b, instr)
    else:
        raise Declined(f"there is no generic '{verb}' action for {instr.opcode.name}")
