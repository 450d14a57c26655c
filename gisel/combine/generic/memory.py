"""Extending loads, and sums of addresses."""

from __future__ import annotations

from ...generic import opcodes as g
from ...generic.queries import constant_behind, has_ordered_access
from ...legalize.query import Query
from ...mir.instruction import Instr
from ...mir.memory import MemoryAccess
from ...mir.opcode import CALLS, LOADS, SIDE_EFFECTS, STORES, Opcode
from ...mir.types import Type, scalar
from ..combiner import Combiner
from ..matching import (
    EXTENSIONS,
    made_by,
    made_for_one_use,
    readers,
    sole_reader,
    unsigned_in,
)
from ..rules import Combines, Rewrite

RULES = Combines()
POINTER_CHAINS = Combines()
"""For a pass that comes after the choice of addressing modes."""

_MOST_PASSED = 20
_EXTENDING_LOADS = {g.G_ANYEXT: g.G_LOAD, g.G_SEXT: g.G_SEXTLOAD, g.G_ZEXT: g.G_ZEXTLOAD}


def _loads_whole_bytes(load: Instr) -> bool:
    if not load.memory or load.memory[0].ordering or not (load.type(0).is_scalar and load.memory[0].type.is_scalar):
        return False
    return load.memory[0].type.bits in (8, 16, 32) and load.type(0).bits in (8, 16, 32)


def _may_load(c: Combiner, opcode: Opcode, type: Type, load: Instr) -> bool:
    return c.allows_access(Query(opcode, [type, load.type(1)], load.memory[0].type, load.memory[0].alignment))


@RULES.on(*_EXTENDING_LOADS.values(), example="a = LOAD.s8(p.p0); SEXT(a); ZEXT.s16(a)")
def extending_load(instr: Instr, c: Combiner) -> Rewrite:
    """The load does the extension that saves most. Its other readers get a truncation of that."""
    loaded = instr.reg(0)
    if not _loads_whole_bytes(instr):
        return None
    is_plain = instr.opcode is g.G_LOAD
    opcodes = {
        user: _EXTENDING_LOADS[user.opcode] if is_plain else instr.opcode
        for user in readers(loaded)
        if user.opcode in EXTENSIONS and (is_plain or _EXTENDING_LOADS[user.opcode] in (instr.opcode, g.G_LOAD))
    }
    users = [user for user, opcode in opcodes.items() if _may_load(c, opcode, user.type(0), instr)]
    if not users or (is_plain and instr.memory[0].type.bits != loaded.type.bits):
        return None
    best = max(users, key=lambda user: (user.opcode is not g.G_ANYEXT, user.type(0).bits, user.opcode is g.G_SEXT))

    def extend() -> None:
        wide = best.reg(0)
        c.erase(best)
        c.insert(opcodes[best], [wide], [instr.reg(1)], instr.flags, instr.memory)
        if loaded.users:
            c.trunc(loaded, wide)
        c.erase(instr)

    return extend


@RULES.on(g.G_AND, g.G_SEXT_INREG, example="AND(LOAD(p.p0), 255)")
def narrower_load(instr: Instr, c: Combiner) -> Rewrite:
    """A load of which only the low bytes are kept fetches just those."""
    load = made_for_one_use(instr.reg(1), g.G_LOAD)
    if load is None or not _loads_whole_bytes(load):
        return None
    if instr.opcode is g.G_AND:
        opcode, bits = g.G_ZEXTLOAD, {0xFF: 8, 0xFFFF: 16}.get(unsigned_in(instr.reg(2)) or 0, 0)
    else:
        opcode, bits = g.G_SEXTLOAD, instr.imm(2)
    old, type = load.memory[0], instr.type(0)
    if bits not in (8, 16) or bits >= type.bits or bits > old.type.bits or (old.is_ordered and bits < old.type.bits):
        return None
    access = old.piece(0, scalar(bits))
    if not c.allows_access(Query(opcode, [type, load.type(1)], access.type, access.alignment)):
        return None

    def narrow() -> None:
        c.before(load)
        c.load(instr.reg(0), load.reg(1), access, opcode)
        c.erase(instr)
        c.erase(load)

    return narrow


def _reads_the_same_at(load: Instr, point: Instr) -> bool:
    instr = load.next
    for _ in range(_MOST_PASSED):
        if instr is None or instr is point or instr.opcode.has(STORES | CALLS | SIDE_EFFECTS):
            break
        if instr.opcode.has(LOADS) and has_ordered_access(instr):
            break
        instr = instr.next
    return instr is point


@RULES.on(
    g.G_EXTRACT_VECTOR_ELT,
    example="EXTRACT_VECTOR_ELT(LOAD.v8s32(p.p0), 5); EXTRACT_VECTOR_ELT.s16(LOAD.v8s16(p), AND.s32(x, 7))",
)
def load_of_one_lane(instr: Instr, c: Combiner) -> Rewrite:
    load, type, index = made_for_one_use(instr.reg(1), g.G_LOAD), instr.type(0), unsigned_in(instr.reg(2))
    if load is None or c.is_legalized or has_ordered_access(load) or load.memory[0].type is not load.type(0):
        return None
    whole, lanes, size = load.memory[0], load.type(0).lanes, type.size_in_bytes
    if type is not whole.type.element or type.bits not in (8, 16, 32) or whole.alignment < size:
        return None
    if (lanes.bit_count() != 1 if index is None else index >= lanes) or not _reads_the_same_at(load, instr):
        return None

    def narrow() -> None:
        base = load.reg(1)
        if index is None:
            # An index out of range gives an undefined lane, but must not reach other memory.
            lane = c.and_(c.resize(g.G_ZEXT, scalar(base.type.bits), instr.reg(2)), lanes - 1)
            access = MemoryAccess(type, size, True, False)
            access.address_space = whole.address_space
            c.load(instr.reg(0), c.ptr_add(base, c.mul(lane, size)), access)
        else:
            c.load(instr.reg(0), c.offset_address(base, index * size), whole.piece(index * size, type))

    return narrow


_TWO_STEPS = "PTR_ADD.p0(PTR_ADD(p, s20(12)), s20(-4))"


@POINTER_CHAINS.on(g.G_PTR_ADD, example=_TWO_STEPS)
def constant_offsets_together(instr: Instr, c: Combiner) -> Rewrite:
    inner = made_by(instr.reg(1), g.G_PTR_ADD)
    if inner is None or instr.type(0).is_vector or min(instr.type(2).bits, inner.type(2).bits) < instr.type(0).bits:
        return None
    first, second = constant_behind(inner.reg(2)), constant_behind(instr.reg(2))
    if first is None or second is None:
        return None

    def join() -> None:
        instr.flags &= inner.flags
        instr.set_operands([instr.reg(0), inner.reg(1), c.constant(instr.type(2), first + second)], 1)

    return join


@RULES.on(g.G_PTR_ADD, example=_TWO_STEPS)
def skip_middle_address(instr: Instr, c: Combiner) -> Rewrite:
    """After the legalizer, one that has other readers stays in the chain: an access to it may make the next step."""
    return None if c.is_legalized and sole_reader(instr.reg(1)) is None else constant_offsets_together(instr, c)


@RULES.on(g.G_PTR_ADD, example="PTR_ADD.p0(PTR_ADD(p, s20(12)), x.s20)")
def constant_offset_last(instr: Instr, c: Combiner) -> Rewrite:
    """There an access can take it in."""
    result, base, offset = instr.reg(0), instr.reg(1), instr.reg(2)
    if result.type.is_vector or constant_behind(offset) is not None:
        return None
    if (inner := made_for_one_use(base, g.G_PTR_ADD)) and constant_behind(inner.reg(2)) is not None:
        base = inner.reg(1)
    elif (inner := made_by(offset, g.G_ADD)) and made_by(inner.reg(2), g.G_CONSTANT):
        offset = inner.reg(1)
    else:
        return None
    if offset.type.bits < result.type.bits:
        return None
    return lambda: c.ptr_add(c.ptr_add(base, offset), inner.reg(2), result)
