"""Reads the memory operands that follow an instruction's `::`."""

from __future__ import annotations

import re
from typing import Final

from ..memory import MemoryAccess, StackObject, natural_alignment
from ..types import NO_TYPE, Type, scalar
from .scope import Scope
from .words import Malformed, alignment, inside, natural, quoted, read_type, scalar_bits, split_list, split_offset

_ACCESS: Final = re.compile(
    r'((?:(?:volatile|non-temporal|dereferenceable|invariant|"[^"]*")\s+)*)(load\s+store|load|store)\b\s*'
    r'((?:syncscope\("[^"]*"\)\s+)?(?:(?:unordered|monotonic|acquire|release|acq_rel|seq_cst)\s+){0,2})'
    r"(\([^()]*\)|[0-9]+|unknown-size)(?:\s*(?:from|into|on)\s+(.+))?"
)
_BASES: Final = ("%ir.", "@", "stack", "got", "jump-table", "constant-pool", "call-entry ", "custom ", "`")


def read_accesses(scope: Scope, text: str) -> tuple[MemoryAccess, ...]:
    return tuple([_access(scope, piece) for piece in split_list(text)])


def _access(scope: Scope, text: str) -> MemoryAccess:
    pieces = split_list(inside(text)) if text.startswith("(") else [""]
    match = _ACCESS.fullmatch(pieces[0])
    if match is None:
        raise Malformed(f"expected a memory operand such as (load (s32) from %ir.p), not {quoted(text)}", text)
    qualifiers, direction, ordering, size, address = match.groups("")
    type = _accessed_type(scope, size)
    base, offset = split_offset(address)
    access = MemoryAccess(
        type, natural_alignment(type), "load" in direction, "store" in direction, _base(scope, base), offset
    )
    access.qualifiers = tuple(qualifiers.split())
    access.ordering = " ".join(ordering.split())
    metadata = []
    for piece in pieces[1:]:
        word, _, value = piece.partition(" ")
        if word in ("align", "basealign"):
            access.base_alignment = alignment(value.strip())
        elif word == "addrspace":
            access.address_space = natural(value.strip(), "an address space")
        elif word.startswith("!"):
            metadata.append(piece)
        else:
            raise Malformed(f"expected 'align', 'basealign', 'addrspace' or metadata, not {quoted(piece)}", piece)
    access.metadata = tuple(metadata)
    return access


def _accessed_type(scope: Scope, size: str) -> Type:
    if size.startswith("("):
        return read_type(inside(size), scope.machine.pointer_bits)
    return NO_TYPE if size == "unknown-size" else scalar(scalar_bits(str(8 * natural(size, "a size"))))


def _base(scope: Scope, text: str) -> StackObject | str:
    if text.startswith(("%stack.", "%fixed-stack.")):
        return scope.stack_object(text)
    if text in ("", "unknown-address"):
        return ""
    if not text.startswith(_BASES):
        raise Malformed(f"expected an IR value or a stack object as the address, not {quoted(text)}", text)
    return text
