"""Keeps a compiler that hangs or dies from taking its caller along."""
