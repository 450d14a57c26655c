"""How copies and pseudos expand on both cores. The moves, and their order, are those of Peano's tables of copies."""

from collections.abc import Callable, Iterable, Iterator

from gisel.describe.target import Target
from gisel.emit.expansion.table import CountedLoop, Expansion, Expansions, HardwareLoop, Move
from gisel.emit.frames.editor import Editor
from gisel.mir.bundles import has_delay_slots
from gisel.mir.instruction import Instr
from gisel.mir.operands import Operand

from .spills import class_named


def moves(target: Target, names: str, stem: str = "") -> Iterator[Move]:
    return (Move(target.opcodes[stem + name]) for name in names.split())


def half_moves(target: Target, file: str) -> Iterator[Move]:
    """Among the halves of a file such as the exponents' "e", and the general registers."""
    words = (f"{file}l", f"{file}h", "r")
    names = " ".join(f"{source}_to_{to}" for source in words for to in words if (source, to) != ("r", "r"))
    return moves(target, names, f"MOV_alu_mv_mv_mv_{file}_mv_")


def _end_delay_slots(e: Editor, barrier: Instr) -> None:
    """Peano moves what a call or return passes onto the barrier after it. Here it stays with the jump."""
    if (jump := barrier.previous) and has_delay_slots(jump):
        jump.set_operands(jump.operands + barrier.operands, jump.result_count)


def expansions(
    target: Target,
    own_moves: Iterable[Move],
    *,
    add: str,
    set_count: str,
    set_bounds: Callable[[Editor, Operand, Operand], None],
) -> Expansions:
    op = target.opcodes
    barrier = op["SCHED_BARRIER"]
    return Expansions(
        # The first two can take one of several slots.
        moves=[*moves(target, "MOV_OR_pseudo MOV_scalar_pseudo MOV_alu_mv_mv_mv_scl"), *own_moves],
        relays=[class_named(target, name) for name in ("eR", "eL", "VEC256")],
        pseudos=[
            Expansion(op["MEMBARRIER"], lambda e, instr: e.emit(barrier, [])),
            Expansion(op["CYCLE_SEPARATOR"], lambda e, instr: e.emit(barrier, [])),
            Expansion(op["DelayedSchedBarrier"], _end_delay_slots),
        ],
        hardware_loop=HardwareLoop(
            op["LoopStart"],
            counter=target.registers.physical["lc"],
            set_count=op[set_count],
            set_bounds=set_bounds,
            branch=op["PseudoJNZ"],
        ),
        counted_loop=CountedLoop(op["LoopDec"], op["LoopJNZ"], fused=op["PseudoJNZD"], add=op[add]),
    )
