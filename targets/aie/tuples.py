"""The operands that must be parts of one register: a load FIFO's state, and the counts of a 2D or 3D step."""

from collections.abc import Iterator

from gisel.describe.target import Target
from gisel.describe.tuples import Tuple, Tuples
from gisel.mir.opcode import Opcode

from .instructions.demands import COUNT_PARTS

_FIFO_PARTS = {"ptr": "sub_ptr", "fifo": "sub_fifo", "pos": "sub_avail"}


def build(target: Target) -> Tuples:
    file, indices = target.registers, target.registers.sub_indices
    buffers, fifos = file.find_class("eldfiforeg"), file.find_class("epsrfldf")
    assert fifos is not None

    def find(opcode: Opcode) -> Iterator[Tuple]:
        classes = {slot.name: slot.regclass for slot in (*opcode.results, *opcode.inputs)}
        if dims := classes.get("dims"):
            yield Tuple(
                dims, {"dims": None} | {name: indices[part] for name, part in COUNT_PARTS.items() if name in classes}
            )
        if classes.get("fifo") is buffers:
            yield Tuple(
                fifos, {new + name: indices[part] for name, part in _FIFO_PARTS.items() for new in ("", "next_")}
            )

    return Tuples(find)
