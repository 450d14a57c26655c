"""When the fallback tier takes over, and how its rules are shown, blamed and turned off."""

import pytest
from fallback_programs import function_of, legalized_by, scalar_machine, target_with, typical, verdict_on

import gisel
from gisel.cli import main
from gisel.generic import opcodes as g
from gisel.legalize.conditions import type_in
from gisel.legalize.fallback.table import fallback_of
from gisel.legalize.rewriter import Declined
from gisel.legalize.rules import Legality
from gisel.mir.types import S16, S32, S64, vector
from gisel.registry import find_target

PRODUCT = function_of(
    [
        "%a:_(<2 x s32>) = COPY $l1",
        "%b:_(<2 x s32>) = G_ADD %a, %a",
        "%c:_(<2 x s32>) = G_MUL %a, %b",
        "$l0 = COPY %c",
    ]
)


def compiled(tmp_path, capsys, *flags):
    (tmp_path / "in.mir").write_text(PRODUCT)
    status = main(["-run-pass=legalizer", *flags, str(tmp_path / "in.mir")])
    return status, capsys.readouterr().err.replace(f"{tmp_path}/", "")


def test_a_remark_gives_the_line_the_growth_and_the_rules(tmp_path, capsys):
    status, remarks = compiled(tmp_path, capsys, "-pass-remarks-missed=gisel-fallback")
    headline, quoted, _, note = remarks.splitlines()
    assert status == 0
    assert headline.startswith("in.mir:7:5: remark: G_MUL <2 x s32> needs the fallback tier: 1 instruction became 4 ")
    assert quoted.strip() == "%c:_(<2 x s32>) = G_MUL %a, %b"
    assert "by fallback.G_MUL.scalarize (gisel/legalize/fallback/vectors.py:" in note


@pytest.mark.parametrize("flags", [[], ["-pass-remarks-missed=inline"]])
def test_there_is_no_remark_unasked(tmp_path, capsys, flags):
    assert compiled(tmp_path, capsys, *flags) == (0, "")


def test_a_bad_pattern_for_remarks_is_an_error(tmp_path, capsys):
    status, message = compiled(tmp_path, capsys, "-pass-remarks-missed=(")
    assert (status, "is no regular expression" in message) == (1, True)


def test_it_can_be_turned_off(tmp_path, capsys):
    status, message = compiled(tmp_path, capsys, "-gisel-no-fallback")
    assert status == 1
    assert message.startswith("in.mir:7:5: error: unable to legalize instruction: %c:_(<2 x s32>) = G_MUL")


def test_one_of_its_rules_can_be_disabled(tmp_path, capsys):
    status, message = compiled(tmp_path, capsys, "-gisel-disable-rule=fallback.G_MUL.scalarize")
    assert (status, "the fallback tier has no rule for it" in message) == (1, True)


def test_a_wrong_rule_is_blamed(monkeypatch):
    [rule] = fallback_of(find_target("aie2p").table("legality", Legality)).chain(g.G_ABS)[1:2]
    monkeypatch.setattr(rule, "custom", lambda b, instr: b.copy(instr.reg(0), instr.reg(1)))
    verdict = verdict_on(typical("G_ABS", "<16 x s32>"))
    assert (verdict.verdict, verdict.rule) == ("differs", "fallback.G_ABS.negate_where_negative")
    assert verdict.rule_source.startswith("gisel/legalize/fallback/vectors.py:")


def cycling(rules):
    rules(g.G_SMAX).widen_if(type_in(S32), S64).custom_for([S64], back_to_words)
    scalar_machine(rules)


def back_to_words(b, instr):
    b.sext(instr.reg(0), b.op(g.G_SMAX, S32, *[b.trunc(S32, source) for source in instr.sources]))


def declining(rules):
    def never(b, instr):
        raise Declined("it is a holiday")

    rules(g.G_SMAX).custom(never)
    scalar_machine(rules)


def refusing(rules):
    rules(g.G_SMAX).unsupported_if(type_in(S32))
    scalar_machine(rules)


@pytest.mark.parametrize("define", [cycling, declining, refusing])
def test_it_takes_over_however_the_rules_run_out(define):
    function, verdict = legalized_by(define, typical("G_SMAX", "s32"))
    assert verdict.verdict == "equal", str(verdict)
    assert "G_SELECT" in [instr.opcode.name for instr in function.instructions()]


def without_lane_moves(rules):
    words = vector(16, S32)
    rules(g.G_PHI, g.G_IMPLICIT_DEF, g.G_ADD).legal_for(S32, words)
    rules(g.G_LOAD, g.G_STORE).legal_for(S32, words)
    scalar_machine(rules)


def test_lanes_go_through_the_stack_where_nothing_else_moves_them():
    function, verdict = legalized_by(without_lane_moves, typical("G_XOR", "<16 x s32>"))
    assert verdict.verdict == "equal", str(verdict)
    assert len(function.stack) == 3


def test_the_word_is_the_widest_scalar_that_is_added():
    assert fallback_of(target_with(scalar_machine).table("legality", Legality)).word is S32
    assert fallback_of(target_with(sixteen_bits).table("legality", Legality)).word is S16


def sixteen_bits(rules):
    rules(g.G_ADD).legal_for(S16)


@pytest.mark.parametrize(
    ("lines", "reason"),
    [
        (["%r:_(s64) = G_LOAD %p :: (load seq_cst (s64))"], "an atomic access cannot be split"),
        (["%a:_(s8192) = G_LOAD %p :: (load (s8192))", "%r:_(s8192) = G_MUL %a, %a"], "only up to 4096 bits"),
        (["%a:_(s24) = G_LOAD %p :: (load (s24))", "%r:_(s24) = G_FSQRT %a"], "no function for these types"),
    ],
)
def test_a_refusal_says_why_its_rules_declined(lines, reason):
    text = function_of(["%p:_(p0) = COPY $p0", *lines, "PseudoRET implicit $lr, implicit %r"])
    with pytest.raises(gisel.Error, match=f"fallback.*applies, but .*{reason}"):
        gisel.parse(text).run("legalizer")
