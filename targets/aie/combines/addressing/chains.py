"""`aie-cluster-base-address`: turns constant offsets from one pointer into a chain, which increments can then walk."""

from __future__ import annotations

from collections import Counter
from functools import cached_property
from itertools import pairwise

from gisel.combine.matching import readers
from gisel.describe.rule import Rule
from gisel.generic import opcodes as g
from gisel.generic.builder import Builder
from gisel.mir.dominance import Dominance
from gisel.mir.instruction import FLAGS
from gisel.mir.memory import StackObject
from gisel.mir.opcode import BARRIER, BRANCH, CALLS, LOADS, META, STORES
from gisel.mir.registers import register_in
from gisel.mir.types import scalar
from gisel.optimize.editor import Editor

from .accesses import distance_of, is_on

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gisel.describe.context import Context
    from gisel.mir.block import Block
    from gisel.mir.function import Function
    from gisel.mir.instruction import Instr
    from gisel.mir.registers import Reg

ARGUMENT_FROM_FIRST = Rule("argument_from_first")
CONSTANT_STEP_FIRST = Rule("constant_step_first")
CHAIN_STEPS = Rule("chain_steps")
CONTINUE_CHAIN = Rule("continue_chain")

_MOST_DOMINATORS = 8


def run(function: Function, context: Context) -> None:
    if not is_on(context, "aie-address-chaining"):
        return
    chainer = _Chainer(function, context)
    for block in function.blocks:
        if is_on(context, "aie-chain-stack"):
            chainer.relate_arguments(block)
        chainer.chain(block)
    if chainer.tails and is_on(context, "aie-chain-addr-cross-block-reuse"):
        for block in function.blocks:
            chainer.continue_chains(block)


class _Chainer:
    """`tails` has the last link of each block's chain from a base, and its distance from that base."""

    def __init__(self, function: Function, context: Context) -> None:
        self.function = function
        self.context = context
        self.editor = Editor(function, context)
        self.builder = Builder(function)
        self.tails: dict[tuple[Block, Reg], tuple[Reg, int]] = {}

    def relate_arguments(self, block: Block) -> None:
        """The offsets of fixed stack objects are known already, so the first one's address leads to the others."""
        fixed = [
            (instr, home.offset)
            for instr in block.instructions()
            if instr.opcode is g.G_FRAME_INDEX and isinstance(home := instr.operands[1], StackObject) and home.is_fixed
        ]
        for instr, offset in fixed[1:]:
            if self.editor.begin(ARGUMENT_FROM_FIRST, instr):
                first, first_offset = fixed[0]
                self.builder.before(instr)
                self.builder.ptr_add(first.reg(0), offset - first_offset, instr.reg(0))
                instr.erase()
                self.editor.end(ARGUMENT_FROM_FIRST)

    def chain(self, block: Block) -> None:
        groups = {base: steps for base, steps in self._steps_by_base(block).items() if len(steps) > 1}
        if groups and not is_on(self.context, "aie-chain-addr-multi-block"):
            later = _reached_from(block)
            groups = {base: steps for base, steps in groups.items() if all(u.block not in later for u in readers(base))}
        for steps in reversed(groups.values()):
            for step in steps:
                self._put_constant_first(step)
        for base, steps in groups.items():
            links = [(step, distance_of(step)) for step in steps]
            for (previous, start), (step, end) in pairwise(links):
                if start is not None and end is not None and self._belong_together(previous, step):
                    self._rebase(CHAIN_STEPS, step, previous.reg(0), end - start)
            last, distance = links[-1]
            if distance is not None:
                self.tails[block, base] = last.reg(0), distance

    def continue_chains(self, block: Block) -> None:
        """It pays only if the base is then dead in this block, and nothing else here needs the tail."""
        reads = Counter(reg for instr in block.instructions() if not instr.opcode.has(META) for reg in _read_by(instr))
        for base, steps in self._steps_by_base(block).items():
            found = self._tail_above(block, base)
            distances = [distance for distance in map(distance_of, steps) if distance is not None]
            if found is None or len(distances) < len(steps):
                continue
            tail, start = found
            if reads[base] == len(steps) and not reads[tail]:
                for step, end in zip(steps, distances, strict=True):
                    self._rebase(CONTINUE_CHAIN, step, tail, end - start)

    def _steps_by_base(self, block: Block) -> dict[Reg, list[Instr]]:
        """A load that decides the block's branch stays out, as it would wait for the chain."""
        urgent = _loads_before_branch(block) if is_on(self.context, "aie-chain-addr-detach-cond-load-jump") else set()
        groups: dict[Reg, list[Instr]] = {}
        for instr in block.instructions():
            is_step = instr.opcode is g.G_PTR_ADD and instr.type(0).is_pointer
            if is_step and (not urgent or urgent.isdisjoint(readers(instr.reg(0))[-1:])):
                groups.setdefault(instr.reg(1), []).append(instr)
        return {base: groups[base] for base in sorted(groups, key=lambda base: base.number)}

    def _put_constant_first(self, step: Instr) -> None:
        """`(base + x) + 8` becomes `(base + 8) + x`, whose first half can join the chain."""
        following = step.reg(0).only_user
        distance = distance_of(following)
        if following is None or distance is None or distance_of(step) is not None:
            return
        if self.editor.begin(CONSTANT_STEP_FIRST, step):
            self.builder.before(step)
            following.set_reg(2, step.reg(2))
            step.set_reg(2, self.builder.constant(step.type(2), distance))
            following.flags &= ~FLAGS["nuw"]
            self.editor.end(CONSTANT_STEP_FIRST)

    def _belong_together(self, one: Instr, other: Instr) -> bool:
        """A chain through loads and stores would make each wait for the other kind."""
        accesses = [user for step in (one, other) for user in step.reg(0).users if user.opcode.has(LOADS | STORES)]
        types = [access.memory[0].type for access in accesses if access.memory]
        if not is_on(self.context, "aie-chain-addr-scl-ldst") and any(type.is_scalar for type in types):
            return False
        if not is_on(self.context, "aie-chain-addr-vec-ldst") and any(type.is_vector for type in types):
            return False
        return len({access.opcode.has(LOADS) for access in accesses}) < 2

    def _rebase(self, rule: Rule, step: Instr, base: Reg, distance: int) -> None:
        if self.editor.begin(rule, step):
            self.builder.before(step)
            step.set_operands([step.operands[0], base, self.builder.constant(scalar(base.type.bits), distance)], 1)
            self.editor.end(rule)

    @cached_property
    def _dominance(self) -> Dominance:
        return Dominance(self.function.post_order())

    @cached_property
    def _calling_blocks(self) -> set[Block]:
        return {instr.parent for instr in self.function.instructions() if instr.opcode.traits & CALLS}

    def _tail_above(self, block: Block, base: Reg) -> tuple[Reg, int] | None:
        """A tail from further up, or from before a call, would stay alive for too long."""
        limit = self.context.options.get("aie-chain-addr-cross-block-reuse-max-steps")
        for _ in range(limit if isinstance(limit, int) else _MOST_DOMINATORS):
            above = self._dominance.nearest_above(block)
            if above is None:
                break
            if (above, base) in self.tails:
                return self.tails[above, base]
            if above in self._calling_blocks:
                break
            block = above
        return None


def _read_by(instr: Instr) -> set[Reg | None]:
    return {register_in(operand) for operand in instr.operands[instr.result_count :]}


def _loads_before_branch(block: Block) -> set[Instr]:
    """Those of this block on which its conditional branch depends."""
    branch = block.first_terminator()
    if branch is None or branch.opcode.traits & (BRANCH | BARRIER) != BRANCH:
        return set()
    seen: set[Instr] = set()
    wanted = branch.sources
    while wanted:
        instr = wanted.pop().definition
        if instr is not None and instr.block is block and instr.opcode is not g.G_PHI and instr not in seen:
            seen.add(instr)
            wanted += instr.sources
    return {instr for instr in seen if instr.opcode.traits & LOADS}


def _reached_from(start: Block) -> set[Block]:
    found = {start}
    waiting = [start]
    while waiting:
        fresh = set(waiting.pop().successors) - found
        found |= fresh
        waiting += fresh
    return found - {start}
