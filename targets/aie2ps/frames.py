"""AIE2PS's frames."""

from gisel.describe.target import Target
from gisel.emit.frames.table import Frames

from ..aie.frames import frames


def build(target: Target) -> Frames:
    return frames(target, long_constant="MOVXM_lng_cg")
