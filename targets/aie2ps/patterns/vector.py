"""The intrinsics that only AIE2PS has, or names in its own way."""

from collections.abc import Iterator

from gisel.describe.target import Target
from gisel.select.patterns import Pattern, Tree, cls, intrinsic, join, op, part, pattern

from ...aie.patterns.control_registers import numbered
from ...aie.patterns.conversions import float_conversions, shift, src
from ...aie.patterns.lanes import float_inserts, truncations
from ...aie.patterns.vector_alu import float_compares
from ..control import NUMBERED_REGISTERS


def patterns(target: Target) -> Iterator[Pattern]:
    yield from truncations({8: 28, 16: 26, 32: 24})
    yield from float_inserts(has_short_form=True)
    for format, element in (("bfloat16", "bf16"), ("float16", "fp16"), ("bfloat8", "bf8"), ("float8", "fp8")):
        yield from float_compares(format, element)
    for lanes, form, kind in ((16, "w", "bf16"), (32, "x", "f16")):
        up, down = f"VCONV_fp32_bf16_mv_mv_{form}_ups_{kind}", f"VCONV_bf16_fp32_mv_conv_mv_{form}_srs_bf16"
        load, store = f"fp32_bf16_dm{form}_lda_ups_{kind}", f"bf16_fp32_dm{form}_sts_srs_bf16"
        yield from float_conversions(lanes, "bf16", up, load, down, store)
    # Peano fuses none of these with a load or store.
    widen, narrow = op.VCONV_fp32_fp16_mv, op.VCONV_fp16_fp32_mv_x_srs_fp16
    yield pattern(intrinsic["v32float16.to.v32accfloat"](src), widen(src))
    yield pattern(intrinsic["v32accfloat.to.v32float16"](src), narrow(src))
    widened = part(widen(join(cls.VEC512, sub_256_lo=src)), "sub_512_acc_lo")
    yield pattern(intrinsic["v16float16.to.v16accfloat"](src), Tree(widened))
    narrowed = part(narrow(join(cls.ACC1024, sub_512_acc_lo=src)), "sub_256_lo")
    yield pattern(intrinsic["v16accfloat.to.v16float16"](src), Tree(narrowed))
    for format, element in (("bfloat8", "bf8"), ("float8", "fp8")):
        yield pattern(intrinsic[f"v32accfloat.to.v32{format}"](src, shift), op[f"VCONV_{element}_fp32"](src, shift))
    yield pattern(intrinsic["exp2.bf20"](src), op.VEXP2_fp32(src))
    yield from numbered(NUMBERED_REGISTERS)
