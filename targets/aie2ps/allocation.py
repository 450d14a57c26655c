"""AIE2PS's own pools of registers."""

from gisel.describe.target import Target
from gisel.emit.allocation.pools import Pools

from ..aie.allocation import pools


def build(target: Target) -> Pools:
    return pools(target, "mEs mGs mGGs mFs mFFs mEGs mFEGs mFEG2s mEWm mFEWs mEXs mFEXs eEY_s eFEY")
