"""RV32IM with the ilp32 ABI, as far as instruction selection. Its output is that of LLVM 22's `llc -mattr=+m`."""

from gisel.describe.target import Target

from .registers import GPR_BANK, REGISTERS

_PIPELINE = ("irtranslator", "legalizer", "regbankselect", "instruction-select")

TARGET = Target(
    "riscv32",
    __name__,
    data_layout="e-m:e-p:32:32-i64:64-n32-S128",
    pointer_bits=32,
    function_alignment=4,
    registers=REGISTERS,
    words={"gprb": GPR_BANK},
    opcodes=[".instructions"],
    intrinsics=[],
    pipelines=(_PIPELINE, _PIPELINE),
    features=("32bit", "i", "m", "zmmul"),
    optional_features=("m",),
    abi="ilp32",
)
