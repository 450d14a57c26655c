"""Reads the lines of assembly into sections, which have labels, bundles and bytes at their offsets."""

from __future__ import annotations

import re
from typing import NamedTuple

from ..describe.target import Target
from ..errors import Error, Source
from ..mir.data import ADDRESS_BYTES
from .matching import Bundle, matcher_of
from .words import NAME, STRING, BadText, Sum, read_name, read_number, read_string, read_sum

MAX_DATA_BYTES = 64 * 2**20
MAX_ALIGNMENT = 2**20
MAX_CODE_PADDING = 256
_COMMENT = re.compile(r'("(?:[^"\\\n]|\\.)*"?)|//.*|^[ \t]*#.*|/\*(?s:.*?)(?:\*/|\Z)', re.MULTILINE)
_LABEL = re.compile(rf"\s*({NAME})[ \t]*:")
_ASSIGNMENT = re.compile(rf"({NAME})\s*=(.*)")
_ARGUMENT = re.compile(rf'(?:^|,)((?:[^,"]|{STRING}|".*)*)')
_WIDTHS = {"byte": 1, "short": 2, "2byte": 2, "word": 4, "long": 4, "int": 4, "4byte": 4, "quad": 8, "8byte": 8}
_BINDINGS = {"globl": "external", "global": "external", "weak": "weak", "local": "internal"}
_WITHOUT_EFFECT = re.compile(r"cfi_\w+|file|ident|loc|addrsig(_sym)?|hidden|protected|internal")
_UNLOADED = (".debug", ".comment", ".note", ".stack_sizes", ".remarks", ".llvm", ".linker-options")


class Label(NamedTuple):
    name: str
    offset: int
    line: int


class Placed(NamedTuple):
    bundle: Bundle
    offset: int
    line: int
    is_padding: bool = False


class Section:
    """It holds code or data, never both. `addresses` has the words of the data that hold one, by their offsets."""

    def __init__(self, name: str, flags: str | None) -> None:
        self.name = name
        self.is_writable = not name.startswith((".text", ".rodata")) if flags is None else "w" in flags
        self.is_executable = name.startswith(".text") if flags is None else "x" in flags
        self.is_loaded = not name.startswith(_UNLOADED) or "a" in (flags or "")
        self.labels: list[Label] = []
        self.code: list[Placed] = []
        self.data = bytearray()
        self.addresses: dict[int, Sum] = {}
        self.alignments: dict[int, int] = {}

    @property
    def has_functions(self) -> bool:
        """A function may have no instructions, and a variable no bytes."""
        return bool(self.code) or (self.is_executable and not self.data)

    @property
    def size(self) -> int:
        return self.code[-1].offset + self.code[-1].bundle.size if self.code else len(self.data)


class Listing:
    """`lines` has the line that defines each symbol."""

    def __init__(self, source: Source, target: Target) -> None:
        self.source = source
        self.sections: dict[str, Section] = {}
        self.lines: dict[str, int] = {}
        self.bindings: dict[str, str] = {}
        self.sizes: dict[str, int] = {}
        self.aliases: dict[str, Sum] = {}
        self.typed_functions: set[str] = set()
        self._matcher = matcher_of(target)
        self._section = self._named_section(".text")
        self._data_bytes = 0
        self._line = 0
        text = _COMMENT.sub(lambda found: found[1] or re.sub(".", " ", found[0]), source.text)
        for self._line, line in enumerate(text.split("\n"), 1):
            try:
                self._read(line.rstrip())
            except BadText as fault:
                raise Error(str(fault), source, self._line, fault.at + 1) from None

    def error(self, message: str, line: int) -> Error:
        return Error(message, self.source, line)

    def _read(self, line: str) -> None:
        position = 0
        while label := _LABEL.match(line, position):
            self._label(read_name(label[1]), self._section)
            position = label.end()
        statement = line[position:].lstrip()
        if assignment := _ASSIGNMENT.fullmatch(statement):
            self._directive("set", [assignment[1], assignment[2]])
        elif statement.startswith("."):
            word, *rest = statement.split(None, 1)
            self._directive(word[1:], [each.strip() for text in rest for each in _ARGUMENT.findall(text)])
        elif statement:
            self._add_code(self._matcher.bundle(line, len(line) - len(statement)))

    def _directive(self, word: str, arguments: list[str]) -> None:
        first, second, third = [*arguments, "", "", ""][:3]
        if word in ("text", "data", "bss", "rodata"):
            self._section = self._named_section(f".{word}")
        elif word == "section":
            name = read_name(first) if first[:1] in '"' else first
            self._section = self._named_section(name, read_string(second).decode(errors="replace") if second else None)
        elif word in _BINDINGS:
            self.bindings.update(dict.fromkeys(map(read_name, arguments), _BINDINGS[word]))
        elif word == "type":
            self.typed_functions.update([read_name(first)] if second[1:] == "function" else [])
        elif word == "size":
            self.sizes.update({read_name(first): read_number(second)} if second.isdigit() else {})
        elif word in ("set", "equ"):
            self._alias(read_name(first), read_sum(second))
        elif word in ("comm", "lcomm"):
            common = self._named_section(".bss")
            self._align(common, read_number(third or "1"), 0)
            self._label(read_name(first), common)
            self.sizes[read_name(first)] = read_number(second)
            self._add_data(common, b"\0", read_number(second))
        elif not _WITHOUT_EFFECT.fullmatch(word) and self._section.is_loaded:
            self._content(word, arguments)

    def _content(self, word: str, arguments: list[str]) -> None:
        section = self._section
        first, second = [*arguments, "", ""][:2]
        if word in _WIDTHS:
            for argument in arguments:
                self._add_value(read_sum(argument), _WIDTHS[word])
        elif word in ("ascii", "asciz", "string"):
            for argument in arguments:
                self._add_data(section, read_string(argument) + (b"" if word == "ascii" else b"\0"))
        elif word in ("zero", "space", "skip"):
            self._add_data(section, bytes([read_number(second or "0") & 0xFF]), read_number(first))
        elif word in ("p2align", "balign") and len(arguments) < 3:
            amount = read_number(first)
            alignment = amount if word == "balign" else 2 ** min(amount, 64) if amount >= 0 else 0
            self._align(section, alignment, read_number(second or "0") & 0xFF)
        else:
            raise BadText(f"the directive '.{word[:40]}' is not supported")

    def _named_section(self, name: str, flags: str | None = None) -> Section:
        if name not in self.sections:
            self.sections[name] = Section(name, flags)
        return self.sections[name]

    def _define(self, name: str) -> None:
        if name in self.lines:
            raise BadText(f"'{name}' is already defined on line {self.lines[name]}")
        self.lines[name] = self._line

    def _label(self, name: str, section: Section) -> None:
        self._define(name)
        if section.is_loaded:
            section.labels.append(Label(name, section.size, self._line))

    def _alias(self, name: str, value: Sum) -> None:
        if not value.symbol:
            raise BadText("a name for a plain number is not supported")
        self._define(name)
        self.aliases[name] = value

    def _align(self, section: Section, alignment: int, fill: int) -> None:
        if not 0 < alignment <= MAX_ALIGNMENT or alignment & (alignment - 1):
            raise BadText(f"an alignment must be a power of two, up to the limit of {MAX_ALIGNMENT} bytes")
        padding = -section.size % alignment
        if section.code:
            # More than this lies between functions, where it is never run.
            idle = self._matcher.idle()
            if padding > MAX_CODE_PADDING:
                self._add_code(Bundle(padding, []), is_padding=True)
            while section.size % alignment:
                self._add_code(idle, is_padding=True)
        elif padding:
            self._add_data(section, bytes([fill]), padding)
        section.alignments[section.size] = max(alignment, section.alignments.get(section.size, 1))

    def _add_code(self, bundle: Bundle, is_padding: bool = False) -> None:
        if self._section.data:
            raise BadText("a section with both data and instructions is not supported")
        self._section.code.append(Placed(bundle, self._section.size, self._line, is_padding))

    def _add_value(self, value: Sum, width: int) -> None:
        if value.symbol and width != ADDRESS_BYTES:
            raise BadText(f"an address takes {ADDRESS_BYTES} bytes")
        if not -(256**width) // 2 <= value.number < 256**width:
            raise BadText(f"the number does not fit in {8 * width} bits")
        if value.symbol:
            self._section.addresses[self._section.size] = value
        self._add_data(self._section, (0 if value.symbol else value.number % 256**width).to_bytes(width, "little"))

    def _add_data(self, section: Section, data: bytes, times: int = 1) -> None:
        if section.code:
            raise BadText("a section with both data and instructions is not supported")
        if times < 0:
            raise BadText("a size cannot be negative")
        self._data_bytes += len(data) * times
        if self._data_bytes > MAX_DATA_BYTES:
            raise BadText(f"the data is larger than the limit of {MAX_DATA_BYTES // 2**20} MiB")
        section.data += data * times
