"""The only user of llvmlite: text or bitcode in, and the module as LLVM prints it out.

A module must be closed before its context. The garbage collector keeps no such order, and LLVM then crashes.
"""

from __future__ import annotations

import re
from itertools import accumulate
from typing import TYPE_CHECKING

from llvmlite import binding

from ..errors import Error, Source
from .names import target_intrinsic

if TYPE_CHECKING:
    from ..describe.target import Target

MAX_NESTING = 128
LAYOUT = re.compile(r'^[ \t]*target\s+datalayout\s*=\s*"([^"]*)"', re.MULTILINE)
_WORD_POINTERS = re.compile(r'datalayout\s*=\s*"[^"]*\bp:32:32[-"]')
_STRING_OR_COMMENT = re.compile(r'"[^"]*"|;.*')
_DOTTED = re.compile(r'@"?((?:llvm\.)?\w+\.[\w.]+)"?\s*\(')
_DECLARED = re.compile(r'\b(?:declare|define)\b[^@]*@"?([\w.]+)')
_SYNTAX_ERROR = re.compile(r"<string>:(\d+):(\d+): error: (.*)")
# LLVM takes a call of a name that begins so for an ordinary one, whatever its declaration says.
_DISGUISE = "LLVM."

# That upgrade ends the process when a module with debug info is invalid.
binding.set_option("gisel", "-disable-auto-upgrade-debug-info")


def disassembled(bitcode: bytes, name: str) -> str:
    try:
        with binding.create_context() as context, binding.parse_bitcode(bitcode, context) as module:
            return str(module)
    except RuntimeError as failure:
        raise Error(f"invalid bitcode: {str(failure).strip().splitlines()[-1]}", Source(name, "")) from None


def canonical_text(source: Source, target: Target, verify: bool = True) -> str:
    """As with llc, the target's data layout replaces the module's."""
    code = _STRING_OR_COMMENT.sub(lambda found: "" if found[0][0] == ";" else found[0], source.text)
    _require_shallow(code, source)
    called = set(_DOTTED.findall(code)) - set(_DECLARED.findall(code))
    undeclared = {name for name in called if name.startswith(f"llvm.{target.name}.") or target_intrinsic(target, name)}

    def disguised(text: str, name: str) -> str:
        return text.replace("llvm.", _DISGUISE, 1) if name in undeclared else text

    text = _DOTTED.sub(lambda call: disguised(call[0], call[1]), LAYOUT.sub("", code))
    stand_ins = [f"declare void @{disguised(name, name)}()\n" for name in sorted(undeclared)]
    try:
        if "\0" in text:
            raise Error("the input has a NUL character", source, text.count("\n", 0, text.index("\0")) + 1)
        whole = f'target datalayout = "{target.data_layout}"\n{text}\n{"".join(stand_ins)}'
        with binding.create_context() as context, binding.parse_assembly(whole, context) as module:
            if verify:
                # Index widths are checked, and a front end for another 32-bit machine wrote those of its own.
                module.data_layout = "p:32:32" if _WORD_POINTERS.search(code) else target.data_layout
                module.verify()
                module.data_layout = target.data_layout
            printed = str(module)
    except RuntimeError as failure:
        error = _located(str(failure).replace(f"@{_DISGUISE}", "@llvm."), source)
        if error.message.startswith("unknown intrinsic"):
            error.notes.append(f"the target is {target.name}; -mtriple or the module's triple chooses another")
        raise error from None
    dropped = {line.rstrip() for line in stand_ins}
    lines = [line for line in printed.split("\n") if line not in dropped]
    return re.sub(rf"@{re.escape(_DISGUISE)}(?=[\w.]+\()", "@llvm.", "\n".join(lines))


def _require_shallow(code: str, source: Source) -> None:
    """LLVM's reader is recursive, and has no limit of its own."""
    code = _STRING_OR_COMMENT.sub("", code)
    depths = accumulate(1 if bracket in "([{<" else -1 for bracket in re.findall(r"[][(){}<>]", code))
    if max(depths, default=0) > MAX_NESTING:
        raise Error(f"brackets are nested deeper than the limit of {MAX_NESTING}", source)


def _located(report: str, source: Source) -> Error:
    if found := _SYNTAX_ERROR.search(report):
        line, last = int(found[1]) - 1, source.text.rstrip().count("\n") + 1
        return Error(found[3], source, min(line, last), int(found[2]) if line <= last else 0)
    # The verifier gives no line, but it prints what it objects to, indented if that is an instruction.
    message, *details = report.strip().split("\n")
    quoted = details[: next((at for at, each in enumerate(details) if each[:1].isupper()), len(details))]
    lines = ["".join(line.partition(";")[0].split()) for line in source.text.split("\n")]
    suspects = [each for each in reversed(quoted) if each.startswith(" ")]
    starts = [re.split(r",align\d|,!|#\d", "".join(each.split()))[0] for each in suspects]
    starts += [start.partition("=")[0] + "=" for start in starts if start.startswith("%")]
    names = re.findall(r"@[\w.]+", report) + [f"@{name}" for name in re.findall(r"function '(.*?)'", message)]
    places = [at for start in starts for at, line in enumerate(lines, 1) if line.startswith(start)]
    places += [at for name in names[:1] for at, line in enumerate(lines, 1) if name in line]
    return Error(message, source, places[0] if places else 0, notes=[each.strip() for each in quoted if each.strip()])
