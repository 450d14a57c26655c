"""`gisel reduce` on functions that users wrote."""

import pytest
from mir_text import function

import gisel
from gisel.cli import main
from gisel.generic import opcodes as g
from gisel.mir.copying import copy_function
from gisel.mir.write import print_function
from gisel.select.patterns import op, pattern, variables
from gisel.select.table import PatternTable

CHAIN = "\n".join(f"%v{n + 1}:_(s32) = G_ADD %v{n}, %b" for n in range(100))
LOOP = f"""
    bb.0:
    %a:_(s32) = COPY $r1
    %b:_(s32) = COPY $r2
    %slot:_(p0) = G_FRAME_INDEX %stack.0
    %one:_(s32) = G_CONSTANT i32 1
    %three:_(s32) = G_CONSTANT i32 3
    bb.1:
    %v0:_(s32) = G_PHI %a, %bb.0, %next, %bb.1
    %count:_(s32) = G_PHI %three, %bb.0, %left, %bb.1
    {CHAIN}
    G_STORE %v100, %slot :: (store (s32) into %stack.0)
    ADJCALLSTACKUP 0, 0, implicit-def $sp, implicit $sp
    $r1 = COPY %v100
    PseudoJL &other, csr_aie2p, implicit-def $lr, implicit $r1, implicit-def $r0
    %got:_(s32) = COPY $r0
    ADJCALLSTACKDOWN 0, 0, implicit-def $sp, implicit $sp
    %next:_(s32) = G_XOR %got, %v7
    %left:_(s32) = G_LSHR %count, %one
    %again:_(s1) = G_TRUNC %left
    G_BRCOND %again, %bb.1
    bb.2:
    $r0 = COPY %next
    PseudoRET implicit $lr, implicit $r0
"""
TEXT = function("PseudoRET implicit $lr", "fine") + function(LOOP, header="stack:\n  - { id: 0, size: 4 }\n")


@pytest.fixture
def wrong_xor(target):
    a, b = variables("a b")
    wrong = pattern(g.G_XOR(a, b), op.OR(a, b))
    target.table("patterns", PatternTable).add([wrong], first=True)
    return wrong


def reduced(tmp_path, capsys, text, *flags):
    (tmp_path / "in.mir").write_text(text)
    assert main(["reduce", *flags, str(tmp_path / "in.mir")]) == 0
    test = capsys.readouterr().out
    return test, [line.strip() for line in test.partition("bb.0")[2].splitlines() if "=" in line or "RET" in line]


@pytest.mark.parametrize("done", [(), ("legalizer", "regbankselect")])
def test_a_difference_in_a_long_loop(wrong_xor, tmp_path, capsys, done):
    text = gisel.parse(TEXT).run(*done).to_mir() if done else TEXT
    test, body = reduced(tmp_path, capsys, text, *(["-start-after=regbankselect"] if done else []))
    assert f"# differs after instruction-select: {wrong_xor!r}" in test
    assert len(body) <= 5 and any("G_XOR" in line for line in body)
    assert "bb.1" not in test and "stack:" not in test
    [verdict] = gisel.parse(test).check("instruction-select" if done else "legalizer")
    assert verdict.verdict == ("differs" if done else "equal")


def test_a_refusal(tmp_path, capsys):
    test, body = reduced(tmp_path, capsys, TEXT, "-O0", "-gisel-disable-rule=G_XOR.legal_for", "-gisel-no-fallback")
    assert "# refused in legalizer: G_XOR" in test and "-gisel-disable-rule=G_XOR.legal_for" in test
    assert len(body) <= 4


def test_nothing_to_reduce_leaves_the_output_whole(tmp_path, capsys):
    (tmp_path / "in.mir").write_text(TEXT)
    (tmp_path / "out.mir").write_text("kept")
    assert main(["reduce", "--function=fine", str(tmp_path / "in.mir"), "-o", str(tmp_path / "out.mir")]) == 1
    assert "error: there is nothing to reduce" in capsys.readouterr().err
    assert (tmp_path / "out.mir").read_text() == "kept"


def test_a_return_of_virtual_registers_is_no_finding_in_assembly(tmp_path, capsys):
    lines = "%a:_(s32) = COPY $r1\n%b:_(s32) = G_ADD %a, %a\nPseudoRET implicit $lr, implicit %b"
    (tmp_path / "in.mir").write_text(function(lines))
    assert main(["reduce", str(tmp_path / "in.mir")]) == 1
    assert "error: there is nothing to reduce" in capsys.readouterr().err


def test_a_copy_shares_nothing_that_passes_change():
    program = gisel.parse(TEXT)
    original = program._functions[1]
    text, program._functions[1] = print_function(original), copy_function(original)
    assert print_function(program._functions[1]) == text
    assert program.run().to_mir() == gisel.parse(TEXT).run().to_mir()
    assert print_function(original) == text
