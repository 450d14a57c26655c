"""The scalar instructions that both cores have.

`gpr` is a core's name for the class of all of r0-31. Classes with the same registers still print differently.
"""

from __future__ import annotations

from gisel.describe.opcodes import Declaration, instruction
from gisel.mir.opcode import BARRIER, BRANCH, CALLS, LOADS, RETURNS, SIDE_EFFECTS, STORES, TERMINATOR

from .addressing import STEP_2D, STEP_3D, addressed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def arithmetic(gpr: str) -> Iterator[Declaration]:
    unary, binary = f"dst:{gpr} = src:{gpr}", f"dst:{gpr} = a:{gpr} b:{gpr}"
    for name in ("CLB", "CLZ", "POPCOUNT", "EQZ", "NEZ", "EXTEND_s8", "EXTEND_s16", "EXTEND_u8", "EXTEND_u16"):
        yield instruction(name, unary)
    for name in ("AND", "OR", "XOR", "ASHL", "LSHL", "MUL", "EQ", "NE", "LT", "LTU", "GE", "GEU"):
        yield instruction(name, binary)
    yield instruction("ABS", unary, defs="srCarry")
    yield instruction("ADD_add_r_ri", f"dst:{gpr} = a:{gpr} b:simm7", defs="srCarry")
    yield from (instruction(name, binary, defs="srCarry") for name in ("ADD_alu_r_rr", "SUB"))
    yield from (instruction(name, binary, defs="srCarry", uses="srCarry") for name in ("ADC", "SBC"))
    yield from (instruction(name, f"{binary} cond:mR27_select") for name in ("SEL_EQZ", "SEL_NEZ"))
    for name in ("MAC", "MSC"):
        yield instruction(name, f"dst:{gpr} = acc:{gpr} a:{gpr} b:{gpr}", ties="dst=acc")


def float_functions(gpr: str, forms: tuple[str, str, str, str]) -> Iterator[Declaration]:
    """`forms` ends the names of the plain function, and of those with a fixed-point input, result, and both.

    `{}` in a form stands for the function in lower case.
    """
    for form, (inputs, conversions) in zip(
        forms,
        (
            (f"src:{gpr}", ()),
            (f"src:{gpr} src_shift:mS2", ("Fx2Fl",)),
            (f"dst_shift:mS3 src:{gpr}", ("Fl2Fx",)),
            (f"dst_shift:mS3 src:{gpr} src_shift:mS2", ("Fl2Fx", "Fx2Fl")),
        ),
        strict=True,
    ):
        flags = "".join(f"srFPCnv{way} " for way in conversions) + "srFPNlf"
        masks = "".join(f"crFPCnv{way}Mask " for way in conversions) + "crFPNlfMask"
        for name in ("INV", "INVSQRT", "SQRT"):
            yield instruction(f"{name}_{form.format(name.lower())}", f"dst:{gpr} = {inputs}", defs=flags, uses=masks)
    for name, shift, way in (("flt2fx", "dst_shift:mS3", "Fl2Fx"), ("fx2flt", "src_shift:mS2", "Fx2Fl")):
        signature = f"dst:{gpr} = src:{gpr} {shift}"
        yield instruction(f"MOV_alu_mv_alu_{name}", signature, defs=f"srFPCnv{way}", uses=f"crFPCnv{way}Mask")


def moves(*own: tuple[str, str, str]) -> Iterator[Declaration]:
    """The common moves, and a core's `own`: the name, what it writes and what it reads."""
    for name, dst, src in (
        ("MOV_RLC_imm11_pseudo", "mAluCg", "simm11"),
        ("MOV_PD_imm11_pseudo", "mAguDst", "simm11"),
        ("MOV_S_imm11_pseudo", "eS", "simm11"),
        ("MOV_scalar_imm11_pseudo", "mMvSclDst", "simm11"),
        ("MOVA", "mLdaCg", "simm11"),
        ("MOV_scalar_pseudo", "mAguDst", "mAguSrc"),
        ("MOVS", "mAguDst", "mAguSrc"),
        ("MOV_alu_mv_mv_mv_scl", "mMvSclDst", "mMvSclSrc"),
        ("PseudoMove", "mMvSclDst", "mMvSclSrc"),
        ("MOV_OR_pseudo", "eR", "eR"),
        *own,
    ):
        yield instruction(name, f"dst:{dst} = src:{src}")


def control_flow() -> Iterator[Declaration]:
    # Peano turns the pseudos into the real jumps only when it fills their delay slots.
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


def narrow_accesses(gpr: str) -> Iterator[Declaration]:
    for bits in (8, 16):
        for sign in "su":
            yield from addressed(f"LDA{{dims}}_{sign}{bits}{{mode}}", f"dst:{gpr}", "", bits // 8, LOADS)
        # A store of less than a word reads the word and writes it back.
        name = f"ST{{dims}}_s{bits}{{mode}}"
        yield from addressed(name, "", f"src:{gpr}", bits // 8, LOADS | STORES, defs="pe2_ads", uses="pe2_ads")


def pointer_arithmetic() -> Iterator[Declaration]:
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
