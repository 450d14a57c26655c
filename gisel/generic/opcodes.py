"""The opcodes that every target has: LLVM's generic `G_*` ones, and pseudo instructions such as `COPY`.

They are `Final`, which lets compiled code reach one without looking up its name.
"""

from __future__ import annotations

from typing import Final

from ..describe.opcodes import opcode
from ..mir import bundles
from ..mir.opcode import (
    BARRIER,
    BRANCH,
    CALLS_INTRINSIC,
    COMMUTES,
    GENERIC,
    LOADS,
    META,
    SIDE_EFFECTS,
    STORES,
    TERMINATOR,
    VARIADIC,
    Constraint,
    Opcode,
)
from . import shapes

_ALL: list[Opcode] = []


def declarations(target: object) -> list[Opcode]:
    return _ALL


def _pseudo(name: str, signature: str, traits: int = 0, where: tuple[Constraint, ...] = ()) -> Opcode:
    _ALL.append(opcode(name, signature, traits, *where))
    return _ALL[-1]


def _generic(name: str, signature: str, traits: int = 0, where: tuple[Constraint, ...] = ()) -> Opcode:
    return _pseudo(name, signature, traits | GENERIC, where)


_UNARY = "dst:T0 = src:T0"
_BINARY = "dst:T0 = lhs:T0 rhs:T0"
_TERNARY = "dst:T0 = lhs:T0 rhs:T0 addend:T0"
_CONVERSION = "dst:T0 = src:T1"
_SHIFT = "dst:T0 = src:T0 amount:T1"
_OVERFLOW = "dst:T0 carry_out:T1 = lhs:T0 rhs:T0"
_CARRY = f"{_OVERFLOW} carry_in:T1"
_FIXED_POINT = f"{_BINARY} scale:imm"
_LOAD = "dst:T0 = address:T1"
_INDEXED_LOAD = "dst:T0 next:T1 = base:T1 offset:T2 is_pre:imm"
_ATOMIC = "old:T0 = address:T1 value:T0"
_JUMP = TERMINATOR | BRANCH


# Pseudo instructions
COPY: Final = _pseudo("COPY", "dst:reg = src:reg")
PHI: Final = _pseudo("PHI", "dst:reg =", VARIADIC)
IMPLICIT_DEF: Final = _pseudo("IMPLICIT_DEF", "dst:reg =")
REG_SEQUENCE: Final = _pseudo("REG_SEQUENCE", "dst:reg =", VARIADIC)
INSERT_SUBREG: Final = _pseudo("INSERT_SUBREG", "dst:reg = whole:reg part:reg index:any")
EXTRACT_SUBREG: Final = _pseudo("EXTRACT_SUBREG", "dst:reg = src:reg index:any")
SUBREG_TO_REG: Final = _pseudo("SUBREG_TO_REG", "dst:reg = rest:imm part:reg index:any")
KILL: Final = _pseudo("KILL", "", VARIADIC)
BUNDLE: Final = bundles.BUNDLE
_ALL.append(BUNDLE)
INLINEASM: Final = _pseudo("INLINEASM", "", VARIADIC | SIDE_EFFECTS)
FAKE_USE: Final = _pseudo("FAKE_USE", "", VARIADIC | SIDE_EFFECTS)
DBG_VALUE: Final = _pseudo("DBG_VALUE", "", VARIADIC | META)
DBG_VALUE_LIST: Final = _pseudo("DBG_VALUE_LIST", "", VARIADIC | META)
DBG_INSTR_REF: Final = _pseudo("DBG_INSTR_REF", "", VARIADIC | META)
DBG_PHI: Final = _pseudo("DBG_PHI", "", VARIADIC | META)
DBG_LABEL: Final = _pseudo("DBG_LABEL", "", VARIADIC | META)
CFI_INSTRUCTION: Final = _pseudo("CFI_INSTRUCTION", "what:any", SIDE_EFFECTS)
EH_LABEL: Final = _pseudo("EH_LABEL", "what:any", SIDE_EFFECTS)
LIFETIME_START: Final = _pseudo("LIFETIME_START", "object:any", SIDE_EFFECTS)
LIFETIME_END: Final = _pseudo("LIFETIME_END", "object:any", SIDE_EFFECTS)
MEMBARRIER: Final = _pseudo("MEMBARRIER", "", SIDE_EFFECTS)

# Values
G_IMPLICIT_DEF: Final = _generic("G_IMPLICIT_DEF", "dst:T0 =")
G_CONSTANT: Final = _generic("G_CONSTANT", "dst:T0 = value:int", where=shapes.CONSTANT)
G_FCONSTANT: Final = _generic("G_FCONSTANT", "dst:T0 = value:float", where=shapes.CONSTANT)
G_FRAME_INDEX: Final = _generic("G_FRAME_INDEX", "dst:T0 = object:stack", where=shapes.GIVES_ADDRESS)
G_GLOBAL_VALUE: Final = _generic("G_GLOBAL_VALUE", "dst:T0 = symbol:any")
G_CONSTANT_POOL: Final = _generic("G_CONSTANT_POOL", "dst:T0 = entry:table", where=shapes.GIVES_ADDRESS)
G_JUMP_TABLE: Final = _generic("G_JUMP_TABLE", "dst:T0 = entry:table", where=shapes.GIVES_ADDRESS)
G_BLOCK_ADDR: Final = _generic("G_BLOCK_ADDR", "dst:T0 = block:any")
G_PHI: Final = _generic("G_PHI", "dst:T0 =", VARIADIC)
G_FREEZE: Final = _generic("G_FREEZE", _UNARY)
G_CONSTANT_FOLD_BARRIER: Final = _generic("G_CONSTANT_FOLD_BARRIER", _UNARY)
G_ASSERT_SEXT: Final = _generic("G_ASSERT_SEXT", "dst:T0 = src:T0 bits:imm", where=shapes.LOW_BITS)
G_ASSERT_ZEXT: Final = _generic("G_ASSERT_ZEXT", "dst:T0 = src:T0 bits:imm", where=shapes.LOW_BITS)
G_ASSERT_ALIGN: Final = _generic("G_ASSERT_ALIGN", "dst:T0 = src:T0 alignment:imm")

# Changes of type
G_ANYEXT: Final = _generic("G_ANYEXT", _CONVERSION, where=shapes.EXTENDS)
G_SEXT: Final = _generic("G_SEXT", _CONVERSION, where=shapes.EXTENDS)
G_ZEXT: Final = _generic("G_ZEXT", _CONVERSION, where=shapes.EXTENDS)
G_TRUNC: Final = _generic("G_TRUNC", _CONVERSION, where=shapes.TRUNCATES)
G_TRUNC_SSAT_S: Final = _generic("G_TRUNC_SSAT_S", _CONVERSION, where=shapes.TRUNCATES)
G_TRUNC_SSAT_U: Final = _generic("G_TRUNC_SSAT_U", _CONVERSION, where=shapes.TRUNCATES)
G_TRUNC_USAT_U: Final = _generic("G_TRUNC_USAT_U", _CONVERSION, where=shapes.TRUNCATES)
G_BITCAST: Final = _generic("G_BITCAST", _CONVERSION, where=shapes.REINTERPRETS)
G_PTRTOINT: Final = _generic("G_PTRTOINT", _CONVERSION, where=shapes.FROM_POINTER)
G_INTTOPTR: Final = _generic("G_INTTOPTR", _CONVERSION, where=shapes.TO_POINTER)
G_ADDRSPACE_CAST: Final = _generic("G_ADDRSPACE_CAST", _CONVERSION, where=shapes.CHANGES_SPACE)
G_SEXT_INREG: Final = _generic("G_SEXT_INREG", "dst:T0 = src:T0 bits:imm", where=shapes.LOW_BITS)
G_MERGE_VALUES: Final = _generic("G_MERGE_VALUES", "dst:T0 = parts:T1...", where=shapes.MERGES)
G_UNMERGE_VALUES: Final = _generic("G_UNMERGE_VALUES", "parts:T0... = src:T1", where=shapes.SPLITS)
G_EXTRACT: Final = _generic("G_EXTRACT", "dst:T0 = src:T1 offset:imm", where=shapes.TAKES_BITS)
G_INSERT: Final = _generic("G_INSERT", "dst:T0 = src:T0 part:T1 offset:imm", where=shapes.PUTS_BITS)

# Integers
G_ADD: Final = _generic("G_ADD", _BINARY, COMMUTES)
G_MUL: Final = _generic("G_MUL", _BINARY, COMMUTES)
G_AND: Final = _generic("G_AND", _BINARY, COMMUTES)
G_OR: Final = _generic("G_OR", _BINARY, COMMUTES)
G_XOR: Final = _generic("G_XOR", _BINARY, COMMUTES)
G_SMIN: Final = _generic("G_SMIN", _BINARY, COMMUTES, where=shapes.ON_NUMBERS)
G_SMAX: Final = _generic("G_SMAX", _BINARY, COMMUTES, where=shapes.ON_NUMBERS)
G_UMIN: Final = _generic("G_UMIN", _BINARY, COMMUTES, where=shapes.ON_NUMBERS)
G_UMAX: Final = _generic("G_UMAX", _BINARY, COMMUTES, where=shapes.ON_NUMBERS)
G_UMULH: Final = _generic("G_UMULH", _BINARY, COMMUTES)
G_SMULH: Final = _generic("G_SMULH", _BINARY, COMMUTES)
G_UADDSAT: Final = _generic("G_UADDSAT", _BINARY, COMMUTES)
G_SADDSAT: Final = _generic("G_SADDSAT", _BINARY, COMMUTES)
G_ABDS: Final = _generic("G_ABDS", _BINARY, COMMUTES)
G_ABDU: Final = _generic("G_ABDU", _BINARY, COMMUTES)
G_UAVGFLOOR: Final = _generic("G_UAVGFLOOR", _BINARY, COMMUTES)
G_UAVGCEIL: Final = _generic("G_UAVGCEIL", _BINARY, COMMUTES)
G_SAVGFLOOR: Final = _generic("G_SAVGFLOOR", _BINARY, COMMUTES)
G_SAVGCEIL: Final = _generic("G_SAVGCEIL", _BINARY, COMMUTES)
G_SUB: Final = _generic("G_SUB", _BINARY)
G_SDIV: Final = _generic("G_SDIV", _BINARY)
G_UDIV: Final = _generic("G_UDIV", _BINARY)
G_SREM: Final = _generic("G_SREM", _BINARY)
G_UREM: Final = _generic("G_UREM", _BINARY)
G_USUBSAT: Final = _generic("G_USUBSAT", _BINARY)
G_SSUBSAT: Final = _generic("G_SSUBSAT", _BINARY)
G_SDIVREM: Final = _generic("G_SDIVREM", "quotient:T0 remainder:T0 = lhs:T0 rhs:T0")
G_UDIVREM: Final = _generic("G_UDIVREM", "quotient:T0 remainder:T0 = lhs:T0 rhs:T0")
G_UADDO: Final = _generic("G_UADDO", _OVERFLOW, COMMUTES)
G_SADDO: Final = _generic("G_SADDO", _OVERFLOW, COMMUTES)
G_UMULO: Final = _generic("G_UMULO", _OVERFLOW, COMMUTES)
G_SMULO: Final = _generic("G_SMULO", _OVERFLOW, COMMUTES)
G_USUBO: Final = _generic("G_USUBO", _OVERFLOW)
G_SSUBO: Final = _generic("G_SSUBO", _OVERFLOW)
G_UADDE: Final = _generic("G_UADDE", _CARRY)
G_SADDE: Final = _generic("G_SADDE", _CARRY)
G_USUBE: Final = _generic("G_USUBE", _CARRY)
G_SSUBE: Final = _generic("G_SSUBE", _CARRY)
G_SHL: Final = _generic("G_SHL", _SHIFT, where=shapes.SHIFTS)
G_LSHR: Final = _generic("G_LSHR", _SHIFT, where=shapes.SHIFTS)
G_ASHR: Final = _generic("G_ASHR", _SHIFT, where=shapes.SHIFTS)
G_ROTL: Final = _generic("G_ROTL", _SHIFT, where=shapes.SHIFTS)
G_ROTR: Final = _generic("G_ROTR", _SHIFT, where=shapes.SHIFTS)
G_USHLSAT: Final = _generic("G_USHLSAT", _SHIFT)
G_SSHLSAT: Final = _generic("G_SSHLSAT", _SHIFT)
G_FSHL: Final = _generic("G_FSHL", "dst:T0 = high:T0 low:T0 amount:T1")
G_FSHR: Final = _generic("G_FSHR", "dst:T0 = high:T0 low:T0 amount:T1")
G_SBFX: Final = _generic("G_SBFX", "dst:T0 = src:T0 position:T1 width:T1")
G_UBFX: Final = _generic("G_UBFX", "dst:T0 = src:T0 position:T1 width:T1")
G_SMULFIX: Final = _generic("G_SMULFIX", _FIXED_POINT)
G_UMULFIX: Final = _generic("G_UMULFIX", _FIXED_POINT)
G_SMULFIXSAT: Final = _generic("G_SMULFIXSAT", _FIXED_POINT)
G_UMULFIXSAT: Final = _generic("G_UMULFIXSAT", _FIXED_POINT)
G_SDIVFIX: Final = _generic("G_SDIVFIX", _FIXED_POINT)
G_UDIVFIX: Final = _generic("G_UDIVFIX", _FIXED_POINT)
G_SDIVFIXSAT: Final = _generic("G_SDIVFIXSAT", _FIXED_POINT)
G_UDIVFIXSAT: Final = _generic("G_UDIVFIXSAT", _FIXED_POINT)
G_ABS: Final = _generic("G_ABS", _UNARY, where=shapes.ON_NUMBERS)
G_BSWAP: Final = _generic("G_BSWAP", _UNARY, where=shapes.SWAPS)
G_BITREVERSE: Final = _generic("G_BITREVERSE", _UNARY)
G_CTLZ: Final = _generic("G_CTLZ", _CONVERSION, where=shapes.LANEWISE)
G_CTLZ_ZERO_UNDEF: Final = _generic("G_CTLZ_ZERO_UNDEF", _CONVERSION, where=shapes.LANEWISE)
G_CTTZ: Final = _generic("G_CTTZ", _CONVERSION, where=shapes.LANEWISE)
G_CTTZ_ZERO_UNDEF: Final = _generic("G_CTTZ_ZERO_UNDEF", _CONVERSION, where=shapes.LANEWISE)
G_CTLS: Final = _generic("G_CTLS", _CONVERSION, where=shapes.LANEWISE)
G_CTPOP: Final = _generic("G_CTPOP", _CONVERSION, where=shapes.LANEWISE)
G_ICMP: Final = _generic("G_ICMP", "dst:T0 = predicate:pred lhs:T1 rhs:T1", where=shapes.COMPARES_INTS)
G_SCMP: Final = _generic("G_SCMP", "dst:T0 = lhs:T1 rhs:T1", where=shapes.ORDERS)
G_UCMP: Final = _generic("G_UCMP", "dst:T0 = lhs:T1 rhs:T1", where=shapes.ORDERS)
G_SELECT: Final = _generic("G_SELECT", "dst:T0 = condition:T1 if_true:T0 if_false:T0", where=shapes.CHOOSES)
G_PTR_ADD: Final = _generic("G_PTR_ADD", "dst:T0 = base:T0 offset:T1", where=shapes.OFFSETS)
G_PTRMASK: Final = _generic("G_PTRMASK", "dst:T0 = base:T0 mask:T1", where=shapes.MASKS)

# Floats
G_FADD: Final = _generic("G_FADD", _BINARY, COMMUTES)
G_FMUL: Final = _generic("G_FMUL", _BINARY, COMMUTES)
G_FMINNUM: Final = _generic("G_FMINNUM", _BINARY, COMMUTES)
G_FMAXNUM: Final = _generic("G_FMAXNUM", _BINARY, COMMUTES)
G_FMINNUM_IEEE: Final = _generic("G_FMINNUM_IEEE", _BINARY, COMMUTES)
G_FMAXNUM_IEEE: Final = _generic("G_FMAXNUM_IEEE", _BINARY, COMMUTES)
G_FMINIMUM: Final = _generic("G_FMINIMUM", _BINARY, COMMUTES)
G_FMAXIMUM: Final = _generic("G_FMAXIMUM", _BINARY, COMMUTES)
G_FMINIMUMNUM: Final = _generic("G_FMINIMUMNUM", _BINARY, COMMUTES)
G_FMAXIMUMNUM: Final = _generic("G_FMAXIMUMNUM", _BINARY, COMMUTES)
G_FSUB: Final = _generic("G_FSUB", _BINARY)
G_FDIV: Final = _generic("G_FDIV", _BINARY)
G_FREM: Final = _generic("G_FREM", _BINARY)
G_FPOW: Final = _generic("G_FPOW", _BINARY)
G_FATAN2: Final = _generic("G_FATAN2", _BINARY)
G_FMA: Final = _generic("G_FMA", _TERNARY)
G_FMAD: Final = _generic("G_FMAD", _TERNARY)
G_FNEG: Final = _generic("G_FNEG", _UNARY)
G_FABS: Final = _generic("G_FABS", _UNARY)
G_FCANONICALIZE: Final = _generic("G_FCANONICALIZE", _UNARY)
G_FSQRT: Final = _generic("G_FSQRT", _UNARY)
G_FCEIL: Final = _generic("G_FCEIL", _UNARY)
G_FFLOOR: Final = _generic("G_FFLOOR", _UNARY)
G_FRINT: Final = _generic("G_FRINT", _UNARY)
G_FNEARBYINT: Final = _generic("G_FNEARBYINT", _UNARY)
G_INTRINSIC_TRUNC: Final = _generic("G_INTRINSIC_TRUNC", _UNARY)
G_INTRINSIC_ROUND: Final = _generic("G_INTRINSIC_ROUND", _UNARY)
G_INTRINSIC_ROUNDEVEN: Final = _generic("G_INTRINSIC_ROUNDEVEN", _UNARY)
G_FEXP: Final = _generic("G_FEXP", _UNARY)
G_FEXP2: Final = _generic("G_FEXP2", _UNARY)
G_FEXP10: Final = _generic("G_FEXP10", _UNARY)
G_FLOG: Final = _generic("G_FLOG", _UNARY)
G_FLOG2: Final = _generic("G_FLOG2", _UNARY)
G_FLOG10: Final = _generic("G_FLOG10", _UNARY)
G_FSIN: Final = _generic("G_FSIN", _UNARY)
G_FCOS: Final = _generic("G_FCOS", _UNARY)
G_FTAN: Final = _generic("G_FTAN", _UNARY)
G_FASIN: Final = _generic("G_FASIN", _UNARY)
G_FACOS: Final = _generic("G_FACOS", _UNARY)
G_FATAN: Final = _generic("G_FATAN", _UNARY)
G_FSINH: Final = _generic("G_FSINH", _UNARY)
G_FCOSH: Final = _generic("G_FCOSH", _UNARY)
G_FTANH: Final = _generic("G_FTANH", _UNARY)
G_FSINCOS: Final = _generic("G_FSINCOS", "sine:T0 cosine:T0 = src:T0")
G_FMODF: Final = _generic("G_FMODF", "fraction:T0 whole:T0 = src:T0")
G_FFREXP: Final = _generic("G_FFREXP", "fraction:T0 exponent:T1 = src:T0")
G_FPOWI: Final = _generic("G_FPOWI", "dst:T0 = src:T0 exponent:T1")
G_FLDEXP: Final = _generic("G_FLDEXP", "dst:T0 = src:T0 exponent:T1")
G_FCOPYSIGN: Final = _generic("G_FCOPYSIGN", "dst:T0 = magnitude:T0 sign:T1")
G_FPEXT: Final = _generic("G_FPEXT", _CONVERSION, where=shapes.EXTENDS)
G_FPTRUNC: Final = _generic("G_FPTRUNC", _CONVERSION, where=shapes.TRUNCATES)
G_FPTOSI: Final = _generic("G_FPTOSI", _CONVERSION, where=shapes.LANEWISE)
G_FPTOUI: Final = _generic("G_FPTOUI", _CONVERSION, where=shapes.LANEWISE)
G_FPTOSI_SAT: Final = _generic("G_FPTOSI_SAT", _CONVERSION, where=shapes.LANEWISE)
G_FPTOUI_SAT: Final = _generic("G_FPTOUI_SAT", _CONVERSION, where=shapes.LANEWISE)
G_SITOFP: Final = _generic("G_SITOFP", _CONVERSION, where=shapes.LANEWISE)
G_UITOFP: Final = _generic("G_UITOFP", _CONVERSION, where=shapes.LANEWISE)
G_LROUND: Final = _generic("G_LROUND", _CONVERSION, where=shapes.LANEWISE)
G_LLROUND: Final = _generic("G_LLROUND", _CONVERSION, where=shapes.LANEWISE)
G_INTRINSIC_LRINT: Final = _generic("G_INTRINSIC_LRINT", _CONVERSION, where=shapes.LANEWISE)
G_INTRINSIC_LLRINT: Final = _generic("G_INTRINSIC_LLRINT", _CONVERSION, where=shapes.LANEWISE)
G_INTRINSIC_FPTRUNC_ROUND: Final = _generic("G_INTRINSIC_FPTRUNC_ROUND", "dst:T0 = src:T1 mode:imm")
G_FCMP: Final = _generic("G_FCMP", "dst:T0 = predicate:pred lhs:T1 rhs:T1", where=shapes.COMPARES_FLOATS)
G_IS_FPCLASS: Final = _generic("G_IS_FPCLASS", "dst:T0 = src:T1 classes:imm", where=shapes.LANEWISE)

# Floats that heed the floating-point environment
G_STRICT_FADD: Final = _generic("G_STRICT_FADD", _BINARY, SIDE_EFFECTS)
G_STRICT_FSUB: Final = _generic("G_STRICT_FSUB", _BINARY, SIDE_EFFECTS)
G_STRICT_FMUL: Final = _generic("G_STRICT_FMUL", _BINARY, SIDE_EFFECTS)
G_STRICT_FDIV: Final = _generic("G_STRICT_FDIV", _BINARY, SIDE_EFFECTS)
G_STRICT_FREM: Final = _generic("G_STRICT_FREM", _BINARY, SIDE_EFFECTS)
G_STRICT_FMA: Final = _generic("G_STRICT_FMA", _TERNARY, SIDE_EFFECTS)
G_STRICT_FSQRT: Final = _generic("G_STRICT_FSQRT", _UNARY, SIDE_EFFECTS)
G_STRICT_FLDEXP: Final = _generic("G_STRICT_FLDEXP", "dst:T0 = src:T0 exponent:T1", SIDE_EFFECTS)
G_GET_FPENV: Final = _generic("G_GET_FPENV", "dst:T0 =", SIDE_EFFECTS)
G_GET_FPMODE: Final = _generic("G_GET_FPMODE", "dst:T0 =", SIDE_EFFECTS)
G_GET_ROUNDING: Final = _generic("G_GET_ROUNDING", "dst:T0 =", SIDE_EFFECTS)
G_SET_FPENV: Final = _generic("G_SET_FPENV", "src:T0", SIDE_EFFECTS)
G_SET_FPMODE: Final = _generic("G_SET_FPMODE", "src:T0", SIDE_EFFECTS)
G_SET_ROUNDING: Final = _generic("G_SET_ROUNDING", "src:T0", SIDE_EFFECTS)
G_RESET_FPENV: Final = _generic("G_RESET_FPENV", "", SIDE_EFFECTS)
G_RESET_FPMODE: Final = _generic("G_RESET_FPMODE", "", SIDE_EFFECTS)

# Vectors
G_BUILD_VECTOR: Final = _generic("G_BUILD_VECTOR", "dst:T0 = parts:T1...", where=shapes.BUILDS)
G_BUILD_VECTOR_TRUNC: Final = _generic("G_BUILD_VECTOR_TRUNC", "dst:T0 = parts:T1...", where=shapes.BUILDS_NARROWER)
G_CONCAT_VECTORS: Final = _generic("G_CONCAT_VECTORS", "dst:T0 = parts:T1...", where=shapes.JOINS)
G_SPLAT_VECTOR: Final = _generic("G_SPLAT_VECTOR", _CONVERSION, where=shapes.SPLATS)
G_STEP_VECTOR: Final = _generic("G_STEP_VECTOR", "dst:T0 = step:int")
G_VSCALE: Final = _generic("G_VSCALE", "dst:T0 = factor:int")
G_EXTRACT_VECTOR_ELT: Final = _generic("G_EXTRACT_VECTOR_ELT", "dst:T0 = vector:T1 index:T2", where=shapes.TAKES_LANE)
G_INSERT_VECTOR_ELT: Final = _generic(
    "G_INSERT_VECTOR_ELT", "dst:T0 = vector:T0 element:T1 index:T2", where=shapes.PUTS_LANE
)
G_EXTRACT_SUBVECTOR: Final = _generic("G_EXTRACT_SUBVECTOR", "dst:T0 = vector:T1 index:imm", where=shapes.TAKES_LANES)
G_INSERT_SUBVECTOR: Final = _generic(
    "G_INSERT_SUBVECTOR", "dst:T0 = vector:T0 part:T1 index:imm", where=shapes.PUTS_LANES
)
G_SHUFFLE_VECTOR: Final = _generic("G_SHUFFLE_VECTOR", "dst:T0 = lhs:T1 rhs:T1 mask:mask", where=shapes.SHUFFLES)
G_VECTOR_COMPRESS: Final = _generic("G_VECTOR_COMPRESS", "dst:T0 = vector:T0 mask:T1 passthrough:T0")
G_VECREDUCE_ADD: Final = _generic("G_VECREDUCE_ADD", _CONVERSION, where=shapes.REDUCES)
G_VECREDUCE_MUL: Final = _generic("G_VECREDUCE_MUL", _CONVERSION, where=shapes.REDUCES)
G_VECREDUCE_AND: Final = _generic("G_VECREDUCE_AND", _CONVERSION, where=shapes.REDUCES)
G_VECREDUCE_OR: Final = _generic("G_VECREDUCE_OR", _CONVERSION, where=shapes.REDUCES)
G_VECREDUCE_XOR: Final = _generic("G_VECREDUCE_XOR", _CONVERSION, where=shapes.REDUCES)
G_VECREDUCE_SMAX: Final = _generic("G_VECREDUCE_SMAX", _CONVERSION, where=shapes.REDUCES)
G_VECREDUCE_SMIN: Final = _generic("G_VECREDUCE_SMIN", _CONVERSION, where=shapes.REDUCES)
G_VECREDUCE_UMAX: Final = _generic("G_VECREDUCE_UMAX", _CONVERSION, where=shapes.REDUCES)
G_VECREDUCE_UMIN: Final = _generic("G_VECREDUCE_UMIN", _CONVERSION, where=shapes.REDUCES)
G_VECREDUCE_FADD: Final = _generic("G_VECREDUCE_FADD", _CONVERSION, where=shapes.REDUCES)
G_VECREDUCE_FMUL: Final = _generic("G_VECREDUCE_FMUL", _CONVERSION, where=shapes.REDUCES)
G_VECREDUCE_FMAX: Final = _generic("G_VECREDUCE_FMAX", _CONVERSION, where=shapes.REDUCES)
G_VECREDUCE_FMIN: Final = _generic("G_VECREDUCE_FMIN", _CONVERSION, where=shapes.REDUCES)
G_VECREDUCE_FMAXIMUM: Final = _generic("G_VECREDUCE_FMAXIMUM", _CONVERSION, where=shapes.REDUCES)
G_VECREDUCE_FMINIMUM: Final = _generic("G_VECREDUCE_FMINIMUM", _CONVERSION, where=shapes.REDUCES)
G_VECREDUCE_SEQ_FADD: Final = _generic("G_VECREDUCE_SEQ_FADD", "dst:T0 = start:T1 src:T2", where=shapes.REDUCES)
G_VECREDUCE_SEQ_FMUL: Final = _generic("G_VECREDUCE_SEQ_FMUL", "dst:T0 = start:T1 src:T2", where=shapes.REDUCES)

# Memory
G_LOAD: Final = _generic("G_LOAD", _LOAD, LOADS, where=shapes.READS)
G_SEXTLOAD: Final = _generic("G_SEXTLOAD", _LOAD, LOADS, where=shapes.READS_FEWER)
G_ZEXTLOAD: Final = _generic("G_ZEXTLOAD", _LOAD, LOADS, where=shapes.READS_FEWER)
G_STORE: Final = _generic("G_STORE", "value:T0 address:T1", STORES, where=shapes.WRITES)
G_INDEXED_LOAD: Final = _generic("G_INDEXED_LOAD", _INDEXED_LOAD, LOADS)
G_INDEXED_SEXTLOAD: Final = _generic("G_INDEXED_SEXTLOAD", _INDEXED_LOAD, LOADS)
G_INDEXED_ZEXTLOAD: Final = _generic("G_INDEXED_ZEXTLOAD", _INDEXED_LOAD, LOADS)
G_INDEXED_STORE: Final = _generic("G_INDEXED_STORE", "next:T0 = value:T1 base:T0 offset:T2 is_pre:imm", STORES)
G_MEMCPY: Final = _generic("G_MEMCPY", "dst:T0 src:T1 size:T2 is_tail:imm", LOADS | STORES, where=shapes.COPIES)
G_MEMMOVE: Final = _generic("G_MEMMOVE", "dst:T0 src:T1 size:T2 is_tail:imm", LOADS | STORES, where=shapes.COPIES)
G_MEMCPY_INLINE: Final = _generic("G_MEMCPY_INLINE", "dst:T0 src:T1 size:T2", LOADS | STORES, where=shapes.COPIES)
G_MEMSET: Final = _generic("G_MEMSET", "dst:T0 value:T1 size:T2 is_tail:imm", STORES, where=shapes.SETS)
G_BZERO: Final = _generic("G_BZERO", "dst:T0 size:T1 is_tail:imm", STORES, where=shapes.SETS)
G_PREFETCH: Final = _generic(
    "G_PREFETCH", "address:T0 is_write:imm locality:imm cache:imm", SIDE_EFFECTS, where=shapes.ADDRESSED
)
G_DYN_STACKALLOC: Final = _generic(
    "G_DYN_STACKALLOC", "dst:T0 = size:T1 alignment:imm", SIDE_EFFECTS, where=shapes.GIVES_ADDRESS
)
G_STACKSAVE: Final = _generic("G_STACKSAVE", "dst:T0 =", SIDE_EFFECTS)
G_STACKRESTORE: Final = _generic("G_STACKRESTORE", "src:T0", SIDE_EFFECTS)
G_VASTART: Final = _generic("G_VASTART", "list:T0", STORES | SIDE_EFFECTS)
G_VAARG: Final = _generic("G_VAARG", "dst:T0 = list:T1 alignment:imm", LOADS | STORES | SIDE_EFFECTS)

# Atomics
G_FENCE: Final = _generic("G_FENCE", "ordering:imm scope:imm", SIDE_EFFECTS)
G_ATOMIC_CMPXCHG: Final = _generic("G_ATOMIC_CMPXCHG", "old:T0 = address:T1 expected:T0 value:T0", LOADS | STORES)
G_ATOMIC_CMPXCHG_WITH_SUCCESS: Final = _generic(
    "G_ATOMIC_CMPXCHG_WITH_SUCCESS", "old:T0 success:T1 = address:T2 expected:T0 value:T0", LOADS | STORES
)
G_ATOMICRMW_XCHG: Final = _generic("G_ATOMICRMW_XCHG", _ATOMIC, LOADS | STORES)
G_ATOMICRMW_ADD: Final = _generic("G_ATOMICRMW_ADD", _ATOMIC, LOADS | STORES)
G_ATOMICRMW_SUB: Final = _generic("G_ATOMICRMW_SUB", _ATOMIC, LOADS | STORES)
G_ATOMICRMW_AND: Final = _generic("G_ATOMICRMW_AND", _ATOMIC, LOADS | STORES)
G_ATOMICRMW_NAND: Final = _generic("G_ATOMICRMW_NAND", _ATOMIC, LOADS | STORES)
G_ATOMICRMW_OR: Final = _generic("G_ATOMICRMW_OR", _ATOMIC, LOADS | STORES)
G_ATOMICRMW_XOR: Final = _generic("G_ATOMICRMW_XOR", _ATOMIC, LOADS | STORES)
G_ATOMICRMW_MAX: Final = _generic("G_ATOMICRMW_MAX", _ATOMIC, LOADS | STORES)
G_ATOMICRMW_MIN: Final = _generic("G_ATOMICRMW_MIN", _ATOMIC, LOADS | STORES)
G_ATOMICRMW_UMAX: Final = _generic("G_ATOMICRMW_UMAX", _ATOMIC, LOADS | STORES)
G_ATOMICRMW_UMIN: Final = _generic("G_ATOMICRMW_UMIN", _ATOMIC, LOADS | STORES)
G_ATOMICRMW_FADD: Final = _generic("G_ATOMICRMW_FADD", _ATOMIC, LOADS | STORES)
G_ATOMICRMW_FSUB: Final = _generic("G_ATOMICRMW_FSUB", _ATOMIC, LOADS | STORES)
G_ATOMICRMW_FMAX: Final = _generic("G_ATOMICRMW_FMAX", _ATOMIC, LOADS | STORES)
G_ATOMICRMW_FMIN: Final = _generic("G_ATOMICRMW_FMIN", _ATOMIC, LOADS | STORES)
G_ATOMICRMW_FMAXIMUM: Final = _generic("G_ATOMICRMW_FMAXIMUM", _ATOMIC, LOADS | STORES)
G_ATOMICRMW_FMINIMUM: Final = _generic("G_ATOMICRMW_FMINIMUM", _ATOMIC, LOADS | STORES)
G_ATOMICRMW_UINC_WRAP: Final = _generic("G_ATOMICRMW_UINC_WRAP", _ATOMIC, LOADS | STORES)
G_ATOMICRMW_UDEC_WRAP: Final = _generic("G_ATOMICRMW_UDEC_WRAP", _ATOMIC, LOADS | STORES)
G_ATOMICRMW_USUB_COND: Final = _generic("G_ATOMICRMW_USUB_COND", _ATOMIC, LOADS | STORES)
G_ATOMICRMW_USUB_SAT: Final = _generic("G_ATOMICRMW_USUB_SAT", _ATOMIC, LOADS | STORES)

# Control flow
G_BR: Final = _generic("G_BR", "target:block", _JUMP | BARRIER)
G_BRCOND: Final = _generic("G_BRCOND", "condition:T0 target:block", _JUMP)
G_BRINDIRECT: Final = _generic("G_BRINDIRECT", "address:T0", _JUMP | BARRIER)
G_BRJT: Final = _generic("G_BRJT", "base:T0 table:table index:T1", _JUMP | BARRIER, where=shapes.TABLE_JUMP)
G_INVOKE_REGION_START: Final = _generic("G_INVOKE_REGION_START", "", TERMINATOR | SIDE_EFFECTS)
G_TRAP: Final = _generic("G_TRAP", "", SIDE_EFFECTS)
G_DEBUGTRAP: Final = _generic("G_DEBUGTRAP", "", SIDE_EFFECTS)
G_UBSANTRAP: Final = _generic("G_UBSANTRAP", "kind:imm", SIDE_EFFECTS)

# The machine's state, and intrinsics
G_READCYCLECOUNTER: Final = _generic("G_READCYCLECOUNTER", "dst:T0 =", SIDE_EFFECTS)
G_READSTEADYCOUNTER: Final = _generic("G_READSTEADYCOUNTER", "dst:T0 =", SIDE_EFFECTS)
G_READ_REGISTER: Final = _generic("G_READ_REGISTER", "dst:T0 = register:any", SIDE_EFFECTS)
G_WRITE_REGISTER: Final = _generic("G_WRITE_REGISTER", "register:any value:T0", SIDE_EFFECTS)
G_PTRAUTH_GLOBAL_VALUE: Final = _generic(
    "G_PTRAUTH_GLOBAL_VALUE", "dst:T0 = address:T0 key:imm discriminator:T1 constant:imm"
)
G_INTRINSIC: Final = _generic("G_INTRINSIC", "callee:intrinsic", CALLS_INTRINSIC | VARIADIC)
G_INTRINSIC_CONVERGENT: Final = _generic("G_INTRINSIC_CONVERGENT", "callee:intrinsic", CALLS_INTRINSIC | VARIADIC)
G_INTRINSIC_W_SIDE_EFFECTS: Final = _generic(
    "G_INTRINSIC_W_SIDE_EFFECTS", "callee:intrinsic", CALLS_INTRINSIC | VARIADIC | LOADS | STORES | SIDE_EFFECTS
)
G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS: Final = _generic(
    "G_INTRINSIC_CONVERGENT_W_SIDE_EFFECTS",
    "callee:intrinsic",
    CALLS_INTRINSIC | VARIADIC | LOADS | STORES | SIDE_EFFECTS,
)
