"""AIE2PS's accumulator unit, which has its own instructions for 1024 bits, and takes a scalar as a factor."""

from __future__ import annotations

from itertools import product

from gisel.select.patterns import Pattern, intrinsic, op, pattern

from ...aie.patterns import products as shared
from ...aie.patterns.products import FLOAT_LANES, lhs, multiplier, rhs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gisel.describe.target import Target

# The shapes in the intrinsics' names, and the instructions' forms.
_VECTORS = {
    "I512.I512.ACC2048": "_{group}_vmul_cm_core_X_X",
    "I512.I1024.ACC2048": "_{group}_vmul_cm_core_X_Y",
    "I1024.I512.ACC2048": "_{group}_vmul_cm_core_Y_X",
    "I1024.I1024.ACC2048": "_{group}_vmul_cm_core_Y_Y",
}
_OTHERS = {
    "I512.I512.ACC1024": "_{group}_half_vmul_cm_half_core_X_X",
    "I512.char.ACC2048": "_{group}_vmul_cm_core_X_R",
    "I512.short.ACC2048": "_{group}_vmul_cm_core_X_R",
    "I1024.short.ACC2048": "_{group}_vmul_cm_core_Y_R",
    "fp8.I512.fp8.I512.ACC2048.bf": "_f_{group}_bf_vmul_bf_core_X_X",
}
# Each factor is bf16 or fp16. One instruction serves all four pairs, as `conf` repeats the formats.
_LANE_WISE = {32: "_f_{group}_bf_half_vmul_bf_half_core_X_X", 64: "_f_{group}_bf_vmul_bf_core_Y_Y"}
_HALF_FLOATS = {
    "{}.I512.{}.I512.ACC1024.bf": _LANE_WISE[32],
    "{}.I512.{}.I1024.ACC1024.bf": "_f_{group}_bf_half_vmul_bf_core_X_Y",
    "{}.I512.{}.ACC1024.bf": "_f_{group}_bf_half_vmul_bf_core_X_R",
    "{}.I1024.{}.I1024.ACC2048.bf": _LANE_WISE[64],
    "{}.I1024.{}.ACC2048.bf": "_f_{group}_bf_vmul_bf_core_Y_R",
}
_BOTH_BFLOAT = 0b11 << 24


def patterns(target: Target) -> Iterator[Pattern]:
    for shape, form in (_VECTORS | _OTHERS).items():
        yield from shared.products(shape, form)
    for shape, form in _HALF_FLOATS.items():
        for formats in product(("bf16", "fp16"), repeat=2):
            yield from shared.products(shape.format(*formats), form)

    for shape, form in _VECTORS.items():
        yield from shared.products_plus_accumulator(shape, form)
    for lanes, form in _LANE_WISE.items():
        wide = multiplier("mul", form)(lhs, rhs, op.MOVXM_lng_cg(_BOTH_BFLOAT | FLOAT_LANES))
        yield shared.bfloat_product(lanes, wide, op.VCONV_bf16_fp32_mv_conv_mv_x_srs_bf16)

    for bits, half, clear in ((1024, "_half", "clr.ACC1024l.conf"), (2048, "", "clr.ACC2048.conf")):
        yield from shared.sums(f"ACC{bits}", f"_vacc{half}", f"_vneg{half}")
        yield from shared.sums(f"ACC{bits}.accfloat", f"_f_vacc{half}_fp", f"_f_vneg{half}_fp")
        yield from shared.float_sums(bits, f"_f_vacc{half}_fp", op.MOVXM_lng_cg)
        yield pattern(intrinsic[clear](), op[f"VCLR_vclr{half}"]())
    yield from shared.clears(op.VCLR_vclr)
