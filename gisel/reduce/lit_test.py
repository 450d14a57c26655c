"""Writes a function with a finding as a lit test that fails until the fault is fixed."""

from __future__ import annotations

import re
import shlex
from collections.abc import Sequence

from ..check.checker import Finder
from ..describe.target import Target
from ..mir.function import Function
from ..mir.operands import Symbol
from ..mir.write import print_function, print_module_header
from .findings import Finding

_OF_THE_SHELL = ("<", ">", "%s", "%t")
_DIRECTIVE = re.compile(r"(RUN|XFAIL|REQUIRES|UNSUPPORTED|ALLOW_RETRIES|DEFINE):|END\.")
_MOST_LINES, _LONGEST_LINE = 12, 240


def with_callees(function: Function, find: Finder) -> list[Function]:
    found = {function.name: function}
    waiting = [function]
    while waiting:
        for instr in waiting.pop().instructions():
            for name in [operand.name for operand in instr.operands if isinstance(operand, Symbol)]:
                if name not in found and (callee := find(name)):
                    found[name] = callee
                    waiting.append(callee)
    return list(found.values())


def module_text(function: Function, target: Target, find: Finder) -> str:
    functions = with_callees(function, find)
    symbols = (operand for each in functions for instr in each.instructions() for operand in instr.operands)
    needs_ir = any(isinstance(operand, Symbol) and not operand.is_external for operand in symbols)
    bodies = [_without_listed_registers(print_function(each, simplify=True)) for each in functions]
    # LLVM prints no type for a result that has the one before it, as of G_SDIVREM, but cannot read that.
    bodies = [re.sub(r"(:\w+(\([^()]*\)), %[\w.]+:\w+)(?= =)", r"\1\2", body) for body in bodies]
    needs_ir |= any(re.search(r"%ir[.-]|[ ,(]!|  bb\.\d+\.|, name: ", body) for body in bodies)
    header = print_module_header(function.module, target, [each.name for each in functions]) if needs_ir else ""
    return header + "".join(bodies)


def _without_listed_registers(text: str) -> str:
    """Their definitions say as much, and the table also has those that were removed."""
    head, key, body = text.partition("\nbody:")
    unread = set(re.findall(r"%(\d+)\b", body)) - set(re.findall(r"%(\d+)(?:\.\w+)?:", body))
    head = re.sub(r"\n  - \{ id: (\d+), class: \w+ \}", lambda row: row[0] if row[1] in unread else "", head)
    return re.sub(r"\nregisters:(?!\n  -)|\n(noPhis|isSSA|noVRegs|hasFakeUses):.*", "", head) + key + body


def lit_test(text: str, finding: Finding, commands: Sequence[Sequence[str]]) -> str:
    runs = [" ".join(word if word in _OF_THE_SHELL else shlex.quote(word) for word in words) for words in commands]
    story = [str(finding), *finding.detail.splitlines()[:_MOST_LINES]]
    # The story quotes a compiler's words, which lit must not take for its own.
    lines = [_DIRECTIVE.sub(lambda found: found[0].lower(), line[:_LONGEST_LINE]) for line in story]
    printable = ["".join(char if char.isprintable() else " " for char in line) for line in lines]
    return "".join(
        [*(f"# RUN: {run}\n" for run in runs), "\n", *(f"# {line}".rstrip() + "\n" for line in printable), "\n", text]
    )
