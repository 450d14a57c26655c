"""The constraints of the `G_AIE_*` opcodes. The headlines are those that Peano's tests expect, in its order."""

from __future__ import annotations

from gisel.generic import constraints as must
from gisel.generic.constraints import reported_as
from gisel.mir.types import S32, S64

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gisel.mir.opcode import Constraint

_WRITES_X = reported_as("Operation is only legal for 512-bit vector destinations", must.size_in("dst", 512))
_READS_X = reported_as("Operation is only legal for 512-bit vector sources", must.size_in("vector", 512))
# Lanes of 8 and 16 bits take their value from a wider scalar.
_FILLS_LANE = must.on_types(
    "fills_lane",
    "{0} must be as wide as a lane of {1}",
    lambda element, vector: vector.lane_bits < 32 or vector.element is element,
    "element",
    "vector",
)

GIVES_VECTOR = (must.is_vector("dst"),)
INDEXES = (must.is_vector("vector"), must.is_scalar("index"))
TAKES_LANE = (
    must.once_legalized(_READS_X),
    reported_as("Expected 32/64bit scalar destination", must.type_in("dst", S32, S64)),
    *INDEXES,
)
PUTS_LANE = (must.once_legalized(_WRITES_X), *INDEXES)
PUSHES_LANE = (
    _WRITES_X,
    reported_as("Expected 32/64bit scalar source", must.type_in("element", S32, S64)),
    reported_as("Scalar size must match vector element size", _FILLS_LANE),
)
COMPARES = (must.predicate_is("predicate", floating=False), must.is_vector("lhs"))


def pads(narrow: str, wide: str) -> tuple[Constraint, ...]:
    return (
        reported_as("Both operands must be of vector type", must.is_vector("dst", "src")),
        reported_as("Both vector operands must have the same element type", must.same_element("dst", "src")),
        reported_as("Operand size is illegal", must.size_in(narrow, 128, 256)),
        reported_as("Operand size is illegal", must.size_in(wide, 256, 512)),
    )
