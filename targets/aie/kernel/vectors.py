"""Functions on vectors and accumulators that no operator stands for."""

from gisel.errors import Error
from gisel.kernel import types as t
from gisel.kernel.builtins import call_builtin, result_of_builtin
from gisel.kernel.conversions import described, expect, shuffled
from gisel.kernel.emitter import current
from gisel.kernel.values import Value

from .. import aievec
from ..semantics.names import numbered_registers
from .types import VECTORS

_PRODUCTS: dict[t.Type, t.Numbers] = {
    VECTORS[factor]: VECTORS[product]
    for factor, product in (
        ("v32int8", "v32acc32"),
        ("v32int16", "v32acc32"),
        ("v16int32", "v16acc64"),
        ("v16bfloat16", "v16accfloat"),
        ("v16float", "v16accfloat"),
    )
}


def mul_elem(lhs: Value, rhs: Value) -> Value:
    """The product of each pair of lanes, as an accumulator."""
    type = lhs.type if isinstance(lhs, Value) else None
    if not isinstance(type, t.Numbers) or type not in _PRODUCTS:
        rows = ", ".join(f"{factor} -> {product}" for factor, product in _PRODUCTS.items())
        raise Error(f"mul_elem cannot multiply {described(lhs)}", notes=[f"the valid rows are {rows}"])
    rhs, product = expect(rhs, type, "the second factor of mul_elem"), _PRODUCTS[type]
    is_float = type.kind == t.FLOAT
    suffix = f"v{type.lanes}{'i' if not is_float else 'bf' if type.lane_bits == 16 else 'f'}{type.lane_bits}"
    inputs = [lhs.llvm, rhs.llvm, t.int32.llvm(aievec.FLOAT if is_float else aievec.INTEGER)]
    return Value(product, *current().call(f"aievec.mul_elem.{suffix}", product.leaves, inputs))


def concat(lo: Value, hi: Value) -> Value:
    """The vector of twice the lanes."""
    type = lo.type if isinstance(lo, Value) else None
    if not isinstance(type, t.Numbers) or not type.lanes:
        raise Error(f"concat cannot join {described(lo)}")
    hi = expect(hi, type, "the second half of concat")
    return Value(type.vector(2 * type.lanes), shuffled(lo.llvm, hi.llvm, range(2 * type.llvm.count)))


def ups(type: t.Type, vector: Value, shift: object = 0) -> Value:
    """The accumulator of that type whose lanes are the vector's, shifted left."""
    narrow, wide = _shifted_pair("ups", getattr(vector, "type", None), type)
    name = f"acc{wide.lane_bits}_v{wide.lanes}_I{narrow.bits}_ups"
    return result_of_builtin(name, vector, shift, int(narrow.kind == t.SIGNED)).view(wide)


def srs(type: t.Type, accumulator: Value, shift: object = 0) -> Value:
    """The vector of that type whose lanes are the accumulator's, shifted right, rounded and saturated."""
    narrow, wide = _shifted_pair("srs", type, getattr(accumulator, "type", None))
    name = f"I{narrow.bits}_v{wide.lanes}_acc{wide.lane_bits}_srs"
    return result_of_builtin(name, accumulator, shift, int(narrow.kind == t.SIGNED)).view(narrow)


def _shifted_pair(function: str, narrow: object, wide: object) -> tuple[t.Numbers, t.Numbers]:
    if isinstance(narrow, t.Numbers) and isinstance(wide, t.Numbers) and t.FLOAT not in (narrow.kind, wide.kind):
        fits = narrow.bits in (256, 512) and wide.bits // narrow.bits in (2, 4) and narrow.lanes == wide.lanes
        if fits and wide.is_accumulator and not narrow.is_accumulator:
            return narrow, wide
    note = "it takes integers of 256 or 512 bits, and an accumulator with lanes two or four times as wide"
    raise Error(f"{function} does not convert between {narrow} and {wide}", notes=[note])


def set_rnd(mode: object) -> None:
    _set_control("crRnd", mode)


def set_satmode(mode: object) -> None:
    _set_control("crSat", mode)


def _set_control(name: str, value: object) -> None:
    call_builtin("set_ctrl_reg", numbered_registers(current().target).index(name), value)
