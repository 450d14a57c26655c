"""The ilp32 calling convention: everything travels in words, through x10-x17 and then the stack."""

from gisel.calls.convention import Convention, Row, Stack
from gisel.describe.target import Target
from gisel.mir.types import S32, pointer

_STACK = Stack("x2", grows_up=False, alignment=16, slot_alignments={4: 4, 8: 8}, vararg_alignment=4, store_alignment=16)


def build(target: Target) -> Convention:
    return Convention(
        [Row([S32, pointer(0, 32)], "x10-17")],
        [],
        word=S32,
        stack=_STACK,
        most_words=2,
        word_by_word=True,
        results_keep_registers=False,
        preserved="csr_ilp32_lp64",
        callee_flags="riscv-call",
        call="PseudoCALL",
        indirect_call="PseudoCALLIndirect",
        return_="PseudoRET",
        before_call="ADJCALLSTACKDOWN",
        after_call="ADJCALLSTACKUP",
        reads_results_last=True,
    )
