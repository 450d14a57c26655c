"""Prints a module's variables, constructors and aliases."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..mir.data import ADDRESS_BYTES, CONSTRUCTORS, DEFAULT_PRIORITY, DESTRUCTORS, Global, prioritized
from .symbols import Symbols, aligning, section
from .words import commented, quoted_bytes, shown_name

_ARRAYS = {CONSTRUCTORS: "init_array", DESTRUCTORS: "fini_array"}
_SECTION_KINDS = {"bss": "nobits", "note": "note", **{kind: kind for kind in _ARRAYS.values()}}
_DIRECTIVES = {1: ".byte", 2: ".short", 4: ".word"}
_LONG_ZEROS = re.compile(rb"\0{64,}")


def variable_lines(symbols: Symbols, apart: bool) -> Iterator[str]:
    """`apart` gives each variable a section of its own."""
    emitted = [each for each in symbols.globals.values() if each.linkage != "available_externally"]
    variables = [each for each in emitted if each.initial is not None and not each.name.startswith("llvm.")]
    # A section has one set of flags, whatever shares it.
    writable = {each.attributes.get("section") for each in variables if not each.is_constant}
    for variable in variables:
        shares_writable_section = variable.attributes.get("section", "") in writable
        yield from _variable(variable, symbols, _section_of(variable, symbols, shares_writable_section, apart))
    for name, kind in _ARRAYS.items():
        for priority, function, key in prioritized(symbols.globals[name]) if name in symbols.globals else ():
            owner = symbols.globals.get(key)
            # The module that defines a variable also initializes it.
            if owner is None or owner.kind != "variable" or owner.initial is not None:
                suffix = "" if priority == DEFAULT_PRIORITY else f".{priority}"
                yield section(f".{kind}{suffix}", "aw", kind, symbols.group(owner))
                yield from (aligning(ADDRESS_BYTES), f"\t.word\t{symbols.written(function)}")
    for each in emitted:
        if each.kind == "alias" or each.linkage == "extern_weak":
            yield from symbols.binding(each)
        if each.kind == "alias":
            yield f"\t.set\t{symbols.written(each.name)}, {symbols.written(*each.addresses[0][1:])}"


def _variable(variable: Global, symbols: Symbols, placing: str) -> Iterator[str]:
    symbol = symbols.written(variable.name)
    yield commented(f"\t.type\t{symbol},@object", f"@{shown_name(variable.name)}")
    if variable.linkage == "common":
        yield f"\t.comm\t{symbol},{variable.size},{variable.alignment}"
    else:
        yield placing
        yield from symbols.binding(variable)
        yield from [aligning(variable.alignment)] * (variable.alignment > 1)
        yield f"{symbol}:"
        yield from _contents(variable, symbols)
        yield f"\t.size\t{symbol}, {variable.size}"
    yield ""


def _section_of(variable: Global, symbols: Symbols, shares_writable_section: bool, apart: bool) -> str:
    name, is_writable, group = variable.attributes.get("section"), not variable.is_constant, symbols.group(variable)
    if name:
        is_writable = shares_writable_section
    else:
        is_zero = not variable.addresses and _is_zero(variable.initial or b"")
        name = ".rodata" if variable.is_constant else ".bss" if is_zero else ".data"
        # Some linkers take a variable's alignment from its section, so Peano has a section for each.
        name += f".{variable.name}" if group or apart else f".align.{variable.alignment}" if is_writable else ""
    kind = _SECTION_KINDS.get(name.split(".")[1] if name.startswith(".") else "", "progbits")
    return section(name, "aw" if is_writable else "a", kind, group)


def _contents(variable: Global, symbols: Symbols) -> Iterator[str]:
    image, start = variable.initial or b"", 0
    for offset, symbol, addend in variable.addresses:
        yield from _numbers(image[start:offset], variable.unit)
        yield f"\t.word\t{symbols.written(symbol, addend)}"
        start = offset + ADDRESS_BYTES
    yield from _numbers(image[start:], variable.unit)


def _numbers(data: bytes, unit: int) -> Iterator[str]:
    start = 0
    for zeros in _LONG_ZEROS.finditer(data):
        first, last = zeros.start() + -zeros.start() % unit, zeros.end() - zeros.end() % unit
        yield from _run(data[start:first], unit)
        yield from _run(data[first:last], unit)
        start = last
    yield from _run(data[start:], unit)


def _run(data: bytes, unit: int) -> Iterator[str]:
    if _is_zero(data):
        yield from [f"\t.space\t{len(data)}"] * bool(data)
    elif unit == 1 and len(data) > 1:
        is_string = data.find(0) == len(data) - 1
        yield f"\t.asciz\t{quoted_bytes(data[:-1])}" if is_string else f"\t.ascii\t{quoted_bytes(data)}"
    else:
        whole = len(data) - len(data) % unit
        for at in range(0, whole, unit):
            yield f"\t{_DIRECTIVES[unit]}\t{int.from_bytes(data[at : at + unit], 'little')}"
        yield from (f"\t.byte\t{byte}" for byte in data[whole:])


def _is_zero(data: bytes) -> bool:
    return data.count(0) == len(data)
