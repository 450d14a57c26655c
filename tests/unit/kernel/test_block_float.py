"""bfp16 in kernels, and the examples, which check themselves."""

import re
import runpy
from pathlib import Path

import numpy as np
import pytest
from gisel.targets.aie2p import kernel as aie
from gisel.targets.aie2p.kernel import ptr

pytestmark = pytest.mark.filterwarnings("ignore")
EXAMPLES = Path(__file__).parents[3] / "examples"


@pytest.mark.parametrize(("name", "lines"), [("sparse_pass_through", 2), ("bfp16_matmul", 1), ("mul_elem", 10)])
def test_examples(name, lines, capsys):
    runpy.run_path(str(EXAMPLES / f"{name}.py"), run_name="__main__")
    assert len(capsys.readouterr().out.splitlines()) == lines


def test_the_exponent_splat_reaches_an_exponent_register():
    kernel = runpy.run_path(str(EXAMPLES / "bfp16_matmul.py"))["round_trip"]
    assert "<8 x i8> splat (i8 127)" in kernel.ir
    code = str(kernel.compile("instruction-select"))
    assert re.search(r"REG_SEQUENCE .*%subreg.sub_bfp16_e", code) and "expvec64" in code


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
