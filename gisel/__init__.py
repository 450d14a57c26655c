"""LLVM's GlobalISel as a Python framework."""
