"""`gisel explain`: the steps that an opcode takes at a type, down to machine instructions."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence

import attrs

from ..describe.context import Context
from ..describe.target import Target
from ..errors import Error, did_you_mean
from ..generic.forms import FORMS, Specimen
from ..legalize.decisions import Decisions
from ..legalize.rules import Legality
from ..mir.opcode import GENERIC, Slot
from ..mir.types import Type, pointer
from ..support.probe import CORE_PASSES, Probe, Steps, read_type, signature
from . import options
from .flags import Arguments, help_text

_USAGE = """gisel explain [-mtriple=T] 'G_MUL <32 x s16>'

Give one type, or each of the opcode's types in order: 'G_ZEXT s64, s1'. A load or store may end in ', align 4'."""


def main(words: Sequence[str]) -> int:
    arguments = Arguments(options.LLC_FLAGS, words)
    if options.wants_help(arguments):
        print(help_text(_USAGE, {"flags": [*options.PIPELINE_FLAGS[:4], *options.PASS_FLAGS]}))
        return 0
    target = options.target_of(arguments)
    specimen = _specimen(" ".join(arguments.files), target)
    arguments.values["run-pass"] = list(CORE_PASSES)
    pipeline = options.build_pipeline(arguments, target)
    try:
        probe = Probe(specimen, target)
        pipeline.verify(probe.function)
        for step in pipeline.passes:
            pipeline.context.tracer = steps = Steps(probe.line)
            try:
                pipeline.run_pass(step, probe.function)
            finally:
                _print_rows(step.name, [(subject, repr(rule), n) for (subject, rule), n in steps.counts.items()])
            if step is pipeline.passes[0]:
                _print_rows("legal", _legal(probe, pipeline.context))
    except Error as error:
        raise Error(error.message, notes=error.notes) from None
    selected = Counter(instr.opcode.name for instr in probe.instructions())
    _print_rows("result", [(name, "", count) for name, count in selected.items()])
    return 0


def _legal(probe: Probe, context: Context) -> list[tuple[str, str, int]]:
    decisions = Decisions(context.target.table("legality", Legality), context.disabled_rules)
    kept = [instr for instr in probe.instructions() if instr.opcode.has(GENERIC)]
    counts = Counter((signature(instr), str(decisions.about(instr).rule or "")) for instr in kept)
    return [(subject, rule, count) for (subject, rule), count in counts.items()]


def _print_rows(title: str, rows: Sequence[tuple[str, str, int]]) -> None:
    if rows:
        width = max(len(subject) for subject, _, _ in rows)
        print(
            f"{title}:", *(f"{count:5} x {subject:{width}}  {rule}".rstrip() for subject, rule, count in rows), sep="\n"
        )


def _specimen(request: str, target: Target) -> Specimen:
    name, _, rest = request.strip().partition(" ")
    if not rest:
        raise Error("give an opcode and a type, as in 'G_MUL <32 x s16>'")
    if name not in FORMS:
        raise Error(f"there is no form of '{name}' to explain{did_you_mean(name, FORMS)}")
    listed, _, alignment = rest.partition(", align ")
    types = [read_type(text.strip(), target) for text in listed.split(",")]
    fields = {"alignment": re.sub(r"\W", "_", alignment.strip())} if alignment else {}
    for type in types:
        if specimen := FORMS[name].at(type, pointer(0, target.pointer_bits), fields):
            return _retyped(specimen, types, target) if types[1:] else specimen
    raise Error(f"{name} has no form for {types[0]}")


def _retyped(specimen: Specimen, types: Sequence[Type], target: Target) -> Specimen:
    opcode = target.opcodes[specimen.opcode]

    def given(slots: Sequence[Slot], usual: Sequence[Type]) -> list[Type]:
        indices = [slot.type_index for slot in slots if slot.type_index >= 0]
        indices += indices[-1:] * len(usual)
        return [types[index] if index < len(types) else type for index, type in zip(indices, usual, strict=False)]

    return attrs.evolve(
        specimen, results=given(opcode.results, specimen.results), inputs=given(opcode.inputs, specimen.inputs)
    )
