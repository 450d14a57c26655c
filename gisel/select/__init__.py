"""Instruction selection: the pattern language, and the engine that applies tables of patterns."""
