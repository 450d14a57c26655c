"""Compiles one opcode at one type, and says how it went."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import attrs

from ..calls.convention import Convention
from ..describe.context import Context
from ..describe.target import Target
from ..errors import Error
from ..generic.forms import FORMS
from ..legalize.rules import LegalityRule
from ..mir.opcode import CALLS
from ..mir.operands import Symbol
from ..mir.types import Type, pointer
from ..pipeline import Pipeline, named_passes
from ..registry import find_target
from .probe import CORE_PASSES, Probe, Steps, read_type

NATIVE, EXPANDED, FALLBACK, CALL, FAILS = "native", "expanded", "fallback", "call", "fails"

# Register allocation turns these into nothing, or into moves that depend on the code around them.
_FREE = ("COPY", "IMPLICIT_DEF", "REG_SEQUENCE", "PHI")


@attrs.frozen
class Cell:
    """`calls` names the runtime's functions. `error` says why a cell fails."""

    kind: str
    instructions: int = 0
    calls: Sequence[str] = ()
    error: str = ""


Row = dict[str, Cell]
"""By type. It lacks the types at which the opcode has no form."""


def rows(
    triple: str, opcodes: Sequence[str], types: Sequence[str], processes: int = 1, load: Sequence[str] = ()
) -> Iterator[Row]:
    row = partial(_row, triple, load, types)
    if processes == 1:
        yield from map(row, opcodes)
        return
    pool = ProcessPoolExecutor(processes)
    try:
        yield from pool.map(row, opcodes)
    finally:
        pool.shutdown(cancel_futures=True)


def _row(triple: str, load: Sequence[str], types: Sequence[str], opcode: str) -> Row:
    target = find_target(triple, load)
    cells = {text: compile_cell(opcode, read_type(text, target), target) for text in types}
    return {text: cell for text, cell in cells.items() if cell is not None}


def compile_cell(opcode: str, type: Type, target: Target) -> Cell | None:
    """None when no valid instruction has this opcode and type."""
    specimen = FORMS[opcode].at(type, pointer(0, target.pointer_bits))
    if specimen is None:
        return None
    pipeline = Pipeline(Context(target), named_passes(CORE_PASSES, target))
    try:
        probe = Probe(specimen, target)
        pipeline.verify(probe.function)
    except Error:
        return None
    try:
        return _compiled(probe, pipeline)
    except Error as error:
        return Cell(FAILS, error=error.message)


def _compiled(probe: Probe, pipeline: Pipeline) -> Cell:
    written = probe.instructions()
    legalizer, *selection = pipeline.passes
    pipeline.context.tracer = steps = Steps(probe.line)
    pipeline.run_pass(legalizer, probe.function)
    is_unchanged = not steps.counts and probe.instructions() == written
    pipeline.context.tracer = None
    for step in selection:
        pipeline.run_pass(step, probe.function)

    convention = pipeline.context.target.table("calls", Convention)
    free = (*_FREE, convention.before_call, convention.after_call)
    selected = [instr for instr in probe.instructions() if instr.opcode.name not in free]
    callees = [instr.operands[0] for instr in selected if instr.opcode.has(CALLS)]
    calls = sorted({callee.name for callee in callees if isinstance(callee, Symbol)})
    if calls:
        kind = CALL
    elif any(isinstance(rule, LegalityRule) and rule.is_fallback for _, rule in steps.counts):
        kind = FALLBACK
    else:
        kind = NATIVE if is_unchanged else EXPANDED
    return Cell(kind, len(selected), calls)
