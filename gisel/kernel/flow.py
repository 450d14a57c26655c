"""Carries a kernel's variables from block to block.

A name is bound to any Python object. Where paths meet, the leaves that differ become one variable of the kernel: the
leaves of lists, tuples and dicts count one by one.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator

from ..errors import Error
from .conversions import expect, usual_type
from .emitter import Ir, current
from .types import Type
from .values import Value, Variable

Bindings = dict[str, object]


def mapped(tree: object, change: Callable[[object], object]) -> object:
    if type(tree) is list or type(tree) is tuple:
        return type(tree)(mapped(each, change) for each in tree)
    if type(tree) is dict:
        return {key: mapped(each, change) for key, each in tree.items()}
    return change(tree)


def _leaves(tree: object) -> list[object]:
    found: list[object] = []
    mapped(tree, found.append)
    return found


def _shape(tree: object) -> str:
    return repr(mapped(tree, lambda leaf: None))


def _rebuilt(tree: object, leaves: Iterator[object]) -> object:
    return mapped(tree, lambda _: next(leaves))


def copied(tree: object, name: str) -> object:
    """With a new variable for each value, so that changing one in place leaves the other alone."""
    return mapped(tree, lambda leaf: Variable.holding(leaf, name) if isinstance(leaf, Value) else leaf)


def _common_type(leaves: Collection[object]) -> Type | None:
    """Python's numbers take the type of the values that they meet."""
    usual = [usual_type(leaf) for leaf in leaves]
    types = {leaf.type for leaf in leaves if isinstance(leaf, Value)} or set(filter(None, usual))
    return types.pop() if len(types) == 1 and None not in usual else None


class Join:
    """A place that paths reach going forward. It is entered after the last has arrived."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._arrivals: list[tuple[Ir, Bindings]] = []

    def arrive(self, block: Ir, bindings: Bindings) -> None:
        """`block` is left without its last jump."""
        self._arrivals.append((block, {name: mapped(tree, lambda leaf: leaf) for name, tree in bindings.items()}))

    def enter(self) -> Bindings | None:
        """None if no path comes here. A name that has no one type on all paths is left out."""
        b = current().b
        if not self._arrivals:
            return None
        (block, bindings), *others = self._arrivals
        if others:
            shared = [name for name in bindings if all(name in each for _, each in others)]
            bindings = {name: tree for name in shared for tree in self._merged(name)}
            block = b.append_basic_block(self.name)
            for source, _ in self._arrivals:
                b.position_at_end(source)
                b.branch(block)
        if block is not b.block:
            b.function.blocks.remove(block)
            b.function.blocks.append(block)
        b.position_at_end(block)
        return bindings

    def _merged(self, name: str) -> Iterator[object]:
        trees = [bindings[name] for _, bindings in self._arrivals]
        if len(set(map(_shape, trees))) > 1:
            return
        merged = []
        for leaves in zip(*map(_leaves, trees), strict=True):
            if all(leaf is leaves[0] for leaf in leaves):
                merged.append(leaves[0])
                continue
            if (type := _common_type(leaves)) is None:
                return
            merged.append(variable := Variable.of(type, name))
            for (block, _), leaf in zip(self._arrivals, leaves, strict=True):
                current().b.position_at_end(block)
                variable.assign(expect(leaf, type, f"'{name}'"))
        yield _rebuilt(trees[0], iter(merged))


class LoopHead:
    """It is built before the body is seen, so it is told which names the body assigns."""

    def __init__(self, bindings: Bindings, assigned: Collection[str]) -> None:
        self._before: Bindings = {}
        self._carriers: dict[str, list[Variable | None]] = {}
        for name, tree in bindings.items():
            leaves = _leaves(tree)
            types = [usual_type(leaf) if name in assigned or _is_held(leaf, tree) else None for leaf in leaves]
            if name not in assigned or None not in types:
                self._before[name] = mapped(tree, lambda leaf: leaf)
                self._carriers[name] = [Variable.of(type, name) if type else None for type in types]
        self._block = current().b.append_basic_block("loop")
        self.jump(bindings)

    def enter(self) -> Bindings:
        current().b.position_at_end(self._block)
        return {name: _rebuilt(tree, self._current(name)) for name, tree in self._before.items()}

    def _current(self, name: str) -> Iterator[object]:
        for leaf, carrier in zip(_leaves(self._before[name]), self._carriers[name], strict=True):
            yield leaf if carrier is None else Variable.holding(carrier, name)

    def jump(self, bindings: Bindings) -> None:
        for name, before in self._before.items():
            if name not in bindings or _shape(bindings[name]) != _shape(before):
                raise Error(f"'{name}' must keep its type and length through the loop")
            for old, new, carrier in zip(_leaves(before), _leaves(bindings[name]), self._carriers[name], strict=True):
                if carrier is not None:
                    carrier.assign(expect(new, carrier.type, f"'{name}', which the loop carries,"))
                elif new is not old:
                    raise Error(f"the loop changes '{name}', which is not made of the kernel's values")
        current().b.branch(self._block)


def _is_held(leaf: object, tree: object) -> bool:
    """A value in a container may be replaced by any function that is given the container."""
    return isinstance(leaf, Value) and leaf is not tree
