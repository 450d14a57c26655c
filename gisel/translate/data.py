"""A module's variables as bytes and relocations, and the linkage and attributes of all that it names."""

from __future__ import annotations

from functools import lru_cache
from typing import TYPE_CHECKING

from ..errors import Error, Source
from ..mir.data import ADDRESS_BYTES, Global
from ..mir.function import Module
from .module import Definition, IRModule
from .types import Refusal
from .values import Value

if TYPE_CHECKING:
    from ..describe.target import Target

MAX_BYTES = 16 * 2**20
_LINKAGES = "private internal available_externally linkonce linkonce_odr weak weak_odr common appending extern_weak"
_KINDS = {"define": "function", "declare": "function", "alias": "alias"}


def globals_of(ir: IRModule) -> dict[str, Global]:
    found = {}
    for name in ir.headers:
        with ir.blaming(ir.lines.of(name)):
            definition = ir.definition(name)
            assert definition is not None
            found[name] = _global(definition)
    return found


@lru_cache(maxsize=2)
def read_embedded(module: Module, target: Target) -> tuple[IRModule, dict[str, Global]]:
    """The IR in a MIR file, and its globals."""
    try:
        ir = IRModule(Source("", module.ir), target, verify=False)
        return ir, module.globals or globals_of(ir)
    except Error as error:
        quoted = error.source.line(error.line).strip() if error.source else ""
        line = module.source.text.count("\n", 0, max(0, module.source.text.find(quoted))) + 1
        raise Error(f"cannot read the embedded IR: {error.message}", module.source, line) from None


def _global(definition: Definition) -> Global:
    attributes, type, kind = definition.attributes, definition.type, _KINDS.get(definition.kind, "variable")
    size, alignment = (type.size, type.alignment) if kind == "variable" else (1, 1)
    made = Global(definition.name, size, int(attributes.get("align", alignment)), definition.kind != "global")
    made.kind, made.attributes = kind, attributes
    made.linkage = next((word for word in _LINKAGES.split() if word in attributes), "external")
    if definition.initializer is not None and kind == "alias":
        made.addresses = [(0, *symbolic(definition.initializer))]
    elif definition.initializer is not None:
        if size > MAX_BYTES:
            raise Refusal(f"'{definition.name}' is larger than the limit of {MAX_BYTES // 2**20} MiB")
        image = bytearray(size)
        _write(definition.initializer, image, 0, made.addresses)
        made.initial = bytes(image)
        while type.element is not type:
            type = type.element
        made.unit = type.size if type.size in (1, 2) else made.unit
    return made


def _write(value: Value, image: bytearray, offset: int, addresses: list[tuple[int, str, int]]) -> None:
    type = value.type
    if value.kind in ("zero", "undef", "poison"):
        return
    if value.kind == "string":
        image[offset : offset + len(value.data)] = value.data
    elif value.kind == "aggregate" and (type.is_aggregate or type.low.lane_bits == 8 * type.element.size):
        for index, item in enumerate(value.items):
            _write(item, image, offset + type.member(index)[0], addresses)
    else:
        symbol, number = symbolic(value)
        if not symbol:
            size = type.low.size_in_bytes
            image[offset : offset + size] = (number % (1 << type.low.bits)).to_bytes(size, "little")
        elif type.size >= ADDRESS_BYTES:
            addresses.append((offset, symbol, number))
        else:
            raise Refusal(f"the address of '{symbol}' does not fit in {type.low.bits} bits")


def symbolic(value: Value) -> tuple[str, int]:
    """A constant as a symbol, or none, plus a number."""
    expression = value.expression
    if value.kind == "aggregate":
        lanes, bits = [symbolic(item) for item in value.items], value.type.low.lane_bits
        if any(symbol for symbol, _ in lanes):
            raise Refusal("a vector of addresses is not supported as an initializer")
        return "", sum(number % (1 << bits) << bits * lane for lane, (_, number) in enumerate(lanes))
    if expression is None:
        return value.name, value.number
    (symbol, number), *others = map(symbolic, expression.operands)
    if expression.opcode in ("ptrtoint", "ptrtoaddr", "inttoptr", "addrspacecast", "bitcast", "trunc"):
        return symbol, number if symbol else number % (1 << expression.operands[0].type.low.bits)
    if expression.opcode == "getelementptr" and not any(name for name, _ in others):
        type = expression.subject
        for position, (_, index) in enumerate(others):
            step, type = type.member(index) if position else (index * type.size, type)
            number += step
        return symbol, number
    if expression.opcode == "add" and not (symbol and others[0][0]):
        return symbol or others[0][0], number + others[0][1]
    if expression.opcode == "sub" and others[0][0] in ("", symbol):
        return "" if others[0][0] else symbol, number - others[0][1]
    raise Refusal(f"an initializer's '{expression.opcode}' is not one address plus a number")
