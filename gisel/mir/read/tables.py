"""Reads the tables that stand before a function's body: registers, live-ins, the frame and jump tables."""

from __future__ import annotations

from collections.abc import Callable

from ..function import Function
from ..memory import StackObject
from ..schema import FIXED_STACK_ROW, FRAME_INFO, STACK_ROW
from .documents import Section
from .nodes import Node, node_of
from .scope import Scope
from .words import Malformed, alignment, integer, natural


def read_tables(scope: Scope, sections: dict[str, Section]) -> None:
    for key, read_row in (
        ("registers", _register),
        ("liveins", _live_in),
        ("fixedStack", _fixed_stack_object),
        ("stack", _stack_object),
    ):
        if key in sections:
            _read_rows(scope, node_of(sections[key]), read_row)
    if len(scope.function.fixed_stack) > 1:
        _turn_fixed_objects_round(scope.function)
    if "frameInfo" in sections:
        scope.function.frame_info = _texts(node_of(sections["frameInfo"]), list(FRAME_INFO))
        if not scope.function.frame_info.get("maxAlignment", "1").isdecimal():
            raise sections["frameInfo"].error("expected a number as 'maxAlignment'")
    if "jumpTable" in sections:
        fields = node_of(sections["jumpTable"]).fields(("kind", "entries"))
        if "kind" in fields:
            scope.function.jump_table_kind = fields["kind"].scalar()
        if "entries" in fields:
            _read_rows(scope, fields["entries"], _jump_table)


def _read_rows(scope: Scope, table: Node, read_row: Callable[[Scope, Node], None]) -> None:
    for row in table.rows():
        try:
            read_row(scope, row)
        except Malformed as fault:
            raise row.blamed_for(fault) from None


def _texts(row: Node, known: list[str]) -> dict[str, str]:
    return {key: value.scalar() for key, value in row.fields(known).items()}


def _register(scope: Scope, row: Node) -> None:
    fields = _texts(row, ["id", "class", "preferred-register", "flags"])
    scope.annotate(scope.declare_virtual(natural(fields.get("id", ""), "an id")), fields.get("class", "_"))


def _live_in(scope: Scope, row: Node) -> None:
    fields = _texts(row, ["reg", "virtual-reg"])
    copy = scope.virtual(fields["virtual-reg"]) if fields.get("virtual-reg") else None
    scope.function.live_ins.append((scope.physical(fields.get("reg", "")), copy))


def _stack_object(scope: Scope, row: Node) -> None:
    _add_object(scope, _texts(row, list(STACK_ROW)), "stack", scope.function.stack)


def _fixed_stack_object(scope: Scope, row: Node) -> None:
    _add_object(scope, _texts(row, list(FIXED_STACK_ROW)), "fixed-stack", scope.function.fixed_stack)


def _turn_fixed_objects_round(function: Function) -> None:
    """LLVM prints them in the reverse of the order in which it reads them, and CHECK lines have those numbers."""
    start = function.variable_arguments()
    function.set_fixed_stack(function.fixed_stack[::-1])
    if start is not None and start.is_fixed:
        function.start_variable_arguments_at(start)


def _add_object(scope: Scope, fields: dict[str, str], kind: str, objects: list[StackObject]) -> None:
    reference = f"%{kind}.{natural(fields.pop('id', ''), 'an id')}"
    if reference in scope.stack:
        raise Malformed(f"redefinition of stack object '{reference}'")
    size, aligned = natural(fields.pop("size", "0"), "a size"), fields.pop("alignment", "0")
    offset = integer(fields.pop("offset", "0"), "an offset")
    added = StackObject(len(objects), size, 1 if aligned == "0" else alignment(aligned), kind != "stack", offset)
    added.name = fields.pop("name", "")
    added.details = fields
    objects.append(added)
    scope.stack[reference] = added


def _jump_table(scope: Scope, row: Node) -> None:
    fields = row.fields(("id", "blocks"))
    number = natural(fields["id"].scalar() if "id" in fields else "", "an id")
    if number in scope.jump_tables:
        raise Malformed(f"redefinition of jump table '%jump-table.{number}'")
    scope.jump_tables[number] = len(scope.function.jump_tables)
    targets = fields["blocks"].rows() if "blocks" in fields else []
    scope.function.jump_tables.append([scope.block(target.scalar()) for target in targets])
