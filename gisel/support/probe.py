"""Compiles one made-up instruction, and keeps apart what becomes of it and of the code around it."""

from __future__ import annotations

import re
from collections import Counter

from ..describe.context import Tracer
from ..describe.rule import Rule
from ..describe.target import Target
from ..errors import Error, Source
from ..generic.forms import Specimen, function_around
from ..inputs import Input
from ..legalize.query import query_of
from ..mir.function import Function
from ..mir.instruction import Instr
from ..mir.opcode import GENERIC
from ..mir.types import Type, pointer

CORE_PASSES = ("legalizer", "regbankselect", "instruction-select")


class Probe:
    """A function around one instruction. All that is made from the instruction has its input line."""

    def __init__(self, specimen: Specimen, target: Target) -> None:
        text, self.line = function_around(specimen, pointer(0, target.pointer_bits))
        [self.function] = Input(Source("", text), target).functions()

    def instructions(self) -> list[Instr]:
        return [instr for instr in self.function.instructions() if instr.line == self.line]


class Steps(Tracer):
    """Counts the rules that rewrite what came from one input line, by the signature of what they rewrite."""

    def __init__(self, line: int) -> None:
        self.counts: Counter[tuple[str, Rule]] = Counter()
        self._line = line
        self._subject = ""

    def applying(self, rule: Rule, instr: Instr) -> None:
        self._subject = signature(instr) if instr.line == self._line else ""

    def applied(self, rule: Rule, function: Function) -> None:
        if self._subject:
            self.counts[self._subject, rule] += 1


def signature(instr: Instr) -> str:
    return repr(query_of(instr)) if instr.opcode.has(GENERIC) else instr.opcode.name


def read_type(text: str, target: Target) -> Type:
    """As MIR writes it, or `16xs32` for `<16 x s32>`. The reader knows how types are written, and their limits."""
    if not re.fullmatch(r"[<>\w ]+", text):
        raise Error(f"'{text}' is no type")
    spelled = re.sub(r"^(\d+)x(\w+)$", r"<\1 x \2>", text)
    mir = f"---\nname: f\nbody: |\n  bb.0:\n    %0:_({spelled}) = G_IMPLICIT_DEF\n"
    try:
        return next(Input(Source("", mir), target).functions()).regs[0].type
    except Error as error:
        raise Error(f"cannot read the type '{text}': {error.message}") from None
