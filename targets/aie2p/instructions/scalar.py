"""Scalar arithmetic, moves, control flow, loads and stores, and pointer arithmetic."""

from __future__ import annotations

from gisel.describe.opcodes import Declaration, instruction
from gisel.mir.opcode import BARRIER, BRANCH, CALLS, LOADS, RETURNS, SIDE_EFFECTS, STORES, TERMINATOR

from .addressing import STEP_2D, STEP_3D, addressed, on_stack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gisel.describe.target import Target

_UNARY = "dst:eR = src:eR"
_BINARY = "dst:eR = a:eR b:eR"


def declarations(target: Target) -> Iterator[Declaration]:
    yield from _arithmetic()
    yield from _float_functions()
    yield from _moves()
    yield from _control_flow()
    yield from _loads_and_stores()
    yield from _pointer_arithmetic()


def _arithmetic() -> Iterator[Declaration]:
    for name in ("CLB", "CLZ", "POPCOUNT", "EQZ", "NEZ", "EXTEND_s8", "EXTEND_s16", "EXTEND_u8", "EXTEND_u16"):
        yield instruction(name, _UNARY)
    for name in ("AND", "OR", "XOR", "ASHL", "LSHL", "MUL", "EQ", "NE", "LT", "LTU", "GE", "GEU"):
        yield instruction(name, _BINARY)
    yield instruction("ABS", _UNARY, defs="srCarry")
    yield instruction("ADD_add_r_ri", "dst:eR = a:eR b:simm7", defs="srCarry")
    yield from (instruction(name, _BINARY, defs="srCarry") for name in ("ADD_alu_r_rr", "SUB"))
    yield from (instruction(name, _BINARY, defs="srCarry", uses="srCarry") for name in ("ADC", "SBC"))
    yield instruction("ADD_NC_mv_add_ri", "dst:mMvSclDst = a:eR b:simm8")
    yield instruction("ADD_NC_mv_add_rr", "dst:mMvSclDst = a:eR b:eR")
    yield from (instruction(name, "dst:eR = acc:eR a:eR b:eR", ties="dst=acc") for name in ("MAC", "MSC"))
    yield from (instruction(name, f"{_BINARY} cond:mR27_select") for name in ("SEL_EQZ", "SEL_NEZ"))
    yield instruction("DIVS", "dst:eR next_state:mR31_divs = state:mR31_divs a:eR b:eR", ties="next_state=state")


def _float_functions() -> Iterator[Declaration]:
    """Each may convert its input from fixed point, and its result to fixed point."""
    for form, inputs, conversions in (
        ("mRx", "src:eR", ()),
        ("mRx_mOptConv", "src:eR src_shift:mS2", ("Fx2Fl",)),
        ("mOptConvDel_mRx", "dst_shift:mS3 src:eR", ("Fl2Fx",)),
        ("mOptConvDel_mRx_mOptConv", "dst_shift:mS3 src:eR src_shift:mS2", ("Fl2Fx", "Fx2Fl")),
    ):
        flags = "".join(f"srFPCnv{way} " for way in conversions) + "srFPNlf"
        masks = "".join(f"crFPCnv{way}Mask " for way in conversions) + "crFPNlfMask"
        for name in ("INV", "INVSQRT", "SQRT"):
            yield instruction(f"{name}_{form}", f"dst:eR = {inputs}", defs=flags, uses=masks)
    yield instruction("MOV_alu_mv_alu_flt2fx", f"{_UNARY} dst_shift:mS3", defs="srFPCnvFl2Fx", uses="crFPCnvFl2FxMask")
    yield instruction("MOV_alu_mv_alu_fx2flt", f"{_UNARY} src_shift:mS2", defs="srFPCnvFx2Fl", uses="crFPCnvFx2FlMask")


def _moves() -> Iterator[Declaration]:
    for name, dst, src in (
        ("MOV_RLC_imm11_pseudo", "mAluCg", "simm11"),
        ("MOV_PD_imm11_pseudo", "mAguDst", "simm11"),
        ("MOV_S_imm11_pseudo", "eS", "simm11"),
        ("MOV_scalar_imm11_pseudo", "mMvSclDst", "simm11"),
        ("MOVA", "mLdaCg", "simm11"),
        ("MOVX_alu_cg", "mAluCg", "simm11"),
        ("MOV_alu_mv_mv_mv_cg", "mMvSclDstCg", "simm11"),
        ("MOVXM", "mMvSclDst", "any"),
        ("MOVX_mvx_cr_imm", "mCRm", "uimm5"),
        ("MOVX_mvx_cr_r", "mCRm", "eR"),
        ("MOV_scalar_pseudo", "mAguDst", "mAguSrc"),
        ("MOVS", "mAguDst", "mAguSrc"),
        ("MOV_alu_mv_mv_mv_scl", "mMvSclDst", "mMvSclSrc"),
        ("PseudoMove", "mMvSclDst", "mMvSclSrc"),
        ("MOV_OR_pseudo", "eR", "eR"),
        ("MOV_OR", "eR", "eR"),
    ):
        yield instruction(name, f"dst:{dst} = src:{src}")


def _control_flow() -> Iterator[Declaration]:
    # The pseudos carry the traits. Peano turns them into the real jumps only when it fills their delay slots.
    branch = BRANCH | TERMINATOR
    for pseudo, real, signature, traits, defs, uses in (
        ("PseudoJ_jump_imm", "J_lng", "target:any", branch | BARRIER, "", ""),
        ("PseudoJ_jump_ind", "J_alumv_or", "target:eP", branch | BARRIER, "", ""),
        ("PseudoJZ", "JZ", "cond:eR target:any", branch, "", ""),
        ("PseudoJNZ", "JNZ", "cond:eR target:any", branch, "", ""),
        ("PseudoJNZD", "JNZD", "dst:eR = cond:eR target:eP", branch, "srCarry", ""),
        ("PseudoJL", "JL_lng", "target:any", CALLS | SIDE_EFFECTS, "lr", ""),
        ("PseudoJL_IND", "JL_alumv_or", "target:eP", CALLS | SIDE_EFFECTS, "lr", ""),
        ("PseudoRET", "RET", "", RETURNS | TERMINATOR | BARRIER, "", "lr"),
    ):
        yield instruction(pseudo, signature, traits, defs=defs, uses=uses)
        yield instruction(real, signature, traits, defs=defs, uses=uses)
    yield instruction("PseudoJ_TCO_jump_imm", "target:any", branch | CALLS | RETURNS)
    yield instruction("PseudoJ_TCO_jump_ind", "target:eP", branch | CALLS | RETURNS)
    for name in ("ADJCALLSTACKUP", "ADJCALLSTACKDOWN"):
        yield instruction(name, "size:imm extra:imm", defs="sp", uses="sp")


def _loads_and_stores() -> Iterator[Declaration]:
    yield from addressed("LDA{dims}_dms_lda{mode}", "dst:mLdaScl", "", 4, LOADS)
    yield from addressed("ST{dims}_dms_sts{mode}", "", "src:mSclSt", 4, STORES)
    yield on_stack("LDA_dms_lda_spill", "dst:mLdaScl", "", LOADS)
    yield on_stack("ST_dms_sts_spill", "", "src:mSclSt", STORES)
    for bits in (8, 16):
        for sign in "su":
            yield from addressed(f"LDA{{dims}}_{sign}{bits}{{mode}}", "dst:eR", "", bits // 8, LOADS)
        # A store of less than a word reads the word and writes it back.
        name = f"ST{{dims}}_s{bits}{{mode}}"
        yield from addressed(name, "", "src:eR", bits // 8, LOADS | STORES, defs="pe2_ads", uses="pe2_ads")


def _pointer_arithmetic() -> Iterator[Declaration]:
    for pseudo, mode, counts, offset in (
        ("mod", "pstm_nrm", "", "offset:eM"),
        ("imm", "pstm_nrm_imm", "", "offset:simm4x64"),
        ("2D", "2D", *STEP_2D),
        ("3D", "3D", *STEP_3D),
    ):
        for name in (f"PADD_{pseudo}_pseudo", f"PADDA_{mode}", f"PADDB_{mode}", f"PADDS_{mode}"):
            yield instruction(name, f"next_ptr:eP {counts} = ptr:eP {offset}", ties="next_ptr=ptr")
    yield instruction("PADDXM_pstm_sp", "offset:eM", defs="sp", uses="sp")
    yield instruction("PADDXM_pstm_sp_imm", "offset:simm13x64", defs="sp", uses="sp")
    yield instruction("PseudoFI", "dst:eP = slot:any", uses="sp")
