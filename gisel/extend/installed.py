"""The targets that other packages register. Reading entry points is slow, so this is imported only when needed."""

from __future__ import annotations

import os
import sys
from importlib.machinery import PathFinder
from importlib.metadata import EntryPoint, entry_points

from ..describe.target import Target
from ..errors import Error
from ..faults import TRACEBACK_VARIABLE, cause_of, note_users_code, users_fault

GROUP = "gisel.targets"


def names() -> list[str]:
    return sorted(entry_points(group=GROUP).names)


def find(name: str) -> Target | None:
    entries = list(entry_points(group=GROUP, name=name))
    if len({entry.value for entry in entries}) > 1:
        raise Error(f"several packages register the target '{name}'", notes=list(map(_origin, entries)))
    return _load(entries[0]) if entries else None


def working() -> list[Target]:
    """One that is broken is only warned of, as the run may be for another."""
    found = []
    for name in names():
        try:
            found.append(find(name))
        except Error as error:
            print(error.as_warning(), file=sys.stderr)
    return list(filter(None, found))


def _load(entry: EntryPoint) -> Target:
    try:
        # Known before the import, so that a failure in it finds its line.
        if spec := PathFinder.find_spec(entry.module.partition(".")[0]):
            for path in spec.submodule_search_locations or [spec.origin or os.devnull]:
                note_users_code(path)
        target = entry.load()
    except (Exception, SystemExit) as failure:
        if os.environ.get(TRACEBACK_VARIABLE):
            raise
        error = users_fault(failure) or Error(cause_of(failure))
        error.message = f"cannot load the target '{entry.name}': {error.message}"
        error.notes.append(_origin(entry))
        raise error from failure
    if not isinstance(target, Target):
        fault = f"must name a Target, not a {type(target).__name__}"
    elif target.name != entry.name:
        fault = f"names a target that calls itself '{target.name}'"
    else:
        return target
    raise Error(f"the entry point '{entry.name}' {fault}", notes=[_origin(entry)])


def _origin(entry: EntryPoint) -> str:
    return f"the package {entry.dist.name if entry.dist else '?'} registers it as '{entry.name} = {entry.value}'"
