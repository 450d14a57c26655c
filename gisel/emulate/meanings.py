"""The words that say what an opcode or an intrinsic does, and a target's table of them."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from importlib import import_module

import attrs

from ..describe.target import Target
from ..mir.opcode import Opcode
from .floats import F16, Format
from .layout import ARGUMENT_ROOM, STACK
from .values import Value

Results = Value | Sequence[Value] | None
Behaviour = Callable[..., Results]
"""Takes a `Step`, then the instruction's explicit inputs. Gives its results."""

DOCUMENTED, INFERRED, OPAQUE = BASES = ("documented", "inferred", "opaque")

_GENERIC = ("pseudo", "integers", "bits", "control", "memory", "vectors", "floats", "environment")


@attrs.frozen
class Meaning:
    """`names` are separated by spaces. One that starts with a dot is an intrinsic of the target: `.clb`."""

    names: str
    behaviour: Behaviour
    basis: str
    reason: str = ""


def documented(names: str, behaviour: Behaviour, source: str = "") -> Meaning:
    return Meaning(names, behaviour, DOCUMENTED, source)


def inferred(names: str, behaviour: Behaviour, evidence: str) -> Meaning:
    return Meaning(names, behaviour, INFERRED, evidence)


def opaque(names: str, behaviour: Behaviour, unknown: str) -> Meaning:
    """For a behaviour built on `uninterpreted`: it checks wiring and order, but its values are not the hardware's."""
    return Meaning(names, behaviour, OPAQUE, unknown)


@attrs.define(eq=False)
class Semantics:
    """What a target's `semantics` module builds.

    Each of `modules` has a function `meanings(target)`. They are imported in turn, only until the wanted name is found.
    `starts` lists the valid values of control registers; a plain run takes the first. `float_starts` fixes some of them
    for code with generic float operations. `half` is the format of a 16-bit float. `kept_bits` has the widths of the
    registers that keep only the low bits of a word, and read as zero above them. `routine_masks` names
    the register masks of the runtime routines that preserve more than other functions do.
    """

    target: Target
    modules: Sequence[str]
    stack_pointer: str
    link_register: str
    stack_grows_up: bool = False
    starts: Mapping[str, Sequence[int]] = attrs.Factory(dict)
    float_starts: Mapping[str, int] = attrs.Factory(dict)
    half: Format = F16
    kept_bits: Mapping[str, int] = attrs.Factory(dict)
    routine_masks: Mapping[str, str] = attrs.Factory(dict)
    _found: dict[str, Meaning] = attrs.field(init=False, factory=dict)
    _unread: Iterator[str] = attrs.field(init=False)

    def __attrs_post_init__(self) -> None:
        self._unread = iter([*(f"{__package__}.generic.{name}" for name in _GENERIC), *self.modules])

    @property
    def stack_start(self) -> int:
        return STACK.start + ARGUMENT_ROOM if self.stack_grows_up else STACK.stop - ARGUMENT_ROOM

    def find(self, operation: Opcode) -> Meaning | None:
        while operation.own_name not in self._found and (module := next(self._unread, None)):
            self.add(*import_module(module, self.target.package).meanings(self.target))
        return self._found.get(operation.own_name)

    def override(self, operation: Opcode, meaning: Meaning) -> None:
        self._found[operation.own_name] = meaning

    def add(self, *meanings: Meaning) -> None:
        """The first meaning of a name counts, so a core lists its differences before what it shares."""
        for meaning in meanings:
            for name in meaning.names.split():
                self._found.setdefault(f"llvm.{self.target.name}{name}" if name[0] == "." else name, meaning)


def semantics_of(target: Target) -> Semantics:
    return target.table("semantics", Semantics)


class Unsupported(Exception):
    """The code cannot be run. The message names the opcode."""
