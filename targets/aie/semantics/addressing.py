"""How pointers move: by an offset, or through two or three dimensions."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from gisel.describe.target import Target
from gisel.emulate.generic.integers import add
from gisel.emulate.meanings import Behaviour, Results
from gisel.emulate.step import Step
from gisel.emulate.values import Value, choose, constant
from gisel.mir.memory import StackObject

POINTER_BITS = 20
STEPPING = "the order of the counters in AMD's API, and the simulator in Peano's history"


class Dimension(NamedTuple):
    """`size` is the trip count less one."""

    size: Value
    counter: Value
    increment: Value


def moved(x: Step, pointer: Value, offset: Value) -> Value:
    return add(x, pointer.extended(POINTER_BITS), offset.extended(POINTER_BITS, signed=True))


def stepped(x: Step, pointer: Value, offset: Value, dimensions: Sequence[Dimension] = ()) -> list[Value]:
    """The next pointer and counts. The first dimension not at its end adds its increment; else `offset` does."""
    if not dimensions:
        return [moved(x, pointer, offset)]
    size, count, increment = (each.extended(POINTER_BITS) for each in dimensions[0])
    wrapped = stepped(x, pointer, offset, dimensions[1:])
    wrapped.insert(1, constant(0, POINTER_BITS))
    counting = [moved(x, pointer, increment), add(x, count, constant(1, POINTER_BITS))]
    counting += [outer.counter.extended(POINTER_BITS) for outer in dimensions[1:]]
    pairs = zip(wrapped, counting, strict=True)
    return [choose(count.data == size.data, at_end, within).depending_on(count, size) for at_end, within in pairs]


def stepped_by_operands(x: Step, pointer: Value, offset: Value, *rest: Value) -> list[Value]:
    """As `G_AIE_POSTINC_*` and `add.2d` order them: all the increments, then each size and count."""
    count = len(rest) // 3
    return stepped(x, pointer, offset, list(map(Dimension, rest[count::2], rest[count + 1 :: 2], rest[:count])))


def stepped_by_register(x: Step, pointer: Value, step: Value) -> list[Value]:
    """`step` is an offset, or a d register: for each dimension an offset, a size, an increment and a count."""
    if step.bits <= 32:
        return stepped(x, pointer, step)
    fields = [field.as_scalar() for field in step.split(POINTER_BITS)]
    dimensions = [Dimension(fields[at + 1], fields[at + 3], fields[at + 2]) for at in range(0, len(fields), 4)]
    return stepped(x, pointer, fields[0], dimensions)


def in_every_mode(target: Target, names: str, access: Behaviour) -> Iterator[tuple[str, Behaviour]]:
    """`access` takes the instruction's other inputs and then the address. Each name's operands tell its mode."""
    for name in names.split():
        inputs, results = (
            [slot.name for slot in slots] for slots in (target.opcodes[name].inputs, target.opcodes[name].results)
        )
        mode = _post_modifying if "next_ptr" in results else _indexing if "ptr" in inputs else _on_stack
        yield name, mode(access)


def _listed(results: Results) -> list[Value]:
    return [] if results is None else [results] if isinstance(results, Value) else list(results)


def _indexing(access: Behaviour) -> Behaviour:
    return lambda x, *inputs: access(x, *inputs[:-2], moved(x, *inputs[-2:]))


def _post_modifying(access: Behaviour) -> Behaviour:
    return lambda x, *inputs: _listed(access(x, *inputs[:-1])) + stepped_by_register(x, *inputs[-2:])


def _on_stack(access: Behaviour) -> Behaviour:
    def behaviour(x: Step, *inputs: Value) -> Results:
        is_slot = isinstance(x.operation.inputs[-1], StackObject)
        return access(x, *inputs[:-1], inputs[-1] if is_slot else moved(x, x.read("sp"), inputs[-1]))

    return behaviour


def load(x: Step, address: Value, size: int) -> Value:
    return x.load(_granule(address, size), size)


def store(x: Step, address: Value, value: Value) -> None:
    x.store(_granule(address, value.bits // 8), value)


def _granule(address: Value, size: int) -> Value:
    """An access ignores the address bits below its size."""
    return address.extended(POINTER_BITS).moved(lambda lanes: lanes & (1 << POINTER_BITS) - min(size, 64))
