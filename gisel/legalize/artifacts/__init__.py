"""Cancels the extensions, truncations, merges and unmerges that actions leave between instructions."""
