"""The assembly syntax that both cores share. Each core's `syntax` module adds its differences and calls `syntax`."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from importlib import import_module

from gisel.describe.syntax import Format, Syntax
from gisel.describe.target import Target

from .bundles import FILLERS
from .families import FAMILIES
from .spelling import Family, spellings

_REGISTER_NAMES = {f"l{n}": f"r{2 * n + 1}:r{2 * n}" for n in range(16)} | {f"d{n}_3d": f"d{n}" for n in range(4)}


def syntax(
    target: Target,
    tables: Sequence[str],
    families: Mapping[str, Family],
    alternatives: Mapping[str, Sequence[str]],
    formats: Iterable[Format],
) -> Syntax:
    """Spells what the modules in `tables` declare. A core's `families` add to the shared ones, or replace them."""
    declared = (each for table in tables for each in import_module(table, target.package).declarations(target))
    return Syntax(
        spellings(declared, FAMILIES, families),
        alternatives=alternatives,
        formats=formats,
        fillers=FILLERS,
        idle="NOP",
        register_names=_REGISTER_NAMES,
        alignment=16,
    )
