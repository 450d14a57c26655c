"""Named demands on an instruction, which declarations list and the verifier enforces.

Each word takes the declared names of operands, and gives a constraint that can say what it wants and what it found.
"""

from __future__ import annotations

from ..mir.opcode import Constraint
from ..mir.operands import FloatConst, IntConst, ShuffleMask

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping

    from ..mir.instruction import Instr
    from ..mir.types import Type

_FLOAT_BITS = {"half": 16, "bfloat": 16, "float": 32, "double": 64, "fp128": 128}


class Demand:
    """The `violation` of a constraint. `found` describes an instruction that breaks it, and gives "" for any other.

    The verifier remembers the answer of a demand that is `on_types`: one that reads nothing but the opcode, the number
    of operands, their types and the function's stage.
    """

    def __init__(self, wanted: str, found: Callable[[Instr], str], on_types: bool) -> None:
        self.wanted = wanted
        self.found = found
        self.on_types = on_types

    def __call__(self, instr: Instr) -> str:
        found = self.found(instr)
        return f"{self.wanted}, but {found}" if found else ""


def _demand_of(constraint: Constraint) -> Demand:
    assert isinstance(constraint.violation, Demand), f"{constraint.name} was not made by this module's words"
    return constraint.violation


def _listed(words: Iterable[object], conjunction: str) -> str:
    *others, last = [str(word) for word in words]
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def _types_of(instr: Instr, operands: tuple[str, ...]) -> str:
    return _listed([f"{operand} is {instr.named(operand).type}" for operand in operands], "and")


def on_types(name: str, wanted: str, holds: Callable[..., bool], *operands: str) -> Constraint:
    """`holds` is given the operands' types. In `wanted`, `{0}` is the first operand and `{all}` lists them."""

    def found(instr: Instr) -> str:
        return "" if holds(*[instr.named(operand).type for operand in operands]) else _types_of(instr, operands)

    text = wanted.format(*operands, all=_listed(operands, "and"))
    return Constraint(f"{name}({', '.join(operands)})", Demand(text, found, on_types=True))


def on_instruction(name: str, wanted: str, found: Callable[[Instr], str]) -> Constraint:
    """For what types do not show, such as immediates and memory operands. It is asked of every instruction."""
    return Constraint(name, Demand(wanted, found, on_types=False))


def reported_as(headline: str, constraint: Constraint) -> Constraint:
    """The same demand under the headline that another compiler's tests expect."""
    return Constraint(headline, constraint.violation)


def once_legalized(constraint: Constraint) -> Constraint:
    demand = _demand_of(constraint)

    def found(instr: Instr) -> str:
        return demand.found(instr) if "legalized" in instr.parent.function.properties else ""

    return Constraint(constraint.name, Demand(f"after legalization {demand.wanted}", found, demand.on_types))


# One operand's type


def _each(name: str, noun: str, holds: Callable[[Type], bool], operands: tuple[str, ...]) -> Constraint:
    return on_types(name, f"{{all}} must be {noun}", lambda *types: all(map(holds, types)), *operands)


def is_scalar(*operands: str) -> Constraint:
    return _each("is_scalar", "of scalar type", lambda type: type.is_scalar, operands)


def is_pointer(*operands: str) -> Constraint:
    return _each("is_pointer", "of pointer type", lambda type: type.is_pointer, operands)


def is_vector(*operands: str) -> Constraint:
    return _each("is_vector", "of vector type", lambda type: type.is_vector, operands)


def is_no_vector(*operands: str) -> Constraint:
    return _each("is_no_vector", "of scalar or pointer type", lambda type: not type.is_vector, operands)


def holds_numbers(*operands: str) -> Constraint:
    return _each("holds_numbers", "a scalar or a vector of them", lambda type: type.element.is_scalar, operands)


def holds_pointers(*operands: str) -> Constraint:
    return _each("holds_pointers", "a pointer or a vector of them", lambda type: type.element.is_pointer, operands)


def type_in(operand: str, *types: Type) -> Constraint:
    return _each("type_in", _listed(types, "or"), types.__contains__, (operand,))


def size_in(operand: str, *sizes: int) -> Constraint:
    return _each("size_in", f"{_listed(sizes, 'or')} bits wide", lambda type: type.bits in sizes, (operand,))


def lane_bits_divide_by(operand: str, bits: int) -> Constraint:
    noun = f"made of lanes of a multiple of {bits} bits"
    return _each("lane_bits_divide_by", noun, lambda type: type.lane_bits % bits == 0, (operand,))


# Relations between types


def _agree(name: str, noun: str, aspect: Callable[[Type], object], operands: tuple[str, ...]) -> Constraint:
    return on_types(name, f"{{all}} must have one {noun}", lambda *types: len(set(map(aspect, types))) == 1, *operands)


def same_type(*operands: str) -> Constraint:
    return _agree("same_type", "type", lambda type: type, operands)


def same_shape(*operands: str) -> Constraint:
    return _agree("same_shape", "shape", lambda type: (type.is_vector, type.lanes), operands)


def same_size(*operands: str) -> Constraint:
    return _agree("same_size", "size", lambda type: type.bits, operands)


def same_element(*operands: str) -> Constraint:
    return _agree("same_element", "element type", lambda type: type.element, operands)


def different_types(one: str, other: str) -> Constraint:
    return on_types("different_types", "{all} must differ in type", lambda a, b: a is not b, one, other)


def both_or_neither_pointer(one: str, other: str) -> Constraint:
    wanted = "{all} must both be pointers, or neither"
    return on_types("both_or_neither_pointer", wanted, lambda a, b: a.is_pointer == b.is_pointer, one, other)


def smaller(small: str, large: str) -> Constraint:
    return on_types("smaller", "{0} must have fewer bits than {1}", lambda a, b: a.bits < b.bits, small, large)


def narrower_lanes(narrow: str, wide: str) -> Constraint:
    wanted = "{0} must have narrower lanes than {1}"
    return on_types("narrower_lanes", wanted, lambda a, b: a.lane_bits < b.lane_bits, narrow, wide)


def lanes_no_wider(narrow: str, wide: str) -> Constraint:
    wanted = "{0} must have no wider lanes than {1}"
    return on_types("lanes_no_wider", wanted, lambda a, b: a.lane_bits <= b.lane_bits, narrow, wide)


def scalar_or_same_shape(operand: str, model: str) -> Constraint:
    wanted = "{0} must be a scalar or have the shape of {1}"
    return on_types("scalar_or_same_shape", wanted, lambda a, b: a.is_scalar or a.lanes == b.lanes, operand, model)


def one_of_rows(kinds: str, rows: Mapping[str, tuple[object, ...]], *operands: str) -> Constraint:
    """Each row, by its name, lists a value of the immediate `kinds` and then the types of `operands`."""

    def found(instr: Instr) -> str:
        kind = instr.imm(instr.index_of(kinds))
        if (kind, *[instr.named(operand).type for operand in operands]) in rows.values():
            return ""
        return f"{kinds} is {kind}, {_types_of(instr, operands)}"

    wanted = f"{_listed((kinds, *operands), 'and')} must match one row"
    return on_instruction(f"one_of_rows({', '.join(operands)})", wanted, found)


def listing_rows(kinds: str, rows: Mapping[str, tuple[object, ...]], *constraints: Constraint) -> list[Constraint]:
    """The same demands, each of which ends its complaint with the valid rows."""
    valid = _listed([f"{name} ({kinds} {row[0]})" for name, row in rows.items()], "and")

    def listing(constraint: Constraint) -> Constraint:
        demand = _demand_of(constraint)

        def found(instr: Instr) -> str:
            broken = demand.found(instr)
            return f"{broken}, which breaks {constraint.name}; the valid rows are {valid}" if broken else ""

        return Constraint(constraint.name, Demand(demand.wanted, found, demand.on_types))

    return [listing(constraint) for constraint in constraints]


# Repeated operands


def _parts(name: str, wanted: str, holds: Callable[[int, Type, Type], bool], parts: str, whole: str) -> Constraint:
    def found(instr: Instr) -> str:
        count = instr.explicit_count - 1
        part, entire = instr.named(parts).type, instr.named(whole).type
        return "" if holds(count, part, entire) else f"{whole} is {entire} and there are {count} of {part}"

    return Constraint(f"{name}({parts}, {whole})", Demand(wanted, found, on_types=True))


def parts_fill(parts: str, whole: str) -> Constraint:
    wanted = f"two or more {parts} must add up to the size of {whole}"
    return _parts("parts_fill", wanted, lambda n, part, entire: n > 1 and n * part.bits == entire.bits, parts, whole)


def part_for_each_lane(parts: str, whole: str) -> Constraint:
    wanted = f"each lane of {whole} needs one of the {parts}"
    return _parts("part_for_each_lane", wanted, lambda n, _, entire: n == entire.lanes, parts, whole)


def vectors_come_from_vectors(parts: str, whole: str) -> Constraint:
    wanted = "{0} that are vectors must come from a vector"
    return on_types("vectors_come_from_vectors", wanted, lambda a, b: b.is_vector or not a.is_vector, parts, whole)


# Immediates


def constant_fits(value: str, operand: str) -> Constraint:
    """For `dst = value`, whose places it takes for granted: constants are the commonest instructions."""

    def found(instr: Instr) -> str:
        constant, type = instr.operands[1], instr.type(0)
        if isinstance(constant, IntConst):
            bits = constant.bits
        else:
            assert isinstance(constant, FloatConst)
            bits = _FLOAT_BITS.get(constant.format, type.bits)
        return "" if bits == type.bits else f"{value} has {bits} bits and {operand} is {type}"

    return on_instruction(f"constant_fits({value}, {operand})", f"{value} must be as wide as {operand}", found)


def with_immediate(name: str, wanted: str, holds: Callable[..., bool], immediate: str, *operands: str) -> Constraint:
    """`holds` is given the immediate's value, then the operands' types."""

    def found(instr: Instr) -> str:
        value = instr.imm(instr.index_of(immediate))
        if holds(value, *[instr.named(operand).type for operand in operands]):
            return ""
        return f"{immediate} is {value}" + (f", {_types_of(instr, operands)}" if operands else "")

    return on_instruction(f"{name}({', '.join((immediate, *operands))})", wanted.format(immediate, *operands), found)


def fewer_bits_than_lane(immediate: str, operand: str) -> Constraint:
    wanted = "{0} must be at least 1 and below the lane width of {1}"
    return with_immediate("fewer_bits_than_lane", wanted, lambda n, type: 0 < n < type.lane_bits, immediate, operand)


def bits_lie_within(offset: str, part: str, whole: str) -> Constraint:
    wanted = "{1} at bit {0} must lie within {2}"
    return with_immediate("bits_lie_within", wanted, lambda n, a, b: 0 <= n <= b.bits - a.bits, offset, part, whole)


def lanes_lie_within(index: str, part: str, whole: str) -> Constraint:
    def holds(first: int, piece: Type, entire: Type) -> bool:
        return first % piece.lanes == 0 and 0 <= first <= entire.lanes - piece.lanes

    wanted = "{0} must be a multiple of the lanes of {1}, and {1} must lie within {2}"
    return with_immediate("lanes_lie_within", wanted, holds, index, part, whole)


def predicate_is(predicate: str, *, floating: bool) -> Constraint:
    def found(instr: Instr) -> str:
        given = instr.predicate(instr.index_of(predicate))
        return "" if given.is_float == floating else f"it is {'floatpred' if given.is_float else 'intpred'}"

    wanted = f"{predicate} must be {'a floatpred' if floating else 'an intpred'}"
    return on_instruction(f"predicate_is({predicate})", wanted, found)


def mask_picks_lanes(mask: str, result: str, source: str) -> Constraint:
    def found(instr: Instr) -> str:
        picks = instr.operands[instr.index_of(mask)]
        assert isinstance(picks, ShuffleMask)
        if len(picks.lanes) != instr.named(result).type.lanes:
            return f"it has {len(picks.lanes)} entries and {_types_of(instr, (result,))}"
        if max(picks.lanes) >= 2 * instr.named(source).type.lanes:
            return f"it picks lane {max(picks.lanes)} and {_types_of(instr, (source,))}"
        return ""

    wanted = f"{mask} must pick one lane of the sources for each lane of {result}"
    return on_instruction(f"mask_picks_lanes({mask}, {result})", wanted, found)


# Memory operands


def memory_operands(*counts: int) -> Constraint:
    def found(instr: Instr) -> str:
        return "" if len(instr.memory) in counts else f"it has {len(instr.memory)}"

    wanted = f"it must have {_listed(counts, 'or')} memory operand{'s' if counts != (1,) else ''}"
    return on_instruction(f"memory_operands({_listed(counts, 'or')})", wanted, found)


def one_access(value: str, *, extending: bool = False) -> Constraint:
    """For a load or store whose first operand is its value."""

    def found(instr: Instr) -> str:
        if len(instr.memory) != 1:
            return f"it has {len(instr.memory)}"
        accessed, held = instr.memory[0].type, instr.type(0)
        fits = accessed.bits < held.bits if extending else accessed.size_in_bytes <= held.size_in_bytes
        return "" if fits else f"it accesses {accessed} and {value} is {held}"

    wanted = f"it must have one memory operand, {'narrower' if extending else 'no wider'} than {value}"
    return on_instruction(f"one_access({value})", wanted, found)
