"""The ilp32 calling convention: everything travels in words, through x10-x17 and then the stack."""

from gisel.calls.convention import Convention, Row, Stack
from gisel.describe.target import Target
from gisel.mir.types import S32, pointer


def build(target: Target) -> Convention:
    return Convention(
        [Row([S32, pointer(0, 32)], "x10-17")],
        [],
        word=S32,
        stack=Stack("x2", grows_up=False, alignment=16, slot_alignments={4: 4}, vararg_alignment=4, store_alignment=16),
        results_keep_registers=False,
        preserved="csr_ilp32_lp64",
        call="PseudoCALL",
        indirect_call="PseudoCALLIndirect",
        return_="PseudoRET",
        before_call="ADJCALLSTACKDOWN",
        after_call="ADJCALLSTACKUP",
    )
