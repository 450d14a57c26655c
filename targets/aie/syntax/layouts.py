"""The ways in which an instruction's operands are arranged after its mnemonic."""

from __future__ import annotations

_IMMEDIATE_KINDS = ("simm", "uimm", "any")


class Operands:
    """`fields` has the text of each operand by its name, and of the `sign` register where the opcode's name has one.

    A result called `next_<name>` is written where that input is, so assembly omits it. `stepped` has those inputs.
    """

    def __init__(self, signature: str, sign: str) -> None:
        self.fields: dict[str, str] = {}
        self.stepped: set[str] = set()
        for operand in signature.replace("=", " ").split():
            name, _, kind = operand.partition(":")
            if name.startswith("next_"):
                self.stepped.add(name.removeprefix("next_"))
            else:
                self.fields[name] = f"#{{{name}}}" if kind.startswith(_IMMEDIATE_KINDS) else f"{{{name}}}"
        if sign:
            self.fields["sign"] = sign

    def take(self, *names: str) -> list[str]:
        """Removes those of the named fields that there are."""
        return [self.fields.pop(name) for name in names if name in self.fields]


def listed(operands: Operands, *more: str) -> str:
    return ", ".join((*operands.fields.values(), *more))


def addressed(operands: Operands) -> str:
    """The address comes last: `[p0, dj0]` with an offset, `[p0], m0` with a step afterwards."""
    [base], [offset] = operands.take("ptr") or ["sp"], operands.take("offset", "dims")
    return listed(operands, f"[{base}], {offset}" if "ptr" in operands.stepped else f"[{base}, {offset}]")


def through_fifo(operands: Operands) -> str:
    """The FIFO's state and its step are in one pair of brackets. The setting in r30 is not written."""
    operands.take("step", "mask")
    state = ", ".join(operands.take("ptr", "fifo", "pos", "offset", "dims"))
    return listed(operands, f"[{state}]")


def converting(operands: Operands) -> str:
    """A scalar's conversion hangs on the register before the shift: `r0.flt2fx, s3, r1.fx2flt, s2`."""
    text = listed(operands)
    return text.replace(", {dst_shift}", ".flt2fx, {dst_shift}").replace(", {src_shift}", ".fx2flt, {src_shift}")


def inserting(operands: Operands) -> str:
    return listed(operands) if "index" in operands.fields else "{dst}, {src}, #0, {value}"


def from_cascade(operands: Operands) -> str:
    part = [_counted_part(operands)] if operands.take("part") else []
    return listed(operands, "scd", *part)


def accumulating(operands: Operands) -> str:
    return listed(operands).replace("{part}", f"scd[{_counted_part(operands)}]")


def multiplying_integers(operands: Operands) -> str:
    """Peano puts no space before the last operand of these alone."""
    return accumulating(operands).replace(", {conf}", ",{conf}")


def _counted_part(operands: Operands) -> str:
    return "{part}++" if "part" in operands.stepped else "{part}"
