"""What may move within a block. Every search is bounded, and one that reaches its bound refuses."""

from __future__ import annotations

from gisel.generic import opcodes as g
from gisel.generic.queries import constant_behind, has_ordered_access, source_of
from gisel.mir.memory import StackObject
from gisel.mir.opcode import CALLS, GENERIC, LOADS, META, SIDE_EFFECTS, STORES, TERMINATOR
from gisel.mir.registers import PhysReg, register_in

from .accesses import PLAIN, WITH_INCREMENT, WITH_OFFSET, bytes_moved, root_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from gisel.mir.instruction import Instr
    from gisel.mir.registers import Reg

REACH = 256
"""The most instructions that an access passes, and that a search looks at."""
_MOST_MOVED = 32
_BARRIERS = SIDE_EFFECTS | CALLS | TERMINATOR


def between(first: Instr, last: Instr | None) -> list[Instr] | None:
    """The instructions after `first` and before `last`, unless there are too many."""
    found: list[Instr] = []
    instr = first.next
    while instr is not None and instr is not last:
        if not instr.opcode.traits & META:
            if len(found) == REACH:
                return None
            found.append(instr)
        instr = instr.next
    return found


def to_lift(values: Iterable[Reg], point: Instr) -> list[Instr] | None:
    """What must move above `point`, in order, for these values to be ready there. None if it cannot."""
    found: set[Instr] = set()
    wanted = list(values)
    while wanted:
        instr = wanted.pop().definition
        if instr is None or instr.block is not point.block or instr in found or instr.comes_before(point):
            continue
        if instr is point or len(found) == _MOST_MOVED or not _may_pass(instr, point, instr):
            return None
        found.add(instr)
        wanted += instr.sources
    return sorted(found, key=lambda instr: instr.order)


def to_sink(step: Instr, point: Instr) -> list[Instr] | None:
    """What must move below `point`, in order, for `step` to give its results there. None if it cannot."""
    found: set[Instr] = set()
    late = step.results
    budget = REACH
    while late:
        for user in late.pop().users:
            budget -= 1
            if user is point or budget < 0:
                return None
            # A PHI of this block reads the value on the way back from its end.
            if user.block is not point.block or user in found or not step.order < user.order < point.order:
                continue
            if len(found) == _MOST_MOVED or not _may_pass(user, user, point):
                return None
            found.add(user)
            late += user.results
    return sorted(found, key=lambda instr: instr.order)


def move_all(instrs: Iterable[Instr], before: Instr) -> None:
    for instr in instrs:
        before.parent.move(instr, before)


def _may_pass(instr: Instr, first: Instr, last: Instr) -> bool:
    """Whether it only computes, and names no machine register that matters from `first` to `last`."""
    if instr.opcode.traits & META:
        return True
    if (instr.opcode.traits | instr.operation.traits) & (LOADS | STORES | _BARRIERS):
        return False
    if not (instr.opcode.traits & GENERIC or instr.opcode is g.COPY):
        return False
    named = _machine_registers(instr, written_only=False)
    if not named:
        return True
    # Instructions read and write reserved registers without saying so until they are selected.
    passed = between(first, last)
    if passed is None or any(reg.is_reserved for reg in named):
        return False
    only_reads = not _machine_registers(instr, written_only=True)
    return not any(other.opcode.traits & _BARRIERS or named & _machine_registers(other, only_reads) for other in passed)


def _machine_registers(instr: Instr, written_only: bool) -> set[PhysReg]:
    """With all their parts, so that two sets meet where registers overlap."""
    found: set[PhysReg] = set()
    for index, operand in enumerate(instr.operands):
        reg = register_in(operand)
        if isinstance(reg, PhysReg) and (not written_only or instr.writes(index)):
            found.add(reg)
            found.update(reg.parts.values())
    return found


def load_may_rise(load: Instr, point: Instr) -> bool:
    """Whether it reads the same bytes just above `point`: no lock, call or store that may alias is in the way."""
    passed = between(point, load)
    if passed is None or has_ordered_access(load):
        return False
    for other in (point, *passed):
        traits = other.opcode.traits | other.operation.traits
        if traits & _BARRIERS or (traits & (LOADS | STORES) and has_ordered_access(other)):
            return False
        if traits & STORES and not _are_apart(load, other):
            return False
    return True


def access_may_wait(access: Instr, until: Instr | None) -> bool:
    """Whether it can happen just before `until`. A load passes other loads; a store passes no access."""
    passed = between(access, until)
    if passed is None:
        return False
    is_strict = access.opcode is g.G_STORE or has_ordered_access(access)
    for other in passed:
        traits = other.opcode.traits | other.operation.traits
        if traits & (STORES | _BARRIERS) or (traits & LOADS and (is_strict or has_ordered_access(other))):
            return False
        if access.result_count and other in access.reg(0).users:
            return False
    return True


def _are_apart(one: Instr, other: Instr) -> bool:
    first, second = _place_of(one), _place_of(other)
    if first is None or second is None:
        return False
    (root, start), (other_root, other_start) = first, second
    if root is other_root:
        addresses = 1 << root.type.bits
        return bytes_moved(one) <= (other_start - start) % addresses <= addresses - bytes_moved(other)
    homes = _local_object(root, start, one), _local_object(other_root, other_start, other)
    return None not in homes and homes[0] is not homes[1]


def _place_of(access: Instr) -> tuple[Reg, int] | None:
    """A pointer, and the constant distance from it at which an access of known size begins."""
    if len(access.memory) != 1 or not bytes_moved(access):
        return None
    if access.opcode in PLAIN:
        return root_of(source_of(access.reg(1)), past_accesses=True)
    if access.opcode not in WITH_OFFSET and access.opcode not in WITH_INCREMENT:
        return None
    root, start = root_of(source_of(access.named("base")), past_accesses=True)
    offset = constant_behind(access.named("offset")) if access.opcode in WITH_OFFSET else 0
    return None if offset is None else (root, start + offset)


def _local_object(root: Reg, start: int, access: Instr) -> StackObject | None:
    """The stack object that holds the whole access. Fixed objects may overlap, so they do not count."""
    definition = root.definition
    home = definition.operands[1] if definition is not None and definition.opcode is g.G_FRAME_INDEX else None
    if isinstance(home, StackObject) and not home.is_fixed and 0 <= start <= home.size - bytes_moved(access):
        return home
    return None
