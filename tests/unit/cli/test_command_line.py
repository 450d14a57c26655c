import os
import subprocess
import sys
from pathlib import Path

import pytest
from checkout import ROOT, SPLAT, run
from mir_text import function


@pytest.mark.parametrize("triple", [["-mtriple=aie2ps"], ["--mtriple", "aie2ps-none-elf"], ["-march", "aie2ps"]])
def test_spellings_of_the_triple(capfd, triple):
    status, out, _ = run(capfd, *triple, "-run-pass=none", SPLAT)
    assert status == 0
    assert 'target triple = "aie2ps"' in out


def test_limits_choose_a_part_of_the_pipeline(capfd):
    _, out, _ = run(capfd, "-start-before=legalizer", "-stop-after", "regbankselect", SPLAT)
    assert "regBankSelected: true\nselected:        false" in out


@pytest.mark.parametrize(
    ("flag", "hint"),
    [("-run-pas=none", "'-run-pass'"), ("-run-pass=legaliser", "'legalizer'"), ("-mtriple=aie2pp", "'aie2p'")],
)
def test_unknown_words_suggest_the_nearest(capfd, flag, hint):
    status, _, errors = run(capfd, flag, SPLAT)
    assert status == 1
    assert f"did you mean {hint}?" in errors


def test_a_failure_leaves_the_output_whole(capfd, tmp_path):
    bad, kept = tmp_path / "bad.mir", tmp_path / "kept.mir"
    bad.write_text(Path(SPLAT).read_text() + "---\nname: g\nbody: |\n  bb.0:\n    G_NOTHING\n")
    kept.write_text("precious")
    status, _, errors = run(capfd, bad, "-run-pass=none", "-o", kept)
    assert (status, kept.read_text()) == (1, "precious")
    assert errors.startswith(f"{bad}:16:5: error: unknown machine instruction name")
    assert sorted(os.listdir(tmp_path)) == ["bad.mir", "kept.mir"]


def test_a_missing_file_is_named(capfd, tmp_path):
    status, _, errors = run(capfd, tmp_path / "gone.mir")
    assert status == 1
    assert "gone.mir:1:1: error: cannot read the input: No such file" in errors


def test_a_pipe_is_written_and_not_replaced(capfd, tmp_path):
    pipe = tmp_path / "pipe"
    os.mkfifo(pipe)
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    assert run(capfd, "-run-pass=none", SPLAT, "-o", pipe)[0] == 0
    assert b"name:            splat" in os.read(reader, 65536)
    assert pipe.is_fifo()
    os.close(reader)


def test_dumps_and_times_go_to_standard_error(capfd):
    _, out, errors = run(capfd, "-run-pass=legalizer", "-print-after-all", "-time-passes", SPLAT)
    assert "IR Dump After Legalizer (legalizer)" in errors
    assert "Pass execution timing report" in errors
    assert "IR Dump" not in out


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["chek", SPLAT], "gisel: error: 'chek' is neither a command nor a file; did you mean 'check'?"),
        (["run", "empty.mir"], "empty.mir:1:1: error: the file defines no function"),
        (["run", "one.ll", "--args=empty.npy"], "empty.npy:1:1: error: cannot read the array: it is no whole .npy"),
        (["wide.mir"], "wide.mir:5:5: error: PseudoRET: its implicit operands pass the limit of 1024"),
        (["run", "one.ll", "cut.s"], "cut.s:1:1: error: the code ends without returning the result"),
        (["check", "-mtriple=riscv32", "one.ll", "cut.s"], "cut.s:1:1: error: riscv32 has no assembly"),
    ],
)
def test_a_slip_is_named(capfd, tmp_path, monkeypatch, words, message):
    monkeypatch.chdir(tmp_path)
    Path("empty.mir").touch()
    Path("empty.npy").touch()
    Path("wide.mir").write_text(function("PseudoRET implicit $lr" + ", implicit $r0" * 1024))
    Path("one.ll").write_text("define i32 @one() {\n  ret i32 1\n}\n")
    Path("cut.s").write_text("one:\n  mova r0, #1\n")
    status, _, errors = run(capfd, *words)
    assert status == 1
    assert errors.startswith(message)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_is_no_internal_error():
    with open("/dev/full", "w") as full:
        command = [sys.executable, "-m", "gisel", "explain", "G_ADD s32"]
        done = subprocess.run(command, cwd=ROOT, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (1, "gisel: error: cannot write the output: No space left on device\n")
