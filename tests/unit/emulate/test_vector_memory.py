"""Wide loads and stores, spills, look-ups and the store FIFO move the right bytes."""

import numpy as np
import pytest
from one_instruction import number, program, random_lanes, run

MEMORY, VECTOR = random_lanes("u1", 1, 512), random_lanes("u1", 2)


@pytest.mark.parametrize(
    ("triple", "load", "store", "register", "size"),
    [
        ("aie2p", "VLD_x_idx_pseudo", "VST_dmx_sts_x_idx_imm", "x0", 64),
        ("aie2p", "VLDA_dmx_lda_bm_idx", "VST_dmx_sts_bm_idx_imm", "bmll0", 64),
        ("aie2p", "VLDB_dmw_ldb_idx", "VST_dmw_sts_w_idx_imm", "wl0", 32),
        ("aie2p", "VLDA_128_dmv_lda_w_idx", "VST_128_dmv_sts_w_idx_imm", "wl0", 16),
        ("aie2p", "LDA_dmv_lda_q_idx", "ST_dmv_sts_q_idx_imm", "q0", 16),
        ("aie2ps", "VLDA_dmx_lda_x_ld_idx", "VST_dmx_sts_x_st_idx_imm", "x0", 64),
        ("aie2ps", "VLDA_dmw_lda_feg2_ld_idx", "VST_dmw_sts_feg2_st_idx_imm", "feg0", 32),
        ("aie2ps", "LDA_dmv_lda_eg2_ld_idx", "VST_128_dmv_sts_eg_st_idx_imm", "eg0", 16),
    ],
)
def test_an_access_ignores_the_address_bits_below_its_size(triple, load, store, register, size):
    body = f"""
        liveins: $p0, $dj0
        ${register} = {load} $p0, $dj0
        {store} ${register}, $p0, {size}
        PseudoRET implicit $lr
    """
    expected = MEMORY.copy()
    expected[size : 2 * size] = MEMORY[3 * size : 4 * size]
    assert run(body, MEMORY, 4 * size - 1, triple=triple).buffers[0].tolist() == expected.tolist()


@pytest.mark.parametrize(
    "form", ["VLDB_2D_dmx_ldb_x {ptr}, $d0", "VLDB_2D_dmx_ldb_x_split {ptr}, $m0, $dn0, $dj0, $dc0"]
)
def test_a_2d_load_steps_by_its_increment_and_then_by_its_offset(form):
    loads = "\n".join(f"$x{n}, $p0, $dc0 = {form.format(ptr='$p0')}" for n in range(3))
    body = f"liveins: $p0, $m0, $dn0, $dj0, $dc0\n{loads}\nPseudoRET implicit $lr, implicit $y0, implicit $x2"
    lines = run(body, MEMORY, 64, 1, 256, 0, triple="aie2ps").result
    assert lines == number(MEMORY.reshape(8, 64)[[0, 4, 5]])


@pytest.mark.parametrize(("form", "register", "size"), [("V{}_DM", "dm0", 256), ("{}_D", "d0", 10)])
def test_a_spilled_register_comes_back(form, register, size):
    body = f"""
        liveins: ${register}
        {form.format("ST")}_SPILL ${register}, -256
        ${register[:-1]}1 = {form.format("LDA")}_SPILL -256
        PseudoRET implicit $lr, implicit ${register[:-1]}1
    """
    assert run(body, number(MEMORY[:size])).result == number(MEMORY[:size])


def test_a_look_up_reads_the_odd_bank_in_its_odd_lanes():
    inserts = "\n".join(
        f"$r1 = ADD_NC_mv_add_ri $r0, {offset}\n$x0 = VPUSH_hi_32 $x0, $r1" for offset in (9, 32, 71, 104)
    )
    body = f"liveins: $p0\n$r0 = COPY $p0\n{inserts}\n$wl1 = VLDB_4x32_hi $wh0\nPseudoRET implicit $lr, implicit $wl1"
    assert run(body, MEMORY).result == number(MEMORY.view("u8")[[1, 6, 8, 15]])


def pusher(push, sources, triple, flush="flush"):
    """Pushes `sources` three times from `$p0 + $m0` on, then flushes. Returns how far the pointer moved."""
    lines = [
        "liveins: $p0, $m0, $x0, $l0",
        "%base:_(p0) = COPY $p0",
        "%skip:_(s20) = COPY $m0",
        f"%data:_({'<16 x s32>' if sources == '%data' else '<64 x s8>'}) = COPY $x0",
        "%exponents:_(<8 x s8>) = COPY $l0",
        "%p0:_(p0) = G_PTR_ADD %base, %skip",
        "%f0:_(<32 x s32>) = G_IMPLICIT_DEF",
        "%n0:_(s32) = G_CONSTANT i32 0",
    ]
    for n, (name, data) in enumerate([*[(f"push.{push}", f"{sources}, ")] * 3, (flush, "")], 1):
        call = f"intrinsic(@.fifo.st.{name}), %p{n - 1}, {data}%f{n - 1}, %n{n - 1}{', %skip' * ('1d' in name)}"
        lines.append(f"%p{n}:_(p0), %f{n}:_(<32 x s32>), %n{n}:_(s32) = G_INTRINSIC_W_SIDE_EFFECTS {call}")
    lines += [
        "%end:_(s20) = G_PTRTOINT %p4",
        "%start:_(s20) = G_PTRTOINT %base",
        "%moved:_(s20) = G_SUB %end, %start",
        "PseudoRET implicit $lr, implicit %moved",
    ]
    return program("\n".join(lines), triple)


EXPONENTS = np.arange(1, 9, dtype="u1")


@pytest.mark.parametrize(
    ("triple", "push", "sources", "record"),
    [
        ("aie2p", "512.bfp16", "%data", VECTOR),
        ("aie2ps", "512", "%data", VECTOR),
        ("aie2p", "576.bfp16", "%data, %exponents", np.c_[EXPONENTS, VECTOR.reshape(8, 8)].ravel()),
        ("aie2p", "544.bfp16", "%data, %exponents", np.c_[EXPONENTS[::2], VECTOR.reshape(4, 16)].ravel()),
    ],
)
def test_pushes_and_a_flush_write_one_run_of_bytes_at_any_alignment(triple, push, sources, record):
    samples = [(MEMORY, skip, number(VECTOR), number(EXPONENTS)) for skip in range(64)]
    for skip, outcome in enumerate(pusher(push, sources, triple).call_each("f", samples)):
        end = skip + 3 * len(record)
        assert outcome.buffers[0].tolist() == [*MEMORY[:skip], *record, *record, *record, *MEMORY[end:]]
        assert (outcome.result, outcome.warnings) == (end, [])


@pytest.mark.parametrize(("triple", "push"), [("aie2p", "512.bfp16"), ("aie2ps", "512")])
def test_a_stepping_flush_counts_from_the_last_byte(triple, push):
    assert pusher(push, "%data", triple, "flush.1d").call("f", MEMORY, 5, 0, 0).result == 5 + 3 * 64 + 5


def test_a_spill_of_128_bits_leaves_its_neighbour():
    body = """
        liveins: $wl0, $wl2
        VST_W_SPILL $wl0, -256
        VST_V_SPILL $wl2, -256
        $wl1 = VLDA_W_SPILL -256
        PseudoRET implicit $lr, implicit $wl1
    """
    assert run(body, 5 << 128 | 6, 7 << 128 | 8, triple="aie2ps").result == 5 << 128 | 8
