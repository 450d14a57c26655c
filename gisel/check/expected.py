"""Takes the MIR that a test's CHECK lines spell as another compiler's output."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import dropwhile, product
from math import prod

from ..describe.target import Target
from ..emulate.meanings import Unsupported
from ..errors import Error, Source
from ..lit import Check, RunLine, checks
from ..mir.function import Function
from ..mir.read import Reader
from ..mir.write import print_function
from .expected_lines import VARIABLE, require_whole

MAX_READINGS = 64
_WORD_WITH_REGEX = re.compile(r"[\w.]*(?:\{\{.*?\}\}[\w.]*)+")
_BLOCK_HEADER = re.compile(r"bb\.\d+\b.*:$")
_TABLE = re.compile(r"(fixedStack|stack|frameInfo|jumpTable|body):")
_PROPERTIES = re.compile(
    r"^(legalized|regBankSelected|selected|isSSA|noPhis|noVRegs|tracksRegLiveness):.*\n", re.MULTILINE
)


def checks_by_function(source: Source, run: RunLine) -> dict[str, list[Check]]:
    found: dict[str, list[Check]] = {}
    current: list[Check] = []
    for check in checks(source, run.prefixes):
        if label := re.fullmatch(r"name: *['\"]?([^\s'\"{]+)['\"]?(\{\{.*\}\})?", check.pattern):
            current = found.setdefault(label[1], [])
        else:
            current.append(check)
    return found


def readings(original: Function, target: Target, lines: Sequence[Check], run: RunLine) -> list[Function]:
    """CHECK lines name a value that is used before its definition by a bare number, so there may be several."""
    source = original.module.source
    if lines and _TABLE.match(lines[0].pattern):
        lines = list(dropwhile(lambda check: not _BLOCK_HEADER.match(check.pattern), lines))
    require_whole(lines, source)
    names = dict(run.definitions)
    body = [_spelled(check, names, target) for check in lines]
    choices = _forward_references(body)
    if prod(map(len, choices.values())) > MAX_READINGS:
        raise Unsupported("the CHECK lines have too many forward references to tell which values they are")
    links = [dict(zip(choices, chosen, strict=True)) for chosen in product(*choices.values())]
    found = [_parsed(original, target, _renamed(body, linked)) for linked in links]
    if _ends_early(original, found[0]):
        raise Unsupported("the CHECK lines stop before the end of the body")
    return found


def _spelled(check: Check, names: dict[str, str], target: Target) -> str:
    def variable(found: re.Match[str]) -> str:
        if found[2] == ":%[0-9]+":
            names[found[1]] = f"%v{check.line}_{found[1]}"
        elif found[2] or found[1] not in names:
            raise Unsupported(f"the CHECK on line {check.line} leaves [[{found[1]}]] open")
        return names[found[1]]

    def word(found: re.Match[str]) -> str:
        pieces = re.split(r"\{\{(.*?)\}\}", found[0])
        regex = "".join(f"(?:{piece})" if index % 2 else re.escape(piece) for index, piece in enumerate(pieces))
        fitting = [name for name in (*target.registers.masks, *target.opcodes.names()) if _matches(regex, name)]
        if not fitting or (len(fitting) > 1 and fitting[0] not in target.registers.masks):
            raise Unsupported(f"the CHECK on line {check.line} leaves {found[0]} open")
        return fitting[0]

    pattern = re.sub(r"\{\{ *\$\}\}", "", check.pattern)
    return _WORD_WITH_REGEX.sub(word, re.sub(VARIABLE, variable, pattern)).strip()


def _matches(regex: str, name: str) -> bool:
    try:
        return re.fullmatch(regex, name) is not None
    except re.error:
        return False


def _forward_references(body: Sequence[str]) -> Mapping[str, list[str]]:
    """For each number that is used but not defined, the later definitions that it may be."""
    definitions = [re.findall(r"(%[\w.]+):\w+(\([^)]*\))?", line.partition(" = ")[0]) for line in body]
    defined = {name for row in definitions for name, _ in row}
    choices: dict[str, list[str]] = {}
    for position, line in enumerate(body):
        if "PHI " in line:
            for number, type in re.findall(r"(%\d+)\b(\([^)]*\))?", line.partition(" = ")[2]):
                later = [
                    name for row in definitions[position:] for name, own in row if own == type and name[1].isalpha()
                ]
                if number not in defined and later:
                    choices.setdefault(number, later)
    return choices


def _renamed(body: Sequence[str], names: Mapping[str, str]) -> list[str]:
    return [re.sub(r"%\d+\b", lambda number: names.get(number[0], number[0]), line) for line in body]


def _parsed(original: Function, target: Target, body: list[str]) -> Function:
    """The frame, and the header of a lone block, are the input's."""
    head, _, old_body = print_function(original, False).partition("\nbody:")
    head = _PROPERTIES.sub("", re.sub(r"^(registers|liveins):.*\n( .*\n)*", "", head + "\n", flags=re.MULTILINE))
    if not _BLOCK_HEADER.match(body[0]):
        body = [old_body.split("\n")[1].strip(), *body]
    try:
        reader = Reader(Source("CHECK lines", f"{head}body: |\n" + "".join(_indented(body))))
        function = reader.function(0, target)
    except Error as error:
        raise Unsupported(f"the CHECK lines do not spell a body: {error.message}") from None
    function.module.globals = original.module.globals
    return function


def _indented(body: Sequence[str]) -> Iterator[str]:
    return (f"{'  ' if _BLOCK_HEADER.match(line) else '    '}{line}\n" for line in body)


def _ends_early(original: Function, rewritten: Function) -> bool:
    return original.blocks[-1].first_terminator() is not None and rewritten.blocks[-1].first_terminator() is None
