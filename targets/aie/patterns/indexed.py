"""Scalar loads and stores that add an offset or move their pointer, and 2D and 3D steps on their own."""

from __future__ import annotations

from gisel.select.patterns import Pattern, intrinsic, op, pattern

from .addressing import DIMS_2D, DIMS_3D, STEP_2D, STEP_3D, indexed, ptr
from .scalar_memory import ACCESSES, SCALAR

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gisel.describe.target import Target


def patterns(target: Target) -> Iterator[Pattern]:
    for access, size, name in ACCESSES:
        yield from indexed(access, name, SCALAR, size)
    yield pattern(intrinsic["add.2d"](ptr, *STEP_2D), op.PADD_2D_pseudo(ptr, DIMS_2D))
    yield pattern(intrinsic["add.3d"](ptr, *STEP_3D), op.PADD_3D_pseudo(ptr, DIMS_3D))
