"""`gisel run` and `Program.call`."""

import json

import numpy as np
import pytest
from checkout import EXAMPLES
from mir_text import function

import gisel
from gisel.cli import main

CORE = ("legalizer", "regbankselect", "instruction-select")
FACTORIAL = function(
    """
    bb.0:
      liveins: $r1
      %n:_(s32) = COPY $r1
      %one:_(s32) = G_CONSTANT i32 1
      %small:_(s1) = G_ICMP intpred(ule), %n, %one
      G_BRCOND %small, %bb.2
    bb.1:
      %less:_(s32) = G_SUB %n, %one
      $r1 = COPY %less
      PseudoJL @f, csr_aie2p, implicit-def $lr, implicit $r1, implicit-def $r0
      %rest:_(s32) = COPY $r0
      %product:_(s32) = G_MUL %rest, %n
    bb.2:
      %r:_(s32) = G_PHI %one, %bb.0, %product, %bb.1
      $r0 = COPY %r
      PseudoRET implicit $lr, implicit $r0
    """
)


def run(tmp_path, capsys, text, *flags):
    (tmp_path / "f.mir").write_text(text)
    status = main(["run", str(tmp_path / "f.mir"), *flags])
    return status, *capsys.readouterr()


@pytest.mark.parametrize("flags", [[], ["-stop-after=instruction-select"]])
def test_samples_recurse_to_their_own_depths(tmp_path, capsys, flags):
    status, out, _ = run(tmp_path, capsys, FACTORIAL, "--json", "--args=5", "--args=0", "--args=0xa", *flags)
    assert (status, [json.loads(line)["result"] for line in out.splitlines()]) == (0, [120, 1, 3628800])


def test_buffers_go_in_and_out_as_files(tmp_path):
    np.save(tmp_path / "in.npy", np.arange(5, dtype=np.int32))
    flags = [f"--args={tmp_path}/in.npy,-3", f"--save=0={tmp_path}/out.npy"]
    assert main(["run", str(EXAMPLES / "scale.mir"), *flags]) == 0
    assert np.load(tmp_path / "out.npy").tolist() == [0, -3, -6, -9, 4]


def test_a_trace_shows_each_value(tmp_path, capsys):
    assert "G_MUL %rest, %n  ; 0x00000002" in run(tmp_path, capsys, FACTORIAL, "--args=2", "--trace")[2]


@pytest.mark.parametrize(
    ("text", "flags", "message"),
    [
        (FACTORIAL, ["--args=1,2"], "'f' takes 1 arguments ($r1), not 2"),
        (FACTORIAL, ["--args=1", "--function=ff"], "there is no function 'ff'; did you mean 'f'?"),
        (FACTORIAL, ["--args=0x100000000"], "does not fit the 32 bits of $r1"),
        (FACTORIAL, ["--args=x"], "a number or a .npy file"),
        (FACTORIAL, ["--args=missing.npy"], "missing.npy:1:1: error: cannot read the array"),
        (FACTORIAL, ["--args=500"], "nests calls past the limit"),
        (
            function("bb.0:\nbb.1:\nG_BR %bb.1"),
            ["--max-steps=50"],
            "f.mir:6:5: error: G_BR passes the limit of 50 steps",
        ),
    ],
)
def test_bad_runs_are_explained(tmp_path, capsys, text, flags, message):
    status, _, errors = run(tmp_path, capsys, text, *flags)
    assert status == 1
    assert message in errors


def test_a_vector_must_fill_its_register():
    program = gisel.parse(function("%v:_(<16 x s32>) = COPY $x0\nPseudoRET implicit $lr, implicit %v"))
    assert program.call("f", np.arange(16, dtype=np.int32)).result_as(np.int32).tolist() == list(range(16))
    with pytest.raises(gisel.Error, match=r"\$x0 holds 512 bits, but its argument has 256"):
        program.call("f", np.arange(8, dtype=np.int32))


def test_an_undefined_result_comes_with_a_warning():
    program = gisel.parse(function("%v:_(s32) = G_IMPLICIT_DEF\nPseudoRET implicit $lr, implicit %v"))
    assert program.call("f").warnings == ["some bits of the result are undefined"]


@pytest.mark.parametrize("triple", ["aie2p", "aie2ps"])
def test_the_exponent_splat_reaches_its_register(triple):
    program = gisel.load(EXAMPLES / "splat.mir", triple).run(*CORE)
    assert "implicit $e0" in str(program)
    assert program.call(program.function_names[0]).result == 0x7F7F7F7F7F7F7F7F


@pytest.mark.parametrize("triple", ["aie2p", "aie2ps"])
def test_every_generic_opcode_of_aie_has_a_meaning(triple):
    from gisel.emulate.meanings import semantics_of
    from gisel.registry import find_target

    target = find_target(triple)
    own = [opcode for opcode in target.opcodes if opcode.name.startswith("G_AIE_")]
    assert [opcode.name for opcode in own if semantics_of(target).find(opcode) is None] == []


@pytest.mark.parametrize("last", ["greedy", "prologepilog", "machine-alignment"])
def test_allocated_code_that_is_read_back_takes_its_live_ins_and_not_its_stubs_signature(tmp_path, last):
    saved = str(tmp_path / "saved.mir")
    assert main([str(EXAMPLES / "scale.mir"), f"-stop-after={last}", "-o", saved]) == 0
    assert gisel.load(saved).call("scale", np.arange(4, dtype="int32"), 3).buffers[0].tolist() == [0, 3, 6, 9]


def test_noreg_is_no_argument_and_keeps_nothing():
    body = """
    liveins: $r1, $noreg
    %0:_(s32) = COPY $r1
    $noreg = COPY %0
    $r0 = COPY %0
    PseudoRET implicit $lr, implicit $r0
    """
    program = gisel.parse(function(body))
    assert program.call("f", 7).result == 7
    assert [each.verdict for each in program.check("legalizer", samples=8)] == ["equal"]
