"""The control and status registers, in the order in which intrinsics number them."""

from ..aie.control import FUNCTION_MASKS, STATUS_REGISTERS, sign_registers

NUMBERED_REGISTERS = (
    *"crSat crRnd crFPMask crSCDEn crMCDEn crUnpackSize crPackSize crUPSMode crSRSMode crF2IMask crF2FMask".split(),
    *sign_registers("vadd unpack pack ups srs"),
    *("crBF8conf", "crFP8conf", "crFPConvSat", *FUNCTION_MASKS, "crF2BMask"),
    *STATUS_REGISTERS,
)
