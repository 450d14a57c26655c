"""From SSA form to physical registers."""
