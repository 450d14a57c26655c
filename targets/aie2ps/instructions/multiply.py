"""The matrix unit: products, and sums of accumulators. A name with `half` works on 1024 bits of an accumulator."""

from __future__ import annotations

from collections.abc import Iterator

from gisel.describe.opcodes import Declaration, instruction
from gisel.describe.target import Target
from gisel.mir.opcode import SIDE_EFFECTS

from ...aie.instructions.demands import ONE_FACTOR

# The letters by which a name gives its two factors. R is a scalar; QX and QY are sparse.
_FACTORS = {"X": "mXv", "Y": "eY"}, {"X": "mXw", "Y": "eY", "R": "mRV16s", "QX": "mEXw", "QY": "eEY_s"}
_BLOCK_FACTORS = {"bfp13": "a:mFEXv b:eFEY", "bfp16": "a_lo:mEWlv_bis b_lo:eEYs b_hi:eEYs a_hi:mEWhv"}
_FLOAT_CONTROLS = "crBF8conf crFP8conf crFPMask"


def declarations(target: Target) -> Iterator[Declaration]:
    yield from _products()
    yield from _sums()


def _products() -> Iterator[Declaration]:
    for kind, unit, core, shapes, flags, uses in (
        ("", "", "cm", "X_X X_Y X_R X_QX X_QY Y_X Y_Y Y_R Y_QX", "", ""),
        ("", "_half", "cm_half", "X_X X_R X_QX", "", ""),
        ("_f", "_bf", "bf", "X_X X_QY Y_Y Y_R", "srFPFlags", _FLOAT_CONTROLS),
        ("_f", "_bf_half", "bf", "X_Y X_R Y_QY", "srFPFlags", _FLOAT_CONTROLS),
        ("_f", "_bf_half", "bf_half", "X_X", "srFPFlags", _FLOAT_CONTROLS),
    ):
        for shape in shapes.split():
            a, b = shape.split("_")
            factors = f"a:{_FACTORS[0][a]} b:{_FACTORS[1][b]}"
            defs = f"{flags} srSparse_of" if "Q" in b else flags
            yield from _product(kind, unit, f"_vmul_{core}_core_{shape}", factors, defs, uses)
    for block, factors in _BLOCK_FACTORS.items():
        for product in _product("_f", f"_{block}", "", factors, "srFPFlags", "crFPMask"):
            yield product.where(ONE_FACTOR) if "a_hi" in factors else product


def _product(kind: str, unit: str, shape: str, factors: str, defs: str, uses: str) -> Iterator[Declaration]:
    """One product, either sign, added to no accumulator, to one or to two."""
    half = "_half" if unit.endswith("_half") else ""
    acc = "eCML" if half else "eDM"
    inputs = f"{factors} conf:mRv8"
    for name in ("VMUL", "VNEGMUL"):
        yield instruction(f"{name}{kind}_vmul{unit}{shape}", f"dst:{acc} = {inputs}", defs=defs, uses=uses)
    for name in ("VMAC", "VMSC"):
        yield instruction(f"{name}{kind}_vmac{unit}{shape}", f"dst:{acc} = acc:{acc} {inputs}", defs=defs, uses=uses)
    for name in (f"VADDMAC{kind}_vaddmac", f"VADDMSC{kind}_vaddmac"):
        signature = f"dst:{acc} = acc:{acc} acc2:{acc} {inputs}"
        yield instruction(f"{name}{unit}{shape}", signature, defs=defs, uses=uses, ties="dst=acc")
        cascading = f"{name}{unit.removesuffix(half)}_scd{half}_add_scd_{{}}{half}{shape}"
        yield from _from_cascade(cascading, acc, inputs, defs, uses)


def _sums() -> Iterator[Declaration]:
    for half, acc in (("", "eDM"), ("_half", "eCML")):
        for kind, element, defs, uses in (
            ("", "", "", ""),
            ("_f", "_fp", "srFPFlags", "crFPMask"),
            ("_mx6", "_fp_bfp13", "srFPFlags", "crFPMask"),
        ):
            for name in (f"VADD{kind}_vacc", f"VSUB{kind}_vacc"):
                signature = f"dst:{acc} = acc:{acc} acc2:{acc} conf:mRv8"
                yield instruction(f"{name}{half}{element}", signature, defs=defs, uses=uses)
                form = f"{half}{element}_scd" if element else f"_scd{half}"
                yield from _from_cascade(f"{name}{form}_add_scd_{{}}{half}", acc, "conf:mRv8", defs, uses)
            yield instruction(
                f"VNEG{kind}_vneg{half}{element}", f"dst:{acc} = acc:{acc} conf:mRv8", defs=defs, uses=uses
            )
        yield from (instruction(name, f"dst:{acc} =") for name in (f"VCLR_vclr{half}", f"VCLR_f_vclr{half}_fp"))


def _from_cascade(name: str, acc: str, inputs: str, defs: str, uses: str) -> Iterator[Declaration]:
    """The two forms whose second accumulator comes from the cascade stream. One of them steps r31."""
    for form, stepped, ties in (("noincr", "", ""), ("incr", "next_part:mR31_scd", "next_part=part")):
        signature = f"dst:{acc} {stepped} = acc:{acc} part:mR31_scd {inputs}"
        yield instruction(name.format(form), signature, SIDE_EFFECTS, defs=defs, uses=f"{uses} crSCDEn", ties=ties)
