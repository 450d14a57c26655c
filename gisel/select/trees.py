"""Gives the steps of a `Tree` the order, classes and flags that TableGen's selectors give them."""

from __future__ import annotations

from ..generic.opcodes import REG_SEQUENCE
from ..mir.registers import RegClass, SubRegIndex

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..describe.registers import RegisterFile
    from .emitting import Step


def arrange(steps: list[Step], registers: RegisterFile) -> list[Step]:
    """Each of `steps` comes after those nested in it, so the last is the root."""
    *nested, root = steps
    sources = {step.results[0].place: step for step in nested}
    for step in nested:
        for unread in step.results[1:]:
            unread.is_dead = True
    for step in steps:
        _infer_classes(step, sources, registers)

    order: list[Step] = []

    def place(step: Step, following: Step | None) -> Step:
        """Returns the step before which the next operand goes."""
        order.insert(len(order) if following is None else order.index(following), step)
        earliest = step
        for operand in step.inputs:
            if operand.place in sources:
                inner = place(sources[operand.place], earliest)
                if operand.sub is None:
                    earliest = inner
        return earliest

    place(root, None)
    return order


def _infer_classes(step: Step, sources: dict[int, Step], registers: RegisterFile) -> None:
    if step.opcode is REG_SEQUENCE:
        for operand, index in zip(step.inputs[::2], step.inputs[1::2], strict=True):
            assert isinstance(index.fixed, SubRegIndex)
            operand.forced = _part_class(step.results[0].forced, index.fixed, registers)
    elif step.inputs and (whole := step.inputs[0]).sub is not None:
        if whole.place in sources:
            made = sources[whole.place].results[0]
            whole.forced = made.forced or made.declared
        step.results[0].forced = _part_class(whole.forced, whole.sub, registers)


def _part_class(whole: RegClass | None, index: SubRegIndex, registers: RegisterFile) -> RegClass:
    """Of the classes that hold this part of every member, the first that has no others, or else the last."""
    assert whole is not None, "in a tree, a register that is split or joined needs a class"
    parts = [member.parts[index] for member in whole.members]
    holding = [each for each in registers.classes.values() if all(map(each.contains, parts))]
    holding.sort(key=lambda each: (-len(each.members), each.bits, each.name))
    return next((each for each in holding if len(each.members) <= len(parts)), holding[-1])
