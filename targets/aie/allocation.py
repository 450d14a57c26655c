"""The registers that can stand for each other on both cores."""

from gisel.describe.target import Target
from gisel.emit.allocation.pools import Pools

_CLASSES = """
    eR eL eS eP mDm eD eDS EXPVEC64 VEC128 VEC256 VEC512 VEC1024
    ACC512 ACC1024 ACC2048 FIFO512 FIFO1024 ePSRFLdF
"""
# One move is quicker than a store and a load. A word holds a 20-bit value with zeros above it.
_REFUGES = {"eP": "eR", "mDm": "eR", "eS": "eR", "VEC512": "ACC512", "ACC512": "VEC512", "FIFO512": "VEC512"}


def pools(target: Target, own_classes: str) -> Pools:
    # LoopDec and LoopJNZ become one jnzd.
    return Pools(target, f"{_CLASSES} {own_classes}".split(), _REFUGES, f"csr_{target.name}", in_place=["LoopDec"])
