"""Jumps, calls, counted loops and the stack pointer."""

from collections.abc import Iterator

from gisel.describe.target import Target
from gisel.emulate.generic.control import branch
from gisel.emulate.generic.environment import call_marker
from gisel.emulate.generic.integers import add, subtract
from gisel.emulate.meanings import Behaviour, Meaning, documented, inferred
from gisel.emulate.step import Step
from gisel.emulate.values import Value, computed, constant, undefined

from .names import named

_PEANO = "Peano's lowering of branches and calls"
_LOOPS = "Peano's hardware-loop passes"
_COUNTING = {"llvm.start.loop.iterations", "llvm.loop.decrement.reg"}
_NOTHING = "NOP NOPA NOPB NOPS NOPX NOPM NOPXM NOPV DelayedSchedBarrier CYCLE_SEPARATOR SCHED_BARRIER .sched.barrier"


def meanings(target: Target) -> Iterator[Meaning]:
    yield documented("PseudoJ_jump_imm PseudoJ_jump_ind J_lng J_alumv_or", lambda x, to: x.jump(to), _PEANO)
    yield documented("PseudoJNZ JNZ", branch, _PEANO)
    yield documented("PseudoJZ JZ", lambda x, test, to: branch(x, test, to, on_zero=True), _PEANO)
    yield documented("PseudoJL PseudoJL_IND JL_lng JL_alumv_or", lambda x, callee: x.call(callee), _PEANO)
    yield documented("PseudoJ_TCO_jump_imm PseudoJ_TCO_jump_ind", _tail_call, _PEANO)
    yield documented("PseudoRET RET", lambda x: x.leave(), _PEANO)
    yield documented("ADJCALLSTACKUP", call_marker(opens=True), _PEANO)
    yield documented("ADJCALLSTACKDOWN", call_marker(opens=False), _PEANO)
    yield documented("PADDXM_pstm_sp PADDXM_pstm_sp_imm", _move_stack, "Peano's frame lowering")
    yield documented(_NOTHING, lambda x: None)
    yield inferred("PseudoJNZD JNZD", _jump_and_decrement, _LOOPS)
    yield inferred("LoopDec", lambda x, count: subtract(x, count, constant(1, 32)), _LOOPS)
    yield inferred("LoopJNZ", lambda x, lowered, to: branch(x, add(x, lowered, constant(1, 32)), to), _LOOPS)
    yield inferred("LoopStart", lambda x, count, adjustment: x.write("lc", add(x, count, adjustment)), _LOOPS)
    yield inferred("PseudoLoopEnd", lambda x, last, start: branch(x, _count_down(x), start), _LOOPS)
    for bound in ("ls", "le"):
        yield inferred(named(target, rf".*_cg_{bound}_(abs|rel)"), _setting(bound), _LOOPS)
    yield documented("llvm.start.loop.iterations", _in_a_counted_loop)
    yield documented("llvm.loop.decrement.reg", lambda x, count, step: _in_a_counted_loop(x, subtract(x, count, step)))
    yield documented("llvm.set.loop.iterations", lambda x, count: x.write("lc", count.extended(32)))
    yield documented("llvm.test.set.loop.iterations", _start_unless_zero)
    yield documented("llvm.loop.decrement", _goes_on)


def _in_a_counted_loop(x: Step, count: Value) -> Value:
    """Selected code keeps the count one lower, so it has a value only where a start and a decrement share it."""
    linked, unvisited = {x.instr}, [x.instr]
    while unvisited:
        instr = unvisited.pop()
        for other in (*(source.definition for source in instr.sources), *instr.reg(0).users):
            if other is not None and other not in linked and other.operation.own_name in (*_COUNTING, "G_PHI", "COPY"):
                linked.add(other)
                unvisited.append(other)
    return count if {instr.operation.own_name for instr in linked} >= _COUNTING else undefined(count.bits)


def _setting(bound: str) -> Behaviour:
    return lambda x, label: x.write(bound, label.extended(20))


def _tail_call(x: Step, callee: Value) -> None:
    x.call(callee)
    x.leave()


def _move_stack(x: Step, offset: Value) -> None:
    x.write("sp", add(x, x.read("sp"), offset.extended(20)))


def _jump_and_decrement(x: Step, count: Value, to: Value) -> Value:
    """It tests the count before it lowers it. `LoopDec` and `LoopJNZ` are its two halves."""
    branch(x, count, to)
    return subtract(x, count, constant(1, 32))


def _start_unless_zero(x: Step, count: Value) -> Value:
    x.write("lc", count.extended(32))
    return computed(count.data != 0, x.bits(), count)


def _goes_on(x: Step, step: Value) -> Value:
    remaining = _count_down(x, step)
    return computed(remaining.data != 0, x.bits(), remaining)


def _count_down(x: Step, step: Value | None = None) -> Value:
    remaining = subtract(x, x.read("lc"), (step or constant(1, 32)).extended(32))
    x.write("lc", remaining)
    return remaining
