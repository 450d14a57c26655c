"""Takes a file's functions through a pipeline and prints them: in several processes where that pays, to the same text.

A worker drafts a function apart from those before it. What depends on them, which is the numbers of new labels and the
current section, is settled when the drafts are put in order. A function that a worker failed at is compiled again
here, so an error is always the one that a single process would raise.
"""

from __future__ import annotations

import gc
import io
import os
import re
import sys
from contextlib import redirect_stderr

from ..describe.context import Context
from ..mir.write import print_function, print_module_header

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from ..assembly.printer import Draft, Printer
    from ..inputs import Input
    from ..mir.function import Function
    from ..pipeline import Pipeline

    # A draft, the stem of each stand-in for a label, and what was written to standard error.
    Outcome = tuple[Draft, dict[str, str], str]

# What passes leave behind is collected once this many objects have piled up, which are then still in the processor's
# cache. The tables, being older, are not scanned.
_COLLECT_AFTER = 2_000
# In characters of input times passes: a smaller share is done before a process has paid for its start.
_LEAST_SHARE = 200_000
_MOST_BY_DEFAULT = 8
_PROCESS_LIMIT = 256
_STAND_IN = "L[0-9a-f]{40}"


class MirPrinter:
    """Answers to the methods of the assembly `Printer`. MIR has no sections, and prints a label as it is."""

    def __init__(self, opened: Input, simplify: bool) -> None:
        self._opened = opened
        self._simplify = simplify

    def header(self) -> str:
        return print_module_header(self._opened.module, self._opened.target, self._opened.function_names)

    def draft(self, function: Function, number: int) -> Draft:
        return [("", print_function(function, self._simplify))]

    def label(self, name: str) -> str:
        return name

    def placed(self, draft: Draft, relabelled: bool = False) -> str:
        return draft[0][1]

    def footer(self) -> str:
        return ""


def paying_processes(opened: Input, pipeline: Pipeline) -> int:
    processors = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else 1
    shares = len(opened.module.source.text) * (len(pipeline.passes) + 1) // _LEAST_SHARE
    return max(1, min(processors, shares, _MOST_BY_DEFAULT))


class Compilation:
    def __init__(self, opened: Input, pipeline: Pipeline, printer: Printer | MirPrinter) -> None:
        self._opened = opened
        self._pipeline = pipeline
        self._printer = printer

    def pieces(self, processes: int) -> list[str]:
        """The whole output."""
        printer, numbers = self._printer, range(len(self._opened.function_names))
        processes = min(processes, len(numbers), _PROCESS_LIMIT)
        pieces = [printer.header()]
        outcomes: dict[int, Outcome] = {}
        if processes > 1 and self._functions_are_independent():
            from .processes import spread

            # The first function loads the passes and their tables once for all, unless few others wait for it.
            if len(numbers) > 4 * processes:
                pieces.append(printer.placed(self._draft(0)))
                numbers = numbers[1:]
            outcomes = spread(self._draft_apart, numbers, processes)
        for number in numbers:
            outcome = outcomes.pop(number, None)
            pieces.append(printer.placed(self._draft(number)) if outcome is None else self._settle(*outcome))
        return [*pieces, printer.footer()]

    def _functions_are_independent(self) -> bool:
        """Traces come out as they arise, another author's code may keep state, and an input's labels may clash."""
        pipeline = self._pipeline
        is_traced = pipeline.print_before or pipeline.print_after or pipeline.debug
        are_own = self._opened.target.package.startswith("gisel.") and all(each.is_built_in for each in pipeline.passes)
        return are_own and not is_traced and "<mcsymbol" not in self._opened.module.source.text

    def _draft(self, number: int) -> Draft:
        if number and gc.get_count()[0] > _COLLECT_AFTER:
            gc.collect(1)
        function = self._opened.function_at(number)
        self._pipeline.run(function)
        draft = self._printer.draft(function, number)
        # The last one goes with the process.
        if number + 1 < len(self._opened.function_names):
            function.dismantle()
        return draft

    def _draft_apart(self, number: int) -> Outcome:
        context = self._pipeline.context = _StandIns(self._pipeline.context)
        with redirect_stderr(io.StringIO()) as messages:
            return self._draft(number), context.stems, messages.getvalue()

    def _settle(self, draft: Draft, stems: Mapping[str, str], messages: str) -> str:
        labels = {stand_in: self._pipeline.context.new_label(stem) for stand_in, stem in stems.items()}
        sys.stderr.write(_renamed(messages, labels))
        written = {stand_in: self._printer.label(label) for stand_in, label in labels.items()}
        return self._printer.placed([(section, _renamed(text, written)) for section, text in draft], bool(labels))


class _StandIns(Context):
    """Gives random names for labels, as it cannot know how many the earlier functions took."""

    def __init__(self, model: Context) -> None:
        vars(self).update(vars(model))
        self.stems: dict[str, str] = {}

    def new_label(self, stem: str) -> str:
        stand_in = f"L{os.urandom(20).hex()}"
        self.stems[stand_in] = stem
        return stand_in


def _renamed(text: str, names: Mapping[str, str]) -> str:
    return re.sub(_STAND_IN, lambda found: names.get(found[0], found[0]), text) if names else text
