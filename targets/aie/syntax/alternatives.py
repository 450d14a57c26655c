"""The real instructions behind each pseudo, the best first. Documented: Peano's AIE2PMultiSlotPseudoInstrInfo.td."""

from __future__ import annotations

from collections.abc import Iterable

from gisel.describe.opcodes import Declaration

from ..instructions import addressing, fifo

Alternatives = dict[str, tuple[str, ...]]

_MOVE = "MOV_alu_mv_mv_mv_scl"

JUMPS: Alternatives = {
    "PseudoJ_jump_imm": ("J_lng",),
    "PseudoJ_jump_ind": ("J_alumv_or",),
    "PseudoJ_TCO_jump_imm": ("J_lng",),
    "PseudoJ_TCO_jump_ind": ("J_alumv_or",),
    "PseudoJL": ("JL_lng",),
    "PseudoJL_IND": ("JL_alumv_or",),
    **{f"Pseudo{name}": (name,) for name in ("JZ", "JNZ", "JNZD", "RET")},
}
COPIES: Alternatives = {
    "PseudoMove": (_MOVE,),
    "MOV_scalar_pseudo": (_MOVE, "MOVS"),
    "MOV_OR_pseudo": (_MOVE, "MOV_OR"),
}
POINTER_STEPS: Alternatives = {
    f"PADD_{pseudo}_pseudo": tuple(f"PADD{unit}_{mode}" for unit in units)
    for pseudo, mode, units in (
        ("mod", "pstm_nrm", "ABS"),
        ("imm", "pstm_nrm_imm", "ABS"),
        ("2D", "2D", "BSA"),
        ("3D", "3D", "BSA"),
    )
}


def constants(alu: str, mv: str, lng: str) -> Alternatives:
    """The arguments name a core's move of an immediate in each of those slots."""
    return {
        "MOV_RLC_imm11_pseudo": ("MOVA", alu, mv, lng),
        "MOV_PD_imm11_pseudo": ("MOVA", mv, lng),
        "PseudoLoopVersionThreshold": ("MOVA", mv, lng),
        "MOV_S_imm11_pseudo": (mv, lng),
        "MOV_scalar_imm11_pseudo": (mv, lng),
    }


def in_each_mode(pseudos: Iterable[Declaration], *reals: Iterable[Declaration]) -> Alternatives:
    """Each argument has one access in the same modes, as `loads` or `pops` gives them."""
    return {pseudo.name: tuple(real.name for real in row) for pseudo, *row in zip(pseudos, *reals, strict=True)}


def loads(name: str, stepping: str = "") -> Iterable[Declaration]:
    return addressing.addressed(name, "", "", 1, 0, stepping=stepping)


def pops(name: str, stepping: str = "") -> Iterable[Declaration]:
    return fifo.pops(name, "", "", stepping)
