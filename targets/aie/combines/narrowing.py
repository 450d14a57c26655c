"""Loads and stores of 20-bit values, which then go straight to and from the address registers."""

from __future__ import annotations

from gisel.combine.combiner import Combiner
from gisel.combine.matching import made_for_one_use, readers
from gisel.combine.rules import Combines, Rewrite
from gisel.generic import opcodes as g
from gisel.mir.instruction import Instr
from gisel.mir.opcode import Opcode
from gisel.mir.types import S32, Type

from ..legality.types import P0, S20

RULES = Combines()

_TAKE_20_BITS = (g.G_PHI, g.G_PTR_ADD, g.G_STORE, g.G_INTTOPTR, g.G_INTRINSIC, g.G_INTRINSIC_W_SIDE_EFFECTS)
"""Any other reader would have the value widened again."""


def _moves_whole(access: Instr, type: Type) -> bool:
    """A 20-bit access takes an aligned word."""
    if access.type(0) is not type or len(access.memory) != 1:
        return False
    return access.memory[0].type is type and access.memory[0].alignment >= 4 and not access.memory[0].ordering


def _only_read_by(load: Instr, opcode: Opcode, type: Type) -> list[Instr]:
    users = readers(load.reg(0))
    return users if all(user.opcode is opcode and user.type(0) is type for user in users) else []


def _load_instead(load: Instr, casts: list[Instr], c: Combiner) -> None:
    type = casts[0].type(0)
    value = c.insert(g.G_LOAD, [c.new(type)], [load.reg(1)], load.flags, (load.memory[0].piece(0, type),)).reg(0)
    for cast in casts:
        c.replace(cast.reg(0), value)
        c.erase(cast)
    c.erase(load)


@RULES.on(g.G_LOAD, example="PTR_ADD.p0(q, TRUNC.s20(LOAD.s32(p.p0)))")
def load_of_offset(load: Instr, c: Combiner) -> Rewrite:
    casts = _only_read_by(load, g.G_TRUNC, S20) if _moves_whole(load, S32) else []
    if not casts or not all(any(user.opcode in _TAKE_20_BITS for user in cast.reg(0).users) for cast in casts):
        return None
    return lambda: _load_instead(load, casts, c)


@RULES.on(g.G_LOAD, example="INTTOPTR.p0(LOAD.s20(p.p0))")
def load_of_pointer(load: Instr, c: Combiner) -> Rewrite:
    casts = _only_read_by(load, g.G_INTTOPTR, P0) if _moves_whole(load, S20) else []
    return (lambda: _load_instead(load, casts, c)) if casts else None


@RULES.on(g.G_STORE, example="STORE(ZEXT(x.s20), p.p0)")
def store_of_offset(store: Instr, c: Combiner) -> Rewrite:
    """The store clears the rest of the word."""
    extension = made_for_one_use(store.reg(0), g.G_ZEXT)
    if extension is None or extension.type(1) is not S20 or not _moves_whole(store, S32):
        return None

    def narrow() -> None:
        store.memory = (store.memory[0].piece(0, S20),)
        store.set_reg(0, extension.reg(1))

    return narrow
