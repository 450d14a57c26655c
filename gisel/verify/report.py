"""Words the verifier's findings twice: as gisel's `file:line:col` errors, and in the form that LLVM's tests expect."""

from __future__ import annotations

from ..errors import Error
from ..mir.write import print_instr

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from ..mir.function import Function
    from .problem import Problem

_MOST_REPORTED = 100


class BadMachineCode(Error):
    """Its `message` and `line` are those of the first problem; its text lists them all."""

    def __init__(self, function: Function, problems: Sequence[Problem], banner: str) -> None:
        first = _as_error(function, problems[0])
        super().__init__(first.message, first.source, first.line)
        reports = [f"# {banner}"] if banner else []
        reports += ["\n".join(_report(function, problem)) for problem in problems[:_MOST_REPORTED]]
        shown = f"; these are the first {_MOST_REPORTED}" if len(problems) > _MOST_REPORTED else ""
        self._text = "\n".join([*reports, f"Found {len(problems)} machine code errors{shown}."])

    def __str__(self) -> str:
        return self._text


def _as_error(function: Function, problem: Problem) -> Error:
    if problem.instr is None:
        return Error(f"{problem.block}: {problem.detail}", function.module.source, problem.block.line or function.line)
    return function.error(f"{problem.instr.operation.name}: {problem.detail}", problem.instr)


def _report(function: Function, problem: Problem) -> Iterator[str]:
    yield str(_as_error(function, problem))
    yield f"*** Bad machine code: {problem.headline} ***"
    yield f"- function:    {function.name}"
    yield f"- basic block: {problem.block} {problem.block.name}".rstrip()
    if problem.instr is not None:
        yield f"- instruction: {print_instr(problem.instr)}"
        if problem.operand >= 0:
            yield f"- operand {problem.operand}"
    yield ""
