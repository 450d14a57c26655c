"""AIE2PS's assembly syntax. Its slots and bundles are those of AIE2P.

Documented: Peano's AIE2PSGenInstrInfo.td, AIE2PSMultiSlotPseudoInstrInfo.td and AIE2PSCompositeFormats.td.
"""

from __future__ import annotations

from gisel.describe.syntax import Syntax
from gisel.describe.target import Target

from ..aie.instructions.memory import family
from ..aie.syntax import syntax
from ..aie.syntax.alternatives import COPIES, JUMPS, POINTER_STEPS, Alternatives, constants, in_each_mode, loads, pops
from ..aie.syntax.bundles import BUNDLES, formats
from ..aie.syntax.layouts import Operands, accumulating, from_cascade, multiplying_integers, through_fifo
from ..aie.syntax.spelling import Family
from .instructions import TABLES

_PRODUCTS = {
    "VMUL": "vmul",
    "VNEGMUL": "vmul",
    "VMAC": "vmac",
    "VMSC": "vmac",
    "VADDMAC": "vaddmac",
    "VADDMSC": "vaddmac",
}
_FLOATS = ("bf16", "fp16")


def _multiplying_blocks(operands: Operands) -> str:
    """The halves of the first factor lie in one register, which is written in the low one's place."""
    operands.take("a_hi")
    operands.fields["a_lo"] = "{a}"
    return accumulating(operands)


_SCALAR = {
    "MAX MAXU MIN MINU ADD_NC": Family("alu"),
    "ADDM_NC": Family("mv"),
    "PADDXM": Family("lda", "[sp], *"),
    # The bounds of a hardware loop are implicit results, absolute or counted from pc.
    **{
        f"{name}_cg_{bound}": Family(slot, f"{bound}, {operands}")
        for bound in ("ls", "le")
        for name, slot, operands in (
            ("MOVXM_lng", "lng", "*"),
            ("ADDXM_NC_lng", "lng", "pc, *"),
            ("ADDM_NC_mv_cg_or_mv", "mv", "pc, *"),
            ("ADD_NC_alu_cg_or_alu", "alu", "pc, *"),
        )
    },
}
_CASCADE = {
    "VMOV_alu_mv_alu VMOV_0 VMOV_1 VMOV_2 VMOV_3": Family("alu", from_cascade),
    **{f"VCONV_fp32_{element}_alu": Family("alu", from_cascade) for element in _FLOATS},
    **{f"VCONV_{element}_fp32_mv_mcd": Family("st", "mcd, *") for element in _FLOATS},
}
_MATRIX = {
    "VADD_vacc VSUB_vacc VADD_mx6 VSUB_mx6 " + " ".join(_PRODUCTS): Family("vec", accumulating),
    # Only the integer products of 1024 bits that do not read the cascade keep AIE2P's spacing.
    **{f"{name}_{group}_half": Family("vec", multiplying_integers) for name, group in _PRODUCTS.items()},
    **{f"{name}_f_{group}_bfp16": Family("vec", _multiplying_blocks) for name, group in _PRODUCTS.items()},
}
_OWN_MNEMONICS = {
    **{f"VABS_GTZ{bits}": Family("mv", mnemonic=f"vabs_gtz{bits}") for bits in (8, 16, 32)},
    **{
        name + dims: Family(slot, through_fifo, (name + dims).lower().replace("_", "."))
        for name, slot in (("VLDA_POP_s", "lda"), ("VLDB_POP_s", "ldb"), ("VST_FLUSH_d", "st"))
        for dims in ("", "_2D", "_3D")
    },
}


def build(target: Target) -> Syntax:
    moves = COPIES | constants("MOVX_alu_cg_or", "MOV_alu_mv_mv_mv_cg_or", "MOVXM_lng_cg")
    alternatives = JUMPS | POINTER_STEPS | moves | _loads() | _fifo_loads()
    return syntax(target, TABLES, _SCALAR | _CASCADE | _MATRIX | _OWN_MNEMONICS, alternatives, formats(BUNDLES))


def _loads() -> Alternatives:
    found: Alternatives = {}
    for form, second, first in (
        ("128", "128", loads("VLDA_128_dmv_lda_w{mode}", "VLDA{dims}_128")),
        ("w", "dmw_ldb", loads("VLDA_dmw_lda_w_ld{mode}", "VLDA{dims}_dmw_lda_w")),
        ("x", "dmx_ldb_x", loads("VLDA_dmx_lda_x_ld{mode}", "VLDA{dims}_dmx_lda_x")),
    ):
        found |= in_each_mode(loads(family("VLD", form) + "_pseudo"), loads(family("VLDB", second)), first)
    return found


def _fifo_loads() -> Alternatives:
    found: Alternatives = {"VLD_FILL_512_pseudo": ("VLDB_FILL", "VLDA_FILL")}
    for bits, form in ((512, "x"), (640, "ex_bfp16"), (768, "fex_bfp13")):
        encodings = ((f"VLD{unit}_POP", f"dmx_ld{unit.lower()}_fifo_{form}") for unit in "BA")
        reals = (pops(f"{pop}_{rest}_{{}}", f"{pop}_{{}}_{rest}") for pop, rest in encodings)
        found |= in_each_mode(pops(f"VLD_POP_{bits}_{{}}_pseudo"), *reals)
    for pop in ("POP_s_{}", "POP_mx4_{}"):
        found |= in_each_mode(pops(f"VLD_{pop}_pseudo"), pops(f"VLDB_{pop}"), pops(f"VLDA_{pop}"))
    # Peano prefers the first load unit for this one alone.
    found["VLD_POP_640_normal_pop_pseudo"] = found["VLD_POP_640_normal_pop_pseudo"][::-1]
    return found
