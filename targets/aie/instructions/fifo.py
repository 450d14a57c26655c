"""The shapes of the instructions of the load and store FIFOs, which stream unaligned data.

A load FIFO's pointer, buffer and position must end up in one register tuple, which is no tie between single operands.
"""

from __future__ import annotations

from collections.abc import Iterator

from gisel.describe.opcodes import Declaration, instruction
from gisel.mir.opcode import LOADS, STORES

from .addressing import STEP_2D, STEP_3D
from .conversion_state import EXACT, Conversion
from .demands import COUNTS_STAY, ONE_FIFO

_NEXT_STORE_STATE = "next_fifo:mStFifo next_ptr:mPfs next_pos:mR26_fifo_st"
_STORE_TIES = "next_fifo=fifo next_ptr=ptr next_pos=pos"

# How the pointer steps after a pop or a flush: the form's name, the added results and the added input.
_STEPS = (("normal_{}", "", ""), ("fifo_1d_{}", "", "offset:eM"), ("2D", *STEP_2D), ("3D", *STEP_3D))


def fill(name: str, pos: str) -> Declaration:
    """`pos` is the class of the position, here and below."""
    return instruction(name, _load_signature("", pos), LOADS).where(ONE_FIFO)


def pops(name: str, popped: str, pos: str, stepping: str = "") -> Iterator[Declaration]:
    """`name` has a field for the way of stepping. Where the 2D and 3D forms do not follow it, `stepping` is theirs."""
    for form, counts, step in _STEPS:
        full_name = (stepping if counts and stepping else name).format(form.format("pop"))
        signature = _load_signature(f"dst:{popped}", pos, "", counts, step)
        yield instruction(full_name, signature, LOADS, defs="srFifo_uf").where(ONE_FIFO, COUNTS_STAY)


def extended(fill_name: str, pop_name: str, pos: str) -> Iterator[Declaration]:
    """The fill and the pop that also use the extra buffer, lfe."""
    setting = "step:mR30_fifo_step_e1 mask:mR30_fifo_step_e7"
    for name, dst, defs in ((fill_name, "", "lfe"), (pop_name, "dst:mXb", "lfe srFifo_uf")):
        yield instruction(name, _load_signature(dst, pos, setting), LOADS, defs=defs, uses="lfe").where(ONE_FIFO)


def _load_signature(dst: str, pos: str, setting: str = "", counts: str = "", step: str = "") -> str:
    results = f"{dst} next_ptr:ePS next_fifo:eLdFifoReg next_pos:{pos} {counts}"
    return f"{results} = {setting} ptr:ePS fifo:eLdFifoReg pos:{pos} {step}"


def push(name: str, pushed: str, conversion: Conversion = EXACT) -> Declaration:
    signature = f"{_NEXT_STORE_STATE} = fifo:mStFifo src:{pushed} ptr:mPfs pos:mR26_fifo_st"
    defs = f"{conversion.defs} srFifo_of"
    return instruction(name, signature, STORES, defs=defs, uses=conversion.uses, ties=_STORE_TIES)


def flushes(name: str) -> Iterator[Declaration]:
    for form, counts, step in _STEPS:
        signature = f"{_NEXT_STORE_STATE} {counts} = fifo:mStFifo ptr:mPfs pos:mR26_fifo_st {step}"
        flush = instruction(f"{name}_{form.format('flush')}", signature, STORES, defs="srFifo_of", ties=_STORE_TIES)
        yield flush.where(COUNTS_STAY)
