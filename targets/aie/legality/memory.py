"""The chains of loads, stores, block moves and the stack."""

from gisel.generic.opcodes import (
    G_DYN_STACKALLOC,
    G_LOAD,
    G_MEMCPY,
    G_MEMCPY_INLINE,
    G_MEMMOVE,
    G_MEMSET,
    G_SEXTLOAD,
    G_STACKRESTORE,
    G_STACKSAVE,
    G_STORE,
    G_VAARG,
    G_VASTART,
    G_ZEXT,
    G_ZEXTLOAD,
)
from gisel.legalize.conditions import (
    MEMORY_SIZE_NOT_POW2,
    Condition,
    access_in,
    as_scalar,
    is_vector,
    size_above,
    size_is,
    type_in,
)
from gisel.legalize.query import Query
from gisel.legalize.rewriter import Rewriter
from gisel.legalize.rules import Legality
from gisel.mir.instruction import Instr
from gisel.mir.types import S8, S16, S32, S64, Type, scalar, vector

from .core import core_of
from .stack import allocate_upward, read_next_vararg
from .types import ACCUMULATORS, P0, S20, vectors

_NARROW = ((S32, P0, S8, 1), (S32, P0, S16, 2))
_ADDRESSES = ((S20, P0, S20, 4), (P0, P0, S20, 4))

_WIDEST_ACCESS = 64
"""In bytes. Longer values are moved in such pieces after selection, so they need no more alignment."""

_HALF_ALIGNED = Condition(
    "it accesses a vector of 512, 768 or more bits at align 32",
    lambda query: query.alignment == 32 and _is_several_w_registers(query.memory),
)
_WELL_ALIGNED = Condition("it is at align 64 or more", lambda query: query.alignment >= _WIDEST_ACCESS)
_MISALIGNED_ADDRESS = type_in(S20, P0) & Condition(
    "it stores 20 bits below align 4", lambda query: query.memory.bits == 20 and query.alignment < 4
)


def define(rules: Legality) -> None:
    whole = (*core_of(rules.target).scalar_accesses, *vectors(128, 256, 512, 1024), *ACCUMULATORS)
    native = access_in(*_NARROW, *_ADDRESSES, *[(t, P0, t, min(t.size_in_bytes, _WIDEST_ACCESS)) for t in whole])
    for opcode in (G_LOAD, G_STORE):
        chain = rules(opcode).legal_if(native)
        if opcode is G_STORE:
            chain.custom_if(_MISALIGNED_ADDRESS, store_as_word)
        (
            chain.bitcast_if(type_in(vector(2, scalar(1024))), vector(32, S64))
            .fewer_elements_if(_HALF_ALIGNED, _w_register)
            # The fallback tier moves these in vectors, where the rules below would take them lane by lane.
            .unsupported_if(is_vector() & size_above(128) & _WELL_ALIGNED)
            .widen_to_pow2()
            .lower_if(MEMORY_SIZE_NOT_POW2)
            .bitcast_if(is_vector() & size_is(16, 32, 64), as_scalar)
            .clamp_scalar(S32)
            .lower()
        )
    (
        rules(G_ZEXTLOAD, G_SEXTLOAD)
        .legal_if(access_in(*_NARROW))
        .widen_to_pow2()
        .lower_if(MEMORY_SIZE_NOT_POW2)
        .clamp_scalar(S32)
        .lower()
    )
    rules(G_MEMCPY, G_MEMMOVE, G_MEMSET).custom_if(type_in(S20, of="size"), pass_words).libcall()
    rules(G_MEMCPY_INLINE).lower()
    rules(G_DYN_STACKALLOC).custom(allocate_upward)
    rules(G_STACKSAVE, G_STACKRESTORE, G_VASTART).lower()
    rules(G_VAARG).custom(read_next_vararg)


def _is_several_w_registers(type: Type) -> bool:
    return type.is_vector and type.bits > 256 and type.bits % 256 == 0 and 256 % type.lane_bits == 0


def _w_register(type: Type, query: Query) -> Type:
    return type.with_lanes(256 // type.lane_bits)


def store_as_word(b: Rewriter, instr: Instr) -> None:
    """An address or offset owns a whole word of memory. Offsets are signed."""
    value = instr.reg(0)
    if value.type.is_pointer:
        word = b.zext(S32, b.as_integer(value))
    else:
        word = b.sext_inreg(b.zext(S32, value), value.type.bits)
    instr.memory = (instr.memory[0].piece(0, S32),)
    instr.set_reg(0, word)


def pass_words(b: Rewriter, instr: Instr) -> None:
    """The C library takes the size, and `memset` its byte, as 32-bit integers."""
    b.convert_input(instr, 2, G_ZEXT, S32)
    if instr.type(1).is_scalar and instr.type(1).bits < 32:
        b.convert_input(instr, 1, G_ZEXT, S32)
