"""Questions that combines ask about a value."""

from __future__ import annotations

from ..generic import opcodes as g
from ..generic.queries import constant_behind, producer_of, source_of
from ..mir.block import Block
from ..mir.instruction import Instr
from ..mir.opcode import META, Opcode
from ..mir.operands import ShuffleMask
from ..mir.registers import Reg

EXTENSIONS = (g.G_ANYEXT, g.G_SEXT, g.G_ZEXT)
SHIFTS = (g.G_SHL, g.G_LSHR, g.G_ASHR)
LOGIC = (g.G_AND, g.G_OR, g.G_XOR)

_MOST_READERS = 256


def made_by(reg: Reg, *opcodes: Opcode) -> Instr | None:
    """Its definition, if that has one of these opcodes."""
    definition = reg.definition
    return definition if definition is not None and definition.opcode in opcodes else None


def made_for_one_use(reg: Reg, *opcodes: Opcode) -> Instr | None:
    """The same, but only if rewriting its reader leaves it dead."""
    definition = made_by(reg, *opcodes)
    return definition if definition is not None and sole_reader(reg) is not None else None


def sole_reader(reg: Reg) -> Instr | None:
    """The instruction with its only read, apart from debug information."""
    found = None
    for user, reads in reg.users.items():
        if not user.opcode.traits & META:
            if found is not None or reads > 1:
                return None
            found = user
    return found


def readers(reg: Reg) -> list[Instr]:
    """The latest first, as LLVM lists them."""
    return [user for user in reversed(reg.users) if not user.opcode.traits & META]


def few_readers(reg: Reg) -> list[Instr]:
    """The same, but none where there are so many that a search from each of them would take quadratic time."""
    return readers(reg) if len(reg.users) <= _MOST_READERS else []


def is_undefined(reg: Reg) -> bool:
    producer = producer_of(reg)
    return producer is not None and producer.opcode is g.G_IMPLICIT_DEF


def number_in(reg: Reg) -> int | None:
    """The signed value of a constant, or of every lane of a constant vector."""
    if not reg.type.is_vector:
        return constant_behind(reg)
    built = made_by(reg, g.G_BUILD_VECTOR)
    if built is None:
        return None
    first = constant_behind(built.reg(1))
    return first if first is not None and all(constant_behind(lane) == first for lane in built.sources) else None


def unsigned_in(reg: Reg) -> int | None:
    value = number_in(reg)
    return None if value is None else value & ones(reg.type.lane_bits)


def are_equal(one: Reg, other: Reg) -> bool:
    """Whether they are copies of one register, or constants of one value."""
    if source_of(one) is source_of(other):
        return True
    value = unsigned_in(one)
    return value is not None and value == unsigned_in(other)


def exponent_in(reg: Reg) -> int | None:
    """The logarithm of a constant power of two."""
    value = unsigned_in(reg)
    return value.bit_length() - 1 if value is not None and value.bit_count() == 1 else None


def incoming(phi: Instr) -> list[tuple[Block, Reg]]:
    blocks = [each for each in phi.operands if isinstance(each, Block)]
    return list(zip(blocks, phi.sources, strict=True))


def mask_of(shuffle: Instr) -> list[int]:
    mask = shuffle.operands[3]
    assert isinstance(mask, ShuffleMask)
    return mask.lanes


def ones(bits: int) -> int:
    return (1 << bits) - 1
