"""Locks, events, tile memory, streams, the cascade, and the scalar unit's special functions."""

from __future__ import annotations

from gisel.generic.opcodes import COPY
from gisel.mir.memory import MemoryAccess
from gisel.mir.types import S32
from gisel.select.patterns import Accessing, Pattern, cls, const, intrinsic, known, op, part, pattern, reg, variables

from .signs import set_control

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gisel.describe.target import Target
    from gisel.mir.opcode import Term

a, b, c, ptr, lock, enable, status, index, data = variables("a b c ptr lock enable status index data")

_DIRECT = {
    "clb": op.CLB(a),
    "divs": op.DIVS(a, b, c),
    "fx2flt": op.MOV_alu_mv_alu_fx2flt(a, b),
    "flt2fx": op.MOV_alu_mv_alu_flt2fx(a, b),
    "inv": op.INV_mRx(a),
    "invsqrt": op.INVSQRT_mRx(a),
    "sqrtf": op.SQRT_mRx(a),
    "exp2": op.VEXP2(a),
    "tanh": op.VTANH(a),
    "v16bf16.to.v16i32": op.VFLOOR(a, b),
    "done": op.DONE(),
    "sched.barrier": op.SCHED_BARRIER(),
    **{f"load.4x{bits}.{half}": op[f"VLDB_4x{bits}_{half}"](a) for bits in (16, 32, 64) for half in ("lo", "hi")},
}


def patterns(target: Target) -> Iterator[Pattern]:
    for name, step in _DIRECT.items():
        yield pattern(intrinsic[name](*step.inputs), step)
    yield from _tile()
    yield from _streams()
    yield from _cascade()


def _tile() -> Iterator[Pattern]:
    for action, mnemonic in (("acquire", "ACQ"), ("release", "REL")):
        for form, infix, rest in (("", "", (a,)), (".cond", "_COND", (a, b))):
            for kind, named in (("imm", const(lock)), ("reg", lock)):
                step = op[f"{mnemonic}{infix}_mLockId_{kind}"](lock, *rest)
                yield pattern(intrinsic[f"{action}{form}"](named, *rest), step)
                yield pattern(intrinsic[f"{action}{form}.ptr"](ptr, named, *rest), step)
    for number, name in enumerate(("event0", "event1", "WARNING", "ERROR")):
        yield pattern(intrinsic.event(number), op[f"EVENT_{name}"]())
    yield pattern(intrinsic["get.coreid"](), COPY(reg.core_id))
    read, write = (MemoryAccess(S32, 4, loads, not loads, 'custom "TileMemory"') for loads in (True, False))
    yield pattern(intrinsic["read.tm"](ptr), Accessing(op.LDA_TM_idx_imm(ptr, 0), read))
    yield pattern(intrinsic["write.tm"](a, ptr), Accessing(op.ST_TM_idx_imm(a, ptr, 0), write))


def _streams() -> Iterator[Pattern]:
    for suffix, infix in (("", ""), (".nb", "_nb")):
        steps = (op[f"MOV{infix}_lda"]().gives(data), COPY(reg.srSS0).gives(status))
        yield pattern(intrinsic[f"get.ss{suffix}"]().gives(data, status), *steps, keeps_status=True)
        outcome = (COPY(reg.srMS0),) if suffix else ()
        for last, step in (
            (known(0), op[f"MOV{infix}_st_mMStream_tlast_imm"](a)),
            (known(1), op[f"MOV{infix}_tlast"](a)),
            (b, op[f"MOV{infix}_st_mMStream_tlast_reg"](a, b)),
        ):
            yield pattern(intrinsic[f"put.ms{suffix}"](a, last), step, *outcome, keeps_status=True)


def enablings(register: str) -> Iterator[tuple[object, tuple[Term, ...], tuple[Term, ...]]]:
    """What an enable operand matches, and the steps before and after the transfer. The register rests at 1."""
    restore = (set_control(register, 1),)
    yield known(1), (), ()
    yield known(enable), (set_control(register, enable),), restore
    yield enable, (COPY(enable).gives(reg[register]),), restore


def _cascade() -> Iterator[Pattern]:
    for enabled, before, after in enablings("crMCDEn"):
        for name, step in (("vec", op.VMOV_st_mv_mcd_x(a)), ("acc32", op.VMOV_st_mv_mcd_bm(a))):
            yield pattern(intrinsic[f"mcd.write.{name}"](a, enabled), *before, step, *after)
    wide, next_index = variables("wide next_index")
    numbered = COPY(index).gives(c(cls.mR31_scd))
    for enabled, before, after in enablings("crSCDEn"):
        for name, selected in (
            ("read.vec", "lda_mv_scd_x"),
            ("read.acc32", "lda_mv_scd_bm"),
            ("expand.lo", "0_mv_scd_cm"),
            ("expand.hi", "1_mv_scd_cm"),
        ):
            yield pattern(intrinsic[f"scd.{name}"](enabled), *before, op[f"VMOV_{selected}"](), *after)
        for number, selected in enumerate(("0_mv_scd_dm_imm", "1_mv_scd_dm_imm", "2", "3")):
            yield pattern(intrinsic["scd.ACC2048"](enabled, known(number)), *before, op[f"VMOV_{selected}"](), *after)
        for suffix, form, moved in (("", "reg", ()), (".incr", "dyn", (next_index,))):
            read = op[f"VMOV_lda_mv_scd_dm_{form}"]
            source = intrinsic[f"scd.expand.ACC2048{suffix}"](enabled, index).gives(data, *moved)
            yield pattern(source, *((*before, read(index)) if moved else (numbered, *before, read(c))), *after)
            source = intrinsic[f"scd.expand.ACC1024{suffix}"](enabled, index).gives(data, *moved)
            step = read(c).gives(wide(cls.ACC2048), *(each(cls.mR31_scd) for each in moved))
            yield pattern(source, numbered, *before, step, *after, part(wide, "sub_1024_acc_lo").gives(cls.ACC1024))
