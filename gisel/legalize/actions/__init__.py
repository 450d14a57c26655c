"""The generic actions, which know no target. `table` finds them."""
