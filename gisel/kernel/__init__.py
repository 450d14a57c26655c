"""Kernels: Python functions that become LLVM IR. A target's `kernel` package adds its types and functions.

See docs/kernels.md.
"""

from .arithmetic import select
from .compiled import Kernel
from .statements import unrolled
from .types import bfloat16, bool_, float32, int8, int16, int32, int64, ptr, uint8, uint16, uint32, uint64

__all__ = ["Kernel", "ptr", "select", "unrolled", "bool_", "bfloat16", "float32"]
__all__ += ["int8", "int16", "int32", "int64", "uint8", "uint16", "uint32", "uint64"]
