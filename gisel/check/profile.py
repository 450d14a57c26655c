"""What a function's text says about the inputs that will exercise it."""

from __future__ import annotations

import attrs

from ..describe.target import Target
from ..generic.forms import FORMS
from ..generic.opcodes import COPY, G_ASSERT_SEXT, G_ASSERT_ZEXT
from ..mir.function import Function
from ..mir.instruction import Instr
from ..mir.opcode import GENERIC, LOADS, STORES
from ..mir.operands import FloatConst, Imm
from ..mir.registers import PhysReg, Reg, register_in

# Enough to reach an input through a chain of additions, and small enough to keep the search linear.
_MAX_VISITS = 8
# Even one that never rounds may be computed in a wider float, and brought back as the rounding mode says.
_FLOAT_OPCODES = {"G_INTRINSIC_FPTRUNC_ROUND", *(name for name, form in FORMS.items() if form.takes_floats)}


@attrs.define
class Profile:
    """All tables are by register unit.

    `alignments` has the largest alignment of an access that an input leads to, and the offset added on the way.
    `addresses` are the inputs that are used as addresses themselves. `extensions` has the bits that an input is said
    to be extended from, and whether by its sign.
    """

    constants: set[int] = attrs.Factory(set)
    lane_bits: dict[PhysReg, int] = attrs.Factory(dict)
    alignments: dict[PhysReg, tuple[int, int]] = attrs.Factory(dict)
    addresses: set[PhysReg] = attrs.Factory(set)
    extensions: dict[PhysReg, tuple[int, bool]] = attrs.Factory(dict)
    rounds_floats: bool = False
    touches_memory: bool = False


def profile_of(function: Function, target: Target) -> Profile:
    profile = Profile()
    visits: dict[Reg, list[tuple[int, int, bool]]] = {}
    for instr in function.instructions():
        profile.rounds_floats |= instr.opcode.name.replace("STRICT_", "") in _FLOAT_OPCODES
        for operand in instr.operands:
            if isinstance(operand, (Imm, FloatConst)):
                profile.constants.add(operand.value if isinstance(operand, Imm) else operand.encoding)
        if instr.opcode.name == "COPY" and isinstance(source := instr.reg(1), PhysReg) and instr.type(0).bits:
            units = [unit for unit, _ in target.registers.units(source)]
            profile.lane_bits.update(dict.fromkeys(units, instr.type(0).lane_bits))
            profile.addresses.update(units if instr.type(0).is_pointer else ())
        if instr.opcode is G_ASSERT_SEXT or instr.opcode is G_ASSERT_ZEXT:
            copy = instr.reg(1).definition
            if copy is not None and copy.opcode is COPY and isinstance(source := copy.reg(1), PhysReg):
                profile.extensions[source] = (instr.imm(2), instr.opcode is G_ASSERT_SEXT)
        if instr.operation.has(LOADS | STORES):
            profile.touches_memory = True
            _trace_address(instr, profile, target, visits)
    return profile


def _trace_address(
    access: Instr, profile: Profile, target: Target, visits: dict[Reg, list[tuple[int, int, bool]]]
) -> None:
    # Without a memory operand the alignment is not known, and a whole line serves any.
    alignment = max((each.alignment for each in access.memory), default=64)
    moves_on = access.opcode.has(GENERIC) and "next" in [slot.name for slot in access.operation.results]
    pending = _leads(access, 0, True, follows_offset=not moves_on)
    while pending:
        reg, offset, is_address = pending.pop()
        need = (alignment, offset % alignment, is_address)
        seen = visits.setdefault(reg, [])
        if need in seen or len(seen) >= _MAX_VISITS:
            continue
        seen.append(need)
        if isinstance(reg, PhysReg):
            for unit, _ in target.registers.units(reg):
                if alignment > profile.alignments.get(unit, (0, 0))[0]:
                    profile.alignments[unit] = need[:2]
                profile.addresses.update([unit] if is_address else ())
        elif reg.definition is not None:
            pending += _leads(reg.definition, offset, is_address, follows_offset=True)


def _leads(instr: Instr, offset: int, is_address: bool, follows_offset: bool) -> list[tuple[Reg, int, bool]]:
    """The inputs that may decide an address, each with the constant that is added to it."""
    inputs = {}
    for index in range(instr.first_input, instr.explicit_count):
        reg, slot = register_in(instr.operands[index]), instr.slot(index)
        name = slot.name if slot else ""
        if name == "offset" and follows_offset:
            offset += _constant_in(instr, index)
        if reg is not None and name != "value" and not (name == "src" and instr.memory):
            inputs[reg] = name
    carries = len(inputs) == 1 and instr.operation is instr.opcode
    return [
        (reg, offset, is_address) if carries or reg.type.is_pointer or name in ("ptr", "base") else (reg, 0, False)
        for reg, name in inputs.items()
    ]


def _constant_in(instr: Instr, index: int) -> int:
    operand = instr.operands[index]
    while (reg := register_in(operand)) and reg.definition and len(reg.definition.operands) == 2:
        if reg.definition.opcode.name not in ("G_CONSTANT", "G_TRUNC", "COPY") or reg.definition.operands[1] is operand:
            break
        operand = reg.definition.operands[1]
    return operand.value if isinstance(operand, Imm) else 0
