"""Reaches a place on the stack, however far away it is."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from ...mir.instruction import Instr
from ...mir.memory import MemoryAccess
from ...mir.opcode import Opcode
from ...mir.operands import Imm, Operand
from ...mir.registers import PhysReg
from ...mir.types import scalar
from .editor import Editor
from .spills import Access, Piece
from .table import class_at, encodes


class Place(NamedTuple):
    """From the stack pointer, `offset` takes no account of what the editor has pushed."""

    base: PhysReg
    offset: int


class Transfer(NamedTuple):
    piece: Piece
    access: Access


def transfers_of(e: Editor, instr: Instr, reg: PhysReg, loads: bool) -> list[Transfer]:
    if not e.spills.pieces(reg):
        raise e.function.error(f"no instruction moves {reg} to the stack or back", instr)
    return [Transfer(piece, e.spills.access_for(piece, loads)) for piece in e.spills.pieces(reg)]


def take_address(e: Editor, pointer: PhysReg, place: Place) -> None:
    e.copy(pointer, place.base)
    offset = _offset_now(e, place)
    by_number, by_register = e.frames.pointer_addition
    if not encodes(by_number, offset):
        with e.scratch(class_at(by_register, -1)) as step:
            e.constant(step, offset)
            e.emit(by_register, [pointer], pointer, step)
    elif offset:
        e.emit(by_number, [pointer], pointer, Imm(offset))


def round_down(e: Editor, pointer: PhysReg, alignment: int) -> None:
    with e.scratch(class_at(e.frames.mask, 0)) as word, e.scratch(class_at(e.frames.mask, -1)) as mask:
        e.copy(word, pointer)
        e.constant(mask, -alignment)
        e.emit(e.frames.mask, [word], word, mask)
        e.copy(pointer, word)


def transfer(e: Editor, transfers: Sequence[Transfer], place: Place, memory: tuple[MemoryAccess, ...] = ()) -> None:
    """`memory` describes the access of all the pieces together."""
    start = _offset_now(e, place)
    is_near = all(access.reach.contains(start + piece.offset) for piece, access in transfers)
    if place.base is e.frames.stack_pointer and not is_near:
        with e.scratch(class_at(transfers[0].access.forms.based, -2)) as pointer:
            e.copy(pointer, place.base)
            transfer(e, transfers, Place(pointer, _offset_now(e, place)), memory)
        return
    for piece, access in transfers:
        if not access.regclass.contains(piece.reg):
            _relay(e, piece, access, place, memory)
            continue
        own = tuple([_part_of(each, piece) for each in memory])
        offset = start + piece.offset
        if place.base is e.frames.stack_pointer:
            _emit(e, access.forms.near, piece.reg, [Imm(offset)], own)
        elif encodes(access.forms.based, offset):
            _emit(e, access.forms.based, piece.reg, [place.base, Imm(offset)], own)
        else:
            with e.scratch(class_at(access.forms.indexed, -1)) as index:
                e.constant(index, offset)
                _emit(e, access.forms.indexed, piece.reg, [place.base, index], own)


def _relay(e: Editor, piece: Piece, access: Access, place: Place, memory: tuple[MemoryAccess, ...]) -> None:
    assert piece.relay is not None
    with e.scratch(piece.relay) as relay:
        if not access.loads:
            e.copy(relay, piece.reg)
        transfer(e, [Transfer(piece._replace(reg=relay), access)], place, memory)
        if access.loads:
            e.copy(piece.reg, relay)


def _part_of(whole: MemoryAccess, piece: Piece) -> MemoryAccess:
    is_all = not piece.offset and whole.type.size_in_bytes <= piece.size
    return whole if is_all else whole.piece(piece.offset, scalar(8 * piece.size))


def _emit(e: Editor, opcode: Opcode, reg: PhysReg, address: list[Operand], memory: tuple[MemoryAccess, ...]) -> None:
    results, inputs = ([reg], address) if opcode.results else ([], [reg, *address])
    e.emit(opcode, results, *inputs, memory=memory)


def _offset_now(e: Editor, place: Place) -> int:
    return place.offset - (e.pushed if place.base is e.frames.stack_pointer else 0)
