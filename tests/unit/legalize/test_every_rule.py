"""Each legalizer rule of each core, and each artifact combine, fires on a function whose values are then checked."""

import functools

import pytest
from mir_text import function

import gisel
from gisel.check.trial import Sampling
from gisel.describe.context import Context
from gisel.fuzz import operations, shapes
from gisel.fuzz.coverage import Coverage
from gisel.fuzz.generator import Generator
from gisel.legalize.artifacts.rules import COMBINES
from gisel.legalize.rules import Legality
from gisel.pipeline import Pipeline, named_passes
from gisel.reduce.subjects import OwnPasses
from gisel.registry import find_target

CORES = ["aie2p", "aie2ps"]
ATTEMPTS = 12
# The generator writes only what LLVM's verifier accepts, and there a lane has the type of its vector's element.
REFUSALS = {
    "G_EXTRACT_VECTOR_ELT.unsupported_if": (
        "%v:_(<32 x s16>) = COPY $x0\n%i:_(s32) = COPY $r1\n%r:_(s32) = G_EXTRACT_VECTOR_ELT %v, %i\n$r0 = COPY %r"
    )
}


class Bench:
    def __init__(self, core):
        self.target = find_target(core)
        self.generator = Generator(self.target)
        pipeline = Pipeline(Context(self.target), named_passes(["legalizer"], self.target))
        self.coverage, self.subject = Coverage(pipeline), OwnPasses(pipeline, [], 60)
        self.subject.watcher = self.coverage.watch

    def checked_rules(self, number, write):
        """Those that fired on a function with something defined to compare."""
        draft = self.generator.draft(0, number)
        write(draft)
        self.coverage.fired = set()
        outcome = self.subject.examine(draft.finish(), Sampling(32, number))
        assert outcome.finding is None, outcome.finding.detail
        return set() if outcome.is_vacuous else self.coverage.fired


bench_of = functools.cache(Bench)


@pytest.mark.parametrize("core", CORES)
def test_legality_rules(core):
    bench, checked = bench_of(core), set()
    rules = [rule for rule in bench.target.table("legality", Legality) if rule.name not in REFUSALS]
    for rule in rules:
        for number, query in enumerate((bench.generator.aims.examples(rule) * ATTEMPTS)[:ATTEMPTS]):
            if bench.coverage.keys[rule] not in checked:
                checked |= bench.checked_rules(number, functools.partial(operations.write, query=query))
    assert not [rule for rule in rules if bench.coverage.keys[rule] not in checked]


@pytest.mark.parametrize("core", CORES)
@pytest.mark.parametrize("rule", REFUSALS)
def test_refusals(rule, core):
    with pytest.raises(gisel.Error, match=f"{rule} .*refuses it"):
        gisel.parse(function(REFUSALS[rule]), core).run("legalizer", options={"gisel-no-fallback": True})


@pytest.mark.parametrize("core", CORES)
def test_artifact_combines(core):
    bench = bench_of(core)
    waiting = {bench.coverage.keys[combine] for combine in COMBINES}
    for number in range(1500):
        waiting -= bench.checked_rules(number, (shapes.casts, shapes.regrouping)[number % 2])
        if not waiting:
            break
    assert not waiting
