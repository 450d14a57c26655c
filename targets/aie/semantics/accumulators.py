"""The adder after the multiplier: up to two accumulators and a product, each of which the conf word can negate.

Each lane is summed apart from the others, so the low half of a result needs only the low halves of the accumulators.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import reduce

import attrs
import numpy as np

from gisel.describe.target import Target
from gisel.emulate.floats import F32, sum_rounded_to_odd
from gisel.emulate.generic.floats import encoded
from gisel.emulate.meanings import Meaning, documented, inferred, opaque
from gisel.emulate.step import Step
from gisel.emulate.values import Value, choose, computed, concat, zeros
from gisel.mir.opcode import Opcode

from . import conf as fields
from .conf import Conf
from .float_conversions import note_subnormals
from .names import named
from .products import Lanes, Shapes, accumulator_lanes, product
from .streams import expand_and_count

_INTRINSIC = re.compile(r"llvm\.\w+(\..*\.((?:neg)?mul|(?:add)?m[as]c|add|sub|neg)\.conf)")
_INSTRUCTION = re.compile(r"V((?:NEG)?MUL|(?:ADD)?M[AS]C|ADD|SUB|NEG)(_f|_mx6)?(_v(?:mul|mac|addmac|acc|neg)\w*)?")
# The bit of the conf word whose effect an operation inverts.
_INVERTS = {
    **dict.fromkeys(("negmul", "msc", "addmsc"), fields.NEGATE_PRODUCT),
    "sub": fields.NEGATE_SECOND,
    "neg": fields.NEGATE_FIRST,
}
_API = "AMD's API"
_FLOATS = "a float sum is taken to be exact and then rounded to nearest even; no source gives its last bits"
_CASCADE = "the cascade's 512 bits are taken to enter the part that r31 numbers, beside zeros"
_NO_LAYOUT = "no source says how the lanes of these sparse or block factors meet"

Join = Callable[[Sequence[Value]], Value]
"""Makes the register of a factor that an intrinsic passes in parts."""


@attrs.frozen
class _Operation:
    """`operands` are the names of the inputs."""

    verb: str
    is_float: bool
    operands: tuple[str, ...]
    shapes: Shapes
    join: Join

    def __call__(self, x: Step, *inputs: Value) -> list[Value]:
        given = dict(zip(self.operands, inputs, strict=True))
        conf = Conf(given["conf"])
        first, second, counted = given.get("acc", given.get("acc1")), given.get("acc2"), []
        if "part" in given:
            second, *counted = expand_and_count(x, x.read("crscden"), given["part"])[: len(x.operation.results)]
        if ((conf.amode == fields.FLOAT_32) != self.is_float).any() or (conf.amode > fields.FLOAT_32).any():
            x.rests_on("where a conf word's amode does not suit its instruction, the lanes are guessed")
        is_wide = (conf.amode % 2 == fields.INTEGER_64) & (not self.is_float)
        factors = self._factors(given)
        sums = [self._sum(x, first, second, factors, conf, 64 if wide else 32) for wide in np.unique(is_wide)]
        return [choose(~is_wide, sums[0], sums[-1]).depending_on_all(conf.word), *counted]

    def _factors(self, given: Mapping[str, Value]) -> tuple[Value, Value] | None:
        a, b = ([given[name] for name in given if re.match(side, name)] for side in ("lhs|a$|a_", "rhs|b$|b_"))
        if not a:
            return None
        join = self.join if len(a) > 1 and self.operands[0].startswith("lhs") else concat
        rhs = join(b)
        # Only an intrinsic's type says that a scalar float fills half of its register.
        return join(a), rhs.slice(0, 16) if self.is_float and rhs.bits == 32 else rhs

    def _sum(
        self,
        x: Step,
        first: Value | None,
        second: Value | None,
        factors: tuple[Value, Value] | None,
        conf: Conf,
        bits: int,
    ) -> Value:
        terms: dict[int, Lanes] = {}
        if first is not None:
            first = first.as_lanes(bits)
            if not self.is_float:
                first = choose(conf.has(fields.SHIFT_FIRST), first.moved(lambda lanes: lanes << 16), first)
            first = choose(~conf.has(fields.ZERO_FIRST), first, zeros(first.bits))
            terms[fields.NEGATE_FIRST] = accumulator_lanes(first, bits, self.is_float)
        if factors is not None:
            whole = product(x, self.shapes, *factors, conf, bits, self.is_float)
            terms[fields.NEGATE_PRODUCT] = Lanes(*(each[:, : x.bits() // bits] for each in whole))
        if second is not None:
            terms[fields.NEGATE_SECOND] = accumulator_lanes(second, bits, self.is_float)
        signed = [term.negated(conf.has(bit) != (bit == _INVERTS.get(self.verb))) for bit, term in terms.items()]
        numbers = [term.numbers for term in signed]
        if self.is_float:
            exact = reduce(sum_rounded_to_odd, numbers)
            for each in (*numbers, exact):
                note_subnormals(x, F32, each)
            total = encoded(x, exact, F32)
        else:
            total = computed(reduce(np.add, numbers), bits)
        return total.undefined_where(reduce(np.logical_or, [term.is_undefined for term in signed]))


def arithmetic(target: Target, shapes: Shapes, join: Join, without_shape: str) -> Iterator[Meaning]:
    """`without_shape` is found in the name of each operation whose factors fit none of `shapes`."""

    def meaning(name: str, declared: Opcode, verb: str, is_float: bool) -> Meaning:
        operands = tuple(slot.name for slot in declared.inputs)
        behaviour = _Operation(verb, is_float, operands, shapes, join)
        if re.search(without_shape, name) and verb not in ("add", "sub", "neg"):
            return opaque(name, behaviour, _NO_LAYOUT)
        guesses = [_FLOATS] * is_float + [_CASCADE] * ("part" in operands)
        return inferred(name, behaviour, "; ".join(guesses)) if guesses else documented(name, behaviour, _API)

    for match in filter(None, map(_INSTRUCTION.fullmatch, target.opcodes.names())):
        yield meaning(match[0], target.opcodes[match[0]], match[1].lower(), bool(match[2]))
    for match in filter(None, map(_INTRINSIC.fullmatch, target.intrinsics.names())):
        is_float = re.search(r"\.(bf|accfloat)\.|BFP", match[1]) is not None
        yield meaning(match[1], target.intrinsics[match[0]], match[2], is_float)
    clears = ".clr.ACC1024l.conf .clr.ACC2048.conf .vbroadcast.zero.acc1024 " + named(target, "VCLR.*")
    yield documented(clears, lambda x: zeros(x.bits()), _API)
