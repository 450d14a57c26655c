"""Runs lit tests that were written for `llc`, with no shell and no other program than FileCheck."""
