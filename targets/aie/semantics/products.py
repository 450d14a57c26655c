"""What the multiplier gives the adder. A core lists its shapes by mode; any other product is opaque."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import attrs
import numpy as np

from gisel.emulate.arrays import Array
from gisel.emulate.floats import F32, Format
from gisel.emulate.noise import uninterpreted
from gisel.emulate.step import Step
from gisel.emulate.values import Value

from .conf import BFLOAT_A, BFLOAT_B, FLOAT_32, INTEGER_64, SIGNED_A, SIGNED_B, Conf, Mode

_ACCUMULATOR_BITS, _VECTOR_BITS = 2048, 512


class Lanes(NamedTuple):
    """Integers that wrap at 64 bits, or doubles, and whether each is undefined."""

    numbers: Array
    is_undefined: Array

    def where(self, truths: Array, others: "Lanes") -> "Lanes":
        return Lanes(*(np.where(truths, mine, other) for mine, other in zip(self, others, strict=True)))

    def negated(self, truths: Array) -> "Lanes":
        return Lanes(np.where(truths, -self.numbers, self.numbers), self.is_undefined)


def accumulator_lanes(accumulator: Value, bits: int, is_float: bool) -> Lanes:
    lanes = accumulator.as_lanes(bits)
    return float_lanes(lanes, F32) if is_float else Lanes(lanes.signed.astype(np.int64), lanes.undefined_bits != 0)


def float_lanes(factor: Value, format: Format) -> Lanes:
    lanes = factor.as_lanes(format.bits)
    return Lanes(format.decode(lanes.data), lanes.undefined_bits != 0)


class Side(NamedTuple):
    """The bits of the conf word that describe one factor."""

    signed: int
    bfloat: int


@attrs.frozen
class Element:
    """How a factor's register holds numbers. `register_bits` is given if only a register of that size does."""

    bits: int
    decode: Callable[[Step, Value, Conf, Side], Lanes]
    register_bits: int = 0


def integers(bits: int) -> Element:
    def decode(x: Step, factor: Value, conf: Conf, side: Side) -> Lanes:
        lanes = factor.as_lanes(bits)
        return Lanes(lanes.numbers(conf.has(side.signed)), lanes.undefined_bits != 0)

    return Element(bits, decode)


I8, I16, I32 = map(integers, (8, 16, 32))


@attrs.frozen(eq=False)
class Shape:
    """Row n of each table lists the lanes of a factor whose products are summed into lane n of the result."""

    a: Element
    b: Element
    tables: Callable[[int, int], tuple[Array, Array] | None]
    """Given how many lanes each factor has. None if the shape is not known for them."""
    takes_scalar: bool = False
    caveat: str = ""
    """Why it is not certain which products share a sum."""


def _fixed(a: Element, b: Element, from_a: Array, from_b: Array) -> Shape:
    """A shape reads the low end of a register that is larger than it needs."""
    from_a, from_b = (table.reshape(-1, table.shape[-1]) for table in np.broadcast_arrays(from_a, from_b))

    def tables(lanes_a: int, lanes_b: int) -> tuple[Array, Array] | None:
        return (from_a, from_b) if from_a.max() < lanes_a and from_b.max() < lanes_b else None

    return Shape(a, b, tables)


def matrix(a: Element, b: Element, rows: int, depth: int, columns: int, transposed: bool = False) -> Shape:
    """All three are row-major, unless the second factor is `transposed`."""
    i, j, k = np.ogrid[:rows, :columns, :depth]
    return _fixed(a, b, i * depth + k, j * depth + k if transposed else k * columns + j)


def convolution(element: Element, outputs: int, taps: int, channels: int = 1) -> Shape:
    i, channel, tap = np.ogrid[:outputs, :channels, :taps]
    shape = _fixed(element, element, (i + tap) * channels + channel, tap * channels + channel)
    return attrs.evolve(shape, caveat="the lanes of a convolution are inferred from its name")


def elementwise(element: Element, lanes: int) -> Shape:
    """Factors with twice as many lanes as the result add the products of their upper halves to the lower."""

    def tables(lanes_a: int, lanes_b: int) -> tuple[Array, Array] | None:
        table = np.arange(lanes_a).reshape(-1, min(lanes, lanes_a)).T
        if lanes_b == 1 and lanes_a <= lanes:
            return table, np.zeros_like(table)
        return (table, table) if lanes_a == lanes_b else None

    return Shape(
        element, element, tables, takes_scalar=True, caveat="the lanes of a paired product are inferred from AIE2"
    )


Shapes = Mapping[Mode, Shape]
_SIDES = Side(SIGNED_A, BFLOAT_A), Side(SIGNED_B, BFLOAT_B)


def product(x: Step, shapes: Shapes, a: Value, b: Value, conf: Conf, bits: int, is_float: bool) -> Lanes:
    """The lanes of a whole accumulator, for the samples whose amode gives lanes of `bits`."""
    wanted = is_float | ((conf.amode % 2 == INTEGER_64) == (bits == 64))
    known: list[tuple[Array, Lanes]] = []
    for mode, shape in shapes.items():
        chosen = conf.selects(mode) & wanted
        if (mode[0] == FLOAT_32) == is_float and chosen.any() and (lanes := _sums(x, shape, a, b, conf, bits)):
            known.append((chosen, lanes))
            wanted = wanted & ~chosen
    if wanted.any() or not known:
        x.rests_on("the products of some conf words are opaque")
        noise = uninterpreted("product", _ACCUMULATOR_BITS, a, b, conf.of_multiplier)
        known.append((wanted, accumulator_lanes(noise, bits, is_float)))
    result = known.pop()[1]
    for chosen, lanes in known:
        result = lanes.where(chosen, result)
    return result


def _sums(x: Step, shape: Shape, a: Value, b: Value, conf: Conf, bits: int) -> Lanes | None:
    """The lanes past those that the factors fill are undefined."""
    if b.bits <= 32 and shape.takes_scalar:
        b = b.slice(0, shape.b.bits)
    elif not _fits(shape.b, b):
        return None
    if not _fits(shape.a, a):
        return None
    left, right = shape.a.decode(x, a, conf, _SIDES[0]), shape.b.decode(x, b, conf, _SIDES[1])
    if (tables := shape.tables(left.numbers.shape[1], right.numbers.shape[1])) is None:
        return None
    from_a, from_b = tables
    if shape.caveat and from_a.shape[1] > 1:
        x.rests_on(shape.caveat)
    terms = left.numbers[:, from_a] * right.numbers[:, from_b]
    # Only minus zero leaves every float as it is.
    sums = terms.sum(axis=2, initial=-terms.dtype.type(0))
    is_undefined = (left.is_undefined[:, from_a] | right.is_undefined[:, from_b]).any(axis=2)
    padding = ((0, 0), (0, _ACCUMULATOR_BITS // bits - len(from_a)))
    return Lanes(np.pad(sums, padding), np.pad(is_undefined, padding, constant_values=True))


def _fits(element: Element, factor: Value) -> bool:
    """Sparse and block factors are told from plain vectors by their sizes."""
    return factor.bits in ((element.register_bits,) if element.register_bits else (_VECTOR_BITS, 2 * _VECTOR_BITS))
