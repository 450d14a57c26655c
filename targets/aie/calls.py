"""The calling convention that both cores share, as Peano's sources state it."""

from collections.abc import Sequence

from gisel.calls.convention import Convention, Row, Stack, Struct
from gisel.describe.target import Target
from gisel.mir.types import S32, S64

from .legality.types import P0, S20, vectors

EVEN_FIRST = (*range(0, 12, 2), *range(1, 12, 2))
"""The order in which vector registers are taken."""

X_REGISTERS, Y_REGISTERS = "x0-10/2 x1-11/2", "y2-5"

_STACK = Stack(
    "sp",
    grows_up=True,
    alignment=64,
    slot_alignments={4: 4, 8: 4, 16: 16, 32: 32, 64: 32, 128: 32, 256: 32},
    vararg_alignment=32,
    store_alignment=32,
)


def convention(target: Target, accumulators: int, own_rows: Sequence[Row], structs: Sequence[Struct]) -> Convention:
    """Accumulators have the types of vectors, and are told from them by `inreg`."""

    def accumulator_row(bits: int, stems: str) -> Row:
        registers = " ".join(f"{stem}0-{accumulators - 1}" for stem in stems.split())
        return Row(vectors(bits, of=(S32, S64)), registers, inreg=True)

    rows = [
        Row([P0], "p0-5"),
        # Peano's tables see a pointer as a 20-bit integer, so they cannot tell the two apart.
        Row([S20], "p0-5", as_pointer=True),
        Row([S32, *vectors(32)], "r0-7"),
        Row(vectors(64), "l0-13 l15"),
        # There is no accumulator of 256 bits, so Peano's listings take one in the lower half of the next size.
        Row(vectors(256, of=(S64,)), accumulator_row(512, "bmll bmhl bmlh bmhh").registers, inreg=True),
        Row(vectors(128, 256) + vectors(256, of=(S64,)), "wl0-10/2 wl1-11/2 wh0-10/2 wh1-11/2"),
        Row(vectors(512), X_REGISTERS, inreg=False),
        Row(vectors(1024), Y_REGISTERS, inreg=False),
        accumulator_row(512, "bmll bmhl bmlh bmhh"),
        accumulator_row(1024, "cml cmh"),
        accumulator_row(2048, "dm"),
    ]
    return Convention(
        [*rows, *own_rows],
        structs,
        word=S32,
        stack=_STACK,
        results_keep_registers=True,
        preserved=f"csr_{target.name}",
        call="PseudoJL",
        indirect_call="PseudoJL_IND",
        return_="PseudoRET",
        before_call="ADJCALLSTACKUP",
        after_call="ADJCALLSTACKDOWN",
        tail_call="PseudoJ_TCO_jump_imm",
        indirect_tail_call="PseudoJ_TCO_jump_ind",
    )


def together(stems: str, firsts: Sequence[int], count: int = 1, halves: Sequence[str] = ("",)) -> list[str]:
    """For each first number, `count` registers of each stem in turn: `together("x e", [2], 2)` is x2 x3 e2 e3."""
    return [
        " ".join(f"{stem}{half}{first + step}" for stem in stems.split() for step in range(count) for half in halves)
        for first in firsts
    ]
