"""The intrinsics that only AIE2P has, or names in its own way."""

from collections.abc import Iterator

from gisel.describe.target import Target
from gisel.generic import opcodes as g
from gisel.select.patterns import Pattern, cls, intrinsic, op, pattern

from ...aie.patterns.control_registers import numbered
from ...aie.patterns.conversions import float_conversions
from ...aie.patterns.lanes import INDICES, a, float_inserts, index, truncations, value
from ...aie.patterns.vector_alu import float_compares
from ..control import NUMBERED_REGISTERS


def patterns(target: Target) -> Iterator[Pattern]:
    yield from truncations({8: 0, 16: 2, 32: 4})
    yield from float_inserts(has_short_form=False)
    yield from float_compares("bf16", "bf16")
    for lanes, form in ((16, "w"), (32, "x")):
        up, down = f"VCONV_fp32_bf16_mv_ups_{form}bf", f"VCONV_bf16_fp32_mv_{form}_srs_bf"
        yield from float_conversions(
            lanes, "bf16", up, f"fp32_bf16_dm{form}_lda_ups_bf", down, f"bf16_fp32_dm{form}_sts_srs_bf"
        )
    for form, at in INDICES:
        selected = op[f"VEXTBCST_32_vec_extract_broadcast_{form}"](a, index)
        yield pattern(intrinsic["vextract.broadcast32.bf512"](a, at), selected)
    inserted = op.VINSERT_32_mR29_insert(g.COPY(a).gives(cls.mXm), index, value)
    yield pattern(intrinsic["vinsert32.accfloat"](a, index, value), g.COPY(inserted))
    yield from numbered(NUMBERED_REGISTERS)
