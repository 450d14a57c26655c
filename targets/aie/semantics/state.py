"""Reading and writing the control and status registers by number."""

from collections.abc import Iterator, Sequence

import numpy as np

from gisel.describe.target import Target
from gisel.emulate.arrays import Array
from gisel.emulate.meanings import Meaning, documented
from gisel.emulate.step import Step
from gisel.emulate.values import Value, choose, undefined

from .names import numbered_registers

_HEADERS = "the numbers in Peano's headers"


def meanings(target: Target) -> Iterator[Meaning]:
    names = [name.lower() for name in numbered_registers(target)]

    def get(x: Step, index: Value) -> Value:
        result = undefined(32)
        for name, is_named in _named(x, names, index):
            result = choose(is_named, x.read(name), result)
        return result

    def set_(x: Step, index: Value, value: Value) -> None:
        for name, is_named in _named(x, names, index):
            x.write(name, value if is_named.all() else choose(is_named, value, x.read(name)), observed=True)

    yield documented(".get.ctrl.reg .get.status.reg", get, _HEADERS)
    yield documented(".set.ctrl.reg .set.status.reg", set_, _HEADERS)


def _named(x: Step, names: Sequence[str], index: Value) -> Iterator[tuple[str, Array]]:
    """Each register that `index` names, with the samples in which it does."""
    x.require_defined(index, "has an undefined register number")
    x.fault(index.data >= len(names), "names no control or status register")
    for number in np.unique(index.data[index.data < len(names)]).tolist():
        yield names[number], index.data == number
