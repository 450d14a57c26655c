"""Prints MIR as `llc` does."""

from .documents import print_function, print_module_header
from .instructions import print_instr, print_operand

__all__ = ["print_function", "print_instr", "print_module_header", "print_operand"]
