"""The addressing modes of loads and stores, and the register tuples that 2D and 3D addressing read."""

from __future__ import annotations

from gisel.select.patterns import Narrowing, Pattern, cls, join, known, op, pattern, variables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from gisel.select.patterns import Condition, Var

value, ptr, next_ptr = variables("value ptr next_ptr")
offset, inc1, size1, count1, inc2, size2, count2 = variables("offset inc1 size1 count1 inc2 size2 count2")
next_count1, next_count2 = variables("next_count1 next_count2")

STEP_2D = (offset, inc1, size1, count1)
"""The operands of a step, as the `G_AIE_*` opcodes and the `add.2d` intrinsic order them."""
STEP_3D = (offset, inc1, inc2, size1, count1, size2, count2)

_FIRST_DIMENSION = {
    "sub_mod": offset(cls.eM),
    "sub_dim_size": size1(cls.eDN),
    "sub_dim_stride": inc1(cls.eDJ),
    "sub_dim_count": count1(cls.eDC),
}
_SECOND_DIMENSION = {
    "sub_hi_dim_then_sub_dim_size": size2(cls.eDN),
    "sub_hi_dim_then_sub_dim_stride": inc2(cls.eDJ),
    "sub_hi_dim_then_sub_dim_count": count2(cls.eDC),
}
DIMS_2D = Narrowing(join(cls.eD, **_FIRST_DIMENSION), STEP_2D)
DIMS_3D = Narrowing(join(cls.eDS, **_FIRST_DIMENSION, **_SECOND_DIMENSION), STEP_3D)


class Mode:
    """How a `G_AIE_{name}_*` opcode with the operands `address` becomes an instruction with `selected` ones.

    `moved` are the results that both have besides a loaded value. `dims` and `suffix` complete the instruction's name.
    """

    def __init__(
        self, name: str, moved: Sequence[Var], address: Sequence[object], dims: str, suffix: str, selected: object
    ) -> None:
        self.name = name
        self.moved = moved
        self.address = (ptr, *address)
        self.dims = dims
        self.suffix = suffix
        self.selected = (ptr, selected)


IMMEDIATE_MODES = (
    Mode("OFFSET", (), (known(offset),), "", "_idx_imm", offset),
    Mode("POSTINC", (next_ptr,), (known(offset),), "", "_pstm_nrm_imm", offset),
)
REGISTER_MODES = (
    Mode("OFFSET", (), (offset,), "", "_idx", offset),
    Mode("POSTINC", (next_ptr,), (offset,), "", "_pstm_nrm", offset),
    Mode("POSTINC_2D", (next_ptr, next_count1), STEP_2D, "_2D", "", DIMS_2D),
    Mode("POSTINC_3D", (next_ptr, next_count1, next_count2), STEP_3D, "_3D", "", DIMS_3D),
)
MODES = IMMEDIATE_MODES + REGISTER_MODES


def indexed(access: str, name: str, guard: object, size: Condition, modes: Sequence[Mode] = MODES) -> Iterator[Pattern]:
    """A pattern for each mode of `access`, which is LOAD, SEXTLOAD, ZEXTLOAD or STORE, on values that meet `guard`.

    `name` is the instruction's, with the fields `{dims}` and `{mode}`.
    """
    for mode in modes:
        generic, selected = op[f"G_AIE_{mode.name}_{access}"], op[name.format(dims=mode.dims, mode=mode.suffix)]
        if access == "STORE":
            source, step = generic(value(guard), *mode.address), selected(value, *mode.selected)
        else:
            source, step = generic(*mode.address).gives(value(guard), *mode.moved), selected(*mode.selected)
        yield pattern(source, step, where=size, keeps_status=True)
