"""Copies, constants, and changes of type that compute nothing."""

from __future__ import annotations

from collections.abc import Iterator

from ...describe.target import Target
from ...mir.operands import FloatConst
from ...mir.registers import SubRegIndex
from ..access import Access
from ..meanings import Meaning, Unsupported, documented
from ..step import Step
from ..values import Value, concat, constant, undefined, zeros


def meanings(target: Target) -> Iterator[Meaning]:
    yield documented("COPY", copy)
    yield documented("IMPLICIT_DEF G_IMPLICIT_DEF", lambda x: undefined(x.bits()))
    yield documented("G_CONSTANT G_FREEZE G_CONSTANT_FOLD_BARRIER G_BITCAST", lambda x, value: value)
    yield documented("G_FCONSTANT", float_constant)
    yield documented("G_FRAME_INDEX G_GLOBAL_VALUE G_CONSTANT_POOL G_JUMP_TABLE G_BLOCK_ADDR", address)
    yield documented("G_ANYEXT", lambda x, value: value.any_extended(x.lane_bits()))
    yield documented("G_ZEXT G_TRUNC G_PTRTOINT G_INTTOPTR G_ADDRSPACE_CAST", _zero_extend)
    yield documented("G_SEXT", lambda x, value: value.extended(x.lane_bits(), signed=True))
    yield documented("G_SEXT_INREG", lambda x, value, bits: value.extended(bits).extended(value.lane_bits, signed=True))
    yield documented("G_ASSERT_SEXT", lambda x, value, bits: promised(x, value, bits, signed=True))
    yield documented("G_ASSERT_ZEXT", lambda x, value, bits: promised(x, value, bits, signed=False))
    yield documented("G_ASSERT_ALIGN", lambda x, a, size: a.undefined_where(a.data % size != 0))
    yield documented("G_MERGE_VALUES G_BUILD_VECTOR G_CONCAT_VECTORS", lambda x, *parts: concat(parts))
    yield documented("G_UNMERGE_VALUES", lambda x, whole: whole.split(x.bits()))
    yield documented("G_EXTRACT", lambda x, whole, offset: whole.slice(offset, x.bits()))
    yield documented("G_INSERT", lambda x, whole, part, offset: whole.with_part(offset, part))
    yield documented("REG_SEQUENCE", lambda x, *parts: with_parts(x, undefined(x.bits()), *parts))
    yield documented("INSERT_SUBREG", with_parts)
    yield documented("SUBREG_TO_REG", lambda x, rest, *part: with_parts(x, zeros(x.bits()), *part))
    yield documented("EXTRACT_SUBREG", extract_subregister)
    yield documented("KILL", lambda x, *values: values[: len(x.operation.results)])
    markers = "BUNDLE FAKE_USE CFI_INSTRUCTION EH_LABEL LIFETIME_START LIFETIME_END G_PREFETCH G_INVOKE_REGION_START"
    yield documented(markers, lambda x, *operands: None)


def copy(x: Step, value: Value) -> Value:
    (source,) = x.operation.inputs
    assert isinstance(source, Access)
    return source.moved_out(value, x.bits())


def _zero_extend(x: Step, value: Value) -> Value:
    return value.extended(x.lane_bits()).poisoned_by(value)


def float_constant(x: Step, number: FloatConst) -> Value:
    return constant(number.encoding, x.bits())


def address(x: Step, operand: object) -> Value:
    if not isinstance(operand, Value):
        raise Unsupported(f"{x.instr.opcode.name} has an operand whose address is not known")
    return operand.extended(x.bits())


def promised(x: Step, value: Value, bits: int, signed: bool) -> Value:
    """Passes draw on the promise for all that they compute from the value, so no part of a broken one is compared."""
    broken = value.extended(bits).extended(value.lane_bits, signed).data != value.data
    if x.machine.tracks_undefined:
        x.fault(broken & (value.undefined_bits == 0), f"is given a value that is not extended from {bits} bits")
    return value.undefined_where(broken)


def with_parts(x: Step, whole: Value, *parts: Value | SubRegIndex) -> Value:
    for part, index in zip(parts[::2], parts[1::2], strict=True):
        index = _index(x, index)
        assert isinstance(part, Value)
        whole = whole.with_part(x.machine.linker.offset_of(index, x.instr.reg(0)), part.resized(index.bits))
    return whole


def extract_subregister(x: Step, whole: Value, index: SubRegIndex) -> Value:
    return whole.slice(x.machine.linker.offset_of(_index(x, index), x.instr.reg(1)), index.bits)


def _index(x: Step, operand: object) -> SubRegIndex:
    if not isinstance(operand, SubRegIndex):
        raise Unsupported(f"{x.instr.opcode.name} has no named sub-register index")
    return operand
