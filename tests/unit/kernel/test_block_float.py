"""bfp16 in kernels, and the examples, which check themselves."""

import re
import runpy

import numpy as np
import pytest
from checkout import EXAMPLES
from gisel.targets.aie2p import kernel as aie
from gisel.targets.aie2p.kernel import ptr

pytestmark = pytest.mark.filterwarnings("ignore")
CYCLES = r" \d+ cycles of the model"
POP = r".*vldb\.pop\.640\tqx.*\n"


@pytest.mark.parametrize(
    ("name", "printed"),
    [
        ("sparse_pass_through", rf"narrow: .*{CYCLES}.*\n{POP}wide: .*{CYCLES}.*\n{POP}{POP}"),
        ("bfp16_matmul", rf"16x32 by 32x24: .*\n.*{CYCLES}.*\n(.*vconv\.bfp16ebs8.*\n){{2}}.*vmac\.f.*\n"),
        ("mul_elem", rf"(aie2ps?: .*{CYCLES}\n){{10}}"),
    ],
    ids=["sparse_pass_through", "bfp16_matmul", "mul_elem"],
)
def test_examples(name, printed, capsys):
    runpy.run_path(str(EXAMPLES / f"{name}.py"), run_name="__main__")
    assert re.fullmatch(printed, capsys.readouterr().out)


def test_the_scheduled_matrix_multiply_agrees_with_numpy():
    """bfp16 holds small whole numbers exactly, so there is no tolerance."""
    example = runpy.run_path(str(EXAMPLES / "bfp16_matmul.py"))
    tiled, (a, bt) = example["tiled"], np.random.default_rng(0).integers(-127, 128, (2, 16, 24)).astype(np.float32)
    arguments = (tiled(a), tiled(bt), tiled(np.zeros((16, 16), np.float32)), 2, 3, 2)
    plain, optimized = (example["matmul"].run(*arguments, opt_level=level) for level in (0, 2))
    for outcome in (plain, optimized):
        np.testing.assert_array_equal(outcome.buffers[2], tiled(a @ bt.T))
    assert 0 < optimized.cycles < plain.cycles


def test_the_exponent_splat_reaches_an_exponent_register():
    kernel = runpy.run_path(str(EXAMPLES / "bfp16_matmul.py"))["round_trip"]
    assert "<8 x i8> splat (i8 127)" in kernel.ir
    code = str(kernel.compile("instruction-select"))
    assert re.search(r"REG_SEQUENCE .*%subreg.sub_bfp16_e", code) and "expvec64" in code

    assembly = kernel.to_assembly()
    words = re.findall(rf"movxm\t(r\d+), #{0x7F7F7F7F}\b", assembly)
    moves = re.findall(r"mov\te([lh])(\d+), (r\d+)", assembly)
    [factor] = re.findall(r"vmul\.f\tdm\d, ex\d+, ex(\d+)", assembly)
    assert sorted((half, number) for half, number, source in moves if source in words) == [("h", factor), ("l", factor)]


def test_blocks_from_memory_are_multiplied():
    @aie.kernel
    def product(source: ptr[aie.v64bfp16ebs8_unaligned], total: aie.v64accfloat) -> aie.v64accfloat:
        state = aie.fifo_state_t()
        aie.fifo_ld_reset(source, state)
        return aie.msc_8x8_8x8T(aie.fifo_ld_pop(source, state), aie.fifo_ld_pop(source, state), total)

    blocks = np.random.default_rng(0).integers(-128, 128, (2, 8, 9), np.int8)
    blocks[:, :, 0] = np.arange(120, 128)
    a, b = np.ldexp(blocks[:, :, 1:].astype(float), blocks[:, :, :1].astype(int) - 133)
    expected = (1 - a @ b.T).astype(np.float32)
    np.testing.assert_array_equal(product(blocks, np.ones(64, np.float32)), expected.ravel())


def test_blocks_of_sixteen_share_the_larger_exponent():
    @aie.kernel
    def convert(x: aie.v64accfloat, out: ptr[aie.v64bfp16ebs16]):
        out[0] = aie.to_v64bfp16ebs16(x)
        out[1] = aie.to_v64bfp16ebs16(aie.to_v64bfp16ebs8(x))

    out = np.zeros((2, 72), np.uint8)
    convert(np.tile(np.repeat(np.float32([1, 2]), 8), 4), out)
    assert out.tolist() == [([32] * 8 + [64] * 8) * 4 + [128] * 8] * 2
