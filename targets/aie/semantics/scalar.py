"""The scalar unit."""

from collections.abc import Iterator

import numpy as np

from gisel.describe.target import Target
from gisel.emulate.generic import bits, integers
from gisel.emulate.generic.integers import add, multiply, subtract
from gisel.emulate.meanings import Behaviour, Meaning, documented, inferred
from gisel.emulate.step import Step
from gisel.emulate.values import Value, choose, computed, constant

_MOVES = """MOV_RLC_imm11_pseudo MOV_PD_imm11_pseudo MOV_S_imm11_pseudo MOV_scalar_imm11_pseudo MOV_scalar_pseudo
    MOV_OR_pseudo PseudoMove MOVA MOVS MOV_OR MOVXM MOVXM_lng_cg MOVX_alu_cg MOVX_alu_cg_or MOVX_mvx_cr_imm
    MOV_alu_mv_mv_mv_scl MOV_alu_mv_mv_mv_cg MOV_alu_mv_mv_mv_cg_or MOV_alu_mv_mv_mv_sc_cg MOV_alu_mv_mv_mv_sc_r
    MOV_alu_mv_mv_mv_r_sc MOV_d1 MOV_d2 MOV_d3 MOV_d4 MOV_d5 MOV_d6 PseudoFI MOVX_mvx_cr_r
    PseudoLoopVersionThreshold"""
_PLAIN_SUMS = "ADD_NC_mv_add_ri ADD_NC_mv_add_rr ADDM_NC_mv_add_ri ADDM_NC_mv_add_rr ADD_NC_add_lc_ri"
_COMPARES = {"EQ": "eq", "NE": "ne", "LT": "slt", "GE": "sge", "LTU": "ult", "GEU": "uge"}
_PATTERNS = "Peano's patterns"
_CARRY = "Peano's patterns for sums with a carry; the flag's polarity after a subtraction is not stated"


def meanings(target: Target) -> Iterator[Meaning]:
    yield documented(_MOVES, lambda x, value: value.as_scalar().extended(32), _PATTERNS)
    yield inferred(".loop.version.threshold", lambda x, initial: constant(initial, 32), "Peano selects it as a move")
    yield documented("ADD_add_r_ri ADD_alu_r_rr", _setting_carry(1), _PATTERNS)
    yield documented("SUB", _setting_carry(-1), _PATTERNS)
    yield inferred("ADC", _setting_carry(1, takes_carry=True), _CARRY)
    yield inferred("SBC", _setting_carry(-1, takes_carry=True), _CARRY)
    yield documented(_PLAIN_SUMS, add, _PATTERNS)
    yield inferred("DIVS .divs", _division_step, "steps captured on AIE2 hardware")
    yield documented("MUL", multiply, _PATTERNS)
    yield documented("MAC", lambda x, acc, a, b: add(x, acc, multiply(x, a, b)), _PATTERNS)
    yield documented("MSC", lambda x, acc, a, b: subtract(x, acc, multiply(x, a, b)), _PATTERNS)
    yield documented("ABS", lambda x, a: computed(abs(a.numbers(True)), 32, a), _PATTERNS)
    for name, behaviour in (("AND", bits.and_), ("OR", bits.or_), ("XOR", bits.xor)):
        yield documented(name, behaviour, _PATTERNS)
    yield documented("LSHL", _shifting(bits.shift_right), _PATTERNS)
    yield documented("ASHL", _shifting(bits.shift_right_signed), _PATTERNS)
    yield documented("CLZ", lambda x, a: computed(bits.leading_zeros(a), 32, a), _PATTERNS)
    yield documented("POPCOUNT", lambda x, a: computed(bits.ones_in(a), 32, a), _PATTERNS)
    yield inferred("CLB .clb", lambda x, a: computed(bits.spare_signs(a) + 1, 32, a), "its name: count leading bits")
    for name, predicate in _COMPARES.items():
        yield documented(name, _comparing(predicate), _PATTERNS)
    yield documented("EQZ", lambda x, a: computed(a.data == 0, 32, a), _PATTERNS)
    yield documented("NEZ", lambda x, a: computed(a.data != 0, 32, a), _PATTERNS)
    yield documented("SEL_EQZ", lambda x, a, b, test: choose(test.data == 0, a, b).depending_on(test), _PATTERNS)
    yield documented("SEL_NEZ", lambda x, a, b, test: choose(test.data != 0, a, b).depending_on(test), _PATTERNS)
    for letter, suffix, signed in (("s", "", True), ("u", "U", False)):
        yield from (documented(f"EXTEND_{letter}{size}", _extending(size, signed), _PATTERNS) for size in (8, 16))
        yield documented(f"MAX{suffix}", integers.exactly(np.maximum, signed), _PATTERNS)
        yield documented(f"MIN{suffix}", integers.exactly(np.minimum, signed), _PATTERNS)


def _setting_carry(sign: int, takes_carry: bool = False) -> Behaviour:
    def behaviour(x: Step, a: Value, b: Value) -> Value:
        exact = a.numbers() + sign * b.numbers()
        if takes_carry:
            carry = x.read("srcarry").extended(1)
            exact = exact + sign * carry.numbers()
            result = computed(exact, 32, a, b, carry)
        else:
            result = (add if sign > 0 else subtract)(x, a, b)
        x.write("srcarry", computed(exact >> 32 != 0, 32, result))
        return result

    return behaviour


def _division_step(x: Step, quotient: Value, remainder: Value, divisor: Value) -> list[Value]:
    """The dividend leaves `quotient` at the top, a bit at a time, as the quotient enters at the bottom."""
    partial = (remainder.data << 1 | quotient.data >> 31).astype(np.int64)
    fits = partial >= divisor.data
    results = (partial - fits * divisor.data, quotient.data << 1 | fits)
    return [computed(result, 32, quotient, remainder, divisor) for result in results]


def _shifting(rightward: Behaviour) -> Behaviour:
    """A negative amount shifts right. What 32 places or more give is not known, so it is undefined."""

    def behaviour(x: Step, a: Value, amount: Value) -> Value:
        right = rightward(x, a, subtract(x, constant(0, 32), amount))
        assert isinstance(right, Value)
        return choose(amount.signed < 0, right, bits.shift_left(x, a, amount)).depending_on(amount)

    return behaviour


def _comparing(predicate: str) -> Behaviour:
    return lambda x, a, b: computed(integers.compare(predicate, a, b), 32, a, b)


def _extending(size: int, signed: bool) -> Behaviour:
    return lambda x, a: a.extended(size).extended(32, signed)
