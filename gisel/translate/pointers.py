"""What the IR says of an address, and the memory operand that records it."""

from __future__ import annotations

import re

from ..mir.memory import MemoryAccess
from ..mir.types import Type
from ..mir.write.instructions import print_name
from .instructions import ORDERINGS
from .state import Translation
from .values import Attributes, Cursor, Instruction, Value

_MAX_STEPS = 16
_ALIASING = ("!tbaa", "!alias.scope", "!noalias")


def access_of(
    t: Translation, instr: Instruction, address: Value, type: Type, alignment: int, loads: bool, stores: bool
) -> MemoryAccess:
    access = MemoryAccess(type, alignment, loads, stores, _spelled(address))
    access.address_space = address.type.low.address_space
    access.ordering = " ".join(word for word in instr.words if word in ORDERINGS)
    access.metadata = tuple(f"{kind} {instr.metadata[kind]}" for kind in _ALIASING if kind in instr.metadata)
    marks = {"volatile": "volatile" in instr.words, "non-temporal": "!nontemporal" in instr.metadata}
    access.qualifiers = tuple(word for word, holds in marks.items() if holds)
    return access


def _spelled(address: Value) -> str:
    if address.kind in ("local", "global"):
        return ("%ir." if address.kind == "local" else "@") + print_name(address.name)
    space = address.type.low.address_space
    text = re.sub(r'("[^"]*")|(?<=[(\[<]) | (?=[)\]>,])', r"\1", address.name).replace("addrspace (", "addrspace(")
    constant = text or ("null" if address.kind == "zero" else address.kind)
    return "" if address.kind == "int" else f"`ptr {f'addrspace({space}) ' if space else ''}{constant}`"


def origin(t: Translation, address: Value) -> tuple[Value, int | None]:
    """The pointer that an address is derived from, and its distance from that, if it is constant."""
    distance: int | None = 0
    for _ in range(_MAX_STEPS):
        step = t.definer(address)
        if step is None or step.opcode not in ("getelementptr", "bitcast", "addrspacecast"):
            break
        address, type = step.operands[0], step.subject
        for position, index in enumerate(step.operands[1:]):
            offset, type = type.member(index.number) if position else (index.number * type.size, type)
            distance = distance + offset if distance is not None and index.kind == "int" else None
    return address, distance


def is_constant(t: Translation, address: Value) -> bool:
    base = origin(t, address)[0]
    definition = t.ir.definition(base.name) if base.kind == "global" else None
    return definition is not None and definition.kind == "constant"


def is_dereferenceable(t: Translation, address: Value, size: int, alignment: int) -> bool:
    base, distance = origin(t, address)
    if distance is None or distance < 0 or distance % alignment:
        return False
    extent, base_alignment = _extent(t, base)
    return distance + size <= extent and base_alignment >= alignment


def bytes_left(t: Translation, address: Value) -> int | None:
    """From there to the end of its variable, where both are known."""
    base, distance = origin(t, address)
    source = t.definer(base)
    if source is not None and source.opcode == "alloca" and source.operands[0].kind == "int":
        size = source.subject.size * source.operands[0].number
    elif base.kind == "global" and (variable := t.function.module.globals.get(base.name)):
        if variable.initial is None or variable.linkage not in ("external", "internal", "private"):
            return None
        size = variable.size
    else:
        return None
    return None if distance is None else size - distance if 0 <= distance <= size else 0


def _extent(t: Translation, base: Value) -> tuple[int, int]:
    """How many bytes are known to lie at a pointer, and its alignment."""
    if base.kind == "global":
        variable = t.function.module.globals.get(base.name)
        if variable is not None and variable.kind == "variable" and variable.linkage != "extern_weak":
            return variable.size, variable.alignment
    if base.kind != "local":
        return 0, 1
    source = t.definer(base)
    if source is None:
        return _promised(t, t.parameter_attributes[base.name])
    if source.opcode == "alloca":
        return source.subject.size * (source.operands[0].number == 1), source.alignment
    if source.opcode == "call":
        return _promised(t, source.attributes[-1])
    stated = {kind[1:]: t.ir.metadata.get(node, "") for kind, node in source.metadata.items()}
    numbers = {kind: found[1] for kind, text in stated.items() if (found := re.fullmatch(r"!\{i64 (\d+)\}", text))}
    return _promised(t, numbers)


def _promised(t: Translation, attributes: Attributes) -> tuple[int, int]:
    size, alignment = int(attributes.get("dereferenceable", 0)), 1
    for word in ("byval", "byref", "sret"):
        if word in attributes:
            type = Cursor(t.ir.scope, attributes[word]).type()
            size, alignment = size or type.size, type.alignment if word == "sret" else 1
    return size, int(attributes.get("align", alignment))
