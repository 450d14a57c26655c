"""A section's nested YAML, as nodes that know their line. PyYAML is imported only for a file that has such tables."""

from __future__ import annotations

from collections.abc import Iterable

from ...errors import Error, did_you_mean
from .documents import Section
from .words import MAX_NESTING, Malformed, quoted


class Node:
    """A scalar has `text`. A sequence has `items`, and so has a mapping: its keys and values in turn."""

    def __init__(self, section: Section, line: int, kind: str, text: str = "") -> None:
        self.section = section
        self.line = line
        self.kind = kind
        self.text = text
        self.items: list[Node] = []

    def rows(self) -> list[Node]:
        self._expect("sequence")
        return self.items

    def fields(self, known: Iterable[str]) -> dict[str, Node]:
        self._expect("mapping")
        for key in self.items[::2]:
            if key.text not in known:
                raise key.error(f"unknown key {quoted(key.text)}{did_you_mean(key.text, known)}")
        return {key.text: value for key, value in zip(self.items[::2], self.items[1::2], strict=True)}

    def scalar(self) -> str:
        if self.items:
            raise self.error(f"expected a single value, not a {self.kind}")
        return self.text

    def error(self, message: str) -> Error:
        return Error(message, self.section.source, self.line)

    def blamed_for(self, fault: Malformed) -> Error:
        source = self.section.source
        return Error(fault.message, source, self.line, source.line(self.line).find(fault.fragment) + 1)

    def _expect(self, kind: str) -> None:
        if self.kind != kind and (self.items or self.text):
            raise self.error(f"expected a {kind} in '{self.section.key}'")


def node_of(section: Section) -> Node:
    if section.has_nothing_below():
        if section.value in ("", "[]", "{}"):
            return Node(section, section.line, "scalar")
        if section.value[0] not in "'\"[{":
            return Node(section, section.line, "scalar", section.value)
    import yaml

    open_nodes = [Node(section, section.line, "sequence")]
    try:
        for event in yaml.parse(f"{section.value}{section.below()}".replace("\t", " "), yaml.CBaseLoader):
            line = section.line + (event.start_mark.line if event.start_mark else 0)
            if isinstance(event, yaml.ScalarEvent):
                open_nodes[-1].items.append(Node(section, line, "scalar", event.value))
            elif isinstance(event, yaml.CollectionStartEvent):
                node = Node(section, line, "mapping" if isinstance(event, yaml.MappingStartEvent) else "sequence")
                if len(open_nodes) > MAX_NESTING:
                    raise node.error(f"tables nest deeper than the limit of {MAX_NESTING}")
                open_nodes[-1].items.append(node)
                open_nodes.append(node)
            elif isinstance(event, yaml.CollectionEndEvent):
                open_nodes.pop()
            elif isinstance(event, yaml.AliasEvent):
                raise Error("YAML aliases are not part of MIR", section.source, line)
    except yaml.YAMLError as failure:
        mark = getattr(failure, "problem_mark", None)
        problem = getattr(failure, "problem", None) or getattr(failure, "reason", "")
        line = section.line + (mark.line if mark else 0)
        raise Error(f"malformed '{section.key}': {problem}", section.source, line) from None
    return open_nodes[0].items[0] if open_nodes[0].items else open_nodes[0]
