"""What the instructions and intrinsics of both cores do. Nothing here has been checked on silicon."""

from collections.abc import Sequence

from gisel.describe.target import Target
from gisel.emulate.floats import BF16
from gisel.emulate.meanings import Semantics

from ..control import used_bits
from .names import numbered_registers

_SHARED = (
    "scalar",
    "control",
    "memory",
    "lanes",
    "fifo_loads",
    "tile",
    "vector_memory",
    "vector_moves",
    "vector_alu",
    "fifo_stores",
    "streams",
    "state",
    "integer_conversions",
    "float_conversions",
    "aievec",
)
_NEAREST_EVEN = 12
_STARTS = {
    "crsat": (0, 1, 3),
    "crrnd": (0, 1, 2, 3, 8, 9, 10, 11, 12, 13),
    **dict.fromkeys(("crsrsmode", "crupsmode", "crpacksize", "crunpacksize", "srcarry"), (0, 1)),
    **dict.fromkeys(("crfp8conf", "crbf8conf"), (0, 1, 2)),
    "crfpconvsat": (0, 1),
    **dict.fromkeys(("crscden", "crmcden"), (1,)),
    # Compiled code counts on each pair of sign registers holding 0 and 1, and restores the one that it borrows.
    **{f"{unit}sign{sign}": (sign,) for unit in ("vadd", "srs", "ups", "pack", "unpack") for sign in (0, 1)},
}
# Peano's lowering can call these as functions that preserve the vector and accumulator registers.
_SPARING_VECTORS = [
    *(f"__{name}{mode}3" for name in ("div", "udiv", "mod", "umod") for mode in ("si", "di")),
    *(f"__float{integer}{mode}" for integer in ("si", "di") for mode in ("sf", "df")),
]


def semantics(target: Target, own: Sequence[str]) -> Semantics:
    """`own` are the modules of the core's `semantics` package."""
    modules = [*(f"..aie.semantics.{name}" for name in _SHARED), *(f".semantics.{name}" for name in own)]
    return Semantics(
        target,
        modules,
        "sp",
        "lr",
        stack_grows_up=True,
        starts=_STARTS,
        float_starts={"crrnd": _NEAREST_EVEN, "crfpconvsat": 0},
        half=BF16,
        kept_bits={name.lower(): used_bits(name) for name in numbered_registers(target)},
        routine_masks=dict.fromkeys(_SPARING_VECTORS, f"csr_{target.name}_vec"),
    )
