"""The accumulator unit: matrix multiplies, and sums of accumulators. `conf` holds the mode, signs and negations."""

from __future__ import annotations

from collections.abc import Iterator

from gisel.describe.opcodes import Declaration, instruction
from gisel.describe.target import Target
from gisel.mir.opcode import SIDE_EFFECTS

# The registers that each family of number formats can multiply. A Q marks a sparse second operand.
_SHAPES = {
    "cm": [f"{a}_{b}" for a in ("X", "Y") for b in ("X", "Y", "QX", "QY")],
    "bf": ["X_X", "Y_Y"],
    "bfp": ["EX_EX", "EX_EY", "EX_QEY", "EY_QEX"],
}
_FIRST = {"X": "mXv", "Y": "eY", "EX": "mEXv", "EY": "eEY"}
_SECOND = {
    "X": "mXw",
    "Y": "eY",
    "QX": "mQXsw",
    "QY": "eQYs",
    "EX": "mEXw",
    "EY": "eEY",
    "QEX": "mQEXsw",
    "QEY": "eQEYs",
}


def declarations(target: Target) -> Iterator[Declaration]:
    yield instruction("VCLR", "dst:eDM =")
    for suffix, flags, mask in (("", "", ""), ("_f", "srFPFlags", "crFPMask")):
        yield instruction(f"VNEG{suffix}", "dst:eDM = acc:eDM conf:eR", defs=flags, uses=mask)
        for name in ("VADD", "VSUB"):
            yield from _with_second_accumulator(f"{name}{suffix}_{{}}", "conf:eR", flags, mask, "")
    for numbers, shapes in _SHAPES.items():
        for shape in shapes:
            yield from _multiplies(numbers, shape)


def _multiplies(numbers: str, shape: str) -> Iterator[Declaration]:
    first, _, second = shape.partition("_")
    factors = f"a:{_FIRST[first]} b:{_SECOND[second]} conf:eR"
    is_float = numbers != "cm"
    flags = ("srFPFlags " if is_float else "") + ("srSparse_of" if second[0] == "Q" else "")
    mask = "crFPMask" if is_float else ""
    core = f"vmul_{numbers}_core_{shape}"
    mul, mac, addmac = (f"_f_{group}_{numbers}" if is_float else "" for group in ("vmul", "vmac", "vaddmac"))
    for name in ("VMUL", "VNEGMUL"):
        yield instruction(f"{name}{mul}_{core}", f"dst:eDM = {factors}", defs=flags, uses=mask)
    for name in ("VMAC", "VMSC"):
        yield instruction(f"{name}{mac}_{core}", f"dst:eDM = acc:eDM {factors}", defs=flags, uses=mask)
    for name in ("VADDMAC", "VADDMSC"):
        yield from _with_second_accumulator(f"{name}{addmac}_{{}}_{core}", factors, flags, mask, "dst=acc")


def _with_second_accumulator(name: str, inputs: str, defs: str, uses: str, ties: str) -> Iterator[Declaration]:
    """It comes from a register, or from the cascade stream into the part that r31 numbers, which may then count on."""
    yield instruction(
        name.format("vmac_cm2_add_reg"), f"dst:eDM = acc:eDM acc2:eDM {inputs}", defs=defs, uses=uses, ties=ties
    )
    for form, counted, tie in (("scd", "", ""), ("scd_incr", "next_part:mR31_scd", "next_part=part")):
        yield instruction(
            name.format(f"vmac_cm2_add_{form}"),
            f"dst:eDM {counted} = acc:eDM part:mR31_scd {inputs}",
            SIDE_EFFECTS,
            defs=defs,
            uses=f"{uses} crSCDEn",
            ties=f"{ties} {tie}",
        )
