"""Selection patterns. The first that matches is applied, so special cases stand above general ones."""

from gisel.describe.target import Target
from gisel.select.table import PatternTable


def build(target: Target) -> PatternTable:
    return PatternTable(target, [".patterns.arithmetic", ".patterns.memory", ".patterns.control"])
