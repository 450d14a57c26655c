"""Prints a function's body."""

from __future__ import annotations

from ..block import Block, normalized
from ..function import Function
from .instructions import append_instr, print_name


def print_body(function: Function, simplify: bool) -> str:
    return "  \n".join([_print_header(block, simplify) + _print_instructions(block) for block in function.blocks])


def _print_header(block: Block, simplify: bool) -> str:
    name = f".{print_name(block.name)}" if block.name else ""
    attributes = f" ({', '.join(block.attributes)})" if block.attributes else ""
    lines = [f"  bb.{block.shown_number}{name}{attributes}:"]
    even = normalized([1] * len(block.successors))
    probabilities = block.probabilities if len(block.probabilities) == len(even) else even
    shows_probabilities = bool(even) and (not simplify or probabilities != even)
    if shows_probabilities or block.successors != block.function.implied_successors(block):
        edges = [
            f" {successor}(0x{probability:08x})" if shows_probabilities else f" {successor}"
            for successor, probability in zip(block.successors, probabilities, strict=True)
        ]
        lines.append(f"    successors:{','.join(edges)}")
    if block.live_ins:
        masks = block.lane_masks
        live_ins = [f"{reg}:0x{masks[reg]:016X}" if reg in masks else repr(reg) for reg in block.live_ins]
        lines.append(f"    liveins: {', '.join(live_ins)}")
    if len(lines) > 1 and block.first is not None:
        lines.append("  ")
    return "\n".join(lines) + "\n"


def _print_instructions(block: Block) -> str:
    pieces: list[str] = []
    instr = block.first
    while instr is not None:
        pieces.append("      " if instr.in_bundle else "    ")
        append_instr(pieces, instr)
        next_in_bundle = instr.next is not None and instr.next.in_bundle
        if next_in_bundle == instr.in_bundle:
            pieces.append("\n")
        else:
            pieces.append(" {\n" if next_in_bundle else "\n    }\n")
        instr = instr.next
    return "".join(pieces)
