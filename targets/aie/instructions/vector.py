"""The part of the vector ALU that both cores have. `gpr` is a core's name for the class of all of r0-31."""

from __future__ import annotations

from collections.abc import Iterator

from gisel.describe.opcodes import Declaration, instruction

_PAIR = "a:mXm b:mXn"
_SIGNS = ("vaddSign0", "vaddSign1")


def arithmetic(
    upper: str, r16: str, floats: dict[str, int], *, controls: str = "", absolute: str = "VABS_GTZ_"
) -> Iterator[Declaration]:
    """`upper` and `r16` name the classes of r16-31 and of r16. `floats` gives the bits of each float format.

    Every instruction reads `controls`. `absolute` starts the names of the absolute values.
    """
    # A mask has a bit for each lane. Beside a vector result it goes to a fixed register.
    masks = {8: ("eL", "mL8m"), 16: (upper, r16), 32: (upper, r16)}

    def rows(names: str, signature: str, sign: str = "") -> Iterator[Declaration]:
        return (instruction(name, signature, uses=f"{controls} {sign}") for name in names.split())

    yield from rows("VBAND VBOR", f"dst:mXm = {_PAIR}")
    for bits, (mask, fixed) in masks.items():
        both = f"dst:mXm mask:{fixed}"
        yield from rows(f"VADD_{bits} VSUB_{bits}", f"dst:mXm = {_PAIR}")
        yield from rows(f"VSEL_{bits} VADDSUB_{bits}", f"dst:mXm = {_PAIR} mask:{mask}")
        yield from rows(f"VEQZ_{bits}", f"mask:{mask} = src:mXn")
        yield from rows(f"VNEG_GTZ_{bits} VBNEG_LTZ_s{bits}", f"{both} = src:mXn")
        for sign in _SIGNS:
            yield from rows(f"{absolute}{bits}_{sign}", f"{both} = src:mXn", sign)
            yield from rows(f"VLT_{bits}_{sign} VGE_{bits}_{sign}", f"mask:{mask} = {_PAIR}", sign)
            for name in ("VMAX_LT", "VMIN_GE", "VMAXDIFF_LT", "VSUB_LT", "VSUB_GE"):
                yield from rows(f"{name}_{bits}_{sign}", f"{both} = {_PAIR}", sign)
    for element, bits in floats.items():
        mask, fixed = masks[bits]
        yield from rows(f"VLT_{element} VGE_{element}", f"mask:{mask} = {_PAIR}")
        yield from rows(f"VMAX_LT_{element} VMIN_GE_{element}", f"dst:mXm mask:{fixed} = {_PAIR}")


def lane_access(gpr: str) -> Iterator[Declaration]:
    indices = (("imm", "index:uimm6"), ("r", f"index:{gpr}"))
    for bits, scalar in ((8, gpr), (16, gpr), (32, gpr), (64, "eL")):
        value = f"value:{scalar}"
        yield instruction(f"VBCST_{bits}", f"dst:mXm = {value}")
        yield instruction(f"VINSERT_{bits}_mIdxImm0", f"dst:mXm = src:mXm {value}")
        yield instruction(f"VINSERT_{bits}_mR29_insert", f"dst:mXm = src:mXm index:mR29_insert {value}")
        yield instruction(f"VPUSH_hi_{bits}", f"dst:mXm = src:mXm {value}")
        yield instruction(f"VPUSH_lo_{bits}", f"dst:mXm = {value} src:mXn")
        for form, dst in (("x", "mShflXDst"), ("bm", "mShflBMDst")):
            yield instruction(f"VBCSTSHFL_{bits}_vec_broadcast_shuffle_{form}", f"dst:{dst} = {value} mode:mR29_insert")
        for form, index in indices:
            for sign in _SIGNS:
                name = f"VEXTRACT_{bits}_vec_extract_{form}_{sign}"
                yield instruction(name, f"dst:{scalar} = src:mXm {index}", uses=sign)
    for bits in (8, 16, 32, 64, 128):
        for form, index in indices:
            yield instruction(f"VEXTBCST_{bits}_vec_extract_broadcast_{form}", f"dst:mXm = src:mXm {index}")
    for bits in (16, 32, 64, 128):
        yield instruction(f"VEXTBCSTSHFL_{bits}", f"dst:mShflXDst = src:mXm index:{gpr} mode:mR29_insert")


def rearrangements(gpr: str) -> Iterator[Declaration]:
    yield instruction("VSHIFT", f"dst:mXm = {_PAIR} shift:{gpr}")
    yield instruction("VSHIFT_ALIGN", "dst:mXm = a:mXm step:eS b:mXn shift:mR30_shiftx")
    yield instruction("VSHUFFLE_vec_shuffle_x", f"dst:mShflXDst = {_PAIR} mode:{gpr}")
    yield instruction("VSHUFFLE_vec_shuffle_bm", f"dst:mShflBMDst = {_PAIR} mode:{gpr}")


def half_moves(gpr: str, file: str) -> Iterator[Declaration]:
    """Each half of a 64-bit register of this file, such as the exponents' "e", moves like a scalar."""
    words = {f"{file}l": f"m{file.upper()}lm", f"{file}h": f"m{file.upper()}hm", "r": gpr}
    for source, src in words.items():
        for destination, dst in words.items():
            if (source, destination) != ("r", "r"):
                yield instruction(f"MOV_alu_mv_mv_mv_{file}_mv_{source}_to_{destination}", f"dst:{dst} = src:{src}")
