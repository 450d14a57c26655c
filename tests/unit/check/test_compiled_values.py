"""Functions whose compiled code must compare as equal, and what it must give."""

from importlib import import_module

import pytest
from mir_text import function

import gisel

RETURN = "$r0 = COPY %r\nPseudoRET implicit $lr, implicit $r0"
CORES = ["aie2p", "aie2ps"]
SWITCH = """
    bb.0:
    successors: %bb.1, %bb.2
    %n:_(s32) = COPY $r1
    %i:_(s20) = G_TRUNC %n
    %t:_(p0) = G_JUMP_TABLE %jump-table.0
    G_BRJT %t, %jump-table.0, %i
    bb.1:
    %a:_(s32) = G_CONSTANT i32 10
    $r0 = COPY %a
    PseudoRET implicit $lr, implicit $r0
    bb.2:
    %r:_(s32) = G_CONSTANT i32 20
"""
TABLE = "jumpTable:\n  kind: block-address\n  entries:\n    - { id: 0, blocks: ['%bb.2', '%bb.1', '%bb.2'] }\n"
CASES = {
    "a loaded offset keeps 20 bits": """
        %p:_(p0) = COPY $p0
        %offset:_(s20) = G_LOAD %p :: (load (s20), align 4)
        %r:_(s32) = G_ZEXT %offset""",
    "a narrow float function rounds to nearest": """
        %a:_(s32) = COPY $r1
        %x:_(s16) = G_TRUNC %a
        %y:_(s16) = G_FATAN %x
        %r:_(s32) = G_ZEXT %y""",
    "a narrow minimum keeps an infinity": """
        %x:_(s16) = G_CONSTANT i16 32640
        %y:_(s16) = G_FMINNUM_IEEE %x, %x
        %r:_(s32) = G_ZEXT %y""",
    "a signalling NaN may stay one": """
        %x:_(s16) = G_CONSTANT i16 32641
        %r:_(s32) = G_FPEXT %x""",
    "a hint holds of the input": """
        %a:_(s32) = COPY $r1
        %hinted:_(s32) = G_ASSERT_ZEXT %a, 16
        %low:_(s16) = G_TRUNC %hinted
        %zero:_(s16) = G_CONSTANT i16 0
        %x:_(s16) = G_FSHL %zero, %low, %zero
        %r:_(s32) = G_ZEXT %x""",
    "an intrinsic takes over its mode register": """
        %r:_(s32) = COPY $r1
        %v:_(<32 x s16>) = COPY $x0
        %mode:_(s32) = G_CONSTANT i32 {ups_mode}
        G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@llvm.{core}.set.ctrl.reg), %mode, %r
        %acc:_(<32 x s64>) = G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@llvm.{core}.acc64.v32.I512.ups), %v, %r, %r""",
}


@pytest.mark.parametrize("core", CORES)
@pytest.mark.parametrize("case", CASES)
def test_equal_in_all_samples(case, core):
    names = import_module(f"gisel.targets.{core}.control").NUMBERED_REGISTERS
    body = CASES[case].format(core=core, ups_mode=names.index("crUPSMode"))
    [verdict] = gisel.parse(function(f"{body}\n{RETURN}"), core).check(samples=256)
    assert (verdict.verdict, verdict.left_out) == ("equal", {}), verdict


def test_samples_that_break_a_hint_are_left_out():
    body = "%p:_(p0) = COPY $p0\n%a:_(s32) = G_LOAD %p :: (load (s32))\n%r:_(s32) = G_ASSERT_SEXT %a, 8"
    [verdict] = gisel.parse(function(f"{body}\n{RETURN}")).check()
    assert verdict.verdict == "equal"
    assert list(verdict.left_out) == ["G_ASSERT_SEXT is given a value that is not extended from 8 bits"]


@pytest.mark.parametrize("core", CORES)
def test_a_jump_table_is_selected(core):
    program = gisel.parse(function(SWITCH + RETURN, header=TABLE), core).run()
    assert f"target-flags({core}-global) %jump-table.0" in program.to_mir()
    assert [program.call("f", index).result for index in range(3)] == [20, 10, 20]
