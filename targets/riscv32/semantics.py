"""What the instructions do, by the RISC-V ISA manual. Pseudo-instructions mean what LLVM expands them to."""

from collections.abc import Iterator

import numpy as np

from gisel.describe.target import Target
from gisel.emulate.generic import bits, integers
from gisel.emulate.generic.control import abort, branch
from gisel.emulate.generic.environment import call_marker
from gisel.emulate.generic.integers import add
from gisel.emulate.meanings import Behaviour, Meaning, Semantics, documented
from gisel.emulate.step import Step
from gisel.emulate.values import Value, choose, computed, constant
from gisel.mir.operands import Symbol, TableRef

from .instructions import CONDITIONS


def build(target: Target) -> Semantics:
    return Semantics(target, [".semantics"], "x2", "x1", starts={"x0": (0,)}, kept_bits={"x0": 0})


def meanings(target: Target) -> Iterator[Meaning]:
    instructions: dict[str, Behaviour] = {
        "ADD": add,
        "ADDI": _add_immediate,
        "LUI": _load_upper,
        "SUB": integers.subtract,
        "AND ANDI": bits.and_,
        "OR ORI": bits.or_,
        "XOR XORI": bits.xor,
        "SLL SLLI": _shifting(bits.shift_left),
        "SRL SRLI": _shifting(bits.shift_right),
        "SRA SRAI": _shifting(bits.shift_right_signed),
        "SLT SLTI": lambda x, a, b: _holds("slt", a, b),
        "SLTU SLTIU": lambda x, a, b: _holds("ult", a, b),
        "MUL": integers.multiply,
        "MULH": _high_product(True, True),
        "MULHSU": _high_product(True, False),
        "MULHU": _high_product(False, False),
        "DIV": lambda x, a, b: _divide(a, b, True)[0],
        "DIVU": lambda x, a, b: _divide(a, b, False)[0],
        "REM": lambda x, a, b: _divide(a, b, True)[1],
        "REMU": lambda x, a, b: _divide(a, b, False)[1],
        "LB": _loading(1, signed=True),
        "LBU": _loading(1),
        "LH": _loading(2, signed=True),
        "LHU": _loading(2),
        "LW": _loading(4),
        "SB": _storing(1),
        "SH": _storing(2),
        "SW": _storing(4),
        **{name: _branching(predicate) for predicate, name in CONDITIONS.items()},
        "FENCE FENCE_TSO": lambda x, *sets: x.effect("fence", yields_memory=True),
        "EBREAK UNIMP": abort,
    }
    pseudos: dict[str, Behaviour] = {
        "PseudoBR": lambda x, to: x.jump(to),
        "PseudoBRIND": lambda x, base, offset: x.jump(add(x, base, offset)),
        "PseudoCALL PseudoCALLIndirect": lambda x, callee: x.call(callee),
        "PseudoRET": lambda x: x.leave(),
        "ADJCALLSTACKDOWN": call_marker(opens=True),
        "ADJCALLSTACKUP": call_marker(opens=False),
        "Select_GPR_Using_CC_GPR": _select,
    }
    for rows, source in ((instructions, "the RISC-V ISA manual"), (pseudos, "LLVM's expansion")):
        yield from (documented(names, behaviour, source) for names, behaviour in rows.items())


def _low_part(address: Value) -> Value:
    return address.extended(12).extended(32, signed=True)


def _load_upper(x: Step, upper: Value) -> Value:
    """A symbol stands for its whole address, of which this takes `%hi`."""
    if isinstance(x.instr.operands[1], Symbol | TableRef):
        return integers.subtract(x, upper, _low_part(upper))
    return bits.shift_left(x, upper, constant(12, 32))


def _add_immediate(x: Step, base: Value, immediate: Value) -> Value:
    """Twelve bits are all that is encoded, which of a symbol is `%lo`."""
    return add(x, base, _low_part(immediate))


def _shifting(shift: Behaviour) -> Behaviour:
    return lambda x, a, amount: shift(x, a, amount.extended(5))


def _holds(predicate: str, a: Value, b: Value) -> Value:
    return computed(integers.compare(predicate, a, b), 1, a, b).extended(32)


def _high_product(a_is_signed: bool, b_is_signed: bool) -> Behaviour:
    return lambda x, a, b: computed(a.numbers(a_is_signed, 32) * b.numbers(b_is_signed, 32) >> 32, 32, a, b)


def _divide(a: Value, b: Value, signed: bool) -> tuple[Value, Value]:
    """Nothing traps. A division by zero gives all ones and leaves the dividend; one that overflows wraps."""
    dividend, divisor = a.numbers(signed), b.numbers(signed)
    quotient = abs(dividend) // np.maximum(abs(divisor), 1) * np.sign(dividend) * np.sign(divisor)
    remainder = dividend - quotient * divisor
    return computed(np.where(divisor == 0, -1, quotient), 32, a, b), computed(remainder, 32, a, b)


def _loading(size: int, signed: bool = False) -> Behaviour:
    def behaviour(x: Step, base: Value, offset: Value) -> Value:
        address = _add_immediate(x, base, offset)
        return x.load(address, size).as_scalar().extended(32, signed).undefined_where(address.data % size != 0)

    return behaviour


def _storing(size: int) -> Behaviour:
    def behaviour(x: Step, value: Value, base: Value, offset: Value) -> None:
        address = _add_immediate(x, base, offset)
        x.fault(address.data % size != 0, "stores below its natural alignment, which may trap")
        x.store(address, value.slice(0, 8 * size))

    return behaviour


def _branching(predicate: str) -> Behaviour:
    return lambda x, a, b, to: branch(x, _holds(predicate, a, b), to)


def _select(x: Step, a: Value, b: Value, condition: Value, if_true: Value, if_false: Value) -> Value:
    holds = _holds(list(CONDITIONS)[int(condition.data[0, 0])], a, b)
    return choose(holds.data != 0, if_true, if_false).depending_on(holds)
