"""Checks the tables of a target. `docs/lint.md` says what is looked for."""
