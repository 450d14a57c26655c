"""`gisel test` on folders of small tests."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from checkout import ROOT

from gisel.cli import llc, main
from gisel.errors import Error
from gisel.suite import filecheck

LEGALIZE = "llc -mtriple=aie2p -run-pass=legalizer"
GOOD = f"RUN: {LEGALIZE} %s -o - | FileCheck %s"
BODY = """\
---
name: difference
tracksRegLiveness: true
body: |
  bb.0:
    liveins: $r1, $r2
    ; CHECK-LABEL: name: difference
    ; CHECK: liveins: $r1, $r2
    ; CHECK-NEXT: {{  $}}
    ; CHECK-NEXT: [[A:%[0-9]+]]:_(s32) = COPY $r1
    ; CHECK-NEXT: [[B:%[0-9]+]]:_(s32) = COPY $r2
    ; CHECK-NEXT: [[C:%[0-9]+]]:_(s32) = G_SUB [[A]], [[B]]
    ; CHECK-NEXT: $r0 = COPY [[C]](s32)
    ; CHECK-NEXT: PseudoRET implicit $lr, implicit $r0
    %0:_(s32) = COPY $r1
    %1:_(s32) = COPY $r2
    %2:_(s32) = G_SUB %0, %1
    $r0 = COPY %2(s32)
    PseudoRET implicit $lr, implicit $r0
...
"""
SWAPPED = BODY.replace("G_SUB [[A]], [[B]]", "G_SUB [[B]], [[A]]")
BROKEN = BODY.replace("G_SUB %0, %1", "G_SUB %0, %7")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """Its name would be several words, and a command, to a shell."""
    path = tmp_path / "my tests; $(x)"
    path.mkdir()
    monkeypatch.chdir(tmp_path)
    return path


@pytest.fixture
def write(folder):
    def write(*lines, body=BODY, name="a.mir"):
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text("".join(f"# {line}\n" for line in lines) + body)
        return folder / name

    return write


@pytest.fixture
def run(folder, capfd):
    def run(*flags):
        status = main(["test", "--json", *flags, str(folder)])
        rows = [json.loads(line) for line in capfd.readouterr().out.splitlines()]
        misses = {row["status"] for row in rows} & {"mismatched", "failed", "crashed", "xpassed"}
        wrong = [each for row in rows for each in row.get("verdicts", []) if each["verdict"] == "differs"]
        assert status == bool(misses or wrong)
        return rows

    return run


def statuses(rows):
    return [row["status"] for row in rows]


@pytest.mark.parametrize(
    "lines",
    [
        [GOOD],
        [f"RUN: {LEGALIZE} <%s 2>&1|FileCheck %s"],
        [f"RUN: {LEGALIZE} \\", "RUN:   -o - %S/a.mir \\  ", "RUN: | FileCheck --check-prefixes CHECK,SPARE %s"],
        [f"RUN: {LEGALIZE} %s -o /dev/null"],
        [f"RUN: {LEGALIZE} %s 2>&1 >/dev/null | FileCheck %s --allow-empty -check-prefix=NONE", "NONE-NOT: name"],
        [f"RUN: {LEGALIZE} %s | llc -run-pass=none | FileCheck %s --implicit-check-not='a | b; c'"],
        [f"RUN: {LEGALIZE} %s | not FileCheck %s --check-prefix=NO", "NO: G_MUL"],
        [f"RUN: {LEGALIZE} %s | FileCheck %s --check-prefix=D -DOP=SUB", "D: G_[[OP]]"],
        [f"RUN: {LEGALIZE} %s -o %t.mir", "RUN: llc -run-pass=none %t.mir >%t1", "RUN: FileCheck %s --input-file=%t1"],
        ["DEFINE: %{a} = llc -run-pass=none", "DEFINE: %{b} = %{a} %s", f"REDEFINE: %{{a}} = {LEGALIZE}", "RUN: %{b}"],
        ["REQUIRES: aie-registered-target, !asserts", "UNSUPPORTED: system-none", "XFAIL: asserts", GOOD],
        [GOOD, "END.", "RUN: false"],
    ],
)
def test_forms_of_run_line_that_pass(lines, write, run):
    write(*lines)
    assert set(statuses(run())) == {"passed"}


def test_a_piped_llc_keeps_the_target(write, run):
    write("RUN: llc -mtriple=aie2ps -run-pass=legalizer %s | llc -run-pass=regbankselect")
    [row] = run()
    assert (row["status"], row["target"], row["pass"]) == ("passed", "aie2ps", "regbankselect")
    assert "| gisel -mtriple=aie2ps -run-pass=regbankselect" in row["command"]


def test_the_files_own_triple_counts(write, run):
    write("RUN: llc -run-pass=none %s", body='--- |\n  target triple = "aie2ps"\n...\n')
    assert [(row["status"], row["target"]) for row in run()] == [("passed", "aie2ps")]


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("opt -S %s | FileCheck %s", "it runs opt"),
        (f"{LEGALIZE} %s | grep G_SUB", "it runs grep"),
        ("llc -mtriple=aie2 %s", "gisel has no target aie2"),
        ("llc %s", "it names no triple, so it is for the host"),
        (f"{LEGALIZE} %s && {LEGALIZE} %s", "it needs a shell for '&&'"),
        (f"{LEGALIZE} %s || true", "it needs a shell for '||'"),
        (f"{LEGALIZE} %s >> %t", "it needs a shell for '>>'"),
        ("not llc -mtriple=aie2p -run-pass=no-such %s", "gisel has no pass no-such"),
        (f"not {LEGALIZE} --no-such=3 %s", "gisel has no flag -no-such"),
        ("not llc -mtriple=aie2p -filetype=obj %s", "gisel writes no object files"),
        (f"{LEGALIZE} %s %local-flags", "it uses the substitution %local-flags"),
        ("FileCheck %s < %s", "it checks no output of llc"),
        (f"{LEGALIZE} %t", "it reads a file that a skipped line writes"),
    ],
)
def test_what_is_skipped_and_why(line, reason, write, run):
    write(f"RUN: {line}", GOOD)
    assert [(row["status"], row.get("reason")) for row in run()] == [("skipped", reason), ("passed", None)]


def test_a_file_that_a_skipped_line_would_change_is_not_checked(write, run):
    write(f"RUN: {LEGALIZE} %s -o %t", "RUN: sed -i s/a/b/ %t", "RUN: FileCheck %s < %t")
    assert statuses(run()) == ["passed", "skipped", "skipped"]


def test_a_test_cannot_run_or_write_anything_else(write, run, folder):
    outside = folder.parent / "outside"
    (folder / "rules.py").write_text(f"open({str(outside)!r}, 'w')\n")
    (folder / "more").write_text(f"--info-output-file={outside}")
    lines = [
        f"touch {outside}",
        f"not touch {outside}",
        f"{LEGALIZE} %s; touch {outside}",
        f"{LEGALIZE} %s `touch {outside}`",
        f"{LEGALIZE} %s $(touch {outside})",
        *(f"{LEGALIZE} %s {flag}%S/rules.py" for flag in ("-load ", "--load=", "'-lo'ad=", "--compiler=")),
        *(f"{LEGALIZE} %s {way}{outside}" for way in ("-o ", "--o=", "> ", "2> ", f"-o %t/{'../' * 12}")),
        f"{LEGALIZE} %s -o %s",
        f"{LEGALIZE} %s -o %S/../outside",
        f"{LEGALIZE} %s | FileCheck %s > {outside}",
        f"{LEGALIZE} %s | FileCheck %s --stats --info-output-file={outside}",
        f"{LEGALIZE} %s | FileCheck %s @%S/more",
        "llc fuzz -mtriple=aie2p",
    ]
    test = write(*(f"RUN: {line}" for line in lines))
    text = test.read_text()
    assert statuses(run()) == ["skipped"] * len(lines)
    run("--expected", "--samples=4")
    assert list(folder.parent.iterdir()) == [folder] and test.read_text() == text


@pytest.mark.parametrize(
    ("lines", "body", "expected"),
    [
        ([GOOD], SWAPPED, ["mismatched"]),
        ([GOOD], BROKEN, ["failed"]),
        ([f"RUN: {LEGALIZE} %s -o /dev/null | FileCheck %s"], BODY, ["mismatched"]),
        ([f"RUN: {LEGALIZE} %s | not FileCheck %s --check-prefix=ABSENT"], BODY, ["failed"]),
        ([f"RUN: not {LEGALIZE} %s"], BODY, ["mismatched"]),
        ([f"RUN: not --crash {LEGALIZE} %s 2>&1 | FileCheck %s --check-prefix=E", "E: error:"], BROKEN, ["passed"]),
        ([f"RUN: not {LEGALIZE} %S/absent.mir"], BODY, ["failed"]),
        ([f"RUN: {LEGALIZE} %s -o %t", "RUN: FileCheck %s < %t"], BROKEN, ["failed", "skipped"]),
        (["XFAIL: *", GOOD], SWAPPED, ["xfailed"]),
        (["XFAIL: *", GOOD], BODY, ["xpassed"]),
        (["XFAIL: *", GOOD, "RUN: opt %s"], BODY, ["passed", "skipped"]),
        (["REQUIRES: asserts", GOOD], SWAPPED, ["skipped"]),
        (["UNSUPPORTED: !(asserts && true) || x", GOOD], SWAPPED, ["skipped"]),
        (["UNSUPPORTED: system-{{.*}}", GOOD], SWAPPED, ["skipped"]),
        (["REQUIRES: (a ||", GOOD], BODY, ["failed"]),
        (["RUN: llc 'open"], BODY, ["failed"]),
        ([f"{GOOD} \\"], BODY, ["failed"]),
        ([], BODY, ["skipped"]),
    ],
)
def test_outcomes(lines, body, expected, write, run):
    write(*lines, body=body)
    assert statuses(run()) == expected


def test_definitions_that_double_are_refused(write, run):
    write("DEFINE: %{a0} = x", *(f"DEFINE: %{{a{n + 1}}} = %{{a{n}}}%{{a{n}}}" for n in range(60)), "RUN: %{a60}")
    assert "longer than 100,000 characters" in run()[0]["reason"]


def _spin():
    while True:
        pass


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        (lambda: {}["key"], "internal error: KeyError"),
        (lambda: os._exit(3), "the process ended with status 3"),
        (_spin, "it took more than 1 s"),
    ],
)
def test_a_crash_is_no_expected_failure_and_leaves_nothing_behind(fault, reason, write, run, monkeypatch):
    spoiled = []

    def compile(words):
        if "-O0" in words:
            spoiled.append(True)
            fault()
        return len(spoiled)

    monkeypatch.setattr(llc, "main", compile)
    write(f"RUN: not {LEGALIZE} -O0 %s", f"RUN: {LEGALIZE} %s")
    rows = run("--jobs=1", "--timeout=1")
    assert statuses(rows) == ["crashed", "passed"] and reason in rows[0]["reason"]


def test_an_exception_in_a_pass_is_no_expected_failure(write, run, monkeypatch):
    monkeypatch.setattr("gisel.legalize.engine.run", lambda function, context: 1 // 0)
    write(f"RUN: not {LEGALIZE} %s")
    assert statuses(run()) == ["crashed"]


def test_order_and_choice_of_tests(write, run):
    for name in ("sub/c.mir", "b.mir", "a.mir", "Inputs/d.mir", "notes.txt"):
        write(GOOD, GOOD.replace("aie2p", "aie2ps"), name=name)
    rows = run("--jobs=3", "-mtriple=aie2ps-none-unknown-elf")
    assert [(Path(row["file"]).stem, row["status"]) for row in rows] == [
        (name, status) for name in "abc" for status in ("skipped", "passed")
    ]


def test_a_file_as_windows_saves_it(write, run):
    test = write(f"RUN: {LEGALIZE} \\", "RUN: < %s | FileCheck %s  ", "café")
    test.write_bytes(test.read_text().replace("\n", "\r\n").encode("utf-8-sig"))
    assert statuses(run()) == ["passed"]


def test_the_report_and_its_command(write, folder, capfd):
    write(GOOD, "RUN: opt %s", body=SWAPPED)
    write(GOOD, name="b.mir")
    assert main(["test", str(folder)]) == 1
    report = capfd.readouterr().out
    assert "a.mir:1: [aie2p, legalizer] the output differs from the CHECK lines\n  line 14: CHECK-NEXT:" in report
    assert "legalizer aie2p 2 1 1 0 total" in " ".join(report.split()) and "1  it runs opt" in report
    command = report.partition("repeat: gisel")[2].partition("\n")[0]
    tools = os.path.dirname(filecheck.find_filecheck(""))
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PATH": tools}
    again = subprocess.run(f"{sys.executable} -m gisel{command}", shell=True, capture_output=True, env=environment)
    assert again.returncode == 1 and b"a.mir:14:" in again.stderr
    main(["test", "-v", str(folder)])
    assert "Input was:" in (verbose := capfd.readouterr().out) and "a.mir:2: skipped: it runs opt" in verbose


def test_a_report_in_ascii(write, folder):
    write(GOOD, "CHECK: café")
    environment = os.environ | {"PYTHONPATH": str(ROOT), "PYTHONIOENCODING": "ascii"}
    done = subprocess.run([sys.executable, "-m", "gisel", "test", folder], capture_output=True, env=environment)
    assert b"CHECK: caf\\xe9" in done.stdout and not done.stderr


def test_an_audit_finds_wrong_code_even_for_a_pass_that_gisel_lacks(write, run, folder, capfd):
    write(GOOD)
    write(GOOD.replace("legalizer", "someones-combiner"), f"RUN: not {LEGALIZE} %s", body=SWAPPED, name="b.mir")
    right, wrong, skipped = run("--expected")
    assert [row["verdicts"][0]["verdict"] for row in (right, wrong)] == ["equal", "differs"]
    found = wrong["verdicts"][0]
    assert (int(found["expected"], 16) + int(found["actual"], 16)) % 2**32 == 0
    assert (wrong["pass"], skipped["reason"]) == ("someones-combiner", "it expects no code")
    assert main(["test", "--expected", str(folder)]) == 1
    assert f"expected {found['expected']}, actual {found['actual']}" in capfd.readouterr().out


def test_the_users_rules_are_handed_on(write, run, folder):
    Path("rules.py").write_text('def legality(target, chain):\n    chain("G_SUB").lower()\n')
    write(GOOD)
    [row] = run("-load", "rules.py")
    assert row["status"] == "failed" and "unable to legalize" in row["reason"] and "-load=" in row["command"]
    assert statuses(run()) == ["passed"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ([], "name the folders or files"),
        (["absent"], "absent:1:1: error: there is no such file or folder"),
        (["empty"], "there is no .mir or .ll file in empty"),
        ([".", "--filecheck=absent"], "cannot run 'absent' as FileCheck"),
        ([".", "-mtriple=aie9"], "unknown target triple"),
        ([".", "-load=absent.py"], "absent.py"),
        ([".", "--jobs=0"], "-jobs must be at least 1"),
    ],
)
def test_bad_arguments(words, message, write, capfd):
    write(GOOD)
    os.mkdir("empty")
    assert main(["test", *words]) == 1
    assert message in capfd.readouterr().err


def test_without_filecheck(monkeypatch):
    monkeypatch.setattr(filecheck, "find_spec", lambda name: None)
    monkeypatch.setenv("PATH", "")
    with pytest.raises(Error, match="pip install llvm-testing-tools"):
        filecheck.find_filecheck("")


def test_an_interrupt_ends_it_cleanly(write, folder):
    write(*[GOOD] * 2000)
    (scratch := folder.parent / "scratch").mkdir()
    environment = os.environ | {"PYTHONPATH": str(ROOT), "TMPDIR": str(scratch)}
    words = [sys.executable, "-m", "gisel", "test", str(folder)]
    process = subprocess.Popen(
        words,
        stderr=subprocess.PIPE,
        text=True,
        env=environment,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    while process.poll() is None and not list(scratch.glob("gisel-test-*/*")):
        time.sleep(0.01)
    os.killpg(process.pid, signal.SIGINT)
    errors = process.communicate()[1]
    assert process.returncode == 130 and errors.startswith("interrupted") and "Traceback" not in errors
    assert not list(scratch.iterdir())
