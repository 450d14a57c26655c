"""Loops that count down in a register."""

from __future__ import annotations

from gisel.generic import opcodes as g
from gisel.mir.operands import INT_PREDICATES, to_signed
from gisel.select.patterns import Folded, Pattern, cls, intrinsic, known, op, pattern, transform, variables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gisel.describe.target import Target

count, remaining, address, block = variables("count remaining address block")
less_one = transform("less_one", lambda number: to_signed(number - 1, 32))


def counted_branch() -> Pattern:
    """It must be tried before the plain branches, which would take its compare."""
    decrement = Folded(intrinsic["llvm.loop.decrement.reg"](count, known(1)), name=remaining, unordered=True)
    goes_on = Folded(g.G_ICMP(INT_PREDICATES["ne"], decrement, known(0)), through=[g.COPY, g.G_ASSERT_ZEXT])
    return pattern(
        g.G_BRCOND(goes_on, block),
        op.MOVXM(block).gives(address(cls.eP_as_32Bit)),
        op.LoopDec(count).gives(remaining),
        op.LoopJNZ(remaining, address),
        keeps_status=True,
    )


def patterns(target: Target) -> Iterator[Pattern]:
    # LoopDec and LoopJNZ end up as one jnzd, which tests the count before it lowers it. So the count starts one lower.
    start = intrinsic["llvm.start.loop.iterations"]
    yield pattern(start(known(count)), op.MOV_RLC_imm11_pseudo(less_one(count)))
    yield pattern(start(known(count)), op.MOVXM(less_one(count)))
    yield pattern(start(count), op.ADD_NC_mv_add_ri(count, -1))
