"""Reads one operand."""

from __future__ import annotations

from typing import Final

from ...errors import did_you_mean
from ..floats import FLOAT_BITS, parse_float
from ..operands import (
    FLOAT_PREDICATES,
    INT_PREDICATES,
    Imm,
    IntConst,
    IntrinsicRef,
    Operand,
    ShuffleMask,
    Symbol,
    TableRef,
    Verbatim,
)
from ..registers import DEF, REGISTER_FLAGS, Reg, RegMask, RegRef
from .scope import Scope
from .words import Malformed, inside, integer, is_number, natural, quoted, read_name, scalar_bits, split_offset

_UNREAD: Final = ("!", "<mcsymbol", "blockaddress", "target-index", "liveout", "dbg-instr-ref", "lanemask")
_BOOLEANS: Final = {"true": 1, "false": 0}


def read_numbered_result(scope: Scope, text: str) -> Reg | None:
    """One such as `%7:_(s32)`. For any other text, nothing has been read."""
    end = 1
    while end < len(text) and ord("0") <= ord(text[end]) <= ord("9"):
        end += 1
    if not (1 < end < len(text) and ord(text[0]) == ord("%") and ord(text[end]) == ord(":")):
        return None
    annotation = scope.annotations.get(text[end + 1 :])
    if annotation is None:
        return None
    reg = scope.numbered(text[:end])
    annotation.apply(reg)
    return reg


def read_result(scope: Scope, text: str) -> Operand:
    name, colon, annotation = text.partition(":")
    if colon and name.startswith("%") and name[1:].isalnum():
        reg = scope.virtual(name)
        scope.annotate(reg, annotation)
        return reg
    operand = _register(scope, text)
    if isinstance(operand, RegRef):
        operand.flags |= DEF
    return operand


def read_operand(scope: Scope, text: str) -> Operand:
    found = scope.known.get(text)
    if found is None:
        found = scope.known[text] = _operand(scope, text)
    return found


def _operand(scope: Scope, text: str) -> Operand:
    if not text:
        raise Malformed("expected a machine operand")
    first = text[0]
    if first == "%":
        return _local(scope, text)
    if first == "-" or first.isdigit():
        return Imm(integer(text))
    if first == "@" or first == "&":
        return _address(scope, text, "")
    word, _, rest = text.partition(" ")
    if first == "$" or text == "_" or word in REGISTER_FLAGS:
        return _register(scope, text)
    if first == "i" and is_number(word[1:]):
        rest = rest.strip()
        return IntConst(_BOOLEANS[rest] if rest in _BOOLEANS else integer(rest), scalar_bits(word[1:]))
    if word in FLOAT_BITS:
        try:
            return parse_float(word, rest.strip())
        except ValueError:
            raise Malformed(f"{quoted(rest.strip())} is not exactly a value of the type {word}", rest) from None
    if text.startswith(_UNREAD):
        return Verbatim(text)
    return _keyword(scope, text.partition("(")[0].rstrip(), text)


def _local(scope: Scope, text: str) -> Operand:
    table, dot, rest = text.partition(".")
    if dot:
        if table == "%bb":
            return scope.block(text)
        if table in ("%stack", "%fixed-stack"):
            return scope.stack_object(text)
        if table == "%subreg":
            return scope.sub_index(rest)
        if table in ("%const", "%jump-table"):
            return _address(scope, text, "")
    return _register(scope, text)


def _keyword(scope: Scope, keyword: str, text: str) -> Operand:
    if keyword in ("intpred", "floatpred"):
        predicates = INT_PREDICATES if keyword == "intpred" else FLOAT_PREDICATES
        if inside(text) not in predicates:
            raise Malformed(f"invalid predicate {quoted(inside(text))}; use {', '.join(predicates)}", text)
        return predicates[inside(text)]
    if keyword == "shufflemask":
        lanes = [lane.strip() for lane in inside(text).split(",")]
        return ShuffleMask([-1 if lane in ("undef", "-1") else natural(lane, "a lane or 'undef'") for lane in lanes])
    if keyword == "intrinsic":
        return _intrinsic(scope, read_name(inside(text).removeprefix("@")))
    if keyword == "target-flags":
        flags, _, rest = text[len(keyword) :].partition(")")
        return _address(scope, rest.strip(), flags.lstrip("( "))
    if keyword == "CustomRegMask":
        names = inside(text).replace(",", " ").split()
        return RegMask(f"{keyword}({','.join(names)})", frozenset([scope.physical(name) for name in names]))
    masks = scope.machine.registers.masks
    if text not in masks:
        raise Malformed(f"expected a machine operand, not {quoted(text)}", text)
    return masks[text]


def _intrinsic(scope: Scope, name: str) -> Operand:
    intrinsics = scope.machine.intrinsics
    stem = name[:200]
    while stem:
        found = intrinsics.find(stem)
        if found is not None:
            return IntrinsicRef(found)
        stem, _, suffix = stem.rpartition(".")
        if not _is_type_suffix(suffix):
            break
    raise Malformed(f"unknown intrinsic {quoted(name)}{did_you_mean(name, intrinsics.names())}", name)


def _is_type_suffix(suffix: str) -> bool:
    element = suffix[1:].lstrip("0123456789") if suffix.startswith("v") else suffix
    return element.rstrip("0123456789") in ("p", "i", "f", "bf") and element[-1].isdigit()


def _address(scope: Scope, text: str, target_flags: str) -> Operand:
    base, offset = split_offset(text)
    if base.startswith(("@", "&")):
        return Symbol(read_name(base[1:]), base[0] == "&", offset, target_flags)
    table, _, number = base.partition(".")
    if table not in ("%const", "%jump-table"):
        raise Malformed(f"expected a symbol or a table's entry, not {quoted(text)}", text)
    index = natural(number, "an index")
    if table == "%jump-table":
        if index not in scope.jump_tables:
            raise Malformed(f"use of undefined jump table {quoted(base)}", base)
        index = scope.jump_tables[index]
    elif "constants" not in scope.function.sections:
        raise Malformed(f"use of undefined constant {quoted(base)}", base)
    return TableRef(table[1:], index, offset, target_flags)


def _register(scope: Scope, text: str) -> Operand:
    flags = 0
    word, _, rest = text.partition(" ")
    while word in REGISTER_FLAGS:
        if flags & REGISTER_FLAGS[word]:
            raise Malformed(f"duplicate '{word}' register flag", text)
        flags |= REGISTER_FLAGS[word]
        text = rest.lstrip()
        word, _, rest = text.partition(" ")
    tied_to = -1
    if "(tied-def" in text:
        text, _, tie = text.partition("(tied-def")
        number, _, rest = tie.partition(")")
        text, tied_to = text + rest, natural(number.strip(), "an operand's number")
    end = len(text.partition(":")[0].partition("(")[0])
    name, dot, sub = text[:end].rstrip().partition(".")
    reg: Reg
    if name.startswith("%"):
        reg = scope.virtual(name)
        scope.annotate(reg, text[end:].removeprefix(":"))
    elif text[end:] or dot:
        raise Malformed("only a virtual register has a class, a type or a sub-register index", text)
    else:
        reg = scope.physical(name)
    if flags or dot or tied_to >= 0:
        return RegRef(reg, flags, scope.sub_index(sub) if dot else None, tied_to)
    return reg
