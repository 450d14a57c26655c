"""Runs a function and all that it calls, each by cycle if it is scheduled."""

from __future__ import annotations

import sys
from collections.abc import Sequence

import numpy as np

from .access import Access
from .activation import Activation
from .arrays import Array
from .cycles import ByCycle
from .machine import Ending, Machine
from .pipeline import Pipeline
from .program import Program
from .sequential import Sequential
from .step import ALWAYS
from .values import Value

MAX_CALL_DEPTH = 100
# An emulated call nests about a dozen of Python's, which its default limit has no room for.
_PYTHON_DEPTH = 1000 + 20 * MAX_CALL_DEPTH


def execute(machine: Machine, program: Program) -> None:
    sys.setrecursionlimit(max(sys.getrecursionlimit(), _PYTHON_DEPTH))
    with np.errstate(all="ignore"):
        Execution(machine).activate(program, np.arange(machine.count), None, None)


class Execution:
    """`between_functions` has what is in flight in the samples that have just called or returned."""

    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self.between_functions = Pipeline(machine)

    def activate(
        self, program: Program, samples: Array, results: Sequence[Access] | None, link: Value | None
    ) -> Activation:
        activation = (ByCycle if program.is_scheduled else Sequential)(self, program, samples, results, link)
        activation.run()
        return activation

    def call(self, caller: Activation, callee: Program, results: Sequence[Access], link: Value | None) -> None:
        """Samples whose tail calls lead to one function join there."""
        machine = self.machine
        if machine.depth >= MAX_CALL_DEPTH:
            caller.fault(ALWAYS, f"nests calls past the limit of {MAX_CALL_DEPTH}", Ending.UNFINISHED)
            return
        machine.depth += 1
        waiting = {callee: [caller.samples]}
        while waiting:
            program = next(iter(waiting))
            activation = self.activate(program, np.sort(np.concatenate(waiting.pop(program))), results, link)
            for successor, samples in activation.tail_calls:
                waiting.setdefault(successor, []).append(samples)
        machine.depth -= 1
