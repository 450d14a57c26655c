"""Takes functions through a pipeline, and keeps a column for each pass that changes one."""

from __future__ import annotations

from collections.abc import Sequence

from ..assembly import Printer
from ..check.checker import PRINTER, check_passes
from ..check.trial import Sampling
from ..describe.context import Context
from ..errors import Error
from ..inputs import Input
from ..mir.function import Function
from ..pipeline import Pipeline
from ..registry import VERIFIER, Pass
from ..translate.lines import SourceLines
from .lineage import Lineage
from .listings import Listing, assembly_rows, ir_rows
from .record import Column, History

MAX_INSTRUCTIONS = 20_000
"""In the input, over all the functions of a page."""
MAX_ROWS = 1_000_000
"""In all its columns, as a pass may turn one instruction into thousands."""

_TRANSLATOR = "irtranslator"


class Recorder:
    """Without `sampling`, nothing is checked."""

    def __init__(self, opened: Input, pipeline: Pipeline, sampling: Sampling | None) -> None:
        self._input = opened
        self._model = pipeline
        self._sampling = sampling
        self._pipeline = self._quiet_pipeline()
        self._printer = Printer(opened.module, opened.target, pipeline.context.options)
        self._rows = 0
        text = opened.module.source.text if opened.is_ir else ""
        self._ir_lines, self._definitions = text.split("\n"), SourceLines(text)

    def _quiet_pipeline(self) -> Pipeline:
        """It prints nothing and raises every failure. Its context is its own, as that numbers labels."""
        model = self._model
        options = {name: value for name, value in model.context.options.items() if name != "pass-remarks-missed"}
        context = Context(model.context.target, model.context.opt_level, options)
        return Pipeline(context, model.passes, verify_each=model.verify_each, emits_assembly=model.emits_assembly)

    def admit(self, names: Sequence[str]) -> None:
        """Refuses an unknown name or too large an input before any pass runs."""
        count, defined = 0, set(self._input.function_names)
        for name in names:
            if name not in defined:
                raise self._input.unknown_function(name)
            try:
                count += max(1, len(self._read(name).instructions()))
            except Error:
                # The translator is a pass, whose failure the page shows. Unreadable MIR leaves nothing to show.
                if not self._input.is_ir:
                    raise
            if count > MAX_INSTRUCTIONS:
                raise self._too_large(f"{MAX_INSTRUCTIONS:,} instructions of input")

    def _too_large(self, limit: str) -> Error:
        note = "--function=NAME shows one function, and -stop-after=PASS fewer passes"
        return Error(f"the page would pass the limit of {limit}", self._input.module.source, notes=[note])

    def record(self, name: str) -> History:
        history = History(name)
        self._add_columns(history)
        if self._sampling is not None and not history.error:
            history.verdict = check_passes(name, self._input.function, self._quiet_pipeline(), self._sampling)
            history.mark_blamed(history.verdict)
        return history

    def _read(self, name: str) -> Function:
        function = self._input.function(name)
        assert function is not None, f"there is no function {name}"
        return function

    def _add(self, history: History, column: Column) -> None:
        history.columns.append(column)
        self._rows += len(column.rows)
        if self._rows > MAX_ROWS:
            raise self._too_large(f"{MAX_ROWS:,} rows in all columns")

    def _add_columns(self, history: History) -> None:
        if self._input.is_ir:
            self._add(history, Column("input", "LLVM IR", ir_rows(self._ir_lines, self._definitions.of(history.name))))
        try:
            function = self._read(history.name)
        except Error as error:
            return _fail_at_line(history, _TRANSLATOR, error)
        listing = self._add_as_read(history, function)
        try:
            self._pipeline.verify(function)
        except Error as error:
            return _fail_at_line(history, VERIFIER.name, error)
        for position, step in enumerate(self._pipeline.passes):
            if step.name == _TRANSLATOR:
                continue
            lineage = Lineage(listing, function)
            self._pipeline.context.tracer = lineage.tags
            try:
                self._pipeline.run_pass(step, function)
            except Error as error:
                row = lineage.tags.source_of(error.line)
                return _fail(history, step.name, self._untagged(error, history, position), [] if row is None else [row])
            listing = self._add_after(history, step, listing, Listing(function), lineage)
        if self._pipeline.emits_assembly:
            self._add_assembly(history, function, listing)
        return None

    def _add_as_read(self, history: History, function: Function) -> Listing:
        listing = Listing(function)
        written = history.columns[0].rows if history.columns else []
        by_line = {row.line: [index] for index, row in enumerate(written) if row.is_instruction}
        for instr, index in listing.places.items():
            listing.rows[index].line, listing.rows[index].sources = instr.line, by_line.get(instr.line, [])
        name, title = (_TRANSLATOR, "Generic MIR") if self._input.is_ir else ("input", "MIR, as it was read")
        self._add(history, Column(name, title, listing.rows))
        return listing

    def _add_after(self, history: History, step: Pass, before: Listing, after: Listing, lineage: Lineage) -> Listing:
        if after.reads_like(before):
            history.columns[-1].unchanged.append(step.name)
            after.rows = before.rows
        else:
            column = Column(step.name, step.title, after.rows)
            lineage.link(after, column)
            self._add(history, column)
        return after

    def _add_assembly(self, history: History, function: Function, listing: Listing) -> None:
        for instr, row in listing.places.items():
            instr.line = listing.rows[row].line
        try:
            text = self._printer.function(function)
        except Error as error:
            return _fail_at_line(history, PRINTER, error)
        return self._add(history, Column(PRINTER, "Assembly", assembly_rows(text, function, listing)))

    def _untagged(self, tagged: Error, history: History, position: int) -> Error:
        """The same failure from a run without tags, in which every line is the input's."""
        pipeline, function = self._quiet_pipeline(), self._read(history.name)
        try:
            for step in pipeline.passes[: position + 1]:
                pipeline.run_pass(step, function)
        except Error as error:
            return error
        return function.error(tagged.message, notes=tagged.notes)


def _fail(history: History, name: str, error: Error, rows: list[int]) -> None:
    history.columns[-1].blamed = rows
    history.columns.append(Column(name, "Failed", error=str(error)))


def _fail_at_line(history: History, name: str, error: Error) -> None:
    rows = history.columns[-1].rows
    _fail(history, name, error, [index for index, row in enumerate(rows) if row.line == error.line > 0])
