"""Puts instructions into bundles, for a pipeline without interlocks."""
