"""How AIE2P's block-float pushes reach memory."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from gisel.describe.target import Target
from gisel.emulate.meanings import Meaning, inferred
from gisel.emulate.step import Step
from gisel.emulate.values import Value, concat

from ...aie.semantics.fifo_stores import STORE_FIFO, Packing, instruction_push, intrinsic_push
from .block_float import ebs8_to_ebs16, to_bfp16


def meanings(target: Target) -> Iterator[Meaning]:
    for bits, lanes in ((544, 16), (576, 8)):
        pack = partial(_blocks, lanes=lanes)
        yield inferred(f".fifo.st.push.{bits}.bfp16", intrinsic_push(pack), STORE_FIFO)
        yield inferred(f"VST_PUSH_{bits}", instruction_push(pack), STORE_FIFO)
        converting = _after(partial(to_bfp16, block_size=lanes), pack)
        yield inferred(f"VST_PUSH_{bits}_CONV_bfp16ebs{lanes}_fp32", instruction_push(converting), STORE_FIFO)
    regrouping = _after(ebs8_to_ebs16, partial(_blocks, lanes=16))
    yield inferred("VST_PUSH_544_CONV_bfp16ebs16_ebs8", instruction_push(regrouping), STORE_FIFO)


def _after(convert: Packing, pack: Packing) -> Packing:
    return lambda x, source: pack(x, convert(x, source))


def _blocks(x: Step, *parts: Value, lanes: int) -> Value:
    """Each block is its exponent and then its mantissas. Where the register has an exponent twice, the first counts."""
    starts = np.arange(0, 64, lanes)[:, None]
    order = np.hstack([64 + starts // 8, starts + np.arange(lanes)])
    return concat([part.as_lanes(8) for part in parts]).picked(order.reshape(1, -1))
