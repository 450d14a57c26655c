"""The sparse types: the IR that they give, what is selected for it, and the bytes that arrive."""

import re

import numpy as np
import pytest
from gisel.targets.aie2p import kernel as aie
from gisel.targets.aie2p.kernel import int32, ptr
from gisel.targets.aie2p.semantics.fifo_loads import sparse_byte_order

pytestmark = pytest.mark.filterwarnings("ignore")
POP = "@llvm.aie2p.fifo.ld.pop.640.unaligned.sparse"
FAMILIES = [
    (f"v{lanes}{sign}{lane}", f"v{2 * lanes}{sign}{lane}_sparse", f"v{4 * lanes}{sign}{lane}_sparse")
    for lanes, lane in ((128, "int4"), (64, "int8"), (32, "int16"))
    for sign in ("", "u")
]
SPARSE = [(name, pops) for family in FAMILIES for pops, name in enumerate(family[1:], 1)]


def records(count):
    return np.random.default_rng(count).integers(0, 256, (count, 80), np.uint8)


def as_structs(stream):
    data, mask = sparse_byte_order()
    return stream[:, data + mask]


def pop_once(name):
    type, unaligned = getattr(aie, name), getattr(aie, f"{name}_unaligned")

    @aie.kernel
    def pop(source: ptr[unaligned], out: ptr[type]):
        state = aie.fifo_state_t()
        aie.fifo_ld_reset(source, state)
        out[0] = aie.fifo_ld_pop(source, state)

    return pop


@pytest.mark.parametrize(("name", "pops"), SPARSE)
def test_the_ir_calls_only_the_fill_and_the_pop(name, pops):
    ir = pop_once(name).ir
    calls = re.findall(r"call .*(@[\w.]+)\.p0\.p0\(", ir)
    assert calls == ["@llvm.aie2p.fifo.ld.fill", *[POP] * pops]
    assert ir.count("declare ") == 2 and "alloca" not in ir


@pytest.mark.parametrize("opt_level", [0, 2])
@pytest.mark.parametrize(("name", "pops"), [("v128int8_sparse", 1), ("v256int8_sparse", 2)])
def test_selection_splits_a_sparse_register(name, pops, opt_level):
    code = str(pop_once(name).compile("instruction-select", opt_level=opt_level))
    assert len(re.findall(r":mqxsa, .* = VLD_POP_640_normal_pop_pseudo", code)) == pops
    assert code.count(".sub_sparse_x") == code.count(".sub_sparse_q") == pops
    assert "PseudoJL" not in code


@pytest.mark.parametrize("opt_level", [0, 2])
@pytest.mark.parametrize(("name", "pops"), [("v128int8_sparse", 1), ("v256int8_sparse", 2)])
def test_a_narrow_vector_is_one_pop_of_the_second_load_unit(name, pops, opt_level):
    assembly = pop_once(name).to_assembly(opt_level=opt_level)
    assert re.findall(r"\S*\.pop\S*", assembly) == ["vldb.pop.640"] * pops


@pytest.mark.parametrize(("name", "pops"), SPARSE)
def test_a_pop_moves_data_and_mask(name, pops):
    stream, out = records(pops), np.zeros((pops, 80), np.uint8)
    with pytest.warns(UserWarning, match="is a guess"):
        pop_once(name)(stream, out)
    np.testing.assert_array_equal(out, as_structs(stream))


@pytest.mark.parametrize(("data", "narrow", "wide"), FAMILIES)
def test_halves(data, narrow, wide):
    extract_data, extract, set_ = (getattr(aie, x) for x in (f"extract_{data}", f"extract_{narrow}", f"set_{wide}"))
    narrow, wide = getattr(aie, narrow), getattr(aie, wide)

    @aie.kernel
    def shuffle(x: ptr[narrow], out: ptr[wide], index: int32):
        both = aie.concat(x[0], x[1])
        out[0] = aie.insert(both, index, x[2])
        out[1] = set_(index, extract(both, index))
        out[2] = set_(5, narrow(extract_data(extract(both, 0)), aie.extract_sparsity(x[2])))

    x, zeros = records(3), np.zeros(80, np.uint8)
    mixed = np.concatenate([x[0, :64], x[2, 64:]])
    for index, expected in ((0, [x[2], x[1], x[0], zeros]), (2, [x[0], x[2], zeros, x[1]])):
        out = np.ones((6, 80), np.uint8)
        shuffle(x, out, index)
        np.testing.assert_array_equal(out, [*expected, zeros, mixed])


@pytest.mark.parametrize(("name", "pops", "fills"), [("v128int8_sparse", 1, 2), ("v256int8_sparse", 2, 3)])
def test_a_stream_fills_every_320_bytes_or_where_its_count_is_unknown(name, pops, fills):
    type, unaligned = getattr(aie, name), getattr(aie, f"{name}_unaligned")

    @aie.kernel
    def copy(source: ptr[unaligned], out: ptr[type], n: int32):
        stream = aie.sparse_vector_input_buffer_stream(source)
        for i in aie.unrolled(5):
            out[i] = stream.pop()
        for i in range(5, n, 3):
            for j in aie.unrolled(3):
                out[i + j] = stream.pop()

    assert len(re.findall(r"call .*fifo\.ld\.fill", copy.ir)) == fills + 3
    stream, out = records(14 * pops), np.zeros((14 * pops, 80), np.uint8)
    copy(stream, out, 14)
    np.testing.assert_array_equal(out, as_structs(stream))
