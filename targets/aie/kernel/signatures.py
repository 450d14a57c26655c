"""The builtins that both cores have, with the signatures that Peano's clang gives them."""

from collections.abc import Iterator

from .types import acc32, acc64, accfloat

Row = tuple[str, ...]

LETTERS = {"n": acc32, "m": acc64, "LLn": acc64, "g": accfloat}
FIFO_STATE = "v*&V32i&i&"
FIFO_STEPS = {"": "", "_1d": "i", "_2d": "iii&i", "_3d": "iii&iii&i"}
"""How a FIFO's pointer moves afterwards: an offset, then a size, a count and an increment for each dimension."""

_INTEGERS = {8: "c", 16: "s", 32: "i"}
_BY_SIGNATURE = {
    "v": "done sched_barrier",
    "vi": "event",
    "i": "get_coreid",
    "UiUi": "clb get_ctrl_reg get_status_reg",
    "vUiCUi": "set_ctrl_reg set_status_reg",
    "vUiUi": "acquire",
    "vUiUii": "acquire_cond",
    "vUii": "release",
    "vUiii": "release_cond",
    "ff": "sqrtf inv invsqrt",
    "fii": "fx2flt",
    "ifi": "flt2fx",
    "iv*": "read_tm",
    "viv*": "write_tm",
    "v*v*iiii&": "add_2d",
    "v*v*iiiii&ii&": "add_3d",
    "ii&": "get_ss get_ss_nb",
    "vii": "put_ms",
    "viii&": "put_ms_nb",
    "V16ii": "scd_read_vec",
    "V16ni": "scd_read_acc32",
    "vV16ii": "mcd_write_vec",
    "vV16ni": "mcd_write_acc32",
    "V16iV16iV16iUi": "vshuffle",
    "V16iV16iV16iii": "vshift_I512_I512",
    "V32yV32yV32yii": "vshift_bf512_bf512",
    "V16iiUi": "vbcst_shuffle8 vbcst_shuffle16 vbcst_shuffle32",
    "V16yV16g": "exp2 tanh",
    "V16iV16yi": "v16bf16_to_v16i32",
}


def shared(wide: str) -> Iterator[Row]:
    """`wide` is how the core's signatures spell a 64-bit accumulator lane."""
    yield from ((name, signature) for signature, names in _BY_SIGNATURE.items() for name in names.split())
    yield from _lane_wise()
    yield from _conversions(wide)
    yield "fifo_ld_fill", f"v{FIFO_STATE}"
    for mode, step in FIFO_STEPS.items():
        for conv in ("", "_conv"):
            name = f"fifo_st_flush{conv}{mode}{mode and '_byte'}"
            yield name, f"v{FIFO_STATE}{step}", f"fifo_st_flush{mode}{conv}".replace("_", ".")
        if mode:
            yield f"fifo_ld_pop{mode}_512_unaligned", f"V64c{FIFO_STATE}{step}", f"fifo.ld.pop.{mode[1:]}.unaligned"
    for kind, acc in (("", f"V32{wide}"), ("_accfloat", "V64g")):
        for verb, count in (("add", 2), ("sub", 2), ("neg", 1)):
            yield f"ACC2048{kind}_{verb}_conf", f"{acc * (1 + count)}i"


def _lane_wise() -> Iterator[Row]:
    for bits, letter in _INTEGERS.items():
        v = f"V{512 // bits}{letter}"
        mask, flags = ("V2i", "UWi&") if bits == 8 else ("Ui", "Ui&")
        for names, signature in (
            ("veqz", f"{mask}{v}"),
            ("vge vlt", f"{mask}{v}{v}i"),
            ("vsel vaddsub", f"{v * 3}{mask}"),
            ("vneg_gtz vbneg_ltz", f"{v * 2}{flags}"),
            ("vabs_gtz", f"{v * 2}i{flags}"),
            ("vmax_lt vmin_ge vmaxdiff_lt vsub_ge vsub_lt", f"{v * 3}i{flags}"),
        ):
            yield from ((f"{name}{bits}", signature) for name in names.split())


def _conversions(wide: str) -> Iterator[Row]:
    for lane_bits, acc_bits in ((8, 32), (16, 32), (16, 64), (32, 64)):
        for bits in (256, 512):
            lanes = bits // lane_bits
            vector, acc = f"V{lanes}{_INTEGERS[lane_bits]}", f"V{lanes}{'n' if acc_bits == 32 else wide}"
            yield f"I{bits}_v{lanes}_acc{acc_bits}_srs", f"{vector}{acc}ii"
            yield f"acc{acc_bits}_v{lanes}_I{bits}_ups", f"{acc}{vector}ii"
    for bits in (512, 1024):
        for narrow, lane_bits in ((4, 8), (8, 16)):
            packed, unpacked = f"V{bits // 16}c", f"V{bits // lane_bits}{_INTEGERS[lane_bits]}"
            yield f"pack_I{bits}_I{narrow}_I{lane_bits}", f"{packed}{unpacked}i"
            yield f"unpack_I{bits}_I{lane_bits}_I{narrow}", f"{unpacked}{packed}i"
    for lanes in (16, 32):
        yield f"v{lanes}accfloat_to_v{lanes}bf16", f"V{lanes}yV{lanes}g"
        yield f"v{lanes}bf16_to_v{lanes}accfloat", f"V{lanes}gV{lanes}y"


def products(shape: str, factors: str, acc: str) -> Iterator[Row]:
    for count, verbs in enumerate((("mul", "negmul"), ("mac", "msc"), ("addmac", "addmsc"))):
        yield from ((f"{shape}_{verb}_conf", f"{acc}{factors}{acc * count}i") for verb in verbs)
