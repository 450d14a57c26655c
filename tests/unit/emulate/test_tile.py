"""Division steps, control registers, streams and the cascade."""

import pytest
from one_instruction import CORES, program, run

from gisel.check.trial import Sampling, Trial
from gisel.emulate.meanings import semantics_of
from gisel.generic import opcodes as generic
from gisel.registry import find_target

TO_TILE, FROM_TILE = ':: (store (s32) into custom "TileMemory")', ':: (load (s32) from custom "TileMemory")'


@pytest.mark.parametrize("triple", CORES)
def test_every_instruction_and_intrinsic_of_a_core_has_a_meaning(triple):
    target = find_target(triple)
    own = [each for each in target.opcodes if not hasattr(generic, each.name)]
    own += [each for each in target.intrinsics if each.name.startswith(f"llvm.{triple}.")]
    assert len(own) > 1000
    assert [each.name for each in own if semantics_of(target).find(each) is None] == []


@pytest.mark.parametrize(("dividend", "divisor"), [(100, 7), (0, 3), (2**32 - 1, 1), (2**32 - 1, 2**31 + 5), (6, 9)])
def test_32_steps_divide(dividend, divisor):
    steps = "$r0, $r31 = DIVS $r31, $r0, $r1\n" * 32
    body = f"liveins: $r0, $r31, $r1\n{steps}PseudoRET implicit $lr, implicit $r0, implicit $r31"
    assert divmod(run(body, 0, dividend, divisor).result, 2**32) == divmod(dividend, divisor)


@pytest.mark.parametrize(
    ("triple", "index", "register", "kept"),
    [("aie2p", 1, "crrnd", 15), ("aie2p", 6, "crsrsmode", 1), ("aie2ps", 8, "crsrsmode", 1), ("aie2ps", 0, "crsat", 3)],
)
def test_a_control_register_is_set_by_its_number_and_keeps_its_own_bits(triple, index, register, kept):
    body = f"""
        liveins: $r0
        %index:_(s32) = G_CONSTANT i32 {index}
        %value:_(s32) = COPY $r0
        G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@.set.ctrl.reg), %index, %value
        %got:_(s32) = G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@.get.ctrl.reg), %index
        PseudoRET implicit $lr, implicit %got, implicit ${register}
    """
    assert divmod(run(body, 255, triple=triple).result, 2**32) == (kept, kept)


def verdict(source, rewritten, triple="aie2p"):
    before, after = (program(f"{body}\nPseudoRET implicit $lr", triple)._functions[0] for body in (source, rewritten))
    return Trial(before, find_target(triple), lambda name: None, Sampling(128)).judge(after).verdict


def calling(intrinsic, operands, result=""):
    inputs = """
        %a:_(s32) = COPY $r0
        %b:_(s32) = COPY $r28
        %one:_(s32) = G_CONSTANT i32 1
        %p:_(p0) = COPY $p0
        %v:_(<16 x s32>) = COPY $x0
    """
    register, _, type_ = result.partition(" ")
    call = f"G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@.{intrinsic}), {operands}"
    return f"{inputs}%r:_({type_}) = {call}\n${register} = COPY %r" if result else inputs + call


@pytest.mark.parametrize(
    ("source", "right", "wrong"),
    [
        (calling("put.ms", "%a, %b"), "MOV_st_mMStream_tlast_reg $r0, $r28", "MOV_nb_st_mMStream_tlast_reg $r0, $r28"),
        (calling("put.ms", "%a, %one"), "MOV_tlast $r0", "MOV_st_mMStream_tlast_imm $r0"),
        (calling("event", "%one"), "EVENT_event1", "EVENT_event0"),
        (calling("write.tm", "%a, %p"), f"ST_TM_idx_imm $r0, $p0, 0 {TO_TILE}", "ST_dms_sts_idx_imm $r0, $p0, 0"),
        (calling("read.tm", "%p", "r1 s32"), *(f"$r1 = LDA_TM_idx_imm $p0, {at} {FROM_TILE}" for at in (0, 4))),
        (calling("mcd.write.vec", "%v, %a"), "$crmcden = COPY $r0\nVMOV_st_mv_mcd_x $x0", "VMOV_st_mv_mcd_x $x0"),
        (calling("scd.expand.hi", "%one", "cml0 <32 x s32>"), "$cml0 = VMOV_1_mv_scd_cm", "$cml0 = VMOV_0_mv_scd_cm"),
        (
            calling("scd.expand.ACC2048", "%one, %a", "dm0 <64 x s32>"),
            "$r31 = COPY $r0\n$dm0 = VMOV_lda_mv_scd_dm_reg $r31",
            "$dm0 = VMOV_2",
        ),
    ],
    ids=lambda text: text.split()[-1],
)
def test_the_checker_tells_one_transfer_from_another(source, right, wrong):
    assert (verdict(source, right), verdict(source, wrong)) == ("equal", "differs")


@pytest.mark.parametrize(("short", "long"), [("bf16", "bf16"), ("fp16", "float16")])
def test_the_cascade_converts_as_the_intrinsics_do(short, long):
    reading = f"""
        %one:_(s32) = G_CONSTANT i32 1
        %word:_(<32 x s16>) = G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@.scd.read.vec), %one
        %wide:_(<32 x s32>) = G_INTRINSIC intrinsic(@.v32{long}.to.v32accfloat), %word
        $cml0 = COPY %wide
    """
    writing = f"""
        %one:_(s32) = G_CONSTANT i32 1
        %wide:_(<32 x s32>) = COPY $cml0
        %word:_(<32 x s16>) = G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@.v32accfloat.to.v32{long}), %wide
        G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@.mcd.write.vec), %word, %one
    """
    assert verdict(reading, f"$cml0 = VCONV_fp32_{short}_alu", "aie2ps") == "equal"
    assert verdict(writing, f"VCONV_{short}_fp32_mv_mcd_{short}_cm $cml0", "aie2ps") == "equal"
