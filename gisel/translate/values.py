"""Reads types, attributes and values from a line as LLVM prints it. LLVM has checked the syntax already."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

from ..mir.floats import FLOAT_BITS, parse_float
from ..mir.operands import to_signed
from ..mir.read.words import read_name
from .types import VOID, DataLayout, IRType, Refusal

Item = TypeVar("Item")
Attributes = dict[str, str]

NAME = r'(?:"[^"]*"|[-\w.$]+)'
CASTS = frozenset(
    "trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint ptrtoaddr inttoptr bitcast".split()
) | {"addrspacecast"}
FLAG_WORDS = frozenset("nuw nsw exact disjoint nneg samesign nusw inbounds nnan ninf nsz arcp contract afn".split()) | {
    *("reassoc", "fast", "volatile", "atomic", "weak", "inalloca")
}
_TOKEN = re.compile(r'[%@$!c]?"[^"]*"|[%@!#]?[-+\w.$]+|;.*|\S')
_ESCAPE = re.compile(rb"\\([0-9A-Fa-f]{2}|\\)")
_PLAIN = {"null": "zero", "zeroinitializer": "zero", "none": "zero", "undef": "undef", "poison": "poison"}
_EXPRESSIONS = CASTS | {"getelementptr", "add", "sub", "xor", "extractelement", "insertelement", "shufflevector"}
_VALUE_WORDS = {*_PLAIN, *_EXPRESSIONS, *"true false splat blockaddress dso_local_equivalent no_cfi ptrauth".split()}
_TYPE_WORDS = {*FLOAT_BITS, *"void ptr label metadata token ppc_fp128 x86_amx target [ < {".split()}
_CLOSERS = {"(": ")", "[": "]", "{": "}", "<": ">"}


class Value:
    """Equal constants are one object. `kind` says which field holds the contents.

    local and global: `name`. int and float: `number`, the latter's encoding. aggregate: `items`. string: `data`.
    expression: `expression`. asm, which has no text: its constraints in `name`.
    zero, undef, poison and metadata have none.
    """

    __slots__ = ("data", "expression", "items", "kind", "name", "number", "type")

    def __init__(self, type: IRType, kind: str, name: str = "", number: int = 0, items: Sequence[Value] = ()) -> None:
        self.type = type
        self.kind = kind
        self.name = name
        self.number = number
        self.items = items
        self.data = b""
        self.expression: Instruction | None = None


class Instruction:
    """An instruction, or a constant expression. `subject` is the type that is allocated or indexed.

    `words` are its flags, predicate and orderings. `numbers` are an aggregate's indices. A call's last operand is its
    callee, and `attributes` has one entry for each argument and then one for the result. `metadata["#"]` names its
    group of other attributes.
    """

    def __init__(self, opcode: str, name: str = "", line: int = 0) -> None:
        self.opcode = opcode
        self.name = name
        self.line = line
        self.text = ""
        self.type = VOID
        self.subject = VOID
        self.operands: list[Value] = []
        self.labels: list[str] = []
        self.words: list[str] = []
        self.numbers: list[int] = []
        self.alignment = 1
        self.attributes: list[Attributes] = []
        self.fixed_count: int | None = None
        self.metadata: dict[str, str] = {}


class Scope:
    """What the lines of one module share. `struct_lines` has the body of each named struct.

    A block's address is a small number, from `block_numbers`, which only an `indirectbr` gives a meaning.
    """

    def __init__(self, layout: DataLayout, struct_lines: dict[str, str]) -> None:
        self.layout = layout
        self.struct_lines = struct_lines
        self.types: dict[str, IRType] = dict.fromkeys(("void", "label", "metadata", "token"), VOID)
        self._constants: dict[object, Value] = {}
        self._block_numbers: dict[tuple[str, str], int] = {}

    def constant(self, type: IRType, kind: str, name: str = "", number: int = 0, items: Sequence[Value] = ()) -> Value:
        key = (type, kind, name, number, *items)
        if key not in self._constants:
            self._constants[key] = Value(type, kind, name, number, items)
        return self._constants[key]

    def integer(self, bits: int, number: int) -> Value:
        return self.constant(self.layout.integer(bits), "int", number=to_signed(int(number), bits))

    def block_number(self, function: str, block: str) -> int:
        return self._block_numbers.setdefault((function, block), len(self._block_numbers) + 1)


class Cursor:
    """Past the last token it gives empty ones."""

    def __init__(self, scope: Scope, text: str) -> None:
        self.scope = scope
        self.tokens: list[str] = [*_TOKEN.findall(text), "", "", ""]
        self.at = 0

    def peek(self, ahead: int = 0) -> str:
        return self.tokens[self.at + ahead]

    def take(self) -> str:
        self.at += 1
        return self.tokens[self.at - 1]

    def accept(self, token: str) -> bool:
        found = self.tokens[self.at] == token
        self.at += found
        return found

    def after(self, token: str) -> Cursor:
        if not self.accept(token):
            raise Refusal(f"'{self.peek()}' is not supported here")
        return self

    def name(self) -> str:
        return read_name(self.take()[1:])

    def listed(self, closer: str, read: Callable[[], Item]) -> list[Item]:
        items = []
        while not self.accept(closer):
            items.append(read())
            self.accept(",")
        return items

    def skip(self) -> str:
        """One token, or a group in brackets, whose inside it gives."""
        start, closer = self.at, _CLOSERS.get(self.take())
        while closer and not self.accept(closer):
            self.skip()
        return " ".join(self.tokens[start + 1 : self.at - 1])

    def flags(self) -> list[str]:
        found = []
        while self.peek() in FLAG_WORDS:
            found.append(self.take())
        return found

    def attributes(self) -> Attributes:
        """Those before the next type, value or punctuation, each with its argument."""
        found = {}
        while (word := self.peek())[:1].isalpha() or word.startswith(('"', "#")):
            if word in _TYPE_WORDS or word in _VALUE_WORDS or word.startswith('c"') or _is_integer_type(word):
                break
            self.take()
            has_argument = word in ("align", "cc", "section", "partition", "gc") or self.accept("=")
            argument = self.take() if has_argument else self.skip() if self.peek() == "(" else ""
            found[word.strip('"')] = read_name(argument) if argument.startswith('"') and has_argument else argument
        return found

    def type(self, name: str = "") -> IRType:
        word, layout, known = self.take(), self.scope.layout, self.scope.types
        if word == "ptr" and self.accept("addrspace"):
            return layout.pointer(int(self.skip()))
        if word in known:
            return known[word]
        if word == "{":
            return layout.struct(self.listed("}", self.type), False, name)
        if word == "<" and self.accept("{"):
            members = self.listed("}", self.type)
            self.after(">")
            return layout.struct(members, True, name)
        if word in ("<", "["):
            if self.peek() == "vscale":
                raise Refusal("scalable vectors are not supported")
            count, element = int(self.take()), self.after("x").type()
            self.after(_CLOSERS[word])
            return layout.vector(count, element) if word == "<" else layout.array(count, element)
        known[word] = self._type_named(word)
        return known[word]

    def _type_named(self, word: str) -> IRType:
        layout = self.scope.layout
        if word.startswith("%"):
            body = self.scope.struct_lines[word]
            return Cursor(self.scope, "{}" if body == "opaque" else body).type(read_name(word[1:]))
        if word == "ptr":
            return layout.pointer()
        if word in FLOAT_BITS:
            return layout.floating(word)
        if _is_integer_type(word):
            return layout.integer(int(word[1:]))
        raise Refusal(f"the type '{word}' is not supported")

    def operand(self) -> Value:
        return self.value(self.type())

    def value(self, type: IRType) -> Value:
        word, constant = self.take(), self.scope.constant
        if word[0] == "%":
            return Value(type, "local", read_name(word[1:]))
        if word[0] == "@":
            return constant(type, "global", read_name(word[1:]))
        if word in _PLAIN:
            return constant(type, _PLAIN[word])
        if word[0] in "-0123456789" and type.kind == "float":
            return constant(type, "float", number=parse_float(type.name, word).encoding)
        if word[0] in "-0123456789" or word in ("true", "false"):
            return constant(type, "int", number=-1 if word == "true" else 0 if word == "false" else int(word))
        if word in _CLOSERS:
            is_packed = word == "<" and self.accept("{")
            items = self.listed("}" if is_packed else _CLOSERS[word], self.operand)
            self.at += is_packed
            return constant(type, "aggregate", items=items)
        return self._spelled_out(type, word)

    def _spelled_out(self, type: IRType, word: str) -> Value:
        constant, start = self.scope.constant, self.at - 1
        if word.startswith('c"'):
            string = constant(type, "string", word)
            string.data = _ESCAPE.sub(_unescaped, word[2:-1].encode())
            return string
        if word == "splat":
            return constant(type, "aggregate", items=self.after("(").listed(")", self.operand) * type.count)
        if word == "blockaddress":
            return constant(type, "int", number=self.scope.block_number(*self.after("(").listed(")", self.name)))
        if word in ("dso_local_equivalent", "no_cfi"):
            return self.value(type)
        if word not in _EXPRESSIONS:
            raise Refusal(f"'{word}' constants are not supported")
        expression = Instruction(word)
        expression.type, expression.words = type, self.flags()
        if self.accept("inrange"):
            self.skip()
        self.after("(")
        if word == "getelementptr":
            expression.subject = self.type()
            self.after(",")
        if word in CASTS:
            expression.operands = [self.operand()]
            self.after("to").listed(")", self.type)
        else:
            expression.operands = self.listed(")", self.operand)
        found = constant(type, "expression", " ".join(self.tokens[start : self.at]))
        found.expression = expression
        return found


def _is_integer_type(word: str) -> bool:
    return word[0] == "i" and word[1:].isdigit()


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return b"\\" if escape[1] == b"\\" else bytes.fromhex(escape[1].decode())
