"""Runs a made-up function before and after its passes."""

from __future__ import annotations

from collections.abc import Iterator

import attrs

from ..check.trial import Sampling, Trial
from ..check.verdicts import DIFFERS, Verdict
from ..describe.target import Target
from ..errors import Error
from ..mir.function import Function
from ..mir.write import print_instr
from ..verify import verify

_FEW_DEFINED, _RETRY_FACTOR = 4, 8


def judge(source: Function, rewritten: Function, target: Target, sampling: Sampling) -> Verdict:
    """Where few samples are defined, as with lane indices and branch conditions, it draws more."""
    verdict = Trial(source, target, lambda name: None, sampling).judge(rewritten)
    if verdict.verdict != DIFFERS and verdict.defined < _FEW_DEFINED:
        more = attrs.evolve(sampling, samples=sampling.samples * _RETRY_FACTOR)
        return Trial(source, target, lambda name: None, more).judge(rewritten)
    return verdict


def objection(function: Function, target: Target) -> str:
    """The verifier's first, if it has any."""
    try:
        verify(function, target)
    except Error as error:
        return error.message
    return ""


def listing(title: str, function: Function) -> str:
    return "\n  ".join([f"{title}:", *map(print_instr, function.instructions())])


def evidence(verdict: Verdict, source: Function, rewritten: Function) -> Iterator[str]:
    yield listing("before", source)
    yield listing("after", rewritten)
    if verdict.input:
        yield "input: " + ", ".join(f"{name} = {value}" for name, value in verdict.input.items())


def difference(verdict: Verdict) -> str:
    return f"{verdict.place}: expected {verdict.expected}, actual {verdict.actual}"
