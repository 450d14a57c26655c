"""The types that lint tries, and which of them an operation's declaration allows."""

from __future__ import annotations

from collections.abc import Sequence

from ..describe.target import Target
from ..errors import Source
from ..generic.constraints import Demand
from ..mir.function import Function, Module
from ..mir.instruction import Instr
from ..mir.opcode import INTRINSIC, Opcode, Slot
from ..mir.operands import Imm, Operand
from ..mir.registers import Reg
from ..mir.types import NO_TYPE, Type, pointer, scalar, vector

_VECTOR_BITS = (512, 256, 1024, 2048, 128, 64, 32)


def usual_types(target: Target) -> list[Type]:
    """Those that programs use, the commonest first."""
    scalars = [scalar(32), pointer(0, target.pointer_bits), *map(scalar, (target.pointer_bits, 64, 16, 8, 1))]
    vectors = [
        vector(bits // lane, scalar(lane)) for bits in _VECTOR_BITS for lane in (32, 16, 8, 64) if lane < bits
    ]  # fmt: skip
    return list(dict.fromkeys([*scalars, *vectors, *map(scalar, (128, 256, 512, 1024, 2048, 48))]))


def all_types(target: Target) -> list[Type]:
    """With the odd ones, which repair rules are written for."""
    scalars = map(scalar, (4, 12, 24, 40, 96, 200, 4096))
    vectors = [vector(lanes, scalar(bits)) for bits in (1, 8, 16, 32, 64) for lanes in (2, 3, 4, 12, 16, 32, 64, 512)]
    strange = [vector(lanes, scalar(bits)) for bits in (4, 20, 24, 128, 256, 512, 1024) for lanes in (2, 8)]
    addresses = [
        pointer(5, target.pointer_bits),
        *(vector(lanes, pointer(0, target.pointer_bits)) for lanes in (2, 16)),
    ]
    return list(dict.fromkeys([*usual_types(target), *scalars, *vectors, *strange, *addresses]))


def empty_function(name: str) -> Function:
    function = Function(Module(Source("<lint>", "")), name)
    function.properties.add("legalized")
    function.new_block()
    return function


def slot_at(slots: Sequence[Slot], position: int) -> Slot:
    return slots[min(position, len(slots) - 1)] if slots else Slot("operand")


def part_count(operation: Opcode, types: Sequence[Type]) -> int:
    """How often the repeated operand of a merge or an unmerge stands, given a type for each type index."""
    return max(2, types[1].bits // types[0].bits if operation.results[-1].repeats else types[0].bits // types[1].bits)


_SCRATCH = empty_function("scratch").blocks[0]


def allows(operation: Opcode, results: Sequence[Type], inputs: Sequence[Type]) -> bool:
    """Whether the verifier's demands on types hold. An input that is no register has `NO_TYPE`."""
    if operation.has(INTRINSIC) or not operation.constraints:
        return True
    operands: list[Operand] = [Imm(0) if type is NO_TYPE else Reg(0, type) for type in (*results, *inputs)]
    instr = Instr(operation, operands, len(results))
    instr.block = _SCRATCH
    demands = (constraint.violation for constraint in operation.constraints)
    return not any(demand(instr) for demand in demands if isinstance(demand, Demand) and demand.on_types)
