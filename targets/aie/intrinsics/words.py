"""What every table of intrinsics is written with."""

from __future__ import annotations

from gisel.mir.opcode import HIDDEN_STATE, LOADS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

    from gisel.describe.opcodes import Declaration
    from gisel.describe.target import Target

READS_CONTROL = LOADS | HIDDEN_STATE
"""The result depends on control registers, such as the rounding mode, so a call must not cross a write to one."""


def prefixed(table: Callable[[], Iterator[Declaration]]) -> Callable[[Target], Iterator[Declaration]]:
    """Lets a table say `clb` for `llvm.aie2p.clb` or `llvm.aie2ps.clb`, whichever core reads it."""

    def declarations(target: Target) -> Iterator[Declaration]:
        for declaration in table():
            declaration.name = f"llvm.{target.name}.{declaration.name}"
            yield declaration

    return declarations
