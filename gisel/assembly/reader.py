"""Reads assembly into a module of scheduled functions."""

from __future__ import annotations

from collections.abc import Mapping

from ..describe.target import Target
from ..errors import Error, Source
from ..mir.data import ADDRESS_BYTES, Global
from ..mir.function import Module
from .bodies import Body
from .listing import Listing
from .objects import routines_of, variables_of


def read_assembly(source: Source, target: Target, names: Mapping[str, str] | None = None) -> Module:
    """`names` has the symbols that are to get another name, such as that which they have in the IR."""
    if target.find_module("syntax") is None:
        raise Error(f"{target.name} has no assembly: its pipeline ends in MIR", source)
    listing, module, renamed = Listing(source, target), Module(source, target.name), names or {}
    routines = routines_of(listing)
    homes = {label.name: routine.labels[0].name for routine in routines for label in routine.labels[1:]}
    variables, tables = [], {}
    for variable in variables_of(listing):
        inner = {homes.get(symbol) for _, symbol, _ in variable.addresses}
        if inner <= {None}:
            variables.append(variable)
        elif len(inner) == 1 and _is_table(variable):
            tables[variable.name] = [symbol for _, symbol, _ in variable.addresses]
        else:
            message = f"'{variable.name}' names a label within a function, but is no constant table of its labels"
            raise listing.error(message, listing.lines.get(variable.name, 0))
    for routine in routines:
        module.functions.append(Body(module, routine, target, tables, homes, renamed).function)
        variables.append(Global(routine.labels[0].name, 1, 1, True))
        variables[-1].kind = "function"
    for name, binding in listing.bindings.items():
        if binding == "weak" and name not in listing.lines:
            variables.append(Global(name, 0, 1))
    for each in variables:
        is_undefined = each.name in listing.bindings and each.name not in listing.lines
        each.linkage = "extern_weak" if is_undefined else listing.bindings.get(each.name, "internal")
        each.name = renamed.get(each.name, each.name)
        each.addresses = [(at, renamed.get(symbol, symbol), addend) for at, symbol, addend in each.addresses]
        module.globals[each.name] = each
    return module


def _is_table(variable: Global) -> bool:
    is_whole = variable.size == ADDRESS_BYTES * len(variable.addresses)
    return is_whole and variable.is_constant and not any(addend for *_, addend in variable.addresses)
