import re
import shlex
from pathlib import Path

import pytest
from checkout import run

import gisel

PRELUDE = (
    "from gisel.generic.opcodes import *; from gisel.mir.types import *; from gisel.select import patterns as p; "
    "from gisel.describe.opcodes import instruction, intrinsic; from gisel.describe.syntax import Spelling; "
    "from gisel.describe.timing import timed; from gisel.emulate.meanings import documented; "
    "from gisel.emulate.generic.integers import add, subtract; a, b = p.variables('a b')\n"
)
SUB = "define i32 @f(i32 %a, i32 %b) {\n  %r = sub i32 %a, %b\n  ret i32 %r\n}\n"
SWAPPED = "def patterns(target):\n    yield p.pattern(G_SUB(a, b), p.op.SUB(b, a))\n"
SELECT = ("legalizer", "regbankselect", "instruction-select")
RUN_PASSES = [f"-run-pass={name}" for name in SELECT]


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("f.ll").write_text(SUB)


def saved(text, name="rules.py"):
    """The text starts on line 2."""
    Path(name).write_text(PRELUDE + text)
    return name


@pytest.mark.parametrize("triple", ["aie2p", "aie2ps"])
def test_rules_are_blamed_and_hold_for_their_program_only(triple):
    [verdict] = gisel.parse(SUB, triple, rules=Path(saved(SWAPPED))).check(samples=16)
    assert (verdict.verdict, verdict.rule_source) == ("differs", "rules.py:3")
    assert gisel.parse(SUB, triple).check(samples=16)[0].verdict == "equal"


def test_a_later_file_comes_first_and_an_edit_is_seen():
    wrong, right = saved(SWAPPED), saved(SWAPPED.replace("b, a", "a, b"), "right.py")
    assert gisel.parse(SUB, rules=[wrong, right]).run().call("f", 5, 3).result == 2
    assert gisel.parse(SUB, rules=[right, wrong]).run().call("f", 3, 5).result == 2
    saved(SWAPPED.replace("b, a", "a, b"))
    assert gisel.parse(SUB, rules=[right, wrong]).run().call("f", 5, 3).result == 2


def test_a_file_from_windows():
    Path("rules.py").write_bytes(f"\ufeff{PRELUDE[:-1]}  # é \n{SWAPPED}".replace("\n", "\r\n").encode())
    assert gisel.parse(SUB, rules="rules.py").check(samples=16)[0].rule_source == "rules.py:3"


def test_legalizer_rules_add_up_before_the_targets_and_can_be_disabled(capfd):
    saved("def legality(target, rules):\n    rules(G_ABS).lower_for(S16)\n    rules(G_ABS).lower_for(S32)\n")
    assert "rules.G_ABS.lower_for#2 (rules.py:4)" in run(capfd, "explain", "-load=rules.py", "G_ABS s32")[1]
    assert "G_ABS.min_scalar (targets/" in run(capfd, "explain", "-load=rules.py", "G_ABS s8")[1]
    disabled = "-gisel-disable-rule=rules.G_ABS.lower_for#2"
    assert "G_ABS.legal_for (targets/" in run(capfd, "explain", "-load=rules.py", disabled, "G_ABS s32")[1]


def test_lint_does_not_call_an_overridden_rule_hidden(capfd):
    saved(
        "def patterns(target): yield p.pattern(G_SUB(a, b), p.op.SUB(a, b), on=(S32, p.bank.gpr))\n"
        "def legality(target, rules): rules(G_ABS).lower()\n"
    )
    status, out, _ = run(capfd, "lint", "-load=rules.py", "-only=^G_(SUB|ABS)(-|$)", "-jobs=1")
    assert status == 0, out


@pytest.mark.parametrize(
    ("machine", "chosen", "name"),
    [
        ("aie2p", "", "aie-prelegalizer-combiner"),
        ("aie2p", "aie-postlegalizer-custom-combiner", "aie-postlegalizer-custom-combiner"),
        ("riscv32 -mattr=+m", "", "prelegalizer-combiner"),
    ],
)
def test_a_combine_joins_its_pass(capfd, machine, chosen, name):
    saved(f"def combines(target, rules):\n    rules({chosen!r}).add('drop', [G_SUB], lambda i, c: i.reg(1), '')\n")
    words = f"-mtriple={machine} -debug f.ll".split()
    assert f"{name}: f:2: drop (rules.py:3)" in run(capfd, "-load=rules.py", *words)[2]
    assert "drop" not in run(capfd, *words)[2]


def test_a_bank_mapping_comes_first():
    saved("def banks(target, rules):\n    rules.map('m', G_SUB, dst=target.registers.banks['modregbank'])\n")
    assert "modregbank(s32) = G_SUB" in str(gisel.parse(SUB, rules="rules.py").run(*SELECT[:2]))


def test_a_declaration_meaning_spelling_and_timing_replace_the_targets():
    saved(
        "def instructions(target): yield instruction('SUB', 'dst:eR = a:eR b:eR')\n"
        "def meanings(target): yield documented('SUB', add)\n"
        "def syntax(target): yield Spelling('SUB', 'alu', 'minus {dst}, {b}, {a}')\n"
        "def timing(target): yield timed('SUB', 'dst:4')\n"
    )
    assert "srcarry" not in str(gisel.parse(SUB, rules="rules.py").run(*SELECT))
    program = gisel.parse(SUB, rules="rules.py").run()
    assert re.search(r"minus\tr0, r2, r1 +// Delay Slot 4", program.to_assembly())
    assert program.call("f", 5, 3).result == 8


def test_an_intrinsic_is_read_from_mir():
    saved(
        "def intrinsics(target): yield intrinsic('.gap', 'r:i32 = a:i32 b:i32')\n"
        "def patterns(target): yield p.pattern(p.intrinsic.gap(a, b), p.op.SUB(a, b))\n"
        "def meanings(target): yield documented('.gap', subtract)\n"
    )
    mir = str(gisel.parse(SUB)).replace("G_SUB", "G_INTRINSIC intrinsic(@llvm.aie2p.gap),")
    assert gisel.parse(mir, rules="rules.py").check(samples=16)[0].verdict == "equal"
    with pytest.raises(gisel.Error, match="llvm.aie2p.gap"):
        gisel.parse(mir)


def test_workers_have_the_rules(capfd):
    saved(SWAPPED + "def legality(target, rules): rules(G_ABS).lower_for(S32)\n")
    table = run(capfd, "support", "-load=rules.py", "-opcodes=abs,add", "-types=s32", "-jobs=2", "-json")[1]
    assert "expanded" in table and "native" in table
    status, out, _ = run(capfd, "lint", "-load=rules.py", "-only=rules.py", "-jobs=2")
    assert status == 1 and "rules.py:3" in out
    status, out, _ = run(capfd, "fuzz", "-load=rules.py", "-count=60", "-jobs=2", *RUN_PASSES)
    assert status == 1 and "rules.py:3" in out
    assert all("-load=" in test.read_text() for test in Path("fuzz-findings").iterdir())


def test_a_reduced_test_fails_from_any_folder(capfd, monkeypatch):
    saved(SWAPPED, "100% mine.py")
    assert run(capfd, "reduce", "-load", "100% mine.py", *RUN_PASSES, "f.ll", "-o", "small.mir")[0] == 0
    test = Path("small.mir").resolve()
    _, *words, _ = shlex.split(test.read_text().partition("\n")[0].removeprefix("# RUN: ").replace("%%", "%"))
    monkeypatch.chdir(test.parent.parent)
    status, out, _ = run(capfd, *words, str(test))
    assert status == 1 and "100% mine.py:3" in out


def test_a_run_line_loads_from_the_tests_folder(capfd):
    Path("tests").mkdir()
    saved("def syntax(target): yield Spelling('SUB', 'alu', 'minus {dst}, {a}, {b}')\n", "tests/rules.py")
    Path("tests/t.ll").write_text(f"; RUN: llc -mtriple=aie2p -load %S/rules.py %s -o - | FileCheck %s\n{SUB}")
    assert run(capfd, "update-checks", "tests/t.ll")[0] == 0
    assert "minus r0" in Path("tests/t.ll").read_text()
    assert run(capfd, "check", "--expected", "-load", "tests/rules.py", "tests/t.ll")[0] == 0
    assert "unsupported" in run(capfd, "check", "--expected", "tests/t.ll")[1]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("x = (\n", 2, "SyntaxError: '(' was never closed"),
        ("import nowhere\n", 2, "No module named 'nowhere'"),
        ("raise SystemExit(3)\n", 2, "SystemExit: 3"),
        ("x = 1\n", 1, "the file defines no rules"),
        (SWAPPED + "def legalty(target, rules): pass\n", 4, "did you mean 'legality'?"),
        ("def legality(rules): pass\n", 2, "takes 1 positional argument"),
        ("def legality(target, rules):\n    rules(G_ADD).legal_fro(S32)\n", 3, "no attribute 'legal_fro'"),
        ("def legality(target, rules):\n    rules('G_ADDD')\n", 3, "did you mean 'G_ADD'?"),
        ("def combines(target, rules):\n    rules('legalizer')\n", 3, "has no combiner 'legalizer'"),
        ("def banks(target, rules):\n    rules.map('m', G_ADD, dst='gpr')\n", 3, "'gpr' is no bank"),
        ("def patterns(target):\n    p.pattern(G_SUB(a, b), p.op.SUB(a, b))\n", 2, "must yield its entries"),
        ("def patterns(target):\n    yield 3\n", 3, "must give a Pattern"),
        (SWAPPED.replace("op.SUB", "op.MINUS"), 3, "does not declare MINUS"),
        ("def instructions(target):\n    yield instruction('X', 'dst:eQQ =')\n", 3, "'eQQ' in 'dst:eQQ' names no"),
        ("def intrinsics(target):\n    yield intrinsic('gap', '')\n", 3, "as '.gap'"),
        ("def intrinsics(target):\n    yield instruction('X', '')\n", 3, "belongs in 'instructions'"),
        ("def meanings(target):\n    yield documented('.clbb', add)\n", 3, "did you mean 'llvm.aie2p.clb'?"),
        ("def syntax(target):\n    yield Spelling('SUB', 'allu', 'sub')\n", 3, "did you mean 'alu'?"),
        ("def timing(target):\n    yield timed('SUBB')\n", 3, "matches no instruction"),
        ("def f(b, i):\n    1 / 0\ndef legality(target, rules): rules(G_SUB).custom(f)\n", 3, "ZeroDivisionError"),
        ("def meanings(target):\n    yield documented('SUB', lambda x, a, b: a.nothing)\n", 3, "'nothing'"),
    ],
)
def test_a_fault_is_an_error_at_its_line(capfd, text, line, cause):
    status, _, errors = run(capfd, "run", "-O2", "-args=1,2", "-load", saved(text), "f.ll")
    assert status == 1
    assert re.match(rf"rules\.py:{line}:\d+: error: .*{re.escape(cause)}", errors), errors
    assert "Traceback" not in errors and "bug in gisel" not in errors


def test_what_is_no_file_of_rules(capfd):
    Path("plugin.so").write_bytes(b"\x7fELF\0\xff")
    assert run(capfd, "-load=plugin.so", "f.ll")[2].startswith("plugin.so:1:1: error: this is no Python source")
    assert run(capfd, "-load=none.py", "f.ll")[2].startswith("none.py:1:1: error: cannot read the rules: No such")


def test_an_action_that_does_nothing_is_named(capfd):
    saved("def legality(target, rules):\n    rules(G_SUB).custom(lambda b, instr: None)\n")
    status, _, errors = run(capfd, "-load", "rules.py", "f.ll")
    assert status == 1
    assert re.match(r"f.ll:2:3: error: .*\(rules.py:3\) neither changed G_SUB nor defined its results", errors)
