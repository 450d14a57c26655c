import numpy as np
import pytest
from checkout import EXAMPLES, run

import gisel

SCALE = EXAMPLES / "scale.mir"
SELECTION = ["legalizer", "regbankselect", "instruction-select"]
OUT_OF_SSA = ["legalizer", "aie-ptr-mod-opt", *SELECTION[1:], "phi-node-elimination"]
AFTER_ALLOCATION = ["machine-cp", "prologepilog", "postrapseudos", "postmisched"]
WITHOUT_PHIS = ["register-coalescer", "greedy", "block-placement", *AFTER_ALLOCATION]


def scaled(program):
    return program.call("scale", np.arange(4, dtype="int32"), 3).buffers[0].tolist()


@pytest.mark.parametrize(
    ("done", "late", "message"),
    [
        (["none"], ["twoaddressinstruction", *WITHOUT_PHIS], "the generic instruction G_CONSTANT: run 'instruction-"),
        (SELECTION, WITHOUT_PHIS, "a PHI: run 'phi-node-elimination' first"),
        (OUT_OF_SSA, ["greedy"], "the tied operands %next and %at: run 'twoaddressinstruction' first"),
        ([*OUT_OF_SSA, "twoaddressinstruction"], AFTER_ALLOCATION, "the virtual register %.*: run 'greedy' first"),
    ],
)
def test_a_pass_that_comes_too_early_names_the_one_that_is_missing(done, late, message):
    for name in late:
        with pytest.raises(gisel.Error, match=f"the pass '{name}' cannot take {message}"):
            gisel.load(SCALE).run(*done).run(name)


@pytest.mark.parametrize("passes", [[], ["instruction-select"], ["machine-cse"]])
def test_a_pass_for_ssa_form_loses_no_definition(passes):
    program = gisel.parse(gisel.load(SCALE).run(*OUT_OF_SSA).to_mir())
    with pytest.raises(gisel.Error, match="needs SSA form, but %.* has several definitions"):
        program.run(*passes)
    assert scaled(program.run("twoaddressinstruction", "greedy")) == [0, 3, 6, 9]


@pytest.mark.parametrize("passes", [[], ["dead-mi-elimination"], ["machine-cp"], ["aie-postlegalizer-final-combiner"]])
def test_scheduled_code_keeps_its_no_operations(passes):
    scheduled = gisel.parse(gisel.load(SCALE).run().to_mir())
    with pytest.raises(gisel.Error, match="'scale' is already scheduled") as caught:
        scheduled.run(*passes)
    assert "-start-after=postmisched" in caught.value.notes[0]
    assert scaled(scheduled.run("postmisched", "machine-alignment")) == [0, 3, 6, 9]


def test_reduce_keeps_to_the_order_too(capfd, tmp_path):
    (saved := tmp_path / "scheduled.mir").write_text(gisel.load(SCALE).run().to_mir())
    assert "is already scheduled" in run(capfd, "reduce", saved)[1]
