"""A conversion as an instruction of its own, and as part of a load or a store."""

from collections.abc import Callable, Iterator

from gisel.describe.target import Target
from gisel.emulate.meanings import Behaviour, Meaning, inferred
from gisel.emulate.step import Step
from gisel.emulate.values import Value
from gisel.mir.opcode import SIDE_EFFECTS

from .addressing import STEPPING, in_every_mode, load, store
from .names import named

Conversion = Callable[..., Value]
"""Takes a `Step`, the source, and the shift if there is one."""
Basis = Callable[[str, Behaviour, str], Meaning]


def widening(target: Target, pattern: str, convert: Conversion, ratio: int, basis: Basis, why: str) -> list[Meaning]:
    """`pattern` matches a name without its `V`, or without its `VLDA_` and its dimensions."""

    def loading(x: Step, *inputs: Value) -> Value:
        return convert(x, load(x, inputs[-1], x.bits() // ratio // 8), *inputs[:-1])

    return list(_forms(target, pattern, convert, "VLD[AB]", loading, basis, why))


def narrowing(target: Target, pattern: str, convert: Conversion, basis: Basis, why: str) -> list[Meaning]:
    """`pattern` matches a name without its `V`, or without its `VST_` and its dimensions."""

    def storing(x: Step, *inputs: Value) -> None:
        store(x, inputs[-1], convert(x, *inputs[:-1]))

    return list(_forms(target, pattern, convert, "VST", storing, basis, why))


def _forms(
    target: Target, pattern: str, convert: Conversion, mnemonic: str, access: Behaviour, basis: Basis, why: str
) -> Iterator[Meaning]:
    # Those with side effects convert on the way to or from the cascade.
    pure = [name for name in named(target, f"V{pattern}").split() if not target.opcodes[name].has(SIDE_EFFECTS)]
    yield basis(" ".join(pure), convert, why)
    for name, behaviour in in_every_mode(target, named(target, f"{mnemonic}_{pattern}"), access):
        yield basis(name, behaviour, why)
    for name, behaviour in in_every_mode(target, named(target, f"{mnemonic}_[23]D_{pattern}"), access):
        yield inferred(name, behaviour, f"{why}; {STEPPING}")
