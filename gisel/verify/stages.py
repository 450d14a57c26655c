"""What each stage of the pipeline promises of virtual registers."""

from __future__ import annotations

from ..mir.function import Function
from ..mir.instruction import Instr
from ..mir.opcode import META
from ..mir.registers import Bank, Reg
from ..mir.types import NO_TYPE
from .operands import WORD_BITS
from .problem import Problem


def check_registers(function: Function, problems: list[Problem]) -> None:
    is_selected = "selected" in function.properties
    needs_bank = "regBankSelected" in function.properties
    capacities: dict[Bank, int] = {}
    for reg in function.regs:
        bank = reg.bank
        if reg.regclass is not None:
            continue
        if is_selected:
            _report(reg, "Generic virtual register invalid in a Selected function", "has no register class", problems)
        elif reg.type is NO_TYPE:
            _report(reg, "Generic virtual register must have a valid type", "has no type and no class", problems)
        elif bank is None:
            if needs_bank:
                headline = "Generic virtual register must have a bank in a RegBankSelected function"
                _report(reg, headline, "has no register bank", problems)
        elif reg.type.bits > WORD_BITS:
            if bank not in capacities:
                capacities[bank] = max([regclass.bits for regclass in bank.classes])
            if reg.type.bits > capacities[bank]:
                detail = f"is {reg.type}, but no register of {bank} has more than {capacities[bank]} bits"
                _report(reg, "Register bank is too small for virtual register", detail, problems)


def _report(reg: Reg, headline: str, detail: str, problems: list[Problem]) -> None:
    """A register that no instruction names, or only debug information, does no harm."""
    place = reg.definition or _first_reader(reg)
    if place is not None:
        problems.append(Problem(headline, f"{reg} {detail}", place))


def _first_reader(reg: Reg) -> Instr | None:
    for user in reg.users:
        if not user.opcode.traits & META:
            return user
    return None
