"""Remembers answers by a sequence of keys, such as an opcode and its types, without building a tuple to look one up."""

from __future__ import annotations

from typing import Generic, TypeVar

Answer = TypeVar("Answer")


class Memo(Generic[Answer]):
    """A node of a tree: `memo.child(opcode).child(type).answer`."""

    __slots__ = ("_children", "_last_child", "_last_key", "answer")

    def __init__(self) -> None:
        self.answer: Answer | None = None
        self._children: dict[object, Memo[Answer]] = {}
        self._last_key: object = None
        self._last_child: Memo[Answer] | None = None

    def child(self, key: object) -> Memo[Answer]:
        # Most nodes are asked for the same key again and again, and hashing it is most of a look-up.
        found = self._last_child
        if found is not None and key is self._last_key:
            return found
        found = self._children.get(key)
        if found is None:
            found = self._children[key] = Memo()
        self._last_key = key
        self._last_child = found
        return found
