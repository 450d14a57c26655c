"""The integer registers, their classes and their one bank, under LLVM's names."""

from gisel.describe.registers import RegisterFile

REGISTERS = file = RegisterFile()

file.add_registers(32, "x0-31")
# Zero, and the stack, global and thread pointers.
file.reserve("x0 x2-4")
file.add_classes(
    32,
    {
        "GPR": "GPRNoX0 x0",
        "GPRNoX0": "x10-17 x5-7 x28-31 x8-9 x18-27 x1-4",
        "GPRX0": "x0",
        "SP": "x2",
        # A jump through x1 or x5 hints at a return, which would upset the predictor.
        "GPRJALR": "x10-17 x6-7 x28-31 x8-9 x18-27",
        # A tail call's target must outlive the restoring of saved registers.
        "GPRTC": "x6-7 x10-17 x28-31",
    },
)
GPR_BANK = file.add_bank("GPRB", "GPR")
file.add_mask("csr_ilp32_lp64", "x1 x8-9 x18-27")
