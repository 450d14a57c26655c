"""The words a target is written in."""
