"""Reads a whole file: the module at once, and each function when it is asked for."""

from __future__ import annotations

import re
from typing import Final

from ...errors import Source, did_you_mean
from ..function import Function, Module
from ..machine import Machine
from ..opcode import Opcode
from ..schema import PROPERTIES, UNREAD_SECTIONS
from .body import BodyReader
from .documents import Section, split_documents
from .nodes import node_of
from .scope import Annotation, Scope
from .tables import read_tables
from .words import Malformed, alignment, quoted, without_comments

_TABLES: Final = ("registers", "liveins", "frameInfo", "fixedStack", "stack", "jumpTable")
_KEYS: Final = frozenset(["name", "alignment", "body", *PROPERTIES, *_TABLES, *UNREAD_SECTIONS])
_TRUTH: Final = {
    "true": True,
    "yes": True,
    "on": True,
    "y": True,
    "false": False,
    "no": False,
    "off": False,
    "n": False,
}


class Reader:
    def __init__(self, source: Source) -> None:
        ir_section, self._documents = split_documents(source)
        ir = "" if ir_section is None else _ir_text(ir_section)
        triple = re.search(r'^target\s+triple\s*=\s*"([^"]*)"', ir, re.MULTILINE) if ir else None
        self.module = Module(source, triple.group(1) if triple else "", ir)
        names: dict[str, None] = {}
        for sections in self._documents:
            if "name" not in sections:
                raise next(iter(sections.values())).error("missing required key 'name'")
            name = node_of(sections["name"]).scalar()
            if not name or name in names:
                cause = f"redefinition of machine function {quoted(name)}" if name else "a function needs a name"
                raise sections["name"].error(cause)
            names[name] = None
        self.function_names = list(names)
        self._opcodes: dict[str, Opcode] = {}
        self._annotations: dict[str, Annotation] = {}

    def function(self, index: int, machine: Machine) -> Function:
        """Each call gives a fresh copy."""
        sections = self._documents[index]
        function = Function(self.module, self.function_names[index], sections["name"].line)
        for section in sections.values():
            _read_attribute(function, section)
        if "body" not in sections:
            raise sections["name"].error(f"machine function {quoted(function.name)} has no body")
        scope = Scope(function, machine, self._annotations)
        body = BodyReader(sections["body"], scope, self._opcodes)
        body.read_block_headers()
        if not function.blocks:
            raise sections["body"].error(f"machine function {quoted(function.name)} needs at least one basic block")
        read_tables(scope, sections)
        body.read_blocks()
        return function


def _ir_text(section: Section) -> str:
    """Comments are dropped, as by llc: a test's CHECK lines must not come back as output."""
    lines = [line for line in section.below().split("\n") if not line.lstrip().startswith((";", "#"))]
    indent = min([len(line) - len(line.lstrip()) for line in lines if line.strip()], default=0)
    return "\n".join([without_comments(line[indent:]).rstrip() for line in lines]).strip("\n")


def _read_attribute(function: Function, section: Section) -> None:
    key = section.key
    if key not in _KEYS:
        raise section.error(f"unknown key {quoted(key)}{did_you_mean(key, _KEYS)}")
    if key in UNREAD_SECTIONS:
        if node_of(section).items:
            lines = [line.rstrip() for line in section.below().split("\n") if line.strip()[:1] not in ("", "#")]
            function.sections[key] = "\n".join([section.value, *lines])
    elif key == "alignment":
        text = node_of(section).scalar()
        try:
            function.alignment = 1 if text == "0" else alignment(text)
        except Malformed as fault:
            raise section.error(fault.message) from None
    elif key in PROPERTIES:
        text = node_of(section).scalar().lower()
        if text not in _TRUTH:
            raise section.error(f"'{key}' takes true or false, not {quoted(text)}")
        if _TRUTH[text]:
            function.properties.add(key)
