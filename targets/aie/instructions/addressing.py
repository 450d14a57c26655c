"""The addressing modes that every load and store comes in."""

from __future__ import annotations

from gisel.describe.opcodes import Declaration, instruction

from .demands import COUNTS_STAY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

STEP_2D = ("next_count1:eDC", "dims:eD")
"""What a 2D step adds to an instruction: a result, and an input."""
STEP_3D = ("next_count1:eDCL next_count2:eDCH", "dims:eDS")


def addressed(
    name: str, results: str, inputs: str, size: int, traits: int, *, defs: str = "", uses: str = "", stepping: str = ""
) -> Iterator[Declaration]:
    """The six forms of an access of `size` bytes. The address's operands follow `results` and `inputs`.

    `name` has a field `{dims}` for `_2D` or `_3D` and a field `{mode}` for the other four modes. Where the 2D and 3D
    forms do not follow it, `stepping` is their name.
    """
    immediate = f"offset:simm4x{size}" if size > 1 else "offset:simm4"
    for dims, mode, moved, offset in (
        ("", "_idx", "", "offset:eDJ"),
        ("", "_idx_imm", "", immediate),
        ("", "_pstm_nrm", "next_ptr:eP", "offset:eM"),
        ("", "_pstm_nrm_imm", "next_ptr:eP", immediate),
        ("_2D", "", f"next_ptr:eP {STEP_2D[0]}", STEP_2D[1]),
        ("_3D", "", f"next_ptr:eP {STEP_3D[0]}", STEP_3D[1]),
    ):
        yield instruction(
            (stepping if dims and stepping else name).format(dims=dims, mode=mode),
            f"{results} {moved} = {inputs} ptr:eP {offset}",
            traits,
            defs=defs,
            uses=uses,
            ties="next_ptr=ptr" if moved else "",
        ).where(COUNTS_STAY)


def on_stack(name: str, results: str, inputs: str, traits: int) -> Declaration:
    """An access relative to sp. Its offset is a stack slot until the frame is laid out, and then a negative number."""
    return instruction(name, f"{results} = {inputs} offset:any", traits, uses="sp")
