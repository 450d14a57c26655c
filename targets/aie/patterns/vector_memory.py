"""Loads and stores of vectors, accumulators and FIFO buffers. Each core names the instructions."""

from __future__ import annotations

from gisel.generic import opcodes as g
from gisel.select.patterns import Pattern, Piece, Var, bank, cls, const, join, op, part, pattern, transform, width

from .addressing import IMMEDIATE_MODES, MODES, PLAIN, REGISTER_MODES, Mode, offset, ptr, value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from gisel.mir.opcode import Term

_WIDEST_ACCESS = 512
_HALVES = {
    "vec": ("sub_512_lo", "sub_512_hi"),
    "acc": ("sub_512_acc_lo", "sub_512_acc_hi"),
    "fifo": ("sub_lo_fifo", "sub_hi_fifo"),
}
_QUARTERS = (*_HALVES["acc"], *(f"sub_1024_acc_hi_then_{half}" for half in _HALVES["acc"]))
_slot, _sum = Var("slot"), Var("sum")

# The ways to meet an offset, each with the steps that add it first, for want of room in every piece's immediate.
_OFFSET_MODES: dict[Mode, tuple[Term, ...]] = {
    IMMEDIATE_MODES[0]: (),
    Mode("G_AIE_OFFSET_", (), (const(offset),), "", "", offset): (op.PADD_imm_pseudo(ptr, offset).gives(_sum),),
    REGISTER_MODES[0]: (op.PADD_mod_pseudo(ptr, offset).gives(_sum),),
}
_WIDE_MODES = (PLAIN, *_OFFSET_MODES, *(mode for mode in MODES if mode not in _OFFSET_MODES))

Spelling = str | tuple[str, str]
"""An instruction's name with the fields `{dims}` and `{mode}`. A pair gives that of the 2D and 3D forms second."""


class Transfers:
    """How registers of `bits` bits in the bank `home` are loaded and stored: anywhere, and in a stack slot."""

    def __init__(self, home: str, bits: int, load: Spelling, store: Spelling, reload: str, spill: str) -> None:
        self.home = home
        self.bits = bits
        self.names = {"LOAD": load, "STORE": store}
        self.reload = reload
        self.spill = spill

    def patterns(self) -> Iterator[Pattern]:
        held = value(width(self.bits), bank[self.home])
        yield pattern(g.G_LOAD(g.G_FRAME_INDEX(_slot)).gives(held), op[self.reload](_slot))
        yield pattern(g.G_STORE(held, g.G_FRAME_INDEX(_slot)), op[self.spill](value, _slot))
        for mode in (PLAIN, *MODES):
            yield pattern(mode.load(held), *mode.setup, self._step("LOAD", mode, *mode.selected))
            yield pattern(mode.store(held), *mode.setup, self._step("STORE", mode, value, *mode.selected))
        if self.bits == _WIDEST_ACCESS:
            yield from self._in_pieces(_HALVES[self.home])
            if self.home == "acc":
                yield from self._in_pieces(_QUARTERS)

    def _step(self, access: str, mode: Mode, *inputs: object) -> Term:
        name = self.names[access]
        return mode.instruction(name if isinstance(name, str) else name[bool(mode.dims)])(*inputs)

    def _in_pieces(self, indices: tuple[str, ...]) -> Iterator[Pattern]:
        """An access that moves its pointer does so with its lowest piece, which therefore goes last.

        As in Peano, the memory operands are handed out in the order of the instructions, not of their addresses.
        """
        count = len(indices)
        held = value(width(count * self.bits), bank[self.home])
        whole, piece_class = cls[f"{self.home}{count * self.bits}"], cls[f"{self.home}{self.bits}"]
        pieces = {index: Var(index) for index in indices}
        for mode in _WIDE_MODES:
            loads, stores = [], []
            positions = range(count) if mode in _OFFSET_MODES else range(count)[::-1]
            for order, position in enumerate(positions):
                index = indices[position]
                form, address = _piece_address(mode, position * self.bits // 8)
                load = self._step("LOAD", form, *address).gives(pieces[index](piece_class), *form.moved)
                store = self._step("STORE", form, part(value(whole), index).gives(piece_class), *address)
                loads.append(Piece(load, order, count))
                stores.append(Piece(store.gives(*form.moved), order, count))
            setup = _OFFSET_MODES.get(mode, mode.setup)
            yield pattern(mode.load(held), *setup, *loads, join(whole, **pieces))
            yield pattern(mode.store(held), *setup, *stores)


def _piece_address(mode: Mode, distance: int) -> tuple[Mode, tuple[object, ...]]:
    if mode is IMMEDIATE_MODES[0]:
        return PLAIN, (ptr, transform(f"plus_{distance}", _plus(distance))(offset))
    if mode in _OFFSET_MODES:
        return PLAIN, (_sum, distance)
    return (PLAIN, (ptr, distance)) if distance else (mode, mode.selected)


def _plus(distance: int) -> Callable[[int], int]:
    return lambda start: start + distance
