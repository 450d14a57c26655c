"""The words that declare opcodes, instructions and intrinsics. See `signature` for how operands are written."""

from __future__ import annotations

from functools import cache
from importlib import import_module

from ..mir.opcode import INTRINSIC, Constraint, ImmRange, Opcode, Slot
from .signature import slots_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence

    from .target import Target


def opcode(name: str, signature: str, traits: int = 0, *constraints: Constraint) -> Opcode:
    """An opcode whose signature names no target's registers, so that it can be built at once."""
    declared = Opcode(name, *_plain_slots(signature), traits)
    declared.constraints = list(constraints)
    return declared


@cache
def _plain_slots(signature: str) -> tuple[list[Slot], list[Slot]]:
    """A few signatures serve most generic opcodes, which every run declares."""
    return slots_of(signature, lambda _: None)


def signed(bits: int, step: int = 1) -> ImmRange:
    """The immediates of a signed field of `bits` bits that counts in units of `step`."""
    half = 1 << (bits - 1)
    return ImmRange(f"simm{bits}" + (f"x{step}" if step > 1 else ""), -half * step, (half - 1) * step, step)


def unsigned(bits: int, step: int = 1) -> ImmRange:
    return ImmRange(f"uimm{bits}" + (f"x{step}" if step > 1 else ""), 0, ((1 << bits) - 1) * step, step)


def range_named(word: str) -> ImmRange | None:
    """The range that `signed` or `unsigned` gives this name, such as `simm7`, `uimm5` or `simm4x64`."""
    bits, _, step = word[4:].partition("x")
    if word[:4] not in ("simm", "uimm") or not (bits + step).isdigit():
        return None
    return (signed if word[0] == "s" else unsigned)(int(bits), int(step or 1))


class Declaration:
    """One row of a target's table. It stays text until its opcode is first used, which keeps start-up short."""

    __slots__ = ("constraints", "defs", "name", "signature", "ties", "traits", "uses")

    def __init__(
        self, name: str, signature: str, traits: int, defs: str, uses: str, ties: str, constraints: Sequence[Constraint]
    ) -> None:
        self.name = name
        self.signature = signature
        self.traits = traits
        self.defs = defs
        self.uses = uses
        self.ties = ties
        self.constraints = constraints

    def where(self, *constraints: Constraint) -> Declaration:
        """Adds to what the verifier demands of it."""
        self.constraints = (*self.constraints, *constraints)
        return self

    def build(self, target: Target) -> Opcode:
        built = Opcode(self.name, *slots_of(self.signature, target.meaning_of), self.traits)
        built.implicit_defs = [target.registers.physical[name.lower()] for name in self.defs.split()]
        built.implicit_uses = [target.registers.physical[name.lower()] for name in self.uses.split()]
        built.constraints = list(self.constraints)
        for tie in self.ties.split():
            result, _, tied = tie.partition("=")
            position = [slot.name for slot in built.inputs].index(tied)
            built.inputs[position].tied_to = [slot.name for slot in built.results].index(result)
        return built


def instruction(
    name: str, signature: str, traits: int = 0, *, defs: str = "", uses: str = "", ties: str = ""
) -> Declaration:
    """A machine instruction. `defs` and `uses` name its implicit registers; `ties` lists `result=input` pairs."""
    return Declaration(name, signature, traits, defs, uses, ties, ())


def intrinsic(name: str, signature: str, traits: int = 0, *constraints: Constraint) -> Declaration:
    """An intrinsic, by its full name without an overload suffix."""
    return Declaration(name, signature, traits | INTRINSIC, "", "", "", constraints)


class OpcodeTable:
    """A target's opcodes or intrinsics by name.

    Each of `modules` has a function `declarations(target)`. They are imported in turn, and only until the wanted
    name is found, so put the common ones first. No name may be declared twice. `aliases` maps other prefixes that
    names may have to the target's own.
    """

    def __init__(self, target: Target, modules: Sequence[str]) -> None:
        self._target = target
        self.aliases: dict[str, str] = {}
        self._aliased: dict[str, Opcode] = {}
        self._modules = modules
        self._unread = list(modules)
        self._overriding: set[str] = set()
        self._entries: dict[str, Opcode | Declaration] = {}

    def unread_copy(self, target: Target) -> OpcodeTable:
        twin = OpcodeTable(target, self._modules)
        twin.aliases = dict(self.aliases)
        return twin

    def override(self, entry: Opcode) -> None:
        """Adds it, in place of any other of its name."""
        self._entries[entry.name] = entry
        self._overriding.add(entry.name)

    def add(self, *entries: Opcode | Declaration) -> None:
        for entry in entries:
            if entry.name in self._overriding:
                continue
            if entry.name in self._entries:
                raise ValueError(f"{self._target.name} declares {entry.name} twice")
            self._entries[entry.name] = entry

    def find(self, name: str) -> Opcode | None:
        while name not in self._entries and self._unread:
            self._read_next()
        entry = self._entries.get(name)
        if isinstance(entry, Declaration):
            entry = self._entries[name] = entry.build(self._target)
        return entry or self._find_alias(name)

    def _find_alias(self, name: str) -> Opcode | None:
        for prefix, own_prefix in self.aliases.items():
            if name not in self._aliased and name.startswith(prefix):
                own = self.find(own_prefix + name.removeprefix(prefix))
                if own is not None:
                    alias = self._aliased[name] = Opcode(name, own.results, own.inputs, own.traits)
                    alias.own_name, alias.constraints = own.name, own.constraints
        return self._aliased.get(name)

    def names(self) -> list[str]:
        while self._unread:
            self._read_next()
        return list(self._entries)

    def __getitem__(self, name: str) -> Opcode:
        found = self.find(name)
        if found is None:
            raise KeyError(f"{self._target.name} does not declare {name}")
        return found

    def __iter__(self) -> Iterator[Opcode]:
        return (self[name] for name in self.names())

    def _read_next(self) -> None:
        module = import_module(self._unread.pop(0), self._target.package)
        declarations: Callable[[Target], Iterator[Opcode | Declaration]] = module.declarations
        self.add(*declarations(self._target))
