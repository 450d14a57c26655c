"""The bank rules that both cores share. A core's own rules come before them."""

from __future__ import annotations

from . import scalars, vectors

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gisel.banks.rules import BankRules

    from .words import Banks


def add_shared(rules: BankRules, banks: Banks) -> None:
    scalars.add_rules(rules, banks)
    vectors.add_rules(rules, banks)
