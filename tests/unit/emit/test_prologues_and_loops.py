"""Frames, and the pseudos of loops, on code whose registers are allocated."""

import copy
import random
import re
from itertools import pairwise

import pytest
from mir_text import function

import gisel
from gisel.emit.expansion.table import expansions_of
from gisel.emit.frames.layout import lay_out
from gisel.emit.frames.spills import new_spill_slot
from gisel.emit.frames.table import frames_of

CORES = ["aie2p", "aie2ps"]
PASSES = ("prologepilog", "postrapseudos")
HEADER = "tracksRegLiveness: true\nnoVRegs: true\n"
RETURN = "PseudoRET implicit $lr, implicit $r0"
LOOP_END = "PseudoLoopEnd <mcsymbol .L_LEnd0>, %bb.1, implicit $ls, implicit $le"


def parsed(body, stack="", triple="aie2p"):
    rows = "".join(f"  - {{ id: {index}, {row} }}\n" for index, row in enumerate(stack.split(";")) if row)
    return gisel.parse(function(body, header=HEADER + (f"stack:\n{rows}" if rows else "")), triple)


def compiled(body, stack="", triple="aie2p"):
    """The instructions, once `check` has found them equal to the input."""
    program = parsed(body, stack, triple)
    [verdict] = program.check(*PASSES, samples=32)
    assert verdict.verdict == "equal", verdict
    lines = str(program.run(*PASSES)).partition("body:")[2].splitlines()
    return [
        re.sub(r"frame-\w+ |,? implicit.*| ::.*", "", line.strip()) for line in lines if re.match(r" {4}[$A-Zf]", line)
    ]


def refusal(body, stack=""):
    with pytest.raises(gisel.Error) as caught:
        parsed(body, stack).run(*PASSES)
    return caught.value.message


def through_object(index):
    return f"""
        liveins: $r1
        $p0 = PseudoFI %stack.{index}, implicit $sp
        ST_dms_sts_idx_imm $r1, $p0, 0
        $r0 = LDA_R_SPILL %stack.{index}, implicit $sp
        {RETURN}
    """


def test_a_leaf_without_objects_has_no_frame():
    assert compiled(f"liveins: $r1\n$r0 = COPY $r1\n{RETURN}") == ["$r0 = MOV_OR_pseudo $r1", "PseudoRET"]


@pytest.mark.parametrize("triple, stores", [("aie2p", 4), ("aie2ps", 3)])
def test_preserved_registers_are_saved(triple, stores):
    body = f"""
        liveins: $l1
        $l4 = COPY $l1
        $p6 = COPY $r2
        PseudoJL &outside, csr_{triple}, implicit-def $lr
        $r0 = XOR $r8, $r9
        {RETURN}
    """
    lines = compiled(body, triple=triple)
    assert sum(line.startswith("ST_") for line in lines) == sum("= LDA_" in line for line in lines) == stores


def test_a_result_in_a_preserved_register_is_not_restored():
    assert not any(
        "LDA" in line for line in compiled("liveins: $l1\n$l4 = COPY $l1\nPseudoRET implicit $lr, implicit $l4")
    )


@pytest.mark.parametrize("index", range(3))
@pytest.mark.parametrize("size", [4, 500, 3000, 40000])
def test_objects_near_and_far(index, size):
    compiled(through_object(index), f"size: 4, alignment: 16; size: {size}, alignment: 4; size: 4, alignment: 4")


def test_an_object_may_need_more_alignment_than_the_stack_has():
    program = parsed(
        f"$p0 = PseudoFI %stack.1, implicit $sp\n$r0 = COPY $p0\n{RETURN}",
        "size: 4, alignment: 8192; size: 4, alignment: 4096",
    )
    assert program.run(*PASSES).call("f").result % 4096 == 0
    compiled(through_object(1), "size: 4, alignment: 4; size: 4, alignment: 256")


def test_a_frame_past_the_immediate_moves_by_a_register_or_in_steps():
    def moves(live):
        body = f"liveins: {live}\nPseudoRET implicit $lr, implicit {live.replace(',', ', implicit ')}"
        return re.findall(r"PADDXM_pstm_sp\w* (\S+),", str(parsed(body, "size: 400000").run(*PASSES)))

    assert moves("$m0") == ["$m1", "$m1"]
    assert moves(",".join(f"$m{n}" for n in range(8))) == ["262080", "137920", "-262144", "-137856"]


def test_a_frame_past_the_address_space_is_refused():
    assert "larger than 20-bit pointers" in refusal(RETURN, "size: 2000000")


def test_objects_stay_in_reach_while_the_stack_moves():
    body = f"""
        liveins: $r1, $r2
        ST_R_SPILL $r1, %stack.0, implicit $sp
        $p1 = COPY $sp
        $p1 = PADD_imm_pseudo $p1, 128
        $sp = COPY $p1
        ST_dms_sts_idx_imm $r2, $p1, -4
        $r0 = LDA_R_SPILL %stack.0, implicit $sp
        {RETURN}
    """
    lines = compiled(body, "size: 4, alignment: 4; type: variable-sized")
    assert "$p7 = MOV_alu_mv_mv_mv_scl $sp" in lines and "$sp = MOV_alu_mv_mv_mv_scl $p7" in lines
    assert "$p7 must be left alone" in refusal(body.replace("$p1", "$p7"), "size: 4")


def test_a_loop_to_the_first_block_opens_the_frame_once():
    body = f"""
        bb.0:
        liveins: $r1
        $r8 = MOV_RLC_imm11_pseudo 1
        $r1 = AND $r1, $r8
        $r1 = XOR $r1, $r8
        PseudoJNZ $r1, %bb.0
        bb.1:
        liveins: $r1
        $r0 = COPY $r1
        {RETURN}
    """
    assert compiled(body).count("PADDXM_pstm_sp_imm 64") == 1


def test_a_tail_call_takes_its_address_out_of_a_preserved_register():
    lines = compiled("liveins: $p0, $p1\n$p6 = COPY $p1\nPseudoJ_TCO_jump_ind $p6, csr_aie2p, implicit $p0")
    assert lines[-1].startswith("PseudoJ_TCO_jump_ind $p1")


def test_only_live_parts_are_copied():
    lines = compiled("liveins: $y1\n$y0 = COPY $y1\nPseudoRET implicit $lr, implicit $wh1")
    assert lines == ["$wh1 = VMOV_alu_mv_mv_w $wh3", "PseudoRET"]


def hardware_loop(start="LoopStart $r1, 0", inside="NOP"):
    return f"""
        bb.0:
        liveins: $r0
        $r1 = MOV_RLC_imm11_pseudo 5
        {start}
        bb.1:
        liveins: $r0
        $r0 = MUL $r0, $r0
        {inside}
        {LOOP_END}
        bb.2:
        liveins: $r0
        {RETURN}
    """


@pytest.mark.parametrize("triple", CORES)
def test_a_hardware_loop_sets_its_three_registers(triple):
    setup = "\n".join(compiled(hardware_loop(), triple=triple))
    assert re.search(r"\$lc = ADD_NC\w+ \$r1, 0\n.*ls.* %bb.1\n.*le.* <mcsymbol .L_LEnd0>", setup)


@pytest.mark.parametrize(
    "body, cause",
    [
        (hardware_loop(start="NOP"), "without a LoopStart"),
        (hardware_loop(inside="PseudoJL &outside, csr_aie2p, implicit-def $lr"), "cannot have a call"),
        (hardware_loop(inside=f"LoopStart $r0, 0\nbb.3:\n{LOOP_END.replace('bb.1', 'bb.3')}\nbb.4:"), "hold another"),
    ],
)
def test_hardware_loops_that_cannot_be_right(body, cause):
    assert cause in refusal(body)


def counted_loop(between, after=""):
    return f"""
        bb.0:
        liveins: $r0
        $r1 = MOV_RLC_imm11_pseudo 3
        $p0 = MOVXM %bb.1
        bb.1:
        successors: %bb.1, %bb.2
        liveins: $r0, $r1, $p0
        $r1 = LoopDec $r1, implicit-def $srcarry
        {between}
        LoopJNZ $r1, $p0
        bb.2:
        liveins: $r0, $r1
        {after or "$r0 = XOR $r0, $r1"}
        {RETURN}
    """


@pytest.mark.parametrize("between, additions", [("$r0 = MUL $r0, $r0", 0), ("$r0 = MAC $r0, $r0, $r1", 2)])
def test_a_counted_loop_fuses_unless_its_count_is_read(between, additions):
    lines = compiled(counted_loop(between))
    assert "$r1 = PseudoJNZD $r1, $p0" in lines
    assert sum("ADD_NC" in line for line in lines) == additions


def test_a_counted_loop_never_overwrites_a_live_carry():
    add, add_carry = "$r0 = ADD_alu_r_rr $r0, $r0", "$r0 = ADC $r0, $r0"
    body = counted_loop(f"{add}, implicit-def $srcarry", f"{add_carry}, implicit-def $srcarry, implicit $srcarry")
    assert "status register" in refusal(body)


@pytest.mark.parametrize("pointers, opcode", [(5, "PseudoJ_TCO_jump_ind"), (6, "PseudoJL_IND")])
def test_a_tail_call_needs_a_register_for_its_address(pointers, opcode):
    text = f"define void @f(ptr %p) {{\n  tail call void %p({', '.join(['ptr %p'] * pointers)})\n  ret void\n}}\n"
    assert opcode in str(gisel.parse(text, "aie2p").run("irtranslator"))


@pytest.mark.parametrize("direction", [1, -1])
def test_objects_lie_apart_and_aligned_whichever_way_the_stack_grows(target, direction):
    rng, frames = random.Random(3), copy.copy(frames_of(target))
    frames.direction = direction
    [made] = parsed(RETURN)._functions
    for _ in range(40):
        create = rng.choice([type(made).new_stack_object, new_spill_slot])
        create(made, rng.randint(1, 200), 1 << rng.randint(0, 6))
    size = lay_out(made, frames, 20, rounded=())
    low, high = (0, size - 20) if direction > 0 else (20 - size, 0)
    spans = [(low, low), *sorted((each.offset, each.offset + each.size) for each in made.stack), (high, high)]
    assert all(end <= start for (_, end), (start, _) in pairwise(spans))
    assert size % 64 == 0 and all(each.offset % each.alignment == 0 for each in made.stack)


def test_a_wrong_move_is_blamed(target, monkeypatch):
    program = parsed(f"liveins: $r1\n$r0 = COPY $r1\n{RETURN}")
    move = expansions_of(target).moves[0]
    monkeypatch.setattr(move, "opcode", target.opcodes["EXTEND_u16"])
    [verdict] = program.check(*PASSES)
    assert (verdict.verdict, verdict.rule) == ("differs", "copy_by_MOV_OR_pseudo")
    assert verdict.rule_source.startswith("targets/aie/pseudos.py:")


@pytest.mark.parametrize("core", ["aie2p", "aie2ps"])
@pytest.mark.parametrize("level", [0, 2])
def test_a_hardware_loop_with_a_call_counts_in_a_register(core, level):
    source = """define i32 @f(i32 %start, i32 %divisor) {
    entry:
      call void @llvm.set.loop.iterations.i32(i32 3)
      br label %loop
    loop:
      %value = phi i32 [%start, %entry], [%next, %loop]
      %next = udiv i32 %value, %divisor
      %again = call i1 @llvm.loop.decrement.i32(i32 1)
      br i1 %again, label %loop, label %done
    done:
      ret i32 %next
    }"""
    program = gisel.parse(source, core).run(opt_level=level)
    assert "L_LEnd" not in program.to_assembly()
    assert program.call("f", 1000, 5).result == 8
