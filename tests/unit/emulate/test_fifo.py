"""The load FIFO moves the right bytes, before and after selection."""

import numpy as np
import pytest
from mir_text import function

import gisel

CORE = ("legalizer", "regbankselect", "instruction-select")
STREAM = np.random.default_rng(0).integers(256, size=1024, dtype=np.uint8)
SIDES = {"544.bfp16": 8, "576.bfp16": 8, "640.unaligned.sparse": 16}


def popper(pop, steps):
    """Pops from `$p0 + $r0`. Each step is "fill" or "pop", and the last pop's data and side are returned."""
    lines = [
        "liveins: $p0, $m0",
        "%base:_(p0) = COPY $p0",
        "%skip:_(s20) = COPY $m0",
        "%p0:_(p0) = G_PTR_ADD %base, %skip",
        "%f0:_(<32 x s32>) = G_IMPLICIT_DEF",
        "%n0:_(s32) = G_CONSTANT i32 0",
    ]
    for n, step in enumerate(steps, 1):
        popped = f", %d{n}:_(<64 x s8>), %s{n}:_(<{SIDES[pop]} x s8>)" if step == "pop" else ""
        callee = f"intrinsic(@llvm.aie2p.fifo.ld.{f'pop.{pop}' if popped else 'fill'})"
        state = f"%p{n}:_(p0), %f{n}:_(<32 x s32>), %n{n}:_(s32)"
        lines.append(f"{state}{popped} = G_INTRINSIC_W_SIDE_EFFECTS {callee}, %p{n - 1}, %f{n - 1}, %n{n - 1}")
    lines.append(f"PseudoRET implicit $lr, implicit %d{n}, implicit %s{n}, implicit %n{n}")
    return gisel.parse(function("\n".join(lines)))


def split(pop, record):
    if pop == "640.unaligned.sparse":
        return [*record[8:40], *record[48:], *record[:8], *record[40:48]]
    blocks = record.reshape(-1, 9 if pop == "576.bfp16" else 17)
    return [*blocks[:, 1:].flat, *blocks[:, 0].repeat(8 // len(blocks))]


@pytest.mark.parametrize("selected", [False, True])
@pytest.mark.parametrize("pop", SIDES)
@pytest.mark.parametrize(("index", "skips"), [(0, range(49)), (2, range(0, 64, 16))])
def test_a_pop_gives_its_record_at_any_alignment(pop, selected, index, skips):
    program, size = popper(pop, ["fill", "pop"] * (index + 1)), int(pop[:3]) // 8
    if selected:
        program.run(*CORE)
    for skip, outcome in zip(skips, program.call_each("f", [(STREAM, skip) for skip in skips]), strict=True):
        record = STREAM[skip + index * size :][:size]
        assert outcome.result_as(np.uint8)[:-4].tolist() == split(pop, record)
        assert outcome.warnings == []
    assert any("sparse_byte_order" in caveat for caveat in outcome.rests_on) == ("sparse" in pop)


def test_one_fill_serves_four_sparse_pops_and_no_more():
    assert popper("640.unaligned.sparse", ["fill", *["pop"] * 4]).call("f", STREAM, 0).result is not None
    with pytest.raises(gisel.Error, match="underflows: the FIFO holds fewer than 80 bytes"):
        popper("640.unaligned.sparse", ["fill", *["pop"] * 5]).call("f", STREAM, 0)


def test_selection_keeps_the_sparse_pop():
    [verdict] = popper("640.unaligned.sparse", ["fill", "pop", "fill", "pop"]).check(*CORE)
    assert (verdict.verdict, verdict.defined > 500) == ("equal", True)
