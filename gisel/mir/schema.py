"""The keys of a MIR document, in the order in which they print, with the values that they have when left out."""

from typing import Final

PROPERTIES: Final = (
    "exposesReturnsTwice legalized regBankSelected selected failedISel tracksRegLiveness hasWinCFI noPhis isSSA "
    "noVRegs hasFakeUses callsEHReturn callsUnwindInit hasEHContTarget hasEHCatchret hasEHScopes hasEHFunclets "
    "isOutlined debugInstrRef failsVerification tracksDebugUserValues scheduled"
).split()

UNREAD_SECTIONS: Final = {
    "entry_values": "[]",
    "callSites": "[]",
    "debugValueSubstitutions": "[]",
    "constants": "[]",
    "machineFunctionInfo": "{}",
    "calleeSavedRegisters": "",
    "machineMetadataNodes": "",
    "calledGlobals": "",
}

FRAME_INFO: Final = {
    "isFrameAddressTaken": "false",
    "isReturnAddressTaken": "false",
    "hasStackMap": "false",
    "hasPatchPoint": "false",
    "stackSize": "0",
    "offsetAdjustment": "0",
    "maxAlignment": "1",
    "adjustsStack": "false",
    "hasCalls": "false",
    "stackProtector": "",
    "functionContext": "",
    "maxCallFrameSize": "4294967295",
    "cvBytesOfCalleeSavedRegisters": "0",
    "hasOpaqueSPAdjustment": "false",
    "hasVAStart": "false",
    "hasMustTailInVarArgFunc": "false",
    "hasTailCall": "false",
    "isCalleeSavedInfoValid": "false",
    "localFrameSize": "0",
    "savePoint": "",
    "restorePoint": "",
}

_PLACE: Final = {"type": "default", "offset": "0", "size": "0", "alignment": "", "stack-id": "default"}
_SAVES: Final = {"callee-saved-register": "", "callee-saved-restored": "true"}
_DEBUG_INFO: Final = {"debug-info-variable": "", "debug-info-expression": "", "debug-info-location": ""}
STACK_ROW: Final = {"id": "", "name": "", **_PLACE, **_SAVES, "local-offset": "", **_DEBUG_INFO}
FIXED_STACK_ROW: Final = {"id": "", **_PLACE, "isImmutable": "false", "isAliased": "false", **_SAVES, **_DEBUG_INFO}
