"""bfp16: 64 mantissas of 8 bits, of which each 8 or 16 share an exponent."""

from collections.abc import Iterator
from functools import partial

from gisel.kernel import types as t
from gisel.kernel.builtins import call_builtin, result_of_builtin
from gisel.kernel.conversions import expect
from gisel.kernel.values import Value, Variable

from ...aie.kernel.fifo import unaligned
from ...aie.kernel.types import VECTORS

_EBS8, _EBS16 = (
    t.struct(f"v64bfp16ebs{lanes}", mantissa=t.int8.vector(64), exponent=t.int8.vector(8)) for lanes in (8, 16)
)
_ACCUMULATOR = VECTORS["v64accfloat"]
_SIGNED_8X8X8 = 780


def _pop(type: t.Type, bits: int, *state: Value) -> Value:
    blocks = Variable.of(type)
    call_builtin(f"fifo_ld_pop_{bits}_bfp16", *state, blocks.mantissa, blocks.exponent)
    return blocks


def _convert(type: t.Type, source: Value) -> Value:
    """It rounds as `set_rnd` says."""
    blocks = Variable.of(type)
    if type is _EBS16 and isinstance(source, Value) and source.type == _EBS8:
        call_builtin(f"{_EBS8}_to_{type}", blocks.mantissa, blocks.exponent, source.mantissa, source.exponent)
    else:
        source = expect(source, _ACCUMULATOR, f"the argument of to_{type}")
        call_builtin(f"{_ACCUMULATOR}_to_{type}", blocks.mantissa, blocks.exponent, source)
    return blocks


def _product(verb: str, a: Value, b: Value, *added: Value) -> Value:
    function = f"{verb}_8x8_8x8T"
    a, b = (expect(factor, _EBS8, f"a factor of {function}") for factor in (a, b))
    sums = [expect(each, _ACCUMULATOR, f"the accumulator of {function}") for each in added]
    factors = a.mantissa, a.exponent, b.mantissa, b.exponent
    return result_of_builtin(f"BFP576_BFP576_ACC2048_{verb}_conf", *factors, *sums, _SIGNED_8X8X8)


def mul_8x8_8x8T(a: Value, b: Value) -> Value:
    """`a @ b.T`, of row-major matrices."""
    return _product("mul", a, b)


def mac_8x8_8x8T(a: Value, b: Value, acc: Value) -> Value:
    return _product("mac", a, b, acc)


def msc_8x8_8x8T(a: Value, b: Value, acc: Value) -> Value:
    return _product("msc", a, b, acc)


def names() -> Iterator[tuple[str, object]]:
    yield from ((function.__name__, function) for function in (mul_8x8_8x8T, mac_8x8_8x8T, msc_8x8_8x8T))
    for type, bits in ((_EBS8, 576), (_EBS16, 544)):
        stream = unaligned(type, partial(_pop, type, bits), bits // 8)
        yield from ((type.name, type), (stream.name, stream), (f"to_{type}", partial(_convert, type)))
