"""The control and status registers, in the order in which intrinsics number them."""

from ..aie.control import FUNCTION_MASKS, STATUS_REGISTERS, sign_registers

NUMBERED_REGISTERS = (
    *"crSat crRnd crFPMask crF2IMask crF2FMask crF2BMask crSRSMode crUPSMode crUnpackSize crPackSize".split(),
    *sign_registers("srs ups pack unpack vadd"),
    *("crSCDEn", "crMCDEn", *FUNCTION_MASKS),
    *STATUS_REGISTERS,
)
