"""`gisel fuzz` finds planted faults of each kind, and its runs can be repeated."""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import attrs
import pytest
from checkout import ROOT

from gisel.cli import main
from gisel.errors import Source
from gisel.fuzz import generator as generating
from gisel.fuzz.generator import Generator
from gisel.fuzz.habits import Habits
from gisel.generic import opcodes as g
from gisel.inputs import Input
from gisel.legalize.conditions import is_scalar, size_below
from gisel.legalize.rules import Chain, Legality
from gisel.lit import run_lines
from gisel.mir.types import S32, scalar
from gisel.mir.write import print_function
from gisel.reduce.lit_test import module_text
from gisel.registry import find_target
from gisel.select.patterns import op, pattern, variables
from gisel.select.table import PatternTable
from gisel.verify import verify


@pytest.fixture
def fuzz(capsys, tmp_path):
    def run(*words):
        status = main(["fuzz", "--json", "--jobs=1", "-o", str(tmp_path / "found"), *words])
        report = json.loads(capsys.readouterr().out)
        assert status == bool(report["findings"])
        return report

    return run


def plant(target, opcode, action):
    """Before the opcode's own rules, for scalars below a word."""
    planted, chain = [], target.table("legality", Legality).chain(opcode)
    Chain({opcode: planted}).custom_if(is_scalar() & size_below(32), action)
    chain[:0] = planted
    return planted[0]


def add_without_carries(b, instr):
    b.xor(instr.reg(1), instr.reg(2), instr.reg(0))


def test_a_wrong_rule_is_found_and_reduced(target, fuzz, capsys):
    rule = plant(target, g.G_ADD, add_without_carries)
    [finding] = fuzz("--count=200", "-run-pass=legalizer", "--jobs=2", "--ignore=refused")["findings"]
    assert (finding["kind"], finding["pass"], finding["rule"]) == ("differs", "legalizer", repr(rule))
    test = Path(finding["test"]).read_text()
    [reduced] = Input(Source("test", test)).functions()
    assert len(reduced.instructions()) == finding["instructions"] <= 10

    [run] = run_lines(Source("test", test))
    assert main([*run.flags, finding["test"]]) == 1
    assert rule.name in capsys.readouterr().out
    target.table("legality", Legality).chain(g.G_ADD).remove(rule)
    assert main([*run.flags, finding["test"]]) == 0


def test_a_wrong_pattern_is_found_and_reduced(target, fuzz):
    a, b = variables("a b")
    wrong = pattern(g.G_SUB(a(S32), b), op.SUB(b, a))
    target.table("patterns", PatternTable).add([wrong], first=True)
    [finding] = [each for each in fuzz("--count=48", "-O0")["findings"] if each["kind"] == "differs"]
    assert (finding["pass"], finding["rule"]) == ("instruction-select", repr(wrong))
    assert finding["instructions"] <= 10


def raises(b, instr):
    raise KeyError("planted")


def spins(b, instr):
    while True:
        pass


def dies(b, instr):
    os._exit(7)


def mixes_types(b, instr):
    b.trunc(instr.reg(0), b.op(g.G_AND, S32, b.constant(S32, 1), b.op(g.G_FREEZE, scalar(20), b.constant(S32, 1))))


@pytest.mark.parametrize(
    ("action", "kind", "named"),
    [(raises, "crash", "KeyError"), (dies, "crash", "status 7"), (mixes_types, "invalid", "G_")],
)
def test_other_faults(target, fuzz, action, kind, named):
    plant(target, g.G_AND, action)
    findings = fuzz("--count=16", "-run-pass=legalizer")["findings"]
    assert {each["kind"] for each in findings} == {kind}
    assert named in findings[0]["rule"] and findings[0]["instructions"] <= 10


def test_a_hang_is_a_finding(target, capsys, tmp_path):
    rule = plant(target, g.G_AND, spins)
    path = tmp_path / "hang.mir"
    path.write_text("name: f\nbody: |\n  bb.0:\n    %a:_(s8) = G_IMPLICIT_DEF\n    G_BRCOND %b, %bb.0\n")
    path.write_text(path.read_text().replace("    G_BRCOND", "    %b:_(s8) = G_AND %a, %a\n    G_BRCOND"))
    assert main(["reduce", "--timeout=1", "--time=1", "-run-pass=legalizer", str(path)]) == 0
    assert f"# hang in legalizer: {rule!r}" in capsys.readouterr().out


def test_the_number_of_processes_changes_nothing(fuzz):
    flags = ("--count=150", "--seed=5", "-run-pass=legalizer")
    one, three = (fuzz(*flags, f"--jobs={jobs}") | {"seconds": 0} for jobs in (1, 3))
    assert one == three
    legalizer = one["coverage"]["legalizer"]
    assert 0 < legalizer["fired"] == legalizer["rules"] - len(legalizer["never_fired"])
    assert (one["functions"], one["findings"]) == (150, [])
    assert one["vacuous"] < 15


@pytest.mark.parametrize("core", ["aie2p", "aie2ps"])
def test_functions_are_valid_and_survive_printing(core):
    target = find_target(core)
    generator, opcodes = Generator(target), set()
    for number in range(400):
        function = generator.function(1, number)
        verify(function, target)
        opcodes |= {instr.opcode.name for instr in function.instructions()}
        [read] = Input(Source("f", module_text(function, target, lambda name: None)), core).functions()
        assert [each.opcode for each in read.instructions()] == [each.opcode for each in function.instructions()]
    assert opcodes >= {"G_PHI", "G_BRCOND", "G_FRAME_INDEX", "G_SHUFFLE_VECTOR", "G_INTRINSIC", "PseudoJL"}
    texts = [print_function(generator.function(seed, 7)) for seed in (1, 1, 2)]
    assert texts[0] == texts[1] != texts[2]


def test_a_target_without_habits_gets_no_vectors(monkeypatch):
    monkeypatch.setattr(generating, "habits_of", lambda target: attrs.evolve(Habits(), not_alone="."))
    generator = Generator(find_target("aie2p"))
    assert not any(reg.type.is_vector for number in range(500) for reg in generator.function(0, number).regs)


STAND_IN = """
import io, sys
sys.path.insert(0, {root!r})
from gisel import parse
passes = [word.partition("=")[2] for word in sys.argv if word.startswith("-run-pass=")][0]
assert sys.argv[1] == "$HOME; *"
print(parse(sys.stdin.read(), "aie2p").run(*passes.split(",")).to_mir().replace("= G_XOR", "= G_OR"))
"""


def test_an_outside_compiler(tmp_path, capsys, fuzz):
    script = tmp_path / "wrong llc.py"
    script.write_text(STAND_IN.format(root=str(ROOT)))
    flags = ["--compiler", shlex.join([sys.executable, str(script), "$HOME; *"]), "-run-pass=legalizer"]
    assert fuzz(*flags, "--count=2", "--ignore=differs")["functions"] == 2

    source, test = tmp_path / "source.mir", tmp_path / "test.mir"
    lines = ["%a:_(s32) = COPY $r1", "%b:_(s32) = G_MUL %a, %a", "%c:_(s32) = G_XOR %a, %b", "$r0 = COPY %c"]
    source.write_text("name: f\nbody: |\n  bb.0:\n" + "".join(f"    {line}\n" for line in lines))
    assert main(["reduce", *flags, str(source), "-o", str(test)]) == 0
    assert "differs after legalizer" in test.read_text() and "G_MUL" not in test.read_text()

    runs = [line.removeprefix("# RUN: ") for line in test.read_text().splitlines() if line.startswith("# RUN: ")]
    shell = " && ".join(runs).replace("%s", "test.mir").replace("%t", "out.mir")
    shell = shell.replace("&& gisel", f"&& PYTHONPATH={shlex.quote(str(ROOT))} {shlex.quote(sys.executable)} -m gisel")
    ran = subprocess.run(shell, shell=True, cwd=tmp_path, capture_output=True, text=True)
    assert (ran.returncode, ran.stdout.splitlines()[0]) == (1, "f: differs")


def test_an_outside_compiler_goes_on_to_assembly(tmp_path, fuzz, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    gisel = shlex.join([sys.executable, "-m", "gisel"])
    report = fuzz("--compiler", gisel, "-filetype=asm", "--count=3", "--timeout=60")
    assert (report["functions"], report["findings"]) == (3, [])

    source, test = tmp_path / "source.mir", tmp_path / "test.mir"
    lines = ["%a:_(s32) = COPY $r1", "%b:_(s32) = COPY $r2", "%c:_(s32) = G_XOR %a, %b", "$r0 = COPY %c"]
    lines.append("PseudoRET implicit $lr, implicit $r0")
    source.write_text("name: f\nbody: |\n  bb.0:\n" + "".join(f"    {line}\n" for line in lines))
    wrong = shlex.join(["sh", "-c", f'{gisel} "$@" | sed s/xor/or/', "llc"])
    flags = ["--compiler", wrong, "-filetype=asm", "--timeout=60", "--time=1"]
    assert main(["reduce", *flags, str(source), "-o", str(test)]) == 0
    assert "# differs" in test.read_text() and "%s %t.s" in test.read_text()


@pytest.mark.parametrize(
    ("program", "kind", "rule"),
    [
        ("import os; os.abort()", "crash", "signal 6"),
        ("raise SystemExit('LLVM ERROR: unable to legalize instruction: %1:_(s7) = G_ADD RUN: x')", "refused", "G_ADD"),
        ("raise SystemExit('LLVM ERROR: cannot select: G_INTRINSIC intrinsic(@llvm.a.b)')", "fails", "llvm.a.b"),
        ("print('mov r0, r1')", "unsupported", ""),
    ],
)
def test_how_an_outside_compiler_fails(fuzz, program, kind, rule):
    [finding] = fuzz("--compiler", shlex.join([sys.executable, "-Sc", program]), "--count=1")["findings"]
    assert (finding["kind"], rule in finding["rule"]) == (kind, True)
    assert Path(finding["test"]).read_text().count("# RUN:") == 2
    assert (
        "\n# LLVM ERROR: unable to legalize instruction: %1:_(s7) = G_ADD RUN:" not in Path(finding["test"]).read_text()
    )


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--count=0"], "-count must be at least 1"),
        (["--ignore=refuse"], "did you mean 'refused'"),
        (["--compiler=no-such-llc"], "cannot run the compiler 'no-such-llc'"),
        (["--compiler='llc"], "no closing quotation"),
        (["-o", __file__], "it is no folder"),
        (["file.mir"], "fuzz takes no file"),
    ],
)
def test_bad_flags(words, message, capsys):
    assert main(["fuzz", *words]) == 1
    assert message in capsys.readouterr().err
