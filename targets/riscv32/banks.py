"""Without floating-point or vector registers, one bank holds everything."""

from gisel.banks.conditions import NO_VECTOR
from gisel.banks.rules import BankRules
from gisel.describe.target import Target

from .registers import GPR_BANK


def build(target: Target) -> BankRules:
    rules = BankRules()
    rules.home("words", NO_VECTOR, GPR_BANK)
    return rules
