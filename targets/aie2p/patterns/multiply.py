"""AIE2P's accumulator unit, whose instructions all work on 2048 bits."""

from __future__ import annotations

from gisel.select.patterns import Pattern, Tree, cls, intrinsic, join, op, part, pattern

from ...aie.patterns import products as shared
from ...aie.patterns.products import FLOAT_LANES, VERBS, conf, lhs, multiplier, rhs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gisel.describe.target import Target

_INTEGER = "{second}_vmul_cm_core_"
_BFLOAT = "_f_{group}_bf{second}_vmul_bf_core_"
_FLOAT_ADDER = "_f_vmac_cm2_add_reg"
_LETTERS = {512: "X", 1024: "Y"}


def patterns(target: Target) -> Iterator[Pattern]:
    for lhs_bits, lhs_letter in _LETTERS.items():
        for rhs_bits, rhs_letter in _LETTERS.items():
            shape, form = f"I{lhs_bits}.I{rhs_bits}.ACC2048", f"{_INTEGER}{lhs_letter}_{rhs_letter}"
            yield from shared.products(shape, form)
            yield from shared.products_plus_accumulator(shape, form)
    for bits, letter in _LETTERS.items():
        yield from shared.products(f"I{bits}.I{bits}.ACC2048.bf", f"{_BFLOAT}{letter}_{letter}")
    for bits, kind, form in ((1024, "", _INTEGER), (1024, ".bf", _BFLOAT), (512, ".bf", _BFLOAT)):
        yield from _in_low_part(bits, f"I512.I512.ACC{bits}{kind}", f"{form}X_X")

    yield from shared.sums("ACC2048", "_vmac_cm2_add_reg", "")
    yield from shared.sums("ACC2048.accfloat", _FLOAT_ADDER, "_f")
    yield from shared.float_sums(2048, _FLOAT_ADDER, op.MOV_RLC_imm11_pseudo)
    yield from shared.clears(op.VCLR)
    yield pattern(intrinsic["vbroadcast.zero.acc1024"](), part(op.VCLR(), "sub_1024_acc_lo"))

    lane_wise = op.MOV_RLC_imm11_pseudo(FLOAT_LANES)
    for lanes, wide in (
        (32, part(multiplier("mul", f"{_BFLOAT}X_X")(lhs, rhs, lane_wise), "sub_1024_acc_lo")),
        (64, multiplier("mul", f"{_BFLOAT}Y_Y")(lhs, rhs, lane_wise)),
    ):
        yield shared.bfloat_product(lanes, wide, op.VCONV_bf16_fp32_mv_x_srs_bf)


def _in_low_part(bits: int, shape: str, form: str) -> Iterator[Pattern]:
    """Smaller accumulators are the low parts of whole ones, whose other lanes are undefined."""
    index = f"sub_{bits}_acc_lo"
    for verb, (_, added) in VERBS.items():
        wholes = [join(cls.ACC2048, **{index: each}) for each in added]
        step = part(multiplier(verb, form)(*wholes, lhs, rhs, conf), index)
        yield pattern(intrinsic[f"{shape}.{verb}.conf"](lhs, rhs, *added, conf), Tree(step))
