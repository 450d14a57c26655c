"""How the legalizer's engine treats a target's rules, and what it says when they fail."""

import pytest
from scalar_programs import program

import gisel
from gisel.describe.context import Context
from gisel.generic.opcodes import G_ADD, G_ANYEXT, G_MUL, G_TRUNC, G_ZEXT, declarations
from gisel.legalize.conditions import type_in
from gisel.legalize.engine import Legalizer
from gisel.legalize.rewriter import Declined
from gisel.legalize.rules import Legality
from gisel.mir.types import S16, S32, S64


def legalize(text, define, **options):
    parsed, function, _ = program(text)
    rules = Legality(parsed._target, [])
    define(rules)
    Legalizer(function, Context(parsed._target, options=options), rules).run()
    return [instr.opcode.name for instr in function.instructions()]


def failure(text, define, **options):
    with pytest.raises(gisel.Error) as raised:
        legalize(text, define, **{"gisel-no-fallback": True, **options})
    return str(raised.value)


def test_a_refusal_names_the_line_each_rule_tried_and_the_nearest_legal_type():
    message = failure("s32 = G_MUL {s32}, {s32}", lambda rules: rules(G_MUL).legal_for(S16).max_scalar(S64))
    assert message.startswith("<string>:7:5: error: unable to legalize instruction: %r0:_(s32) = G_MUL")
    assert "test_engine.py" in message
    assert "only if the type is s16" in message
    assert "only if the type has more than 64 bits" in message
    assert "the nearest legal types: G_MUL s16" in message


def test_a_refusal_says_which_rule_made_the_instruction():
    message = failure("s64 = G_ADD {s64}, {s64}", lambda rules: rules(G_ADD).max_scalar(S32))
    assert "it comes from G_ADD s64, by G_ADD.max_scalar" in message
    assert "has no rules for G_UADDE" in message


def test_an_action_that_declines_gives_its_reason():
    def never(b, instr):
        raise Declined("it is a holiday")

    assert "applies, but it is a holiday" in failure("s32 = G_MUL {s32}, {s32}", lambda r: r(G_MUL).custom(never))


def test_a_cycle_of_rules_is_named():
    def define(rules):
        rules(G_MUL).widen_if(type_in(S32), S64).narrow_if(type_in(S64), S32)
        rules(*declarations(None)).legal()

    message = failure("s32 = G_MUL {s32}, {s32}", define)
    assert "a cycle of legalizer rules never ends: G_MUL.widen_if, G_MUL.narrow_if" in message


def test_rules_and_combines_can_be_disabled_by_name():
    def define(rules):
        rules(G_ADD).legal_for(S32).min_scalar(S32)
        rules(G_ANYEXT, G_ZEXT, G_TRUNC).legal()

    text = "s8 = G_ADD {s8}, {s8}"
    assert "G_ANYEXT" not in legalize(text, define)
    assert "G_ANYEXT" in legalize(text, define, **{"gisel-disable-rule": ["artifact.anyext_of_trunc"]})
    assert "is disabled" in failure(text, define, **{"gisel-disable-rule": ["G_ADD.min_scalar"]})
