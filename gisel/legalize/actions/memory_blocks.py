"""Expands the copying or filling of a block of known size into loads and stores."""

from __future__ import annotations

from typing import Final

from ...generic.opcodes import G_BZERO, G_LOAD, G_MEMCPY, G_MEMCPY_INLINE, G_MEMMOVE, G_MEMSET, G_STORE
from ...generic.queries import constant_behind
from ...mir.instruction import Instr
from ...mir.registers import Reg
from ...mir.types import S8, S16, S32, S64, Type
from ..query import Query
from ..rewriter import Declined, Rewriter
from .table import expands

MAX_INLINE_BYTES: Final = 1 << 16


@expands("lower", G_MEMCPY, G_MEMCPY_INLINE, G_MEMMOVE)
def _copy(b: Rewriter, instr: Instr) -> None:
    target, source, size = instr.sources
    written, read = instr.memory if instr.memory[0].stores else instr.memory[::-1]
    pieces = _pieces(b, target.type, size, min(written.alignment, read.alignment))
    # Blocks that may overlap are read whole before any byte is written.
    for group in [pieces] if instr.opcode is G_MEMMOVE else [[piece] for piece in pieces]:
        values = [b.load(type, b.offset_address(source, offset), read.piece(offset, type)) for offset, type in group]
        for (offset, type), value in zip(group, values, strict=True):
            b.store(value, b.offset_address(target, offset), written.piece(offset, type))


@expands("lower", G_MEMSET, G_BZERO)
def _fill(b: Rewriter, instr: Instr) -> None:
    target, size, written = instr.reg(0), instr.sources[-1], instr.memory[0]
    repeated: dict[Type, Reg] = {}
    for offset, type in _pieces(b, target.type, size, written.alignment):
        if type not in repeated:
            repeated[type] = b.constant(type, 0) if instr.opcode is G_BZERO else _repeated(b, instr.reg(1), type)
        b.store(repeated[type], b.offset_address(target, offset), written.piece(offset, type))


def _repeated(b: Rewriter, value: Reg, type: Type) -> Reg:
    """The value's low byte in each byte of a `type`."""
    ones, known = ((1 << type.bits) - 1) // 0xFF, constant_behind(value)
    if known is not None:
        return b.constant(type, (known & 0xFF) * ones)
    byte = value if value.type is S8 else b.trunc(S8, value)
    if type is S64:
        return b.merge(S64, [_repeated(b, byte, S32)] * 2)
    return byte if type is S8 else b.mul(b.zext(type, byte), ones)


def _pieces(b: Rewriter, pointer: Type, size: Reg, alignment: int) -> list[tuple[int, Type]]:
    """The offset and type of each access: as wide as the alignment allows, and at most as the target's widest."""
    known = constant_behind(size)
    if known is None:
        raise Declined("its size is no constant")
    total = known & ((1 << size.type.bits) - 1)
    if total > MAX_INLINE_BYTES:
        raise Declined(f"it moves more than {MAX_INLINE_BYTES} bytes")
    moves_pairs = all(
        b.decisions.decide(Query(opcode, [S64, pointer], S64, alignment)).is_legal for opcode in (G_LOAD, G_STORE)
    )
    pieces = []
    offset = 0
    for type in (S64, S32, S16, S8) if moves_pairs else (S32, S16, S8):
        while type.size_in_bytes <= min(alignment, total - offset):
            pieces.append((offset, type))
            offset += type.size_in_bytes
    return pieces
