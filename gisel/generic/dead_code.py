"""Removes what a rewrite has left without a use."""

from __future__ import annotations

from ..mir.instruction import Instr
from ..mir.registers import register_in
from .queries import is_dead


def erase_with_inputs(instr: Instr) -> None:
    """Erases it, and then whatever served only to compute its inputs."""
    suspects = [instr]
    while suspects:
        suspect = suspects.pop()
        if suspect.block is None or not (suspect is instr or is_dead(suspect)):
            continue
        for index in range(suspect.result_count, len(suspect.operands)):
            source = register_in(suspect.operands[index])
            if source is not None and source.definition is not None:
                suspects.append(source.definition)
        suspect.erase()
