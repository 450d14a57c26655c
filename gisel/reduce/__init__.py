"""Finds what goes wrong with a function, and shrinks it to a few instructions that go wrong alike."""
