"""RV32I and M under LLVM's names, and the pseudo-instructions that selection makes."""

from __future__ import annotations

from gisel.describe.opcodes import Declaration, instruction
from gisel.mir.opcode import BARRIER, BRANCH, CALLS, LOADS, RETURNS, SIDE_EFFECTS, STORES, TERMINATOR

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gisel.describe.target import Target

CONDITIONS = {"eq": "BEQ", "ne": "BNE", "slt": "BLT", "sge": "BGE", "ult": "BLTU", "uge": "BGEU"}
"""The branch for each predicate. `Select_GPR_Using_CC_GPR` names a predicate by its position here."""

_JUMPS = BRANCH | TERMINATOR | BARRIER
_LEAVES = RETURNS | TERMINATOR | BARRIER

_ROWS = (
    ("ADD SUB AND OR XOR SLL SRL SRA SLT SLTU", "dst:GPR = a:GPR b:GPR", 0),
    ("MUL MULH MULHSU MULHU DIV DIVU REM REMU", "dst:GPR = a:GPR b:GPR", 0),
    ("ADDI ANDI ORI XORI SLTI SLTIU", "dst:GPR = a:GPR b:simm12", 0),
    ("SLLI SRLI SRAI", "dst:GPR = a:GPR b:uimm5", 0),
    ("LUI", "dst:GPR = upper:uimm20", 0),
    ("LB LBU LH LHU LW", "dst:GPR = base:GPR offset:simm12", LOADS),
    ("SB SH SW", "src:GPR base:GPR offset:simm12", STORES),
    (" ".join(CONDITIONS.values()), "a:GPR b:GPR target:block", BRANCH | TERMINATOR),
    ("FENCE", "before:uimm4 after:uimm4", SIDE_EFFECTS),
    ("FENCE_TSO EBREAK UNIMP", "", SIDE_EFFECTS),
    ("PseudoBR", "target:block", _JUMPS),
    ("PseudoBRIND", "base:GPRJALR offset:simm12", _JUMPS),
    ("PseudoRET", "", _LEAVES),
    ("Select_GPR_Using_CC_GPR", "dst:GPR = a:GPR b:GPR condition:imm if_true:GPR if_false:GPR", 0),
)


def declarations(target: Target) -> Iterator[Declaration]:
    for names, signature, traits in _ROWS:
        yield from (instruction(name, signature, traits) for name in names.split())
    yield instruction("PseudoCALL", "target:any", CALLS | SIDE_EFFECTS, defs="x1")
    yield instruction("PseudoCALLIndirect", "target:GPRJALR", CALLS | SIDE_EFFECTS, defs="x1")
    for name in ("ADJCALLSTACKDOWN", "ADJCALLSTACKUP"):
        yield instruction(name, "size:imm extra:imm", SIDE_EFFECTS, defs="x2", uses="x2")
