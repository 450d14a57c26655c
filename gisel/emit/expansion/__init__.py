"""Turns copies and the other pseudos into instructions that can be scheduled."""
