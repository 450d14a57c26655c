"""Stack objects, address arithmetic, loads, stores and atomics."""

from __future__ import annotations

from ..calls.convention import Convention
from ..generic import opcodes as g
from ..mir.instruction import FLAGS
from ..mir.memory import MemoryAccess, StackObject
from ..mir.operands import Imm
from ..mir.registers import Reg
from ..mir.types import Type
from .formats import is_half, require_bfloat_support
from .pointers import access_of, is_constant, is_dereferenceable
from .state import Handler, Translation
from .types import Refusal
from .values import Instruction

_FENCE_ORDERINGS = {"acquire": 4, "release": 5, "acq_rel": 6, "seq_cst": 7}


def stack_object(t: Translation, alloca: Instruction) -> StackObject | None:
    """That of an `alloca` whose size is fixed and which runs once."""
    [count] = alloca.operands
    if alloca.name not in t.stack_objects and count.kind == "int" and alloca in t.entry_instructions:
        size = alloca.subject.size * (count.number % (1 << count.type.low.bits))
        t.stack_objects[alloca.name] = _new_object(t, alloca, max(size, 1), alloca.alignment)
    return t.stack_objects.get(alloca.name)


def _new_object(t: Translation, alloca: Instruction, size: int, alignment: int) -> StackObject:
    made = t.function.new_stack_object(size, alignment)
    made.name = "" if alloca.name.isdigit() else alloca.name
    return made


def _alloca(t: Translation, instr: Instruction) -> None:
    b = t.b
    if fixed := stack_object(t, instr):
        b.op(g.G_FRAME_INDEX, t.result(instr), fixed)
        return
    count, granule = t.reg(instr.operands[0]), t.target.table("calls", Convention).stack.alignment
    if count.type is not t.offset_type:
        count = b.resize(g.G_ZEXT, b.new(t.offset_type), count)
    size = b.new(t.offset_type)
    b.mul(count, t.integer(t.offset_type.bits, instr.subject.size), size)
    rounded = b.and_(b.binary(g.G_ADD, size, granule - 1, flags=FLAGS["nuw"]), -granule)
    alignment = max(instr.alignment, instr.subject.alignment)
    alignment = alignment if alignment > granule else 1
    b.op(g.G_DYN_STACKALLOC, t.result(instr), rounded, Imm(alignment))
    _new_object(t, instr, 0, alignment).details["type"] = "variable-sized"


def _element_address(t: Translation, instr: Instruction) -> None:
    b, type, pending = t.b, instr.subject, 0
    address = _spread(t, t.reg(instr.operands[0]), instr.type.low)
    offset_type = address.type.with_element(t.offset_type)
    for position, index in enumerate(instr.operands[1:]):
        if position and type.kind == "struct":
            offset, type = type.member((index.items[0] if index.items else index).number)
            pending += offset
            continue
        type = type.element if position else type
        if index.kind == "int":
            pending += index.number * type.size
            continue
        if pending:
            address, pending = b.ptr_add(address, b.constant(offset_type, pending)), 0
        step = t.resized(g.G_SEXT, offset_type, _spread(t, t.reg(index), offset_type))
        address = b.ptr_add(address, step if type.size == 1 else b.mul(step, type.size))
    if not pending:
        b.copy(t.result(instr), address)
        return
    is_inbounds = "inbounds" in instr.words
    flags = FLAGS["nusw"] * (is_inbounds or "nusw" in instr.words)
    flags |= FLAGS["nuw"] * ("nuw" in instr.words or (is_inbounds and pending > 0))
    step = b.constant(offset_type, pending)
    b.op(g.G_PTR_ADD, t.result(instr), address, step, flags=flags)


def _spread(t: Translation, reg: Reg, like: Type) -> Reg:
    return t.b.splat(like.with_element(reg.type), reg) if like.lanes > reg.type.lanes else reg


def _member_access(whole: MemoryAccess, offset: int, type: Type) -> MemoryAccess:
    access = whole.piece(offset, type)
    both = whole.base_alignment | offset
    access.base_alignment, access.metadata = both & -both, whole.metadata
    return access


def _load(t: Translation, instr: Instruction) -> None:
    [address], type = instr.operands, instr.type
    results, base = t.results(instr), t.reg(address)
    whole = access_of(t, instr, address, type.low, instr.alignment, True, False)
    if is_dereferenceable(t, address, type.size if type.is_aggregate else type.low.size_in_bytes, instr.alignment):
        whole.qualifiers += ("dereferenceable",)
    if "!invariant.load" in instr.metadata or (t.optimizes and is_constant(t, address)):
        whole.qualifiers += ("invariant",)
    if "!range" in instr.metadata:
        whole.metadata += (f"!range {instr.metadata['!range']}",)
    for to, (offset, low) in zip(results, type.leaves, strict=True):
        t.b.load(to, t.b.offset_address(base, offset), _member_access(whole, offset, low))


def _store(t: Translation, instr: Instruction) -> None:
    value, address = instr.operands
    members, base = t.regs(value), t.reg(address)
    whole = access_of(t, instr, address, value.type.low, instr.alignment, False, True)
    for member, (offset, low) in zip(members, value.type.leaves, strict=True):
        t.b.store(member, t.b.offset_address(base, offset), _member_access(whole, offset, low))


def _atomic(t: Translation, instr: Instruction) -> None:
    name = "G_ATOMIC_CMPXCHG_WITH_SUCCESS" if instr.opcode == "cmpxchg" else f"G_ATOMICRMW_{instr.words[0].upper()}"
    opcode = t.target.opcodes.find(name)
    if opcode is None:
        raise Refusal(f"'atomicrmw {instr.words[0]}' is not supported")
    if instr.opcode == "atomicrmw" and instr.words[0] != "xchg":
        require_bfloat_support(t.target.s16_float, instr)
        if is_half(instr.type):
            raise Refusal(f"'atomicrmw {instr.words[0]}' of half is not supported")
    access = access_of(t, instr, instr.operands[0], instr.operands[1].type.low, instr.alignment, True, True)
    t.b.insert(opcode, t.results(instr), t.inputs(instr.operands), 0, (access,))


def translate_empty_assembly(t: Translation, instr: Instruction) -> None:
    """It is a barrier to the compiler, and each of its results is the input that is tied to it."""
    *arguments, assembly = instr.operands
    constraints = [each for each in assembly.name.split(",") if each and each[0] != "~"]
    results = [str(number) for number, each in enumerate(constraints) if each[0] == "=" and "*" not in each]
    inputs = dict(zip([each for each in constraints if each[0] != "=" or "*" in each], arguments, strict=True))
    if any("{" in each for each in constraints) or not set(results) <= set(inputs):
        raise Refusal("inline assembly that names a register, or has a result with no tied input, is not supported")
    t.b.insert(g.G_FENCE, [], [Imm(_FENCE_ORDERINGS["seq_cst"]), Imm(0)])
    sources = [reg for number in results for reg in t.regs(inputs[number])]
    if [each.type for each in sources] != [low for _, low in instr.type.leaves]:
        raise Refusal("inline assembly that ties values of different types is not supported")
    t.alias(instr, sources)


def _fence(t: Translation, instr: Instruction) -> None:
    t.b.insert(g.G_FENCE, [], [Imm(_FENCE_ORDERINGS[instr.words[-1]]), Imm(int('"singlethread"' not in instr.text))])


HANDLERS: dict[str, Handler] = {
    "alloca": _alloca,
    "getelementptr": _element_address,
    "load": _load,
    "store": _store,
    "atomicrmw": _atomic,
    "cmpxchg": _atomic,
    "fence": _fence,
}
