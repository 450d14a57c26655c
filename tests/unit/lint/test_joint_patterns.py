"""Lint cannot judge the patterns of counted loops one by one, so here they run together."""

import json

import pytest

from gisel.cli import main

LOOP = """---
name: triple
body: |
  bb.0:
    %given:_(s32) = COPY $r0
    %one:_(s32) = G_CONSTANT i32 1
    %zero:_(s32) = G_CONSTANT i32 0
    %three:_(s32) = G_CONSTANT i32 3
    %turns:_(s32) = {turns}
    %start:_(s32) = G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@llvm.start.loop.iterations), %turns
  bb.1:
    %left:_(s32) = G_PHI %start, %bb.0, %fewer, %bb.1
    %sum:_(s32) = G_PHI %given, %bb.0, %more, %bb.1
    %more:_(s32) = G_ADD %sum, %three
    %fewer:_(s32) = G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@llvm.loop.decrement.reg), %left, %one
    %again:_(s32) = G_ICMP intpred(ne), %fewer, %zero
    G_BRCOND %again, %bb.1
  bb.2:
    PseudoRET implicit $lr, implicit %more
"""


@pytest.mark.parametrize("core", ["aie2p", "aie2ps"])
@pytest.mark.parametrize("turns", ["G_CTPOP %given", "G_CONSTANT i32 1", "G_CONSTANT i32 1030"])
def test_a_counted_loop_makes_as_many_turns_after_selection(core, turns, tmp_path, capsys):
    path = tmp_path / "loop.mir"
    path.write_text(LOOP.format(turns=turns))
    steps = 40 if turns.startswith("G_CTPOP") else 1100
    flags = [f"-mtriple={core}", "-start-before=regbankselect", "--samples=32", f"--max-steps={steps}", "--json"]
    main(["check", *flags, str(path)])
    assert json.loads(capsys.readouterr().out)["verdict"] == "equal"
