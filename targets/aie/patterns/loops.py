"""Loops that count down in a register, or in the loop hardware."""

from __future__ import annotations

from gisel.generic import opcodes as g
from gisel.mir.operands import INT_PREDICATES, to_signed
from gisel.select.patterns import (
    Folded,
    Label,
    Pattern,
    cls,
    const,
    intrinsic,
    known,
    op,
    pattern,
    transform,
    variables,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gisel.describe.target import Target

count, remaining, address, block = variables("count remaining address block")
less_one = transform("less_one", lambda number: to_signed(number - 1, 32))


def counted_branches() -> Iterator[Pattern]:
    """They must be tried before the plain branches, which would take their conditions."""
    decrement = Folded(intrinsic["llvm.loop.decrement.reg"](count, known(1)), name=remaining, unordered=True)
    goes_on = Folded(g.G_ICMP(INT_PREDICATES["ne"], decrement, known(0)), through=[g.COPY, g.G_ASSERT_ZEXT])
    yield pattern(
        g.G_BRCOND(goes_on, block),
        op.MOVXM(block).gives(address(cls.eP_as_32Bit)),
        op.LoopDec(count).gives(remaining),
        op.LoopJNZ(remaining, address),
        keeps_status=True,
    )
    again = Folded(intrinsic["llvm.loop.decrement"](known(1)), through=[g.COPY, g.G_ASSERT_ZEXT], unordered=True)
    yield pattern(g.G_BRCOND(again, block), op.PseudoLoopEnd(Label(".L_LEnd"), block))


def patterns(target: Target) -> Iterator[Pattern]:
    yield pattern(intrinsic["llvm.set.loop.iterations"](count), op.LoopStart(count, 0))
    yield pattern(intrinsic["loop.version.threshold"](const(count)), op.PseudoLoopVersionThreshold(count))
    # LoopDec and LoopJNZ end up as one jnzd, which tests the count before it lowers it. So the count starts one lower.
    start = intrinsic["llvm.start.loop.iterations"]
    yield pattern(start(known(count)), op.MOV_RLC_imm11_pseudo(less_one(count)))
    yield pattern(start(known(count)), op.MOVXM(less_one(count)))
    yield pattern(start(count), op.ADD_NC_mv_add_ri(count, -1))
