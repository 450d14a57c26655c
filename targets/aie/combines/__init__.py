"""The combiner passes. Each lists its rule modules; for one root, earlier rules are tried first."""

from gisel.combine import generic
from gisel.combine.rules import CombinerPass

from . import vectors

PRELEGALIZER = CombinerPass(
    __name__,
    [
        *generic.MODULES,
        *vectors.BEFORE_LEGALIZER,
        ".phis",
        ".variables",
        ".blocks",
        ".narrowing",
        ".addressing.strides",
    ],
)
GENERIC = CombinerPass(
    __name__,
    [
        *generic.MODULES,
    ],
)
CUSTOM = CombinerPass(
    __name__,
    [
        ".addressing.single",
        *vectors.AFTER_LEGALIZER,
        "gisel.combine.generic.memory:POINTER_CHAINS",
    ],
)
FINAL = CombinerPass(
    __name__,
    [
        ".addressing.strides",
        ".addressing.strides:AFTER_ACCESSES",
    ],
)
PREISEL = CombinerPass(__name__, [".before_selection"])
