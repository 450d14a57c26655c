"""PHIs of offsets, sizes and counts. Each keeps its incoming blocks."""

from __future__ import annotations

from collections.abc import Callable

from gisel.combine.combiner import Combiner
from gisel.combine.matching import made_by, readers
from gisel.combine.rules import Combines, Rewrite
from gisel.generic import opcodes as g
from gisel.generic.queries import constant_of
from gisel.mir.instruction import Instr
from gisel.mir.registers import Reg
from gisel.mir.types import S32

from ..legality.types import S20

RULES = Combines()

_MOST_LOOKED_AT = 256
"""A search through connected PHIs that meets more instructions than this gives up."""


def _loop(before: str, head: str, rest: str) -> str:
    return f"{before}; BR(1); block; {head}; {rest}; BRCOND(ICMP.s1(eq, LOAD.s32(q.p0), s32(0)), 1); block"


def _border(phi: Instr, neighbours: Callable[[Instr], list[Instr | None]]) -> list[Instr] | None:
    """What is reached from it through any number of PHIs."""
    seen, pending = {phi}, [phi]
    found: list[Instr] = []
    while pending:
        for each in neighbours(pending.pop()):
            if each is None or len(seen) > _MOST_LOOKED_AT:
                return None
            if each not in seen:
                seen.add(each)
                (pending if each.opcode is g.G_PHI else found).append(each)
    return found


def _final_readers(phi: Instr) -> list[Instr] | None:
    return _border(phi, lambda each: [*readers(each.reg(0))] if len(each.reg(0).users) <= _MOST_LOOKED_AT else [None])


def _survives_narrowing(origin: Instr) -> bool:
    """A negative constant does not: the narrow value comes back with zeros above it."""
    if origin.opcode is g.G_CONSTANT:
        return constant_of(origin.reg(0)) in range(1 << S20.bits - 1)
    return origin.opcode is g.G_IMPLICIT_DEF or (origin.opcode is g.G_ZEXT and origin.type(1) is S20)


def _narrowed(phi: Instr, c: Combiner) -> Rewrite:
    if any(source.definition is None for source in phi.sources):
        return None

    def truncated(source: Reg) -> Reg:
        for user in source.users if len(source.users) <= _MOST_LOOKED_AT else ():
            if user.opcode is g.G_TRUNC and user.type(0) is S20 and c.dominates(user, phi):
                return user.reg(0)
        assert source.definition is not None
        c.after_definition(source.definition)
        return c.insert(g.G_TRUNC, [c.new(S20)], [source]).reg(0)

    def rewrite() -> None:
        old, new = phi.reg(0), c.new(S20)
        phi.set_reg(0, new)
        c.after_definition(phi)
        c.insert(g.G_ZEXT, [old], [new])
        for index in range(1, len(phi.operands), 2):
            phi.set_reg(index, truncated(phi.reg(index)))

    return rewrite


@RULES.on(g.G_PHI, example=_loop("a = COPY(x)", "i = PHI(a, 0, b, 1)", "b = ZEXT(ADD.s20(TRUNC(i), 1)); XOR(b, y)"))
def phi_of_offsets(phi: Instr, c: Combiner) -> Rewrite:
    """It can stay in an address register if nothing reads the upper 12 bits, or they are always zero."""
    users = _final_readers(phi) if phi.type(0) is S32 else None
    kept = [user.type(0).bits if user.opcode is g.G_TRUNC else S32.bits for user in users or ()]
    if S20.bits not in kept:
        return None
    if max(kept) > S20.bits:
        origins = _border(phi, lambda each: [source.definition for source in each.sources])
        if origins is None or not all(map(_survives_narrowing, origins)):
            return None
    return _narrowed(phi, c)


@RULES.on(g.G_PHI, example=_loop("a = IMPLICIT_DEF.s20()", "i = PHI.s20(a, 0, b, 1)", "b = OR.s20(i, x); COPY.s20(b)"))
def undefined_offset(phi: Instr, c: Combiner) -> Rewrite:
    """The fields of a 2D or 3D iterator are allocated together, which needs each to be defined on every path."""
    for index in range(1, len(phi.operands), 2) if phi.type(0) is S20 else ():
        if undefined := made_by(phi.reg(index), g.G_IMPLICIT_DEF):
            break
    else:
        return None

    def define() -> None:
        c.before(undefined)
        phi.set_reg(index, c.constant(S20, 0))

    return define
