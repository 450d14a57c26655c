"""Carries NumPy's values into a run of a kernel, and out of it."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from ..emulate.plain import Argument, Outcome
from ..errors import Error
from .conversions import described, lane_of
from .types import Numbers, Pointer, Type


def checked(value: object, type: Type, name: str) -> Argument:
    """What has no dtype of its own, such as a struct, may lie in any array."""
    content = type.pointee if isinstance(type, Pointer) else type
    dtype = content.dtype if isinstance(content, Numbers) else None
    if isinstance(type, Numbers) and not type.lanes:
        try:
            number = lane_of(type, value)
        except Error as error:
            raise Error(f"'{name}' must be {type}: {error.message}") from None
        return number if isinstance(number, int) else np.array(number, dtype)
    if not isinstance(value, np.ndarray) or not value.ndim or dtype not in (None, value.dtype.newbyteorder("=")):
        found = f"one of {value.dtype}" if isinstance(value, np.ndarray) and value.ndim else described(value)
        raise Error(f"'{name}' is {type}, so it needs an array{f' of {dtype}' if dtype else ''}, not {found}")
    if isinstance(type, Numbers) and value.nbytes != type.size:
        raise Error(f"'{name}' is {type}, so it needs an array of {type.size} bytes, not {value.nbytes}")
    return value


def write_back(outcome: Outcome, given: Mapping[str, Any]) -> None:
    names = {position: list(given)[position] for position in outcome.buffers}
    changed = {
        name: new for at, name in names.items() if (new := outcome.buffers[at]).tobytes() != given[name].tobytes()
    }
    for name in changed:
        if not given[name].flags.writeable:
            raise Error(f"the kernel writes to '{name}', which is read-only")
        for other in names.values():
            if other != name and np.shares_memory(given[name], given[other]):
                raise Error(f"the kernel writes to '{name}', which overlaps '{other}'; the emulator keeps them apart")
    for name, new in changed.items():
        given[name][...] = new


def returned(outcome: Outcome, type: Type | None) -> Any:
    """A NumPy scalar or array. What has no dtype is an integer, or bytes if it is a vector."""
    if not isinstance(type, Numbers) or not (type.dtype or type.lanes):
        return outcome.result
    lanes = outcome.result_as(np.uint8)[: (type.bits + 7) // 8].copy().view(type.dtype or np.uint8)
    return lanes if type.lanes else lanes[0]
