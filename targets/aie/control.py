"""What both cores' lists of control and status registers share."""

FUNCTION_MASKS = ("crFPNlfMask", "crFPCnvFx2FlMask", "crFPCnvFl2FxMask")
STATUS_REGISTERS = (
    *"srCarry srSS0 srMS0 srSRS_of srUPS_of srSparse_of srFifo_of srFifo_uf".split(),
    *"srFPFlags srF2IFlags srF2FFlags srF2BFlags srFPNlf srFPCnvFx2Fl srFPCnvFl2Fx".split(),
)
_WIDTHS = {
    **dict.fromkeys(("crSat", "crBF8conf", "crFP8conf", "crFPConvSat"), 2),
    "crRnd": 4,
    **dict.fromkeys(("srFPNlf", "srFPCnvFx2Fl", "srFPCnvFl2Fx"), 8),
    **dict.fromkeys(("srSS0", "srMS0"), 32),
}


def sign_registers(units: str) -> list[str]:
    return [f"{unit}Sign{value}" for unit in units.split() for value in (0, 1)]


def used_bits(register: str) -> int:
    """A constant that is written to a control or status register is cut to this width."""
    if register.endswith(("Mask", "Flags")):
        return 8 if register in FUNCTION_MASKS else 5
    return _WIDTHS.get(register, 1)
