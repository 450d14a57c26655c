"""Copies between all kinds of registers, and spills of every kind, run in the emulator."""

import random
import re

import pytest
from mir_text import function

import gisel
from gisel.emit.frames.spills import spills_of
from gisel.emit.physical import units_of
from gisel.mir.builder import Inserter
from gisel.registry import find_target

CORES = ["aie2p", "aie2ps"]
PASSES = ("prologepilog", "postrapseudos")
HEADER = "tracksRegLiveness: true\nnoVRegs: true\n"
SCRATCH = "r0-7 r16-31 l0-3 l8-15 p0-5 m0-7 dj0-7 x0-11"


def kinds(triple):
    """The registers that can be allocated and that no call preserves, by their names without the number."""
    file, found = find_target(triple).registers, {}
    preserved = file.masks[f"csr_{triple}"].preserved
    for reg in dict.fromkeys(reg for each in file.classes.values() if each.allocatable for reg in each.members):
        if not reg.is_reserved and reg not in preserved and reg.name != "lci":
            found.setdefault(re.sub(r"\d+", "", reg.name), []).append(reg)
    return list(found.values())


def can_be_asked(to, source):
    """Selection copies within a width, among words and addresses, and between vectors and those half as wide."""
    widths = {to.bits, source.bits}
    return len(widths) == 1 or max(widths) <= 32 or widths in ({64, 128}, {128, 256}, {256, 512})


def text_of(name, body, live_in, live_out, header=""):
    ins, outs = (
        ", ".join(f"{word}${reg.name}" for reg in regs) for word, regs in (("", live_in), ("implicit ", live_out))
    )
    return function(f"liveins: {ins}\n{body}\nPseudoRET implicit $lr, {outs}", name, HEADER + header)


def crowd(triple):
    """With these live, no scratch register is free."""
    return [reg for reg in find_target(triple).registers.listed(SCRATCH) if reg.name[0] != "l"]


def assert_equal(texts, triple):
    program = gisel.parse("".join(texts), triple)
    verdicts = program.check(*PASSES, samples=4)
    assert len(verdicts) == len(texts) > 0
    assert [str(each) for each in verdicts if each.verdict != "equal"] == []
    assert not re.search("COPY|_SPILL", str(program.run(*PASSES)))


def pairs(triple):
    rng, all_kinds = random.Random(1), kinds(triple)
    drawn = [(rng.choice(to), rng.choice(source)) for to in all_kinds for source in all_kinds]
    return [pair for pair in drawn if can_be_asked(*pair)]


def copying(to, source, others=()):
    return text_of(
        f"{to.name}_from_{source.name}", f"${to.name} = COPY ${source.name}", [source, *others], [to, *others]
    )


@pytest.mark.parametrize("triple", CORES)
def test_copies_between_all_kinds(triple):
    assert_equal([copying(*pair) for pair in pairs(triple)], triple)


@pytest.mark.parametrize(
    "triple, to, source", [("aie2p", "p1", "el3"), ("aie2ps", "eh2", "gl3"), ("aie2ps", "e1", "fl3")]
)
def test_a_copy_through_a_register_when_none_is_free(triple, to, source):
    registers = find_target(triple).registers.physical
    text = copying(registers[to], registers[source], crowd(triple))
    assert_equal([text], triple)
    assert "PADDXM_pstm_sp_imm 64" in str(gisel.parse(text, triple).run(*PASSES))


def spilling(triple, first, second, others=(), padding=0):
    """`first` is spilled, and reloaded into `second`. A call's arguments make `padding` bytes lie between."""
    target = find_target(triple)
    spills = spills_of(target)
    markers = "".join(f"ADJCALLSTACK{way} {padding}, 0, implicit-def $sp, implicit $sp\n" for way in ("UP", "DOWN"))
    program = gisel.parse(text_of(first.name, markers + "NOP", [first, *others], [second, *others]), triple)
    [made] = program._functions
    regclass = next(
        each for each in target.registers.classes.values() if each.contains(first) and each.contains(second)
    )
    slot, inserter = spills.new_slot(made, regclass), Inserter(made)
    inserter.before(made.blocks[0].last)
    spills.store(inserter, first, slot)
    spills.load(inserter, second, slot)
    return program.to_mir(simplify=True).partition("...\n")[2]


@pytest.mark.parametrize("triple", CORES)
@pytest.mark.parametrize("padding, is_crowded", [(0, False), (40000, False), (40000, True)])
def test_spills_of_every_kind(triple, padding, is_crowded):
    rng, texts = random.Random(padding), []
    for kind in kinds(triple):
        first, second = rng.choice(kind), rng.choice(kind)
        others = [reg for reg in crowd(triple) if is_crowded and not units_of(reg) & units_of(second)]
        texts.append(spilling(triple, first, second, others, padding))
    assert_equal(texts, triple)


@pytest.mark.parametrize("triple", CORES)
def test_a_slot_holds_any_register_of_its_class(triple):
    target = find_target(triple)
    spills = spills_of(target)
    for regclass in target.registers.classes.values():
        for reg in regclass.members:
            if not reg.is_reserved:
                pieces = spills.pieces(reg)
                assert sum(units_of(piece.reg) for piece in pieces) == units_of(reg)
                assert all(piece.offset % piece.size == 0 for piece in pieces)
