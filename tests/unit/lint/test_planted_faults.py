"""Each test gives AIE2P's registers and instructions a few rules of its own, one of which is faulty."""

import copy
import inspect
import json
import re

import pytest

from gisel.banks.conditions import bits, bits_between, has
from gisel.banks.rules import BankRules
from gisel.check.trial import Sampling
from gisel.cli import main
from gisel.describe.opcodes import opcode
from gisel.generic import opcodes as g
from gisel.legalize.conditions import is_scalar
from gisel.legalize.rules import Legality
from gisel.lint.linter import Linter
from gisel.mir.operands import INT_PREDICATES
from gisel.mir.types import S16, S32, S64, vector
from gisel.registry import find_target
from gisel.select.patterns import Condition, accesses, bank, const, op, pattern, reg, transform, variables
from gisel.select.table import PatternTable

a, b, c, k = variables("a b c k")
WORD = (S32, bank.gpr)
CONSTANTS = pattern(g.G_CONSTANT(k), op.MOVXM(k))


class Bench:
    def __init__(self):
        self.target = copy.copy(find_target("aie2p"))
        self.table, self.legality = PatternTable(self.target, [], "llvm.aie2p."), Legality(self.target, [])
        self.banks = BankRules()
        self.gpr, self.vec = self.target.words["gpr"], self.target.words["vec"]
        self.banks.home("pointers", bits(20), self.target.words["ptrs"])
        self.banks.home("words", bits_between(1, 64), self.gpr)
        self.banks.home("vectors", bits(512), self.vec)
        self.target._tables = {
            "patterns": self.table,
            "legality": self.legality,
            "banks": self.banks,
        }

    def lint(self, *patterns, processes=1):
        self.table.add([CONSTANTS, *patterns])
        # The core's intrinsics are not under test.
        return Linter(self.target, Sampling(32), re.compile("G_|test_planted")).run(processes)

    def only_finding(self, *patterns):
        [finding] = self.lint(*patterns).findings
        return finding


@pytest.fixture
def bench():
    return Bench()


def line_above():
    return f"{__file__}:{inspect.currentframe().f_back.f_lineno - 1}"


@pytest.mark.parametrize("processes", [1, 2])
def test_sound_rules_are_all_run_and_give_no_finding(bench, processes):
    bench.legality(g.G_ADD).legal_for(S32).clamp_scalar(S32)
    report = bench.lint(
        pattern(g.G_ADD(a, const(k)), op.ADD_add_r_ri(a, k), on=WORD),
        pattern(g.G_ADD(c, g.G_MUL(a, b)), op.MAC(c, a, b), on=WORD),
        pattern(g.G_ADD(a, b), op.ADD_alu_r_rr(a, b), on=WORD),
        pattern(g.G_ZEXTLOAD(a), op.LDA_u16_idx_imm(a, 0), where=accesses(16)),
        pattern(g.G_BRCOND(a(S32), b), op.PseudoJNZ(a, b)),
        processes=processes,
    )
    assert (report.findings, report.patterns_run, report.unobserved) == ([], 6, [])


@pytest.mark.parametrize(
    "faulty",
    [
        pattern(g.G_SUB(a, b), op.SUB(b, a), on=WORD),
        pattern(g.G_SEXTLOAD(a), op.LDA_u8_idx_imm(a, 0), where=accesses(8)),
        pattern(g.G_STORE(a(*WORD), b), op.ST_dms_sts_idx_imm(a, b, 4), where=accesses(32)),
        pattern(g.G_BRCOND(a(S32), b), op.PseudoJZ(a, b)),
        pattern(g.G_ICMP(INT_PREDICATES["slt"], a(S32), b), op.LTU(a, b), on=WORD),
        # It is wrong only at the top of its range.
        pattern(g.G_OR(a, const(k, range(2048))), op.OR(a, op.MOVXM(transform("cut", lambda n: n % 1024)(k))), on=WORD),
    ],
    ids=lambda faulty: faulty.name,
)
def test_a_pattern_that_changes_a_value(bench, faulty):
    finding = bench.only_finding(faulty)
    assert (finding.kind, finding.source) == ("wrong", faulty.source)
    assert str(finding).startswith(f"{faulty.source}: error: {faulty.name} changes ")


def test_a_pattern_behind_a_more_general_one(bench):
    general = pattern(g.G_ADD(a, b), op.ADD_alu_r_rr(a, b), on=WORD)
    special = pattern(g.G_ADD(a, const(k)), op.ADD_add_r_ri(a, k), on=WORD)
    finding = bench.only_finding(general, special)
    assert (finding.kind, finding.source) == ("hidden", special.source)
    assert general.source in finding.message


def test_a_pattern_that_two_others_hide_between_them(bench):
    halves = [pattern(g.G_ADD(a, const(k, each)), op.ADD_add_r_ri(a, k), on=WORD) for each in (range(4), range(4, 8))]
    whole = pattern(g.G_ADD(a, const(k, range(8))), op.ADD_add_r_ri(a, k), on=WORD)
    finding = bench.only_finding(*halves, whole)
    assert (finding.kind, finding.source) == ("hidden", whole.source)


@pytest.mark.parametrize(
    ("first_range", "is_distant", "kinds"),
    [(range(-8, 4), True, ["ambiguous"]), (range(-8, 4), False, []), (range(4), True, [])],
)
def test_an_overlap_is_ambiguous_across_files_unless_the_first_is_a_special_case(bench, first_range, is_distant, kinds):
    first, second = (
        pattern(g.G_ADD(a, const(k, each)), op.ADD_add_r_ri(a, k), on=WORD) for each in (first_range, range(30))
    )
    if is_distant:
        first.file = "elsewhere.py"
    assert [finding.kind for finding in bench.lint(first, second).findings] == kinds


@pytest.mark.parametrize(
    ("faulty", "words"),
    [
        (pattern(g.G_ADD(a, b), op.ADD_alu_r_rr(a, b), on=(S64, bank.gpr)), "takes a s64 in eR"),
        (pattern(g.G_ADD(a, b), op.ADD_alu_r_rr(a, reg.x0), on=WORD), "but is $x0"),
        (pattern(g.G_ADD(a, b), op.ADD_alu_r_rr(a), on=WORD), "must have 2 inputs"),
    ],
)
def test_operands_that_do_not_fit(bench, faulty, words):
    finding = bench.only_finding(faulty)
    assert finding.kind == "misfit"
    assert words in finding.message


def test_a_pattern_that_can_never_match(bench):
    never = Condition("a blue moon", lambda match: False)
    finding = bench.only_finding(pattern(g.G_ADD(a, b), op.ADD_alu_r_rr(a, b), on=WORD, where=never))
    assert finding.kind == "unmatched"
    assert "it needs a blue moon" in finding.message


def test_a_misspelt_instruction(bench):
    finding = bench.only_finding(pattern(g.G_ADD(a, b), op.ADDD(a, b), on=WORD))
    assert finding.kind == "broken"
    assert "does not declare ADDD" in finding.message


def test_an_instruction_without_a_meaning(bench):
    faulty = pattern(g.G_ADD(a, b), opcode("MYSTERY", "dst:reg = lhs:reg rhs:reg")(a, b), on=WORD)
    finding = bench.only_finding(faulty)
    assert (finding.kind, finding.source, finding.message) == ("meaningless", faulty.source, "MYSTERY has no meaning")


def test_a_legalizer_rule_behind_a_wider_one(bench):
    chain = bench.legality(g.G_MUL).lower_if(is_scalar())
    chain.libcall_for(S64)
    source = line_above()
    chain.scalarize()
    finding = bench.only_finding()
    assert (finding.kind, finding.source) == ("hidden", source)


def test_bank_rules_behind_wider_ones(bench):
    bench.banks.map("all-sums", g.G_ADD, has("dst", bits(16, 32)), every=bench.gpr)
    bench.banks.map("word-sums", g.G_ADD, has("lhs", bits(32)), every=bench.gpr)
    bench.banks.map("long-sums", g.G_ADD, has("dst", bits(32, 64)), every=bench.gpr)
    bench.banks.home("halves", bits(16), bench.vec)
    found = [(finding.kind, finding.message.split()[0]) for finding in bench.lint().findings]
    assert found == [("hidden", "halves"), ("hidden", "word-sums")]


def test_a_bank_rule_for_an_operand_that_does_not_exist(bench):
    bench.banks.map("sums", g.G_ADD, result=bench.gpr)
    assert "G_ADD has no operand named result" in bench.only_finding().message


@pytest.mark.parametrize("type", [S16, vector(8, S32)], ids=["no pattern", "no bank"])
def test_a_legal_type_that_cannot_be_selected(bench, type):
    bench.legality(g.G_ADD).legal_for(S32, type)
    source = line_above()
    finding = bench.only_finding(pattern(g.G_ADD(a, b), op.ADD_alu_r_rr(a, b), on=WORD))
    assert (finding.kind, finding.source) == ("unselectable", source)
    assert f"legal for {type}, which" in finding.message


def test_a_legal_type_that_a_loose_pattern_gets_wrong(bench):
    bench.legality(g.G_ADD).legal_for(S32, vector(2, S16))
    finding = bench.only_finding(pattern(g.G_ADD(a, b), op.ADD_alu_r_rr(a, b)))
    assert finding.kind == "wrong"
    assert "G_ADD <2 x s16> is legal" in finding.message


def test_the_command_runs_the_chosen_patterns(capsys):
    assert main(["lint", "-mtriple=aie2p", "--only=^G_CTPOP", "--jobs=1", "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["findings"], report["patterns_run"]) == ([], 1)
    assert set(report["meanings"]) == {"documented", "inferred", "opaque"}


def test_the_command_fails_on_a_finding(bench, monkeypatch, capsys):
    faulty = pattern(g.G_SUB(a, b), op.SUB(b, a), on=WORD)
    bench.table.add([faulty])
    monkeypatch.setattr("gisel.cli.lint.target_of", lambda arguments: bench.target)
    assert main(["lint", "--only=G_SUB", "--jobs=1"]) == 1
    assert capsys.readouterr().out.startswith(f"{faulty.source}: error: ")


def test_a_bad_filter_is_an_error(capsys):
    assert main(["lint", "--only=("]) == 1
    assert "-only is no regular expression" in capsys.readouterr().err
