"""Calls of intrinsics. LLVM's own mostly have a generic opcode; a target's stay calls, in `G_INTRINSIC`."""

from __future__ import annotations

from functools import partial

from ..errors import did_you_mean
from ..generic import opcodes as g
from ..mir.memory import MemoryAccess
from ..mir.opcode import LOADS, SIDE_EFFECTS, STORES, VARIADIC, Opcode
from ..mir.operands import Imm, IntrinsicRef, Operand
from ..mir.types import NO_TYPE, S8, scalar
from . import frames, vectors
from .counters import role_of
from .formats import require_formats
from .halves import involves_half, through_floats
from .memory import stack_object
from .names import stems, target_intrinsic
from .pointers import access_of, bytes_left, is_constant, origin
from .state import Handler, Translation, flags_of
from .types import Refusal
from .values import Instruction, Value


def translate_intrinsic(t: Translation, instr: Instruction) -> bool:
    """Returns whether the callee is one."""
    callee = instr.operands[-1]
    name = callee.name if callee.kind == "global" else ""
    is_reserved = name.startswith("llvm.")
    if is_reserved and (stem := next((each[5:] for each in stems(name) if each[5:] in _HANDLERS), "")):
        _translate_generic(stem, t, instr)
    elif not t.ir.headers.get(name, "").startswith("define") and (declared := target_intrinsic(t.target, name)):
        _call(declared, t, instr)
    elif is_reserved:
        hint = did_you_mean(name, t.target.intrinsics.names()) if name.startswith(f"llvm.{t.target.name}.") else ""
        raise Refusal(f"the intrinsic '{name}' is not supported on {t.target.name}{hint}")
    else:
        return False
    return True


def _translate_generic(stem: str, t: Translation, instr: Instruction) -> None:
    if stem not in _COMPUTING:
        _HANDLERS[stem](t, instr)
    elif stem in _NOT_FOR_HALVES and involves_half(instr):
        raise Refusal(f"'llvm.{stem}' of half is not supported; convert to float")
    else:
        through_floats(_HANDLERS[stem], t, instr, "double" if stem in ("fma", "fmuladd") else "float")


def _call(intrinsic: Opcode, t: Translation, instr: Instruction) -> None:
    arguments = instr.operands[:-1]
    wanted = len(intrinsic.inputs)
    if len(arguments) > wanted and not intrinsic.has(VARIADIC) and not any(each.repeats for each in intrinsic.inputs):
        raise Refusal(f"'{intrinsic.name}' takes {wanted} argument{'s' * (wanted != 1)}, not {len(arguments)}")
    require_formats(intrinsic, instr)
    has_effects = intrinsic.has(LOADS | STORES | SIDE_EFFECTS)
    results, inputs = t.results(instr), _inputs(intrinsic, t, arguments)
    memory: tuple[MemoryAccess, ...] = ()
    address = next((each for each in arguments if each.type.kind == "ptr"), None)
    direction = next((each for part, each in t.target.intrinsic_accesses.items() if part in intrinsic.name), "")
    if address is not None and direction:
        memory = (access_of(t, instr, address, NO_TYPE, 1, direction == "load", direction == "store"),)
    opcode = g.G_INTRINSIC_W_SIDE_EFFECTS if has_effects else g.G_INTRINSIC
    t.b.insert(opcode, results, [IntrinsicRef(intrinsic), *inputs], flags_of(instr), memory)


def _inputs(operation: Opcode, t: Translation, arguments: list[Value]) -> list[Operand]:
    inputs: list[Operand] = []
    for position, argument in enumerate(arguments):
        is_immediate = position < len(operation.inputs) and operation.inputs[position].kind == "imm"
        if argument.type.leaf_count != 1 or (is_immediate and argument.kind != "int"):
            wanted = "a constant" if is_immediate else "a single value"
            raise Refusal(f"argument {position + 1} of '{operation.name}' must be {wanted}")
        inputs.append(Imm(argument.number) if is_immediate else t.reg(argument))
    return inputs


def _as_opcode(opcode: Opcode, t: Translation, instr: Instruction) -> None:
    """Arguments beyond the opcode's inputs only say what is poison."""
    inputs = _inputs(opcode, t, instr.operands[: len(opcode.inputs)])
    t.b.multi(opcode, t.results(instr), inputs, flags_of(instr))


def _zero_count(defined: Opcode, undefined: Opcode, t: Translation, instr: Instruction) -> None:
    _as_opcode(undefined if instr.operands[1].number else defined, t, instr)


def _multiply_add(t: Translation, instr: Instruction) -> None:
    to, (lhs, rhs, addend), flags = t.result(instr), t.inputs(instr.operands[:3]), flags_of(instr)
    t.b.binary(g.G_FADD, t.b.binary(g.G_FMUL, lhs, rhs, flags=flags), addend, to, flags)


def _block_operation(opcode: Opcode, t: Translation, instr: Instruction) -> None:
    to, source, size, is_volatile = instr.operands[:4]
    if source.kind in ("undef", "poison") and not is_volatile.number:
        return
    *inputs, count = t.inputs([to, source, size])
    count = t.resized(g.G_ZEXT, t.offset_type, count)
    accesses = []
    for position, address in enumerate([to] if opcode is g.G_MEMSET else [to, source]):
        alignment = int(instr.attributes[position].get("align", 1))
        accesses.append(access_of(t, instr, address, S8, alignment, position == 1, position == 0))
        accesses[-1].qualifiers = ("volatile",) if is_volatile.number else ()
    if opcode is not g.G_MEMSET and t.optimizes and size.kind == "int" and is_constant(t, source):
        accesses[1].qualifiers += ("dereferenceable", "invariant")
    is_tail = [] if opcode is g.G_MEMCPY_INLINE else [Imm(int("tail" in instr.words))]
    t.b.insert(opcode, [], [*inputs, count, *is_tail], 0, tuple(accesses))


def _lifetime(opcode: Opcode, t: Translation, instr: Instruction) -> None:
    alloca = t.definer(origin(t, instr.operands[-2])[0])
    if t.optimizes and alloca is not None and alloca.opcode == "alloca" and (marked := stack_object(t, alloca)):
        t.b.insert(opcode, [], [marked])


def _start_arguments(t: Translation, instr: Instruction) -> None:
    address = instr.operands[0]
    access = access_of(t, instr, address, scalar(8 * address.type.low.size_in_bytes), 1, False, True)
    t.b.insert(g.G_VASTART, [], [t.reg(address)], 0, (access,))


def _copy_arguments(t: Translation, instr: Instruction) -> None:
    """A `va_list` is one pointer."""
    (to, source), cursor = instr.operands[:2], t.ir.scope.layout.pointer()
    value = t.b.load(cursor.low, t.reg(source), access_of(t, instr, source, cursor.low, cursor.alignment, True, False))
    t.b.store(value, t.reg(to), access_of(t, instr, to, cursor.low, cursor.alignment, False, True))


def _mask_pointer(t: Translation, instr: Instruction) -> None:
    address, mask = t.inputs(instr.operands[:2])
    wanted = mask.type.with_element(t.offset_type)
    t.b.op(g.G_PTRMASK, t.result(instr), address, mask if mask.type is wanted else t.b.trunc(wanted, mask))


def _is_constant(t: Translation, instr: Instruction) -> None:
    t.alias(instr, [t.integer(1, instr.operands[0].kind in ("int", "float", "zero"))])


def _object_size(t: Translation, instr: Instruction) -> None:
    address, wants_least = instr.operands[:2]
    size, unknown = bytes_left(t, address), 0 if wants_least.number else -1
    t.alias(instr, [t.integer(instr.type.low.bits, unknown if size is None else size)])


def _first_argument(t: Translation, instr: Instruction) -> None:
    t.b.copy(t.result(instr), t.reg(instr.operands[0]))


def _counting(plain: Handler, t: Translation, instr: Instruction) -> None:
    if instr in t.plain_counters:
        plain(t, instr)
    else:
        _call(t.target.intrinsics[role_of(instr)], t, instr)


def _set_unless_zero(t: Translation, instr: Instruction) -> None:
    count, setter = t.reg(instr.operands[0]), t.target.intrinsics["llvm.set.loop.iterations"]
    t.b.insert(g.G_INTRINSIC_W_SIDE_EFFECTS, [], [IntrinsicRef(setter), count])
    t.b.icmp("ne", count, 0, t.result(instr))


def _start_unless_zero(t: Translation, instr: Instruction) -> None:
    (remaining, enters), count = t.results(instr), t.reg(instr.operands[0])
    t.b.copy(remaining, count)
    t.b.icmp("ne", count, 0, enters)


def _nothing(t: Translation, instr: Instruction) -> None:
    for result in t.results(instr):
        t.b.undef(result)


def _generic(prefix: str, names: str, ir_prefix: str = "") -> dict[str, Opcode]:
    """Those whose opcode is named after them."""
    return {ir_prefix + name: getattr(g, prefix + name.upper().replace(".", "")) for name in names.split()}


_OPCODES = {
    **_generic("G_", "abs smin smax umin umax scmp ucmp bswap bitreverse ctpop fshl fshr fabs fma"),
    **_generic("G_", "sadd.sat uadd.sat ssub.sat usub.sat sshl.sat ushl.sat lround llround"),
    **_generic("G_", "smul.fix umul.fix sdiv.fix udiv.fix smul.fix.sat umul.fix.sat sdiv.fix.sat udiv.fix.sat"),
    **_generic("G_", "trap debugtrap ubsantrap stacksave stackrestore prefetch readcyclecounter readsteadycounter"),
    **_generic("G_F", "sqrt ceil floor rint nearbyint copysign canonicalize pow powi ldexp frexp modf"),
    **_generic("G_F", "minnum maxnum minimum maximum minimumnum maximumnum exp exp2 exp10 log log2 log10"),
    **_generic("G_F", "sin cos tan asin acos atan atan2 sinh cosh tanh sincos"),
    **_generic("G_INTRINSIC_", "trunc round roundeven lrint llrint"),
    **_generic("G_VECREDUCE_", "add mul and or xor smax smin umax umin fmax fmin fmaximum fminimum", "vector.reduce."),
    **{f"{name}.with.overflow": getattr(g, f"G_{name.upper()}O") for name in "sadd uadd ssub usub smul umul".split()},
    "vector.reduce.fadd": g.G_VECREDUCE_SEQ_FADD,
    "vector.reduce.fmul": g.G_VECREDUCE_SEQ_FMUL,
    "fptosi.sat": g.G_FPTOSI_SAT,
    "fptoui.sat": g.G_FPTOUI_SAT,
    "is.fpclass": g.G_IS_FPCLASS,
    "get.rounding": g.G_GET_ROUNDING,
    "set.rounding": g.G_SET_ROUNDING,
}
_COMPUTING = {*_OPCODES, "fmuladd"} - {"fabs", "copysign"}
_NOT_FOR_HALVES = ("is.fpclass", "frexp", "modf", "sincos", "vector.reduce.fadd", "vector.reduce.fmul")
"""They have several results or roundings, or tell subnormals apart."""
_TRANSPARENT = "expect expect.with.probability annotation ptr.annotation launder.invariant.group strip.invariant.group"
_HINTS = "assume donothing sideeffect experimental.noalias.scope.decl var.annotation invariant.start invariant.end"
_HANDLERS: dict[str, Handler] = {
    **{name: partial(_as_opcode, opcode) for name, opcode in _OPCODES.items()},
    **dict.fromkeys((*_TRANSPARENT.split(), "arithmetic.fence", "ssa.copy", "threadlocal.address"), _first_argument),
    **dict.fromkeys((*_HINTS.split(), "va_end", "pseudoprobe", "fake.use"), _nothing),
    "ctlz": partial(_zero_count, g.G_CTLZ, g.G_CTLZ_ZERO_UNDEF),
    "cttz": partial(_zero_count, g.G_CTTZ, g.G_CTTZ_ZERO_UNDEF),
    "fmuladd": _multiply_add,
    "memcpy": partial(_block_operation, g.G_MEMCPY),
    "memcpy.inline": partial(_block_operation, g.G_MEMCPY_INLINE),
    "memmove": partial(_block_operation, g.G_MEMMOVE),
    "memset": partial(_block_operation, g.G_MEMSET),
    "memset.inline": partial(_block_operation, g.G_MEMSET),
    "lifetime.start": partial(_lifetime, g.LIFETIME_START),
    "lifetime.end": partial(_lifetime, g.LIFETIME_END),
    "va_start": _start_arguments,
    "va_copy": _copy_arguments,
    "ptrmask": _mask_pointer,
    "is.constant": _is_constant,
    "objectsize": _object_size,
    "start.loop.iterations": partial(_counting, _first_argument),
    "loop.decrement.reg": partial(_counting, partial(_as_opcode, g.G_SUB)),
    "test.set.loop.iterations": _set_unless_zero,
    "test.start.loop.iterations": _start_unless_zero,
    **frames.HANDLERS,
    **vectors.HANDLERS,
}
