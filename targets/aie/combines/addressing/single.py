"""The addressing rules of `aie-postlegalizer-custom-combiner`, each of which looks at one access."""

from __future__ import annotations

from gisel.combine.matching import few_readers
from gisel.combine.rules import Combines
from gisel.generic import opcodes as g
from gisel.generic.queries import constant_behind, is_dead, is_used, producer_of

from ...generic import G_AIE_OFFSET_LOAD, G_AIE_OFFSET_STORE, G_AIE_POSTINC_STORE
from .accesses import (
    MODES_ARE_CHOSEN,
    PLAIN,
    WITH_INCREMENT,
    distance_of,
    fold_increment,
    fold_offset,
    is_foldable,
    is_on,
    mode_of,
)
from .motion import access_may_wait, move_all, to_sink

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gisel.combine.combiner import Combiner
    from gisel.combine.rules import Rewrite
    from gisel.mir.instruction import Instr
    from gisel.mir.registers import Reg

RULES = Combines()

_WIDEST_VECTOR = 2048
_MOST_INCREMENTS = 16


def _is_undecided(access: Instr, c: Combiner, flag: str) -> bool:
    """An access that `aie-ptr-mod-opt` has left plain is best left so."""
    return MODES_ARE_CHOSEN not in c.function.properties and is_on(c.context, flag) and is_foldable(access)


@RULES.on(*PLAIN, example="LOAD(p.p0); PTR_ADD.p0(p, s20(4))")
def lone_post_increment(access: Instr, c: Combiner) -> Rewrite:
    """The old pointer must be dead afterwards, or it would need a copy."""
    if not _is_undecided(access, c, "aie-postinc-combine"):
        return None
    users = few_readers(access.reg(1))[::-1]
    is_greedy = c.context.options.get("aie-greedy-address-combines")
    for step in users:
        if step.block is access.block and mode_of(step) and not is_dead(step):
            point = _meeting_point(access, step)
            if point is not None and (is_greedy or all(user is step or c.dominates(user, point) for user in users)):
                break
    else:
        return None
    inputs = [source.definition for source in step.sources]
    late = [each for each in inputs if each is not None and each.block is point.block and c.dominates(point, each)]

    def rewrite() -> None:
        move_all(dict.fromkeys(late), fold_increment(access, step, point))

    return rewrite


def _meeting_point(access: Instr, step: Instr) -> Instr | None:
    """The instruction before which they become one. Of a later step's inputs, only constants rise to meet it."""
    if step.comes_before(access):
        return access if to_sink(step, access) == [] else None
    last = access
    for source in step.sources:
        definition = source.definition
        if definition is access:
            return None
        if definition is None or definition.opcode is g.G_CONSTANT:
            continue
        others = [user for user in few_readers(source) if user.block is step.block and user is not step]
        last_use = max(others, key=lambda user: user.order, default=last)
        for needed in (definition, last_use):
            if needed.block is step.block and last.order < needed.order < step.order:
                last = needed
    return last.next if access_may_wait(access, last.next) else None


@RULES.on(*PLAIN, example="LOAD(PTR_ADD.p0(p, s20(4)))")
def lone_offset_access(access: Instr, c: Combiner) -> Rewrite:
    step = producer_of(access.reg(1))
    if step is None or step.opcode is not g.G_PTR_ADD or not _is_undecided(access, c, "aie-offset-combine"):
        return None
    return lambda: fold_offset(access, step)


def _readdress(access: Instr, base: Reg, distance: int, c: Combiner) -> None:
    access.set_reg(2, c.constant(access.type(2), distance))
    access.set_reg(1, base)


@RULES.on(G_AIE_OFFSET_LOAD, G_AIE_OFFSET_STORE, example="AIE_OFFSET_LOAD(PTR_ADD.p0(p, s20(8)), s20(4))")
def offset_of_offset(access: Instr, c: Combiner) -> Rewrite:
    step = access.reg(1).definition
    start, offset = distance_of(step), constant_behind(access.reg(2))
    if step is None or start is None or offset is None:
        return None
    return lambda: _readdress(access, step.reg(1), start + offset, c)


@RULES.on(G_AIE_OFFSET_LOAD, G_AIE_OFFSET_STORE, example="PTR_ADD.p0(p, x.s20); AIE_OFFSET_LOAD(p, x)")
def offset_already_added(access: Instr, c: Combiner) -> Rewrite:
    """The sum is in a register anyway, so the offset need not stay in one."""
    base, offset = access.reg(1), access.reg(2)
    if constant_behind(offset) is not None:
        return None
    for step in reversed(few_readers(min(base, offset, key=lambda reg: len(reg.users)))):
        is_same_sum = step.opcode is g.G_PTR_ADD and step.sources == [base, offset]
        if is_same_sum and step.block is access.block and step.comes_before(access) and is_used(step.reg(0)):
            break
    else:
        return None
    return lambda: _readdress(access, step.reg(0), 0, c)


def _increment_before(step: Instr, pointer: Reg, c: Combiner) -> Instr | None:
    """An access that has already moved that pointer by a constant."""
    for user in reversed(few_readers(pointer)):
        moves_it = user.opcode in WITH_INCREMENT and user.named("base") is pointer
        if moves_it and constant_behind(user.named("offset")) is not None and c.dominates(user, step):
            return user
    return None


@RULES.on(g.G_PTR_ADD, example="_ = AIE_POSTINC_STORE.p0(x.s32, p, s20(4)); PTR_ADD.p0(p, s20(12))")
def step_from_moved_pointer(step: Instr, c: Combiner) -> Rewrite:
    """The pointer's old value would need a register of its own."""
    pointer, distance = step.reg(1), distance_of(step)
    if distance is None:
        return None
    for _ in range(_MOST_INCREMENTS):
        access = _increment_before(step, pointer, c)
        if access is None:
            break
        pointer, distance = access.named("next"), distance - (constant_behind(access.named("offset")) or 0)
    if access is not None or pointer is step.reg(1):
        return None
    return (lambda: c.ptr_add(pointer, distance, step.reg(0))) if distance else c.as_copy(step.reg(0), pointer)


@RULES.on(
    g.G_STORE, G_AIE_OFFSET_STORE, G_AIE_POSTINC_STORE, example="STORE(CONCAT_VECTORS.v64s32(a.v32s32, b.v32s32), p.p0)"
)
def store_halves_apart(store: Instr, c: Combiner) -> Rewrite:
    """Joining them would force both into one of the few registers of that size."""
    value, base = store.sources[:2]
    join = value.definition
    if join is None or join.opcode is not g.G_CONCAT_VECTORS or len(join.sources) != 2:
        return None
    if value.type.bits < _WIDEST_VECTOR or len(store.memory) != 1 or few_readers(value) != [store]:
        return None

    def rewrite() -> None:
        low, high = join.sources
        whole, half = store.memory[0], low.type.size_in_bytes
        address = c.ptr_add(base, store.named("offset")) if store.opcode is G_AIE_OFFSET_STORE else base
        # The low half goes last, where it can absorb an increment.
        c.store(high, c.ptr_add(address, half), whole.piece(half, high.type))
        c.store(low, address, whole.piece(0, low.type))
        if store.opcode is G_AIE_POSTINC_STORE:
            c.ptr_add(base, store.named("offset"), store.named("next"))
        c.erase(store)

    return rewrite
