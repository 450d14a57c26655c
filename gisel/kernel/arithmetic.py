"""The operators, which mean what they do in NumPy. Both sides have one type, but a scalar may stand for a vector."""

from __future__ import annotations

from numbers import Integral

from ..errors import Error
from . import access, conversions, values
from .emitter import Ir, current
from .types import FLOAT, SIGNED, UNSIGNED, Numbers, Pointer, Type, bool_, float32

_COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
_BITWISE = {"&": "and_", "|": "or_", "^": "xor"}
_INTEGER = {"+": "add", "-": "sub", "*": "mul", "<<": "shl", **_BITWISE}
_INSTRUCTIONS = {
    SIGNED: {**_INTEGER, ">>": "ashr", "//": "sdiv", "%": "srem"},
    UNSIGNED: {**_INTEGER, ">>": "lshr", "//": "udiv", "%": "urem"},
    FLOAT: {"+": "fadd", "-": "fsub", "*": "fmul", "/": "fdiv"},
}


def binary(symbol: str, lhs: object, rhs: object) -> values.Value:
    b = current().b
    if isinstance(lhs, values.Value) and isinstance(lhs.type, Pointer):
        if symbol in ("+", "-"):
            return access.moved(lhs, rhs, backwards=symbol == "-")
        if symbol in _COMPARISONS:
            other = conversions.expect(rhs, lhs.type, f"the other side of '{symbol}'")
            return values.Value(bool_, b.icmp_unsigned(symbol, lhs.llvm, other.llvm))
    elif symbol == "+" and isinstance(rhs, values.Value) and isinstance(rhs.type, Pointer):
        return access.moved(rhs, lhs)
    if symbol in ("<<", ">>") and isinstance(lhs, values.Value) and _is_integer_scalar(rhs):
        rhs = _numbers(lhs.type, symbol)(rhs)
    first, second = _matched(lhs, rhs, f"'{symbol}'")
    type = _numbers(first.type, symbol)
    if symbol in _COMPARISONS:
        floats = b.fcmp_unordered if symbol == "!=" else b.fcmp_ordered
        compare = {SIGNED: b.icmp_signed, UNSIGNED: b.icmp_unsigned, FLOAT: floats}[type.kind]
        return values.Value(_truths(type), compare(symbol, first.llvm, second.llvm))
    instructions = _BITWISE if type.lane_bits == 1 else _INSTRUCTIONS[type.kind]
    if symbol not in instructions:
        raise Error(f"{type} has no '{symbol}'")
    if isinstance(rhs, Integral) and symbol in ("<<", ">>") and not 0 <= int(rhs) < type.lane_bits:
        raise Error(f"{type} cannot be shifted by {rhs}")
    if isinstance(rhs, Integral) and symbol in ("//", "%") and not rhs:
        raise Error("division by zero")
    result = values.Value(type, getattr(b, instructions[symbol])(first.llvm, second.llvm))
    return _floored(symbol, result, first, second) if type.kind == SIGNED and symbol in ("//", "%") else result


def _floored(symbol: str, truncated: values.Value, lhs: values.Value, rhs: values.Value) -> values.Value:
    rest = truncated if symbol == "%" else lhs - truncated * rhs
    is_off = binary("!=", rest, 0) & ((rest ^ rhs) < 0)
    return select(is_off, rest + rhs if symbol == "%" else truncated - 1, truncated)


def _is_integer_scalar(value: object) -> bool:
    type = value.type if isinstance(value, values.Value) else None
    return isinstance(type, Numbers) and not type.lanes and type.kind != FLOAT


def _is_float(value: object) -> bool:
    return conversions.usual_type(value) == float32


def _truths(type: Numbers) -> Numbers:
    return bool_.vector(type.lanes) if type.lanes else bool_


def _numbers(type: Type, symbol: str) -> Numbers:
    if not isinstance(type, Numbers) or type.is_packed:
        raise Error(f"{type} has no '{symbol}'")
    return type


def _matched(lhs: object, rhs: object, what: str) -> tuple[values.Value, values.Value]:
    types = [each.type for each in (lhs, rhs) if isinstance(each, values.Value)]
    vectors = [each for each in types if isinstance(each, Numbers) and each.lanes]
    type = next(iter(vectors + types), None) or conversions.usual_type(rhs if _is_float(rhs) else lhs)
    if type is None or any(each != type and not (vectors and each == vectors[0].element) for each in types):
        raise Error(
            f"{what} needs values of one type, not {conversions.described(lhs)} and {conversions.described(rhs)}",
            notes=["call a type to convert to it, as in int32(x)"],
        )

    def of_type(side: object) -> values.Value:
        is_lane = isinstance(side, values.Value) and side.type != type
        return type(side) if is_lane else conversions.expect(side, type, f"the other side of {what}")

    return of_type(lhs), of_type(rhs)


def negated(value: values.Value) -> values.Value:
    type = _numbers(value.type, "-")
    return values.Value(type, current().b.fneg(value.llvm)) if type.kind == FLOAT else 0 - value


def inverted(value: values.Value) -> values.Value:
    type = _numbers(value.type, "~")
    if type.kind == FLOAT:
        raise Error(f"{type} has no '~'")
    return value ^ (-1 if type.kind == SIGNED else (1 << type.lane_bits) - 1)


def magnitude(value: values.Value) -> values.Value:
    type = _numbers(value.type, "abs")
    if type.kind != FLOAT:
        return select(value < 0, -value, value)
    bits = Numbers("bits", UNSIGNED, type.lane_bits, type.lanes)
    return (value.view(bits) & (1 << type.lane_bits - 1) - 1).view(type)


def truth(value: values.Value) -> Ir:
    if not isinstance(value.type, Numbers) or value.type.lanes:
        raise Error(f"a condition must be a scalar, not {value.type}")
    return bool_(value).llvm


def select(condition: object, if_true: object, if_false: object) -> values.Value:
    """Both choices are computed. A comparison of vectors chooses lane by lane."""
    first, second = _matched(if_true, if_false, "select()")
    if not isinstance(condition, values.Value):
        return values.Value(first.type, *(first if condition else second).parts)
    if isinstance(condition.type, Numbers) and condition.type.lanes and isinstance(first.type, Numbers):
        spread = first.type if first.type.lanes else first.type.vector(condition.type.lanes)
        first, second = spread(first), spread(second)
    is_mask = isinstance(first.type, Numbers) and not first.type.is_packed and condition.type == _truths(first.type)
    if not is_mask and isinstance(condition.type, Numbers) and condition.type.lanes:
        raise Error(f"{condition.type} cannot choose between lanes of {first.type}")
    chooser = condition.llvm if is_mask else truth(condition)
    pairs = zip(first.parts, second.parts, strict=True)
    return values.Value(first.type, *(current().b.select(chooser, *pair) for pair in pairs))
