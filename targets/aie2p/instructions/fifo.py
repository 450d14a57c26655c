"""The load and store FIFOs, which stream unaligned data.

A FIFO's pointer, buffer and position must end up in one register tuple, which is no tie between single operands.
"""

from __future__ import annotations

from collections.abc import Iterator

from gisel.describe.opcodes import Declaration, instruction
from gisel.describe.target import Target
from gisel.mir.opcode import LOADS, STORES

from .addressing import STEP_2D, STEP_3D

_LOAD_STATE = "ptr:ePS fifo:eLdFifoReg pos:eRF2"
_NEXT_LOAD_STATE = "next_ptr:ePS next_fifo:eLdFifoReg next_pos:eRF2"
_STORE_STATE = "fifo:mStFifo ptr:mPfs pos:mR26_fifo_st"
_NEXT_STORE_STATE = "next_fifo:mStFifo next_ptr:mPfs next_pos:mR26_fifo_st"

# How the pointer steps after a pop or a flush: the form's name, the added results and the added input.
_STEPS = (("normal_{}", "", ""), ("fifo_1d_{}", "", "offset:eM"), ("2D", *STEP_2D), ("3D", *STEP_3D))
_POPPED = {512: "mXa", 544: "mEXa", 576: "mEXa", 640: "mQXsa", 704: "mQEXsa"}


def declarations(target: Target) -> Iterator[Declaration]:
    yield from _loads()
    yield from _stores()


def _loads() -> Iterator[Declaration]:
    for name in ("VLD_{}_pseudo", "VLDA_{}", "VLDB_{}"):
        yield instruction(name.format("FILL_512"), f"{_NEXT_LOAD_STATE} = {_LOAD_STATE}", LOADS)
        for bits, popped in _POPPED.items():
            for form, counts, step in _STEPS:
                signature = f"dst:{popped} {_NEXT_LOAD_STATE} {counts} = {_LOAD_STATE} {step}"
                yield instruction(name.format(f"POP_{bits}_{form.format('pop')}"), signature, LOADS, defs="srFifo_uf")
    extended = f"{_NEXT_LOAD_STATE} = step:mR30_fifo_step_e1 mask:mR30_fifo_step_e7 {_LOAD_STATE}"
    yield instruction("VLDB_FILLX_512", extended, LOADS, defs="lfe", uses="lfe")
    yield instruction("VLDB_POPX_512", f"dst:mXb {extended}", LOADS, defs="lfe srFifo_uf", uses="lfe")


def _stores() -> Iterator[Declaration]:
    for bits, pushed in ((512, "mXs"), (544, "mEXs"), (576, "mEXs")):
        signature = f"{_NEXT_STORE_STATE} = fifo:mStFifo src:{pushed} ptr:mPfs pos:mR26_fifo_st"
        yield instruction(f"VST_PUSH_{bits}", signature, STORES, defs="srFifo_of")
    for flush in ("VST_FLUSH_512", "VST_FLUSH_512_CONV"):
        for form, counts, step in _STEPS:
            signature = f"{_NEXT_STORE_STATE} {counts} = {_STORE_STATE} {step}"
            yield instruction(f"{flush}_{form.format('flush')}", signature, STORES, defs="srFifo_of")
