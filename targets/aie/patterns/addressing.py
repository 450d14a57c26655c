"""The addressing modes of loads and stores, and the register tuples that 2D and 3D addressing read."""

from __future__ import annotations

from gisel.select.patterns import Narrowing, Pattern, Var, cls, join, known, op, pattern, variables

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from gisel.mir.opcode import Term
    from gisel.select.patterns import Condition, Name

value, ptr, next_ptr = variables("value ptr next_ptr")
_DIMS = Var("dims")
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
    """How a `{prefix}LOAD` or `{prefix}STORE` with the operands `address` becomes an instruction with `selected` ones.

    `moved` are the results that both have besides a loaded value. `dims` and `suffix` complete the instruction's name.
    The steps of `setup` come first.
    """

    def __init__(
        self, prefix: str, moved: Sequence[Var], address: Sequence[object], dims: str, suffix: str, selected: object
    ) -> None:
        self.prefix = prefix
        self.moved = moved
        self.address = (ptr, *address)
        self.dims = dims
        self.suffix = suffix
        self.setup: tuple[Narrowing, ...] = ()
        if isinstance(selected, Narrowing):
            self.setup = (Narrowing(selected.term.gives(_DIMS(*selected.term.results or ())), selected.order),)
        self.selected = (ptr, _DIMS if self.setup else selected)

    def load(self, loaded: Var, access: str = "LOAD") -> Term:
        return op[self.prefix + access](*self.address).gives(loaded, *self.moved)

    def store(self, stored: object) -> Term:
        return op[f"{self.prefix}STORE"](stored, *self.address).gives(*self.moved)

    def instruction(self, name: str) -> Name:
        """`name` has the fields `{dims}` and `{mode}`."""
        return op[name.format(dims=self.dims, mode=self.suffix)]


PLAIN = Mode("G_", (), (), "", "_idx_imm", 0)
IMMEDIATE_MODES = (
    Mode("G_AIE_OFFSET_", (), (known(offset),), "", "_idx_imm", offset),
    Mode("G_AIE_POSTINC_", (next_ptr,), (known(offset),), "", "_pstm_nrm_imm", offset),
)
REGISTER_MODES = (
    Mode("G_AIE_OFFSET_", (), (offset,), "", "_idx", offset),
    Mode("G_AIE_POSTINC_", (next_ptr,), (offset,), "", "_pstm_nrm", offset),
    Mode("G_AIE_POSTINC_2D_", (next_ptr, next_count1), STEP_2D, "_2D", "", DIMS_2D),
    Mode("G_AIE_POSTINC_3D_", (next_ptr, next_count1, next_count2), STEP_3D, "_3D", "", DIMS_3D),
)
MODES = IMMEDIATE_MODES + REGISTER_MODES
ALL_MODES = (PLAIN, *MODES)


def indexed(access: str, name: str, guard: object, size: Condition, modes: Sequence[Mode] = MODES) -> Iterator[Pattern]:
    """A pattern for each mode of `access`, which is LOAD, SEXTLOAD, ZEXTLOAD or STORE, on values that meet `guard`."""
    guarded = value(*guard) if isinstance(guard, tuple) else value(guard)
    for mode in modes:
        if access == "STORE":
            source, step = mode.store(guarded), mode.instruction(name)(value, *mode.selected)
        else:
            source, step = mode.load(guarded, access), mode.instruction(name)(*mode.selected)
        yield pattern(source, *mode.setup, step, where=size, keeps_status=True)
