"""Alone in the pipeline, an instruction does what its meaning says, however its work is spread over cycles."""

import pytest

from gisel.check.trial import Sampling, Trial
from gisel.describe.syntax import syntax_of
from gisel.describe.timing import timings_of
from gisel.emulate.flight import Flight
from gisel.emulate.values import undefined
from gisel.errors import Source
from gisel.mir.builder import Inserter
from gisel.mir.bundles import SCHEDULED, has_delay_slots
from gisel.mir.function import Function, Module
from gisel.mir.operands import Imm
from gisel.registry import find_target


def alone(target, opcode, *properties):
    function = Function(Module(Source("f.mir", "")), "f")
    function.properties.update(properties)
    inserter, operands = Inserter(function), []
    inserter.at(function.new_block(), None)
    for slots in (opcode.results, opcode.inputs):
        used = set()
        for slot in slots:
            if slot.regclass is None:
                operands.append(Imm(slot.range.step if slot.range else -64))
                continue
            members = [reg for reg in slot.regclass.members if not reg.is_reserved] or slot.regclass.members
            operands.append(next((reg for reg in members if reg not in used), members[0]))
            used |= {operands[-1], *operands[-1].parts.values()}
    inserter.insert(opcode, operands[: len(opcode.results)], operands[len(opcode.results) :])
    return function


def one_of_each_timing(target):
    found = {}
    for name in syntax_of(target).spellings:
        instr = alone(target, target.opcodes[name]).blocks[0].first
        timing = timings_of(target).of(instr)
        if not has_delay_slots(instr) and (timing.memory or max(timing.cycles, default=1) > 1):
            found.setdefault((timing.row, *timing.cycles), instr.opcode)
    return list(found.values())


@pytest.mark.parametrize("core", ["aie2p", "aie2ps"])
def test_no_early_result_needs_a_late_input(core, monkeypatch):
    monkeypatch.setattr(Flight, "get", lambda x, access: x.seen_as(access, undefined(access.whole_bits)))
    target, verdicts = find_target(core), {}
    for opcode in one_of_each_timing(target):
        trial = Trial(alone(target, opcode), target, {}.get, Sampling(16))
        verdicts[opcode.name] = trial.judge(alone(target, opcode, SCHEDULED))
    assert {name: str(verdict) for name, verdict in verdicts.items() if not verdict.is_good} == {}
    assert sum(verdict.verdict == "equal" for verdict in verdicts.values()) > 0.6 * len(verdicts) > 50
