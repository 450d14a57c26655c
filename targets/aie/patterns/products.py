"""The rows that the cores' accumulator units share. The word `conf` passes from the intrinsic to the instruction."""

from __future__ import annotations

from gisel.describe.rule import vocabulary
from gisel.generic import opcodes as g
from gisel.mir.operands import IntConst
from gisel.mir.types import S16, S32, vector
from gisel.select.patterns import (
    Condition,
    Folded,
    Pattern,
    Tree,
    Var,
    bank,
    cls,
    intrinsic,
    join,
    known,
    op,
    part,
    pattern,
    variables,
    width,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from gisel.mir.opcode import Term
    from gisel.select.matching import Match
    from gisel.select.patterns import Name

vocabulary(__file__)

lhs, rhs, acc, acc2, conf = variables("lhs rhs acc acc2 conf")
word = Var("word")

FLOAT_LANES = 60
"""The `conf` of lane-wise operations with 32-bit float accumulators."""

# By the verb in an intrinsic's name: the group in the instruction's name, and the accumulators that it adds.
VERBS = {
    "mul": ("vmul", ()),
    "negmul": ("vmul", ()),
    "mac": ("vmac", (acc,)),
    "msc": ("vmac", (acc,)),
    "addmac": ("vaddmac", (acc, acc2)),
    "addmsc": ("vaddmac", (acc, acc2)),
}

_LANE_TYPE, _NEGATES_SECOND_ACCUMULATOR = 0b110, 1 << 13


def multiplier(verb: str, form: str) -> Name:
    """`form` is the name after the mnemonic. It may have the fields `{group}` and `{second}`, for two accumulators."""
    group, added = VERBS[verb]
    return op[f"V{verb.upper()}" + form.format(group=group, second="_vmac_cm2_add_reg" * (len(added) == 2))]


def products(
    shape: str,
    form: str,
    factors: Sequence[Var] = (lhs, rhs),
    selected: Sequence[object] = (lhs, rhs),
    setup: Sequence[Term] = (),
    keeps_status: bool = False,
) -> Iterator[Pattern]:
    """The intrinsics `{shape}.{verb}.conf`. The instruction takes their `factors` as `selected`, after `setup`."""
    for verb, (_, added) in VERBS.items():
        source = intrinsic[f"{shape}.{verb}.conf"](*factors, *added, conf)
        yield pattern(source, *setup, multiplier(verb, form)(*added, *selected, conf), keeps_status=keeps_status)


def products_plus_accumulator(shape: str, form: str) -> Iterator[Pattern]:
    """An integer addition with the `conf` 0 becomes the second accumulator of the multiply that feeds it.

    The multiply's `conf` then governs the addition too, so it must be known. Floats would be rounded once, not twice.
    """
    constant_conf = Folded(g.G_CONSTANT(word), name=conf)
    for verb in ("mac", "msc"):
        multiply = intrinsic[f"{shape}.{verb}.conf"](lhs, rhs, acc, constant_conf)
        yield pattern(
            intrinsic["ACC2048.add.conf"](Folded(multiply, through=[g.G_BITCAST]), acc2, 0),
            multiplier(f"add{verb}", form)(acc, acc2, lhs, rhs, conf),
            where=Condition("a conf for 32-bit lanes that does not negate the second accumulator", _adds_plainly),
        )


def _adds_plainly(match: Match) -> bool:
    bits = match[word.name]
    return isinstance(bits, IntConst) and not bits.value & (_LANE_TYPE | _NEGATES_SECOND_ACCUMULATOR)


def sums(kind: str, adder: str, negator: str) -> Iterator[Pattern]:
    """The intrinsics `{kind}.add.conf`, `.sub.conf` and `.neg.conf`. The forms are the names after the mnemonic."""
    for verb, form, inputs in (("add", adder, (acc, acc2)), ("sub", adder, (acc, acc2)), ("neg", negator, (acc,))):
        yield pattern(intrinsic[f"{kind}.{verb}.conf"](*inputs, conf), op[f"V{verb.upper()}{form}"](*inputs, conf))


def float_sums(bits: int, adder: str, move: Name) -> Iterator[Pattern]:
    for generic, mnemonic in ((g.G_FADD, "VADD"), (g.G_FSUB, "VSUB")):
        step = op[mnemonic + adder](acc, acc2, move(FLOAT_LANES))
        yield pattern(generic(acc, acc2), step, on=(vector(bits // 32, S32), bank.acc))


def bfloat_product(lanes: int, wide: Term, narrow: Name) -> Pattern:
    """`wide` multiplies into 32-bit floats, which `narrow` rounds, 32 at a time."""
    on = (vector(lanes, S16), bank.vec)
    if lanes == 32:
        return pattern(g.G_FMUL(lhs, rhs), Tree(narrow(wide)), on=on)
    halves = {f"sub_512_{half}": narrow(part(wide, f"sub_1024_acc_{half}")) for half in ("lo", "hi")}
    return pattern(g.G_FMUL(lhs, rhs), Tree(join(cls.VEC1024, **halves)), on=on)


def clears(clear: Name) -> Iterator[Pattern]:
    """Zero is the only value that can be broadcast to a whole accumulator."""
    zero = known(0)
    pairs = (Folded(pair(zero, zero), through=[g.G_BITCAST]) for pair in (g.G_MERGE_VALUES, g.G_BUILD_VECTOR))
    for lane in (zero, *pairs):
        yield pattern(op.G_AIE_BROADCAST_VECTOR(lane), clear(), on=(width(2048), bank.acc))
