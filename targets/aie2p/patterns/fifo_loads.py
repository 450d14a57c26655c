"""The load FIFO: fills and pops."""

from __future__ import annotations

from collections.abc import Iterator

from gisel.describe.target import Target
from gisel.generic.opcodes import COPY
from gisel.select.patterns import Pattern, Split, cls, intrinsic, op, pattern, reg, variables

from ...aie.patterns.addressing import (
    DIMS_2D,
    DIMS_3D,
    count1,
    count2,
    inc1,
    inc2,
    next_count1,
    next_count2,
    offset,
    size1,
    size2,
)

STATE = variables("ptr fifo pos")
NEXT = variables("next_ptr next_fifo next_pos")
data, side, extra, next_extra, conf = variables("data side extra next_extra conf")

# How a pop steps: its infix in the intrinsic's and the instruction's name, their added inputs, and the added results.
_STEPS = (
    ("", "normal_pop", (), (), ()),
    (".1d", "fifo_1d_pop", (offset,), (offset,), ()),
    (".2d", "2D", (offset, size1, count1, inc1), (DIMS_2D,), (next_count1,)),
    (".3d", "3D", (offset, size1, count1, inc1, size2, count2, inc2), (DIMS_3D,), (next_count1, next_count2)),
)
_BLOCK_FLOAT = Split(cls.VEC576, sub_bfp16_x=data(cls.VEC512), sub_bfp16_e=side(cls.EXPVEC64))
_SPARSE = Split(cls.mQXsa, sub_sparse_x=data(cls.VEC512), sub_sparse_q=side(cls.VEC128))

# Pops of data with exponents or a mask beside it: the intrinsic, the bits popped, their register, the ways to step.
_PAIR_POPS = (
    ("fifo.ld.pop.544{}.bfp16", 544, _BLOCK_FLOAT, _STEPS),
    ("fifo.ld.pop.576{}.bfp16", 576, _BLOCK_FLOAT, _STEPS),
    ("fifo.ld.pop.640.unaligned.sparse", 640, _SPARSE, _STEPS[:1]),
)


def patterns(target: Target) -> Iterator[Pattern]:
    yield pattern(intrinsic["fifo.ld.fill"](*STATE), op.VLD_FILL_512_pseudo(*STATE))
    for infix, form, inputs, selected_inputs, _ in _STEPS:
        pop = intrinsic[f"fifo.ld.pop{infix}.unaligned"](*STATE, *inputs)
        yield pattern(pop, op[f"VLD_POP_512_{form}_pseudo"](*STATE, *selected_inputs), keeps_status=True)
    for name, bits, pair, steps in _PAIR_POPS:
        for infix, form, inputs, selected_inputs, counts in steps:
            yield pattern(
                intrinsic[name.format(infix)](*STATE, *inputs).gives(*NEXT, *counts, data, side),
                op[f"VLD_POP_{bits}_{form}_pseudo"](*STATE, *selected_inputs).gives(pair, *NEXT, *counts),
                keeps_status=True,
            )
    # These take their step and mask from one register, and keep 512 more bits of state in the fixed register lfe.
    for name, selected, popped in (("fillx", op.VLDB_FILLX_512, ()), ("popx", op.VLDB_POPX_512, (data,))):
        yield pattern(
            intrinsic[f"fifo.ld.{name}"](*STATE, extra, conf).gives(*popped, *NEXT, next_extra),
            COPY(extra).gives(reg.lfe),
            selected(conf, conf, *STATE).gives(*popped, *NEXT),
            COPY(reg.lfe).gives(next_extra(cls.mFifoExtra)),
            keeps_status=True,
        )
