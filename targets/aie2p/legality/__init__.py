"""AIE2P's legality."""

from gisel.describe.target import Target
from gisel.legalize.rules import Legality

from ...aie.legality import FALLBACK, SHARED


def build(target: Target) -> Legality:
    return Legality(target, SHARED, FALLBACK)
