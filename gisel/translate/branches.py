"""Branches, the edges that they make, and PHIs."""

from __future__ import annotations

from ..generic import opcodes as g
from ..mir.block import Block, normalized
from ..mir.operands import Operand
from ..mir.registers import Reg
from .state import Handler, Translation
from .values import Instruction


def place(t: Translation, block: Block, after: Block) -> None:
    t.following[block], t.following[after] = t.following[after], block


def lay_out(t: Translation) -> None:
    """Blocks keep the numbers of their making in print, as in LLVM."""
    blocks: list[Block] = []
    block: Block | None = t.function.blocks[0]
    while block is not None:
        block.number = len(blocks)
        weights = block.probabilities if t.optimizes and any(block.probabilities) else []
        block.probabilities = normalized(weights) if weights else []
        blocks.append(block)
        block = t.following[block]
    t.function.blocks = blocks


def connect(t: Translation, destination: Block, weight: int) -> None:
    """Adds an edge from the current block."""
    source = t.block
    if source in destination.predecessors[-1:]:
        source.probabilities[source.successors.index(destination)] += weight
        return
    source.add_successor(destination)
    source.probabilities.append(weight)
    t.edges.setdefault((t.label, destination), []).append(source)


def jump(t: Translation, destination: Block, weight: int = 1, may_fall_through: bool = True) -> None:
    connect(t, destination, weight)
    if not (may_fall_through and t.following[t.block] is destination):
        t.b.insert(g.G_BR, [], [destination])


def jump_if(t: Translation, condition: Reg, destination: Block, weight: int) -> None:
    connect(t, destination, weight)
    t.b.insert(g.G_BRCOND, [], [condition, destination])


def _branch(t: Translation, instr: Instruction) -> None:
    first, *others = (t.blocks[label] for label in instr.labels)
    if not others:
        jump(t, first, may_fall_through=t.optimizes)
        return
    if_true, if_false = t.odds.of(t.label)
    jump_if(t, t.reg(instr.operands[0]), first, if_true)
    jump(t, others[0], if_false, may_fall_through=False)


def _phi(t: Translation, instr: Instruction) -> None:
    for result in t.results(instr):
        t.b.insert(g.G_PHI, [result], [])


def complete_phis(t: Translation) -> None:
    for label in t.graph.order:
        for instr in t.body[label]:
            if instr.opcode != "phi":
                break
            t.b.line = instr.line
            _complete_phi(t, instr, t.blocks[label])


def _complete_phi(t: Translation, instr: Instruction, block: Block) -> None:
    incoming = dict(zip(instr.labels, instr.operands, strict=True))
    pairs = [(t.regs(value), source) for label, value in incoming.items() for source in t.edges.get((label, block), ())]
    for member, result in enumerate(t.results(instr)):
        operands: list[Operand] = [each for regs, source in pairs for each in (regs[member], source)]
        assert result.definition is not None
        result.definition.set_operands([result, *operands], 1)


HANDLERS: dict[str, Handler] = {"br": _branch, "phi": _phi, "unreachable": lambda t, instr: None}
