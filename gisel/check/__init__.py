"""Compares what code does before and after it is rewritten."""
