"""Chooses passes and runs them on a function."""

from __future__ import annotations

import sys
from time import perf_counter

from .describe.context import Tracer
from .errors import Error
from .mir.write import print_function, print_instr
from .registry import VERIFIER, comes_before, find_pass
from .verify import verify
from .verify.readiness import require_ssa, require_stage

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Sequence

    from .describe.context import Context
    from .describe.rule import Rule
    from .describe.target import Target
    from .mir.function import Function
    from .mir.instruction import Instr
    from .registry import Pass


def named_passes(names: Sequence[str], target: Target) -> list[Pass]:
    return [find_pass(name, target) for name in names if name != "none"]


def standard_passes(
    context: Context, start_before: str = "", start_after: str = "", stop_before: str = "", stop_after: str = ""
) -> list[Pass]:
    """The target's pipeline for the optimization level, or the part of it between two passes."""
    target = context.target
    passes = named_passes(target.pipelines[context.opt_level > 0], target)

    def position(name: str) -> int:
        wanted = find_pass(name, target)
        if wanted not in passes:
            order = ", ".join(each.name for each in passes)
            raise Error(f"the pass '{name}' is not in the -O{context.opt_level} pipeline", notes=[f"it runs {order}"])
        return passes.index(wanted)

    def boundary(end: str, before: str, after: str, default: int) -> int:
        if before and after:
            raise Error(f"-{end}-before and -{end}-after cannot be used together")
        return position(before) if before else position(after) + 1 if after else default

    start = boundary("start", start_before, start_after, 0)
    stop = boundary("stop", stop_before, stop_after, len(passes))
    if stop < start:
        raise Error("the pipeline would stop before it starts")
    return [each for each in passes[start:stop] if not context.options.get(each.disabled_by)]


class Pipeline:
    """`on_failure` hears of a pass's error, and the function is marked "failedISel". Without it, the error is raised.

    `seconds` adds up the time of each pass by its title. With `emits_assembly`, the result is printed as assembly.
    """

    def __init__(
        self,
        context: Context,
        passes: Sequence[Pass],
        *,
        verify_each: bool = False,
        print_before: Collection[Pass] = (),
        print_after: Collection[Pass] = (),
        debug: Collection[Pass] = (),
        on_failure: Callable[[Error], None] | None = None,
        emits_assembly: bool = False,
    ) -> None:
        self.emits_assembly = emits_assembly
        self.context = context
        self.passes = passes
        self.verify_each = verify_each
        self.print_before = print_before
        self.print_after = print_after
        self.debug = debug
        self.on_failure = on_failure
        self.seconds: dict[str, float] = {}

    def run(self, function: Function) -> None:
        """Verifies a function that was just read, then runs every pass on it."""
        self.verify(function)
        for each in self.passes:
            self.run_pass(each, function)

    def run_pass(self, step: Pass, function: Function) -> None:
        if "failedISel" in function.properties:
            return
        self.require_turn(step, function)
        if step in self.print_before:
            _dump("Before", step, function)
        if self.debug:
            self.context.tracer = _RulePrinter(step) if step in self.debug else None
        try:
            self._timed(step, function, lambda: step.run(function, self.context))
        except Error as error:
            if self.on_failure is None or step is VERIFIER or isinstance(error.__cause__, Exception):
                raise
            function.properties.add("failedISel")
            self.on_failure(error)
        if step in self.print_after:
            _dump("After", step, function)
        if self.verify_each and step is not VERIFIER:
            self.verify(function, f"After {step.title}")

    def verify(self, function: Function, banner: str = "") -> None:
        if "failedISel" not in function.properties:
            self._timed(VERIFIER, function, lambda: verify(function, self.context.target, banner))

    def require_turn(self, step: Pass, function: Function) -> None:
        target = self.context.target
        # Earlier passes take no-operations for dead code, and the distances that they keep would be lost.
        if "scheduled" in function.properties and comes_before(step, "scheduled", target):
            message = f"'{function.name}' is already scheduled, which is too late for the pass '{step.name}'"
            raise function.error(message, notes=["-start-after=postmisched runs the passes that are left"])
        if step.needs:
            require_stage(function, step)
        elif self.passes and step is self.passes[0] and comes_before(step, "phi-node-elimination", target):
            require_ssa(function, step)

    def _timed(self, step: Pass, function: Function, action: Callable[[], object]) -> None:
        started = perf_counter()
        try:
            action()
        except Error:
            raise
        except Exception as failure:
            from .faults import internal_error

            error = internal_error(failure, f"in the pass '{step.name}' on function '{function.name}'")
            raise error if error.source else function.error(error.message, notes=error.notes) from failure
        finally:
            self.seconds[step.title] = self.seconds.get(step.title, 0.0) + perf_counter() - started


class _RulePrinter(Tracer):
    def __init__(self, step: Pass) -> None:
        self._step = step
        self._line = 0
        self._subject = ""

    def applying(self, rule: Rule, instr: Instr) -> None:
        self._line, self._subject = instr.line, print_instr(instr)

    def applied(self, rule: Rule, function: Function) -> None:
        sys.stderr.write(f"{self._step.name}: {function.name}:{self._line}: {rule}: {self._subject}\n")


def _dump(when: str, step: Pass, function: Function) -> None:
    sys.stderr.write(f"# *** IR Dump {when} {step.title} ({step.name}) ***:\n{print_function(function, True)}")
