"""Reads an instruction from a line as LLVM prints it."""

from __future__ import annotations

import re
from collections.abc import Callable

from .types import VOID, IRType, Refusal
from .values import CASTS, Cursor, Instruction, Scope, Value

BINARY = "add sub mul udiv sdiv urem srem shl lshr ashr and or xor fadd fsub fmul fdiv frem".split()
EXCEPTIONS = "invoke landingpad resume catchswitch catchpad catchret cleanuppad cleanupret".split()
ORDERINGS = ("unordered", "monotonic", "acquire", "release", "acq_rel", "seq_cst")


def read_instruction(scope: Scope, text: str, line: int) -> Instruction:
    c = Cursor(scope, text)
    name = ""
    if c.peek(1) == "=":
        name = c.name()
        c.take()
    marks = [c.take()] if c.peek(1) == "call" else []
    instr = Instruction(c.take(), name, line)
    instr.text, instr.words = text, marks + c.flags()
    if instr.opcode in EXCEPTIONS:
        raise Refusal(f"exception handling ('{instr.opcode}') is not supported; compile with -fno-exceptions")
    if instr.opcode not in _READERS:
        raise Refusal(f"the instruction '{instr.opcode}' is not supported")
    _READERS[instr.opcode](c, instr)
    _read_trailer(c, instr)
    return instr


def _read_trailer(c: Cursor, instr: Instruction) -> None:
    while word := c.peek():
        if word == "align":
            instr.alignment = int(c.peek(1))
        elif word in ORDERINGS:
            instr.words.append(word)
        elif word[0] == "!" and c.peek(1).startswith("!"):
            instr.metadata[word] = c.peek(1)
        c.skip()


def _goes_on(c: Cursor) -> bool:
    """Whether a comma leads to another operand, and not to the alignment or metadata."""
    return not (c.peek(1) in ("align", "addrspace") or c.peek(1).startswith("!")) and c.accept(",")


def _operands(c: Cursor, instr: Instruction) -> None:
    instr.operands = [c.operand()]
    while _goes_on(c):
        instr.operands.append(c.operand())


def _giving(result: Callable[[Cursor, list[Value]], IRType]) -> Callable[[Cursor, Instruction], None]:
    def read(c: Cursor, instr: Instruction) -> None:
        _operands(c, instr)
        instr.type = result(c, instr.operands)

    return read


def _binary(c: Cursor, instr: Instruction) -> None:
    instr.type = c.type()
    instr.operands = [c.value(instr.type), c.after(",").value(instr.type)]


def _compare(c: Cursor, instr: Instruction) -> None:
    instr.words.append(c.take())
    _binary(c, instr)
    truth = c.scope.layout.integer(1)
    instr.type = c.scope.layout.vector(instr.type.count, truth) if instr.type.kind == "vector" else truth


def _member(c: Cursor, instr: Instruction) -> None:
    instr.operands = [c.operand()]
    if instr.opcode == "insertvalue":
        instr.operands.append(c.after(",").operand())
    while _goes_on(c):
        instr.numbers.append(int(c.take()))
    whole = instr.operands[0].type
    instr.type = whole if instr.opcode == "insertvalue" else whole.locate(instr.numbers)[1]


def _alloca(c: Cursor, instr: Instruction) -> None:
    instr.subject = c.type()
    instr.operands = [c.operand() if _goes_on(c) else c.scope.integer(32, 1)]
    space = c.tokens[c.tokens.index("addrspace", c.at) + 2] if "addrspace" in c.tokens[c.at :] else "0"
    instr.type = c.scope.layout.pointer(int(space))


def _load(c: Cursor, instr: Instruction) -> None:
    instr.type = c.type()
    instr.operands = [c.after(",").operand()]


def _next_argument(c: Cursor, instr: Instruction) -> None:
    instr.operands = [c.operand()]
    instr.type = c.after(",").type()


def _element_address(c: Cursor, instr: Instruction) -> None:
    instr.subject = c.type()
    _operands(c.after(","), instr)
    instr.type = instr.operands[0].type
    for index in instr.operands[1:]:
        if index.type.kind == "vector":
            instr.type = c.scope.layout.vector(index.type.count, instr.type.element)


def _update(c: Cursor, instr: Instruction) -> None:
    instr.words.insert(0, c.take())
    _giving(lambda c, operands: operands[1].type)(c, instr)


def _phi(c: Cursor, instr: Instruction) -> None:
    instr.type = c.type()
    while c.accept("["):
        instr.operands.append(c.value(instr.type))
        instr.labels.append(c.after(",").name())
        _goes_on(c.after("]"))


def _terminator(c: Cursor, instr: Instruction) -> None:
    while c.peek() and not c.peek().startswith("!"):
        if c.accept("label"):
            instr.labels.append(c.name())
        elif not (c.accept(",") or c.accept("[") or c.accept("]")):
            instr.operands.append(c.operand())


def _return(c: Cursor, instr: Instruction) -> None:
    instr.operands = [] if c.accept("void") else [c.operand()]


def _empty_assembly(c: Cursor) -> Value:
    while not c.peek().startswith('"'):
        c.take()
    if re.sub(r"\\0[9AD]|\s", "", c.take()) != '""':
        raise Refusal("inline assembly is not supported, unless its text is empty")
    return Value(VOID, "asm", c.after(",").take().strip('"'))


def _call(c: Cursor, instr: Instruction) -> None:
    def argument() -> Value:
        if c.accept("metadata"):
            while c.peek() not in (",", ")"):
                c.skip()
            instr.attributes.append({})
            return Value(VOID, "metadata")
        if c.peek() == "...":
            raise Refusal("forwarding variable arguments with 'musttail' is not supported")
        type = c.type()
        instr.attributes.append(c.attributes())
        return c.value(type)

    of_result = c.attributes()
    instr.type = c.type()
    if c.accept("("):
        parameters = c.listed(")", lambda: None if c.accept("...") else c.type())
        instr.fixed_count = len(parameters) - 1 if None in parameters else None
    callee = _empty_assembly(c) if c.accept("asm") else c.value(c.scope.layout.pointer())
    instr.operands = [*c.after("(").listed(")", argument), callee]
    instr.attributes.append(of_result)
    if c.peek().startswith("#"):
        instr.metadata["#"] = c.take()


_READERS: dict[str, Callable[[Cursor, Instruction], None]] = {
    **dict.fromkeys(BINARY, _binary),
    **dict.fromkeys(CASTS, _giving(lambda c, operands: c.after("to").type())),
    **dict.fromkeys(("icmp", "fcmp"), _compare),
    **dict.fromkeys(("fneg", "freeze", "insertelement"), _giving(lambda c, operands: operands[0].type)),
    **dict.fromkeys(("extractvalue", "insertvalue"), _member),
    **dict.fromkeys(("br", "switch", "indirectbr", "unreachable"), _terminator),
    "select": _giving(lambda c, operands: operands[1].type),
    "extractelement": _giving(lambda c, operands: operands[0].type.element),
    "shufflevector": _giving(lambda c, values: c.scope.layout.vector(values[2].type.count, values[0].type.element)),
    "cmpxchg": _giving(lambda c, values: c.scope.layout.struct([values[1].type, c.scope.layout.integer(1)], False)),
    "va_arg": _next_argument,
    "alloca": _alloca,
    "load": _load,
    "store": _operands,
    "getelementptr": _element_address,
    "atomicrmw": _update,
    "fence": lambda c, instr: None,
    "phi": _phi,
    "ret": _return,
    "call": _call,
}
OPCODES = (*_READERS, *EXCEPTIONS, "callbr")
