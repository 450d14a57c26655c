"""A file compiled in several processes gives what one process gives. Each run is a process, as pytest has threads."""

import os
import signal
import subprocess
import sys
import time

import pytest
from checkout import ROOT

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only Linux shares a file among processes")

LOOP = """
define void @loop{n}(ptr %p, i32 %n) {section} {{
entry:
  call void @llvm.set.loop.iterations.i32(i32 %n)
  br label %body
body:
  %at = phi ptr [%p, %entry], [%next, %body]
  store i32 {n}, ptr %at
  %next = getelementptr i32, ptr %at, i20 1
  %again = call i1 @llvm.loop.decrement.i32(i32 1)
  br i1 %again, label %body, label %done
done:
  ret void
}}
"""
SWITCH = """
define i32 @switch{n}(i32 %x) {{
  switch i32 %x, label %e [i32 0, label %a i32 1, label %b i32 2, label %c i32 3, label %d i32 4, label %a]
a: ret i32 7
b: ret i32 {n}
c: ret i32 90
d: ret i32 -4
e: ret i32 %x
}}
"""
COPYING = (
    "---\nname: f{n}\nbody: |\n  bb.0:\n    %0:_(s32) = COPY $r1\n    %1:_(s32) = {operation}\n    $r0 = COPY %1\n"
)


def python(*words):
    done = subprocess.run([sys.executable, *map(str, words)], cwd=ROOT, capture_output=True, text=True, timeout=120)
    return done.returncode, done.stdout, done.stderr


def agreed(*words):
    alone = python("-m", "gisel", "-jobs=1", *words)
    assert python("-m", "gisel", "-jobs=3", *words) == alone
    return alone


def mir(path, operations):
    path.write_text("".join(COPYING.format(n=n, operation=operation) for n, operation in enumerate(operations)))
    return path


@pytest.mark.parametrize("flags", [[], ["-stop-after=instruction-select"]])
def test_labels_and_sections_run_on_across_functions(tmp_path, flags):
    loops = [LOOP.format(n=n, section='section ".fast"' * (n % 5 > 2)) for n in range(12)]
    functions = [loop + SWITCH.format(n=n) * (n % 4 == 0) for n, loop in enumerate(loops)]
    (tmp_path / "loops.ll").write_text("@.L_LEnd3 = global i32 0\n" + "".join(functions))
    status, out, _ = agreed(*flags, tmp_path / "loops.ll")
    assert status == 0
    assert "<mcsymbol .L_LEnd11>" in out if flags else ".L_LEnd11:" in out and ".L_LEnd3_:" in out


def test_a_comment_returns_to_its_column():
    from gisel.assembly.words import commented, realigned

    lines = [("\tmov\tle, #{}", "Delay Slot 2"), ('\tjl\t#("a // b")', ""), ("f:", '@"c // d"')]
    long, short = ("\n".join(commented(t.format(label), c) for t, c in lines) for label in ("L" * 41, ".L7"))
    assert realigned(long.replace("L" * 41, ".L7")) == short


def test_the_first_error_is_the_one_reported(tmp_path):
    path = mir(tmp_path / "bad.mir", ["G_ADD %0, %0"] * 20 + ["G_FIRST %0"] + ["G_LATER %0"] * 20)
    status, out, errors = agreed("-run-pass=legalizer", path)
    assert (status, out) == (1, "")
    assert "G_FIRST" in errors


def test_warnings_keep_their_order(tmp_path):
    path = mir(tmp_path / "unlegalized.mir", ["G_ADD %0, %0", "G_FSIN %0"] * 15)
    status, _, errors = agreed("-run-pass=regbankselect,instruction-select", "-global-isel-abort=2", path)
    assert (status, errors.count("warning: cannot select")) == (0, 15)


def spreading(work, before=""):
    imports = "import os, threading, time; from gisel.cli.processes import spread"
    return ["-c", f"{imports}\n{before}\nprint(sorted(spread(lambda job: {work}, range(1, 1000), 2).items()))"]


def test_every_job_is_done_once_and_elsewhere():
    _, out, _ = python(*spreading("os.getpid() != parent", "parent = os.getpid()"))
    assert out == f"{[(job, True) for job in range(1, 1000)]}\n"


def test_a_killed_process_costs_only_its_own_jobs():
    status, out, _ = python(*spreading("os.kill(os.getpid(), 9) if job == 1 else job"))
    assert (status, "(1, " in out, "(999, 999)" in out) == (0, False, True)


def test_nothing_forks_beside_a_thread():
    thread = "threading.Thread(target=time.sleep, args=[60], daemon=True).start()"
    assert python(*spreading("job", thread)) == (0, "[]\n", "")


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_child_outlives_its_parent(ending):
    words = spreading("(os.write(1, b'.'), time.sleep(0.1))")
    with subprocess.Popen([sys.executable, *words], cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as parent:
        os.read(parent.stdout.fileno(), 1)
        time.sleep(0.05)
        parent.send_signal(ending)
        # The pipe ends only when the last process that holds it does.
        assert len(parent.communicate()[0]) < 900
