from pathlib import Path

import numpy as np
import pytest

import gisel

SCALE = Path(__file__).parents[3] / "examples" / "scale.mir"
SELECTION = ["legalizer", "regbankselect", "instruction-select"]
AFTER_ALLOCATION = ["machine-cp", "prologepilog", "postrapseudos", "postmisched"]
WITHOUT_PHIS = ["register-coalescer", "greedy", "block-placement", *AFTER_ALLOCATION]


@pytest.mark.parametrize(
    ("done", "late", "message"),
    [
        (["none"], ["twoaddressinstruction", *WITHOUT_PHIS], "the generic instruction G_CONSTANT: run 'instruction-"),
        (SELECTION, WITHOUT_PHIS, "a PHI: run 'phi-node-elimination' first"),
        ([*SELECTION, "phi-node-elimination"], AFTER_ALLOCATION, "the virtual register %.*: run 'greedy' first"),
    ],
)
def test_a_pass_that_comes_too_early_names_the_one_that_is_missing(done, late, message):
    for name in late:
        with pytest.raises(gisel.Error, match=f"the pass '{name}' cannot take {message}"):
            gisel.load(SCALE).run(*done).run(name)


@pytest.mark.parametrize("passes", [[], ["dead-mi-elimination"], ["machine-cp"], ["block-placement"]])
def test_scheduled_code_keeps_its_no_operations(passes):
    scheduled = gisel.parse(gisel.load(SCALE).run().to_mir())
    with pytest.raises(gisel.Error, match="'scale' is already scheduled") as caught:
        scheduled.run(*passes)
    assert "-start-after=postmisched" in caught.value.notes[0]
    outcome = scheduled.run("postmisched", "machine-alignment").call("scale", np.arange(4, dtype="int32"), 3)
    assert outcome.buffers[0].tolist() == [0, 3, 6, 9]
