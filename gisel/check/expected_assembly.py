"""Takes the assembly that a test's CHECK lines spell as another compiler's output."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress

from ..assembly import read_assembly
from ..assembly.symbols import LOCAL_PREFIX, Symbols
from ..assembly.words import NAME, STRING, BadText, read_name, written_name
from ..describe.target import Target
from ..emulate.meanings import Unsupported
from ..errors import Error, Source
from ..lit import Check, RunLine, checks
from ..mir.bundles import bundles_of
from ..mir.function import Function, Module
from ..mir.opcode import BARRIER
from ..mir.operands import Symbol
from .expected_lines import VARIABLE, is_generated, require_whole

_CODE = re.compile(rf"(?:\{{\{{.*?\}}\}}|{STRING}|[^/]|/(?!/))*")
_OPEN = re.compile(rf"\{{\{{(.*?)\}}\}}|{VARIABLE}")
_SPACE = re.compile(r"[\^$]?(?:(?:\[\[:(?:space|blank):\]\]|\[(?: |\\t)+\]|\\[st]| )[*+]?)*\$?")
_LITERAL = re.compile(r"(?:\\\W|[^\\.*+?|()\[\]{}^$])+")


class ExpectedAssembly:
    """The functions that one RUN line's CHECK lines spell."""

    def __init__(self, module: Module, target: Target, function_names: Sequence[str], run: RunLine) -> None:
        self._source, self._target, self._run = module.source, target, run
        self._symbols = Symbols(module, target)
        self._names = self._symbols.all_names()
        functions = {self._symbols.of(name): name for name in function_names}
        self._lines: dict[str, list[Check]] = {}
        current: list[Check] = []
        for check in checks(self._source, run.prefixes):
            if (label := _label_of(check)) in functions:
                current = self._lines.setdefault(functions[label], [])
            elif check.kind == "LABEL":
                current = []
            else:
                current.append(check)

    def readings(self, name: str) -> list[Function]:
        lines = self._lines.get(name, [])
        require_whole(lines, self._source)
        if lines[0].kind != "NEXT" and not re.search(r"%bb\.0:|LBB\d+_0:", lines[0].pattern):
            raise Unsupported(f"the CHECK on line {lines[0].line} may skip instructions")
        # Each line keeps its number, so that errors point at the test.
        variables = dict(self._run.definitions)
        spelled = {check.line: _spelled(check, variables) for check in lines}
        rows = [spelled.get(number, "") for number in range(lines[0].line, lines[-1].line + 1)]
        text = f"{written_name(self._symbols.of(name))}:" + "\n" * (lines[0].line - 1) + "\n".join(rows)
        try:
            module = read_assembly(Source(self._source.name, text), self._target, self._names)
        except Error as error:
            raise Unsupported(f"the CHECK on line {error.line} does not spell assembly: {error.message}") from None
        module.globals = self._symbols.globals
        self._require_complete(module.functions[0])
        return module.functions[:1]

    def _require_complete(self, function: Function) -> None:
        for instr in function.instructions():
            for name in (each.name for each in instr.operands if isinstance(each, Symbol)):
                if name.startswith(LOCAL_PREFIX) and name not in self._symbols.globals:
                    what = "jump table" if name.startswith(".LJTI") else "label"
                    raise Unsupported(f"the CHECK lines do not spell the {what} {name}")
        ends = any(instr.opcode.has(BARRIER) for bundle in bundles_of(function.blocks[-1]) for instr in bundle)
        if not ends and not is_generated(self._source):
            raise Unsupported("the CHECK lines stop before the end of the function")


def _label_of(check: Check) -> str:
    found = re.fullmatch(rf"(?:\{{\{{\^\}}\}})?({NAME})(:?)(?:\{{\{{.*\}}\}}|\s*//.*)?", check.pattern)
    with suppress(BadText):
        return read_name(found[1]) if found and (found[2] or check.kind == "LABEL") else ""
    return ""


def _spelled(check: Check, variables: dict[str, str]) -> str:
    """A pattern can be resolved if it stands for white space, for one text, or for a label."""

    def resolved(found: re.Match[str]) -> str:
        regex, name, definition = found.groups()
        if regex is not None and _SPACE.fullmatch(regex):
            return " "
        if regex is not None and re.fullmatch(r"#[#+?*]*", regex):
            return "#"
        if regex is not None and _LITERAL.fullmatch(regex):
            return re.sub(r"\\(.)", r"\1", regex)
        if definition and re.match(r":\\?\.L", definition):
            variables[name] = f"{LOCAL_PREFIX}{name}"
        elif definition or name not in variables:
            raise Unsupported(f"the CHECK on line {check.line} leaves {found[0]} open")
        return variables[name]

    code = _CODE.match(check.pattern)
    return _OPEN.sub(resolved, code[0] if code else "")
