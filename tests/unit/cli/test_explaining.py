"""The commands and flags that say which rules apply, and the one that records their output."""

import re

import pytest
from checkout import SPLAT, run

from gisel.legalize.artifacts.rules import COMBINES

TEST = """\
# RUN: llc -mtriple=aie2p -run-pass=legalizer %s -o - | FileCheck %s
---
name: narrow_sum
body: |
  bb.0:
    ; CHECK: stale
    %0:_(s32) = COPY $r0
    %1:_(s8) = G_TRUNC %0
    %2:_(s8) = G_ADD %1, %1
    %3:_(s32) = G_ZEXT %2
    $r0 = COPY %3
...
"""


def test_explain_lists_rules_with_their_lines(capfd):
    status, out, _ = run(capfd, "explain", "-mtriple=aie2p", "G_ADD s64")
    assert status == 0
    assert re.search(r"targets/aie/legality/\w+\.py:\d+", out)
    assert "G_ICMP->LTU" in out


@pytest.mark.parametrize(
    ("query", "cause"), [("G_SMINN s32", "G_SMIN'?"), ("G_ADD <3 x", "error:"), ("G_ADD", "error:")]
)
def test_explain_refuses_a_bad_query(capfd, query, cause):
    status, _, err = run(capfd, "explain", query)
    assert status == 1
    assert cause in err


def applied(capfd, *flags):
    _, _, err = run(capfd, "-O0", "-stop-after=instruction-select", *flags, SPLAT)
    return re.findall(r"^([\w-]+): \w+:\d+: (\S+) \((\S+)\)", err, re.MULTILINE)


def test_debug_only_traces_one_pass(capfd):
    assert {step for step, _, _ in applied(capfd, "-debug-only=legalizer")} == {"legalizer"}
    assert {step for step, _, _ in applied(capfd, "-debug")} >= {"legalizer", "regbankselect", "instruction-select"}


def test_each_artifact_rule_has_its_own_line():
    assert len({rule.source for rule in COMBINES}) == len(COMBINES)


@pytest.mark.parametrize("step", ["legalizer", "instruction-select"])
def test_a_disabled_rule_does_not_apply(capfd, step):
    _, name, _ = applied(capfd, f"-debug-only={step}")[0]
    assert name not in [each for _, each, _ in applied(capfd, f"-debug-only={step}", f"-gisel-disable-rule={name}")]


def test_an_unknown_rule_is_an_error(capfd):
    status, _, err = run(capfd, "-gisel-disable-rule=artifact.zext_as_masc", SPLAT)
    assert status == 1
    assert "'artifact.zext_as_mask'" in err


def test_update_checks_records_the_output_once(capfd, tmp_path):
    path = tmp_path / "sum.mir"
    path.write_text(TEST)
    assert run(capfd, "update-checks", path)[0] == 0
    first = path.read_text()
    assert "stale" not in first
    assert "; CHECK-NEXT: [[ADD:%[0-9]+]]:_(s32) = G_ADD [[COPY]], [[COPY]]" in first
    assert run(capfd, "update-checks", path)[0] == 0
    assert path.read_text() == first
    assert run(capfd, "check", "--expected", path)[0] == 0


def test_update_checks_leaves_a_failing_test_alone(capfd, tmp_path):
    path = tmp_path / "sum.mir"
    broken = TEST.replace("G_ADD", "G_ADDD")
    path.write_text(broken)
    assert run(capfd, "update-checks", path)[0] == 1
    assert path.read_text() == broken
