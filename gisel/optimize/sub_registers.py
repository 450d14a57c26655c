"""Shortens the ways in which selection takes registers apart and builds them up. A target's own pass calls it."""

from __future__ import annotations

from typing import Final

from ..generic.opcodes import COPY, INSERT_SUBREG, REG_SEQUENCE
from ..mir.block import Block
from ..mir.instruction import Instr
from ..mir.operands import Operand
from ..mir.registers import Reg, RegRef, SubRegIndex
from .editor import Editor
from .rules import INSERTIONS_TO_SEQUENCE, REJOINED_PARTS

_LONGEST_CHAIN: Final = 32


def simplify_sub_registers(block: Block, editor: Editor) -> None:
    # Bottom-up, the last insertion of a chain is met while the chain is whole.
    for instr in reversed(block.instructions()):
        if instr.opcode is REG_SEQUENCE:
            whole = _origin_of_parts(instr)
            if whole is not None and editor.begin(REJOINED_PARTS, instr):
                editor.extend(whole)
                editor.inserter.insert(COPY, instr.results, [whole])
                instr.erase()
                editor.end(REJOINED_PARTS)
        elif instr.opcode is INSERT_SUBREG:
            parts = _inserted_parts(instr)
            if _tile(list(parts), instr.reg(0)) and editor.begin(INSERTIONS_TO_SEQUENCE, instr):
                inputs: list[Operand] = []
                for index in sorted(parts, key=lambda each: each.name):
                    editor.extend(parts[index])
                    inputs += [parts[index], index]
                editor.inserter.insert(REG_SEQUENCE, instr.results, inputs)
                instr.erase()
                editor.end(INSERTIONS_TO_SEQUENCE)


def _pairs(instr: Instr) -> list[tuple[Operand, Operand]]:
    """Each part that it puts in, with its index."""
    start = 1 if instr.opcode is REG_SEQUENCE else 2
    return [(instr.operands[at], instr.operands[at + 1]) for at in range(start, instr.explicit_count - 1, 2)]


def _origin_of_parts(sequence: Instr) -> Reg | None:
    """The register of the same size from which each part was copied, out of the place that it now goes to."""
    whole: Reg | None = None
    for part, index in _pairs(sequence):
        copy = part.definition if isinstance(part, Reg) else None
        source = copy.operands[1] if copy is not None and copy.opcode is COPY else None
        if not isinstance(source, RegRef) or source.sub is not index or (whole and source.reg is not whole):
            return None
        whole = source.reg
    wanted = sequence.reg(0).regclass
    return whole if whole and whole.regclass and wanted and whole.regclass.bits == wanted.bits else None


def _inserted_parts(last: Instr) -> dict[SubRegIndex, Reg]:
    """The latest part put at each index by the chain that ends here. Empty if one is no plain virtual register."""
    parts: dict[SubRegIndex, Reg] = {}
    link: Instr | None = last
    for _ in range(_LONGEST_CHAIN):
        if link is None or link.block is not last.block or link.opcode not in (INSERT_SUBREG, REG_SEQUENCE):
            break
        for part, index in _pairs(link):
            if not (isinstance(part, Reg) and part.is_virtual and isinstance(index, SubRegIndex)):
                return {}
            parts.setdefault(index, part)
        base = link.operands[1]
        link = base.definition if link.opcode is INSERT_SUBREG and isinstance(base, Reg) else None
    return parts


def _tile(indices: list[SubRegIndex], whole: Reg) -> bool:
    end = 0
    for index in sorted(indices, key=lambda each: each.offset):
        if index.offset != end:
            return False
        end += index.bits
    return whole.regclass is not None and end == whole.regclass.bits
