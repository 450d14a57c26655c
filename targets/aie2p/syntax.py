"""AIE2P's assembly syntax."""

from __future__ import annotations

from gisel.describe.syntax import Syntax
from gisel.describe.target import Target

from ..aie.instructions.memory import family
from ..aie.syntax import syntax
from ..aie.syntax.alternatives import COPIES, JUMPS, POINTER_STEPS, Alternatives, constants, in_each_mode, loads, pops
from ..aie.syntax.bundles import BUNDLES, formats
from ..aie.syntax.spelling import Family
from .instructions import TABLES

_FAMILIES = {"VFLOOR_s32_bf16_mv_float_to_int_bm": Family("st", "{dst}, {src}[{half}], {shift}")}


def build(target: Target) -> Syntax:
    moves = COPIES | constants("MOVX_alu_cg", "MOV_alu_mv_mv_mv_cg", "MOVXM")
    return syntax(target, TABLES, _FAMILIES, JUMPS | POINTER_STEPS | moves | _loads(), formats(BUNDLES))


def _loads() -> Alternatives:
    """Either load unit runs these, and Peano prefers the second."""
    found: Alternatives = {"VLD_FILL_512_pseudo": ("VLDB_FILL_512", "VLDA_FILL_512")}
    for bits in (512, 544, 576, 640, 704):
        pop = f"POP_{bits}_{{}}"
        found |= in_each_mode(pops(f"VLD_{pop}_pseudo"), pops(f"VLDB_{pop}"), pops(f"VLDA_{pop}"))
    for form, second, first in (
        ("128", "128", loads("VLDA_128_dmv_lda_w{mode}", "VLDA{dims}_128")),
        ("w", "dmw_ldb", loads(family("VLDA", "dmw_lda_w"))),
        ("x", "dmx_ldb_x", loads(family("VLDA", "dmx_lda_x"))),
    ):
        found |= in_each_mode(loads(family("VLD", form) + "_pseudo"), loads(family("VLDB", second)), first)
    return found
