"""The rows that the cores' load and store FIFOs share."""

from __future__ import annotations

from gisel.describe.rule import vocabulary
from gisel.generic.opcodes import COPY, G_BITCAST
from gisel.select.patterns import Condition, Folded, Pattern, cls, intrinsic, op, pattern, reg, variables

from .addressing import DIMS_2D, DIMS_3D, count1, count2, inc1, inc2, next_count1, next_count2, offset, size1, size2

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Sequence

    from gisel.mir.opcode import Term
    from gisel.select.matching import Match
    from gisel.select.patterns import Name, Split, Var

vocabulary(__file__)

STATE = ptr, fifo, pos = variables("ptr fifo pos")
NEXT = next_ptr, next_fifo, next_pos = variables("next_ptr next_fifo next_pos")
data, extra, next_extra, conf = variables("data extra next_extra conf")

# How a pop or a flush steps: its infix in the intrinsic's and the instruction's name, their added inputs, and the
# added results.
STEPS = (
    ("", "normal_{}", (), (), ()),
    (".1d", "fifo_1d_{}", (offset,), (offset,), ()),
    (".2d", "2D", (offset, size1, count1, inc1), (DIMS_2D,), (next_count1,)),
    (".3d", "3D", (offset, size1, count1, inc1, size2, count2, inc2), (DIMS_3D,), (next_count1, next_count2)),
)


def vector_loads(extended: str, plain: str = "") -> Iterator[Pattern]:
    """`extended` names the instructions that use lfe. `plain` is the infix of the pop that does not step."""
    yield pattern(intrinsic["fifo.ld.fill"](*STATE), op.VLD_FILL_512_pseudo(*STATE))
    for infix, form, inputs, selected_inputs, _ in STEPS:
        pop = intrinsic[f"fifo.ld.pop{infix or plain}.unaligned"](*STATE, *inputs)
        yield pattern(pop, _pop(512, form)(*STATE, *selected_inputs), keeps_status=True)
    # These take their step and mask from one register, and keep 512 more bits of state in the fixed register lfe.
    for name, popped in (("fillx", ()), ("popx", (data,))):
        yield pattern(
            intrinsic[f"fifo.ld.{name}"](*STATE, extra, conf).gives(*popped, *NEXT, next_extra),
            COPY(extra).gives(reg.lfe),
            op[extended.format(name.upper())](conf, conf, *STATE).gives(*popped, *NEXT),
            COPY(reg.lfe).gives(next_extra(cls.mFifoExtra)),
            keeps_status=True,
        )


def block_pops(name: str, bits: int, parts: Sequence[Var], whole: Split, *then: Term) -> Iterator[Pattern]:
    """Pops of a register that the intrinsic gives as `parts`. A name without a field for the infix does not step."""
    for infix, form, inputs, selected_inputs, counts in STEPS if "{}" in name else STEPS[:1]:
        yield pattern(
            intrinsic[name.format(infix)](*STATE, *inputs).gives(*NEXT, *counts, *parts),
            _pop(bits, form)(*STATE, *selected_inputs).gives(whole, *NEXT, *counts),
            *then,
            keeps_status=True,
        )


def _pop(bits: int, form: str) -> Name:
    return op[f"VLD_POP_{bits}_{form.format('pop')}_pseudo"]


def flushes(plain: str, converting: str) -> Iterator[Pattern]:
    for suffix, mnemonic in (("", plain), (".conv", converting)):
        for infix, form, inputs, selected_inputs, counts in STEPS:
            flush = op[f"{mnemonic}_{form.format('flush')}"](fifo, ptr, pos, *selected_inputs)
            yield pattern(
                intrinsic[f"fifo.st.flush{infix}{suffix}"](*STATE, *inputs).gives(*NEXT, *counts),
                flush.gives(next_fifo, next_ptr, next_pos, *counts),
                keeps_status=True,
            )


def push(source: Term, selected: Name, pushed: object) -> Pattern:
    step = selected(fifo, pushed, ptr, pos).gives(next_fifo, next_ptr, next_pos)
    return pattern(source.gives(*NEXT), step, where=_ONLY_READER, keeps_status=True)


def converted(conversion: Term, parts: Sequence[Var]) -> tuple[object, ...]:
    """The operands of a push that takes all `parts` from one conversion."""
    return (Folded(conversion.gives(*parts), through=[COPY, G_BITCAST]), *parts[1:])


def _reads_alone(match: Match) -> bool:
    return all(result.only_user is match.root for instr in match.folded for result in instr.results[1:])


_ONLY_READER = Condition("a conversion whose results nothing else reads", _reads_alone)
