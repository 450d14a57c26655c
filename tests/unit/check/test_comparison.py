"""What a comparison observes, and what it lets a rewrite do."""

import json

import pytest
from checkout import EXAMPLES
from mir_text import function

import gisel
from gisel.cli import main

HEAD = "%a:_(s32) = COPY $r1\n%b:_(s32) = COPY $r2\n%p:_(p0) = COPY $p0\n%q:_(p0) = COPY $p1\n"
LOAD, STORE = "%r:_(s32) = G_LOAD %p :: (load (s32))", "G_STORE %a, %q :: (store (s32))"
LOCK = "G_INTRINSIC_W_SIDE_EFFECTS intrinsic(@llvm.aie2p.release), %a, %b"
CALL = "PseudoJL &other, csr_aie2p, implicit-def $lr"
BYTE = "%t:_(s8) = G_TRUNC %a\n%r:_(s32) = "
BOUND = "%k:_(s32) = G_CONSTANT i32 77001\n%r:_(s32) = G_ICMP intpred({}), %a, %k"
ADD, PLAIN = "%r:_(s32) = G_FADD {}", "%r:_(s32) = COPY %a"
CASES = {
    "undefined bits may be fixed": ("equal", f"{BYTE}G_ANYEXT %t", f"{BYTE}G_SEXT %t"),
    "defined bits may not be dropped": ("differs", f"{BYTE}G_ZEXT %t", f"{BYTE}G_ANYEXT %t"),
    "the function's constants are tried": ("differs", BOUND.format("ult"), BOUND.format("ule")),
    "pointers alias": ("differs", f"{STORE}\n{LOAD}", f"{LOAD}\n{STORE}"),
    "a lock changes memory": ("differs", f"{LOCK}\n{LOAD}", f"{LOAD}\n{LOCK}"),
    "a lock publishes memory": ("differs", f"{STORE}\n{LOCK}\n{PLAIN}", f"{LOCK}\n{STORE}\n{PLAIN}"),
    "effects keep their order": ("differs", f"{CALL}\n{LOCK}\n{PLAIN}", f"{LOCK}\n{CALL}\n{PLAIN}"),
    "effects stay": ("differs", f"{LOCK}\n{PLAIN}", PLAIN),
    "no store appears": ("differs", PLAIN, f"{STORE}\n{PLAIN}"),
    "a division may go": ("equal", f"%d:_(s32) = G_UDIV %a, %b\n{PLAIN}", PLAIN),
    "a division may not come": ("differs", PLAIN, f"%d:_(s32) = G_UDIV %a, %b\n{PLAIN}"),
    "a hint must be true": ("differs", PLAIN, "%r:_(s32) = G_ASSERT_ZEXT %a, 8"),
    "all NaNs are equal": ("equal", ADD.format("%a, %b"), ADD.format("%b, %a")),
    "a call clobbers": ("differs", f"{CALL}\n{PLAIN}", f"{CALL}\n%r:_(s32) = COPY $r1"),
    "a call's result is no write": (
        "equal",
        f"$r4 = COPY %a\n{CALL}, implicit-def $r4\n{PLAIN}",
        f"$r4 = COPY %a\n{CALL}, implicit-def $r4\n$r4 = COPY %b\n{PLAIN}",
    ),
    "twenty bits of lanes leave their slot's rest open": (
        "equal",
        f"%v:_(<2 x s10>) = G_LOAD %p :: (load (<2 x s10>))\nG_STORE %v, %p :: (store (<2 x s10>))\n{PLAIN}",
        PLAIN,
    ),
    "nothing defined": ("vacuous", "%r:_(s32) = G_IMPLICIT_DEF", PLAIN),
    "no meaning": ("unsupported", PLAIN, "%r:_(s32) = G_GET_FPENV"),
}


def check(capsys, *words):
    status = main(["check", "--json", *map(str, words)])
    return status, [json.loads(line) for line in capsys.readouterr().out.splitlines()]


@pytest.mark.parametrize("case", CASES)
def test_refinement(tmp_path, capsys, case):
    wanted, *bodies = CASES[case]
    for name, body in zip("ab", bodies, strict=True):
        (tmp_path / name).write_text(function(f"{HEAD}{body}\nPseudoRET implicit $lr, implicit %r"))
    status, [row] = check(capsys, tmp_path / "a", tmp_path / "b")
    assert (row["verdict"], status) == (wanted, int(wanted not in ("equal", "vacuous")))


def test_it_goes_on_past_a_failing_function_and_runs_every_sample(tmp_path, capsys):
    (tmp_path / "a").write_text(function("%r:_(s32) = G_GET_FPENV", "bad") + function(f"{HEAD}{STORE}", "good"))
    status, rows = check(capsys, "-run-pass=legalizer", "--samples=2500", tmp_path / "a")
    assert (status, [(row["verdict"], row["samples"]) for row in rows]) == (1, [("unsupported", 0), ("equal", 2500)])


def test_an_endless_loop_is_left_out(tmp_path, capsys):
    (tmp_path / "a").write_text(function("bb.0:\nbb.1:\nG_BR %bb.1\nbb.2:"))
    _, [row] = check(capsys, "-run-pass=none", tmp_path / "a")
    assert (row["verdict"], row["unreached"]) == ("vacuous", ["%bb.2"])
    assert "limit of 300 steps" in str(row["left_out"])


@pytest.mark.parametrize(
    ("check_lines", "wanted"),
    [
        (["[[S:%[0-9]+]]:_(s32) = G_[[OP]] [[B]], [[A]]"], ["equal", "differs"]),
        (["[[S:%[0-9]+]]:_(s32) = G_{{.*}} [[A]], [[B]]"], ["unsupported"] * 2),
        (["[[S:%[0-9]+]]:_(s32) = G_IMPLICIT_DEF"], ["differs"] * 2),
    ],
)
def test_check_lines_stand_for_the_output(tmp_path, capsys, check_lines, wanted):
    runs = [f"# RUN: llc -mtriple {t} -run-pass=legalizer %s -o - | FileCheck -DOP={op} %s\n" for t, op in RUNS]
    lines = ["[[B:%[0-9]+]]:_(s32) = COPY $r2", *check_lines, "$r0 = COPY [[S]](s32)"]
    checks = "; CHECK-LABEL: name: f\n; CHECK: [[A:%[0-9]+]]:_(s32) = COPY $r1\n"
    checks += "".join(f"; CHECK-NEXT: {line}\n" for line in lines)
    (tmp_path / "a").write_text("".join(runs) + function(f"{checks}{HEAD}%r:_(s32) = G_ADD %a, %b\n$r0 = COPY %r"))
    assert [row["verdict"] for row in check(capsys, "--expected", tmp_path / "a")[1]] == wanted


RUNS = [("aie2p", "ADD"), ("aie", "MUL"), ("aie2ps", "SUB")]


def test_a_pointer_fits_an_access_that_it_reaches_through_a_phi():
    [verdict] = gisel.load(EXAMPLES / "scale.mir").check("legalizer", samples=64)
    assert (verdict.verdict, verdict.defined) == ("equal", 64)
