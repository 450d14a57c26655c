"""Builds calls, the reading of parameters, and returns."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..generic.builder import Builder
from ..mir.function import Function
from ..mir.memory import StackObject
from ..mir.opcode import Opcode
from ..mir.operands import Imm, Operand, Symbol
from ..mir.registers import DEF, IMPLICIT, PhysReg, Reg, RegMask, RegRef
from .assignment import registers_of
from .convention import Convention, Stack, Value
from .transfer import Transfer

if TYPE_CHECKING:
    from ..describe.target import Target


def lower_call(
    b: Builder,
    target: Target,
    callee: Symbol | Reg,
    result: Value | None,
    arguments: Sequence[Value],
    fixed_count: int | None = None,
) -> None:
    """`fixed_count` is the number of parameters that a variadic callee names."""
    transfer = Transfer(b, target, result, arguments, fixed_count)
    convention, sizes = transfer.convention, [Imm(transfer.stack_size), Imm(0)]
    read, written = registers_of(transfer.arguments), registers_of(transfer.results)
    opcode = target.opcodes[convention.call if isinstance(callee, Symbol) else convention.indirect_call]
    b.insert(target.opcodes[convention.before_call], [], sizes)
    callee = _as_operand(b, callee, opcode, convention)
    transfer.send(transfer.arguments)
    call = b.insert(opcode, [], [callee, _without(target.registers.masks[convention.preserved], read + written)])
    call.set_operands(call.operands + _implicit(read) + _implicit(written, DEF), 0)
    if not convention.reads_results_last:
        transfer.receive(transfer.results)
    b.insert(target.opcodes[convention.after_call], [], sizes)
    if convention.reads_results_last:
        transfer.receive(transfer.results)


def lower_tail_call(
    b: Builder,
    target: Target,
    callee: Symbol | Reg,
    result: Value | None,
    arguments: Sequence[Value],
    fixed_count: int | None = None,
) -> bool:
    """A jump to a callee that returns in the function's stead. Returns False, and builds nothing, if it cannot be."""
    transfer = Transfer(b, target, result, arguments, fixed_count)
    convention, sizes = transfer.convention, [Imm(0), Imm(0)]
    read, mask = registers_of(transfer.arguments), target.registers.masks[convention.preserved]
    # The function must give preserved registers back before it jumps, so they can carry nothing.
    if not convention.tail_call or _without(mask, read + registers_of(transfer.results)) is not mask:
        return False
    if transfer.stack_size > incoming_size(b.function, convention.stack):
        return False
    opcode = target.opcodes[convention.tail_call if isinstance(callee, Symbol) else convention.indirect_tail_call]
    if (holders := opcode.inputs[0].regclass) and all(reg in mask.preserved or reg in read for reg in holders.members):
        return False
    b.insert(target.opcodes[convention.before_call], [], sizes)
    callee = _as_operand(b, callee, opcode, convention)
    transfer.send(transfer.arguments, over_own_arguments=True)
    b.insert(target.opcodes[convention.after_call], [], sizes)
    jump = b.insert(opcode, [], [callee, mask])
    jump.set_operands(jump.operands + _implicit(read), 0)
    start = b.function.variable_arguments()
    _add_fixed_objects(b.function, transfer.objects, start if start is not None and start.is_fixed else None)
    b.function.frame_info["hasTailCall"] = "true"
    return True


def lower_parameters(
    b: Builder, target: Target, result: Value | None, parameters: Sequence[Value], is_variadic: bool = False
) -> StackObject | None:
    """Defines the parameters' registers. For a variadic function, it gives the object that `G_VASTART` points to."""
    transfer = Transfer(b, target, result, parameters)
    assert b.block is not None
    b.block.live_ins += registers_of(transfer.arguments)
    transfer.receive(transfer.arguments)
    depth, convention = transfer.varargs_depth, transfer.convention
    varargs = None
    if is_variadic and convention.word_by_word and transfer.spare_registers():
        varargs = transfer.save_spare_registers()
    elif is_variadic:
        start = -depth if convention.stack.grows_up else depth
        varargs = transfer.new_fixed_object(convention.word.size_in_bytes, start)
    _add_fixed_objects(b.function, transfer.objects, varargs)
    return varargs


def lower_return(b: Builder, target: Target, result: Value | None) -> None:
    transfer = Transfer(b, target, result, [])
    transfer.send(transfer.results)
    built = b.insert(target.opcodes[transfer.convention.return_], [], [])
    built.set_operands(built.operands + _implicit(registers_of(transfer.results)), 0)


def incoming_size(function: Function, stack: Stack) -> int:
    """The bytes that the function's own arguments take on the stack."""
    return max(
        (-each.offset if stack.grows_up else each.offset + each.size for each in function.fixed_stack), default=0
    )


def _add_fixed_objects(function: Function, objects: list[StackObject], varargs: StackObject | None) -> None:
    """LLVM numbers them from the last to the first."""
    function.set_fixed_stack([*reversed(objects), *function.fixed_stack])
    if varargs is not None:
        function.start_variable_arguments_at(varargs)


def _as_operand(b: Builder, callee: Symbol | Reg, opcode: Opcode, convention: Convention) -> Symbol | Reg:
    if isinstance(callee, Symbol):
        return Symbol(callee.name, callee.is_external, callee.offset, convention.callee_flags)
    wanted = opcode.inputs[0].regclass
    if callee.regclass is not wanted:
        if callee.regclass is not None or callee.bank is not None:
            callee = b.copy(callee.type, callee)
        callee.regclass = wanted
    return callee


def _implicit(registers: list[PhysReg], flags: int = 0) -> list[Operand]:
    return [RegRef(register, IMPLICIT | flags) for register in registers]


def _without(mask: RegMask, carriers: list[PhysReg]) -> RegMask:
    """A register that carries an argument or a result is not preserved, even if it usually is."""
    kept = mask.preserved - {each for carrier in carriers for each in (carrier, *carrier.parts.values())}
    if kept == mask.preserved:
        return mask
    return RegMask(f"CustomRegMask({','.join(map(repr, sorted(kept, key=lambda reg: reg.number)))})", kept)
