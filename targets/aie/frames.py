"""The instructions that build a frame. They are those that Peano's frame lowering uses."""

from gisel.describe.target import Target
from gisel.emit.frames.table import Addition, Frames


def frames(target: Target, long_constant: str) -> Frames:
    opcodes = target.opcodes
    return Frames(
        target,
        frame_pointer="p7",
        address=opcodes["PseudoFI"],
        stack_addition=Addition(opcodes["PADDXM_pstm_sp_imm"], opcodes["PADDXM_pstm_sp"]),
        pointer_addition=Addition(opcodes["PADD_imm_pseudo"], opcodes["PADD_mod_pseudo"]),
        constants=[opcodes[name] for name in ("MOV_RLC_imm11_pseudo", "MOV_PD_imm11_pseudo", long_constant)],
        mask=opcodes["AND"],
    )
