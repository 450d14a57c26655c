"""The load and store FIFOs, which stream unaligned data.

A load FIFO's pointer, buffer and position must end up in one register tuple, so they have no ties of their own.
"""

from __future__ import annotations

from collections.abc import Iterator

from gisel.describe.opcodes import Declaration, instruction
from gisel.describe.target import Target
from gisel.mir.opcode import LOADS, STORES

from ...aie.instructions.addressing import STEP_2D, STEP_3D
from .conversion_state import EXACT, TO_BLOCK_FLOAT

_LOAD_STATE = "ptr:ePS fifo:eLdFifoReg pos:eRF2"
_NEXT_LOAD_STATE = "next_ptr:ePS next_fifo:eLdFifoReg next_pos:eRF2"
_STORE_STATE = "fifo:mStFifo ptr:mPfs pos:mR26_fifo_st"
_NEXT_STORE_STATE = "next_fifo:mStFifo next_ptr:mPfs next_pos:mR26_fifo_st"
_STORE_TIES = "next_fifo=fifo next_ptr=ptr next_pos=pos"

# How the pointer steps after a pop or a flush: the form's name, the added results and the added input.
_STEPS = (("normal_{}", "", ""), ("fifo_1d_{}", "", "offset:eM"), ("2D", *STEP_2D), ("3D", *STEP_3D))
# A class's name ends in the letter of the load unit that writes it.
_POPPED = {512: "mX", 544: "mEX", 576: "mEX", 640: "mQXs", 704: "mQEXs"}


def declarations(target: Target) -> Iterator[Declaration]:
    yield from _loads()
    yield from _stores()


def _loads() -> Iterator[Declaration]:
    for name, unit in (("VLD_{}_pseudo", "a"), ("VLDA_{}", "a"), ("VLDB_{}", "b")):
        yield instruction(name.format("FILL_512"), f"{_NEXT_LOAD_STATE} = {_LOAD_STATE}", LOADS)
        for bits, popped in _POPPED.items():
            for form, counts, step in _STEPS:
                signature = f"dst:{popped}{unit} {_NEXT_LOAD_STATE} {counts} = {_LOAD_STATE} {step}"
                yield instruction(name.format(f"POP_{bits}_{form.format('pop')}"), signature, LOADS, defs="srFifo_uf")
    extended = f"{_NEXT_LOAD_STATE} = step:mR30_fifo_step_e1 mask:mR30_fifo_step_e7 {_LOAD_STATE}"
    yield instruction("VLDB_FILLX_512", extended, LOADS, defs="lfe", uses="lfe")
    yield instruction("VLDB_POPX_512", f"dst:mXb {extended}", LOADS, defs="lfe srFifo_uf", uses="lfe")


def _stores() -> Iterator[Declaration]:
    for form, src, conversion in (
        ("512", "mXs", EXACT),
        ("544", "mEXs", EXACT),
        ("576", "mEXs", EXACT),
        ("544_CONV_bfp16ebs16_ebs8", "mEXs", TO_BLOCK_FLOAT),
        ("544_CONV_bfp16ebs16_fp32", "eDM", TO_BLOCK_FLOAT),
        ("576_CONV_bfp16ebs8_fp32", "eDM", TO_BLOCK_FLOAT),
    ):
        signature = f"{_NEXT_STORE_STATE} = fifo:mStFifo src:{src} ptr:mPfs pos:mR26_fifo_st"
        defs = f"{conversion.defs} srFifo_of"
        yield instruction(f"VST_PUSH_{form}", signature, STORES, defs=defs, uses=conversion.uses, ties=_STORE_TIES)
    for flush in ("VST_FLUSH_512", "VST_FLUSH_512_CONV"):
        for form, counts, step in _STEPS:
            signature = f"{_NEXT_STORE_STATE} {counts} = {_STORE_STATE} {step}"
            yield instruction(f"{flush}_{form.format('flush')}", signature, STORES, defs="srFifo_of", ties=_STORE_TIES)
