"""A twin that takes the fields of its dimensions one by one does what the whole instruction does."""

from collections.abc import Iterator

import attrs

from gisel.describe.target import Target
from gisel.emulate.meanings import Behaviour, Meaning, semantics_of
from gisel.emulate.values import concat


def meanings(target: Target) -> Iterator[Meaning]:
    for name in target.opcodes.names():
        if name.endswith("_split"):
            whole = target.opcodes[name.removesuffix("_split")]
            if meaning := semantics_of(target).find(whole):
                yield attrs.evolve(meaning, names=name, behaviour=_joining(meaning.behaviour, len(whole.inputs) - 1))


def _joining(behaviour: Behaviour, first_field: int) -> Behaviour:
    return lambda x, *inputs: behaviour(x, *inputs[:first_field], concat(inputs[first_field:]))
