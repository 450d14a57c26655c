"""Executes MIR on many samples at once."""
