"""Prints the YAML around the code: the IR module, and each function's attributes and tables."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Final

from ..function import Function, Module
from ..machine import Machine
from ..memory import StackObject
from ..registers import DEF, Reg, RegRef
from ..schema import FIXED_STACK_ROW, FRAME_INFO, PROPERTIES, STACK_ROW, UNREAD_SECTIONS
from .blocks import print_body
from .instructions import class_or_bank, decimal, print_name

_WRAP_COLUMN: Final = 70
_PADDING: Final = " " * 15
_COMPUTED: Final = ("noPhis", "isSSA", "noVRegs", "hasFakeUses")
_ONLY_WHEN_SET: Final = ("scheduled", "hasEHCatchret", "savePoint", "restorePoint", "local-offset")


def print_module_header(module: Module, machine: Machine, function_names: Sequence[str]) -> str:
    """A file without a module gets one that defines its functions. It always names the target that was used."""
    stubs = [f"define void @{print_name(name)}() {{\nentry:\n  unreachable\n}}" for name in function_names]
    lines = (module.ir or "\n\n".join(stubs)).split("\n")
    rest = "\n".join([line for line in lines if not line.startswith(("target datalayout", "target triple"))])
    triple = module.triple if module.triple.partition("-")[0] == machine.name else machine.name
    text = f'target datalayout = "{machine.data_layout}"\ntarget triple = "{triple}"\n\n' + rest.strip("\n")
    return "--- |\n  " + text.replace("\n", "\n  ") + "\n...\n"


def print_function(function: Function, simplify: bool = False) -> str:
    lines = ["---", _field("name", _scalar(function.name)), _field("alignment", str(function.alignment))]
    holding = (function.properties - set(_COMPUTED)) | _computed_properties(function)
    for name in PROPERTIES:
        if name in holding or name in _COMPUTED or not (simplify or name in _ONLY_WHEN_SET):
            lines.append(_field(name, "true" if name in holding else "false"))
    lines += _table("registers", _register_rows(function, simplify), simplify)
    live_ins = [{"reg": repr(reg), "virtual-reg": repr(copy) if copy else ""} for reg, copy in function.live_ins]
    lines += _table("liveins", [_row(row, {"reg": "", "virtual-reg": ""}, simplify) for row in live_ins], simplify)
    lines += _frame_info(function, simplify)
    lines += _table("fixedStack", [_stack_row(each, simplify) for each in function.fixed_stack], simplify)
    lines += _table("stack", [_stack_row(each, simplify) for each in function.stack], simplify)
    for key, default in UNREAD_SECTIONS.items():
        text = function.sections.get(key, "" if simplify else default)
        if text:
            lines.append(f"{key}:{text}" if text.startswith("\n") else _field(key, text))
    lines += _jump_tables(function)
    lines += ["body:             |", print_body(function, simplify) + "...\n"]
    return "\n".join(lines)


def _register_rows(function: Function, simplify: bool) -> list[str]:
    ending = " }" if simplify else ", preferred-register: '', flags: [  ] }"
    return [
        f"  - {{ id: {decimal(reg.number)}, class: {class_or_bank(reg)}{ending}"
        for reg in function.regs
        if not reg.name
    ]


def _computed_properties(function: Function) -> set[str]:
    holding = {"noPhis", "isSSA"} if function.regs else {"noPhis", "isSSA", "noVRegs"}
    for block in function.blocks:
        instr = block.first
        if instr is not None and instr.opcode.name in ("PHI", "G_PHI"):
            holding.discard("noPhis")
        while instr is not None:
            if instr.opcode.name == "FAKE_USE":
                holding.add("hasFakeUses")
            for index in range(instr.result_count):
                result = instr.operands[index]
                if isinstance(result, Reg):
                    if result.is_virtual and result.definition is not instr:
                        holding.discard("isSSA")
                elif isinstance(result, RegRef) and result.flags & DEF and result.sub is not None:
                    holding.discard("isSSA")
            instr = instr.next
    return holding


def _field(key: str, value: str) -> str:
    return f"{key}:{_PADDING[len(key) :]} {value}"


def _scalar(text: str) -> str:
    if text.isascii() and text.replace("_", "a").replace(".", "a").replace("-", "a").isalnum():
        return text
    if text.isprintable():
        return "'" + text.replace("'", "''") + "'"
    return '"' + text.encode("unicode_escape").decode().replace('"', '\\"') + '"'


def _table(key: str, rows: list[str], simplify: bool) -> list[str]:
    if rows:
        return [f"{key}:", *rows]
    return [] if simplify else [_field(key, "[]")]


def _shown(values: dict[str, str], defaults: dict[str, str], simplify: bool) -> list[tuple[str, str]]:
    return [
        (key, _scalar(values.get(key, default)))
        for key, default in defaults.items()
        if values.get(key, default) != default or not (simplify or key in _ONLY_WHEN_SET)
    ]


def _flow(opening: str, items: list[str], closing: str) -> str:
    """A list in brackets, wrapped where LLVM wraps it."""
    lines = [opening]
    for index, item in enumerate(items):
        if index:
            lines[-1] += ", "
            if len(lines[-1]) > _WRAP_COLUMN:
                lines.append(" " * len(opening))
        lines[-1] += item
    return "\n".join(lines) + closing


def _row(values: dict[str, str], defaults: dict[str, str], simplify: bool) -> str:
    return _flow("  - { ", [f"{key}: {value}" for key, value in _shown(values, defaults, simplify)], " }")


def _stack_row(each: StackObject, simplify: bool) -> str:
    values = {"id": str(each.index), "name": each.name, "offset": str(each.offset), "size": str(each.size)}
    values["alignment"] = str(each.alignment)
    return _row(values | each.details, FIXED_STACK_ROW if each.is_fixed else STACK_ROW, simplify)


def _frame_info(function: Function, simplify: bool) -> list[str]:
    widest = max([1, int(function.frame_info.get("maxAlignment", "1")), *[each.alignment for each in function.stack]])
    shown = _shown(function.frame_info | {"maxAlignment": str(widest)}, FRAME_INFO, simplify)
    return ["frameInfo:", *["  " + _field(key, value) for key, value in shown]] if shown else []


def _jump_tables(function: Function) -> list[str]:
    if not function.jump_tables:
        return []
    lines = ["jumpTable:", "  " + _field("kind", _scalar(function.jump_table_kind)), "  entries:"]
    for index, targets in enumerate(function.jump_tables):
        lines.append("    - " + _field("id", str(index)))
        lines.append(_flow("      " + _field("blocks", "[ "), [f"'{block}'" for block in targets], " ]"))
    return lines
