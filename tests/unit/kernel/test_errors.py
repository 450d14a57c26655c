"""A mistake in a kernel is an error at its line of Python."""

import runpy

import numpy as np
import pytest
from gisel.targets.aie2p import kernel as aie

import gisel

HEADER = """from gisel.targets.aie2p.kernel import *
def helper(v):
    return v + v64int8(1)
@kernel
def f(p: ptr[v16int32], s: ptr[v128int8_sparse_unaligned], n: int32):
"""
# The last line is the one at fault.
MISTAKES = {
    "p[0] = v32int16(1)": "what is stored through ptr[v16int32] must be v16int32, not v32int16",
    "x = 1\nx = p[0] + v32int16(1)": "'+' needs values of one type, not v16int32 and v32int16",
    "x = n + 0.5": "must be int32, not Python's float",
    "x = int8(200)": "200 does not fit int8",
    "x = p[0] << 32": "v16int32 cannot be shifted by 32",
    "x = n % 0": "division by zero",
    "if n: globals()['x'] = n": "a kernel assigns only to its names",
    "x = float32(10**400)": "does not fit float32",
    "x = n ** 2": "int32 has no '**'",
    "x = len(n)": "int32 has no length",
    "x = p[0:2]": "ptr[v16int32] cannot be sliced",
    "x = p[0]\nx[:8] = x": "this slice of v16int32 must be v8int32, not v16int32",
    "x = select(p[0] > 0, v32int16(1), 0)": "v16bool_ cannot choose between lanes of v32int16",
    "x = n / 2": "int32 has no '/'",
    "x = p[0][16]": "v16int32 has no lane 16",
    "x = p[1.5]": "an offset must be an integer",
    "x = p[0].view(v32int8)": "cannot view v16int32 as v32int8",
    "x = 1 if n else 2": "this int32 is not known until the kernel runs",
    "x = [1, 2][n]": "a Python number is needed here",
    "x = s[0]": "ptr[v128int8_sparse_unaligned] cannot be indexed",
    "x = mul_elem(v16int8(1), v16int8(1))": "mul_elem cannot multiply v16int8",
    "x = mul_elem(p[0], v16float(1))": "the second factor of mul_elem must be v16int32, not v16float",
    "x = extract_sparse_data(v256int8_sparse())": "needs a narrow sparse vector, not v256int8_sparse",
    "x = extract_v32int16(v128int8_sparse())": "must be v64int16_sparse, not v128int8_sparse",
    "x = concat(v128int8_sparse(), v64int16_sparse())": "the hi of v256int8_sparse must be v128int8_sparse",
    "x = v128int8_sparse().maks": "has no field 'maks'; did you mean 'mask'?",
    "x = fifo_ld_pop(s + 1, fifo_state_t())": "so it must be a variable",
    "x = fifo_ld_pop(n, fifo_state_t())": "fifo_ld_pop cannot read through int32",
    "x = builtins.vshuffle(p[0], p[1])": "takes 3 arguments (v16int32, v16int32, uint32), not 2",
    "x = builtins.vshuffle(p[0], v16acc32(), 1)": "argument 2 of __builtin_aie2p_vshuffle must be v16int32",
    "x = builtins.vshufle": "did you mean 'vshuffle'?",
    "x = srs(v32int8, p[0])": "srs does not convert between v32int8 and v16int32",
    "if p[0] > 0: pass": "a condition must be a scalar",
    "if n: x = n\np[x] = 0": "'x' has no value here",
    "x = 0\nfor i in range(n): x = p[i]": "'x', which the loop carries, must be int32, not v16int32",
    "x = []\nfor i in range(n): x.append(i)": "'x' must keep its type and length through the loop",
    "for i in range(0, 9, n): pass": "the step of range() must be a Python integer",
    "with n: pass": "a kernel cannot have this statement",
    "x = (y := n)": "a kernel cannot use ':='",
    "return n": "must declare its type",
    "x = misspelt": "NameError: name 'misspelt' is not defined",
}


def error_of(tmp_path, text, **saved):
    path = tmp_path / "mine.py"
    path.write_text(text, **saved)
    with pytest.raises(gisel.Error) as caught:
        runpy.run_path(str(path))
    return str(caught.value).removeprefix(f"{path}:")


@pytest.mark.parametrize("body", MISTAKES)
def test_mistakes(tmp_path, body):
    lines = body.split("\n")
    error = error_of(tmp_path, HEADER + "".join(f"    {line}\n" for line in lines))
    assert error.startswith(f"{5 + len(lines)}:") and MISTAKES[body] in error
    assert error.split("\n")[1].strip() == lines[-1]


def test_the_column_is_that_of_the_expression_however_the_file_is_saved(tmp_path):
    text = HEADER + "    é = n + int8(n) * 300  # à\n"
    assert error_of(tmp_path, text, encoding="utf-8-sig", newline="\r\n").startswith("6:13: error: 300 does not fit")


def test_a_mistake_in_a_helper_is_at_the_helpers_line(tmp_path):
    assert error_of(tmp_path, HEADER + "    helper(p[0])\n").startswith("3:12: error: '+' needs")


@pytest.mark.parametrize(
    ("definition", "error"),
    [
        ("def f(n: int): pass", "3:7: error: 'n' needs a kernel type"),
        ("def f(v: v64bfp16ebs8): pass", "3:7: error: 'v' cannot be v64bfp16ebs8; pass a ptr[v64bfp16ebs8]"),
        ("def f(n: int32) -> int32:\n if n: return 1", "3:1: error: 'f' can end without returning its int32"),
    ],
)
def test_wrong_signatures(tmp_path, definition, error):
    assert error_of(tmp_path, f"from gisel.targets.aie2p.kernel import *\n@kernel\n{definition}\n").startswith(error)


def test_what_only_the_other_core_has():
    @aie.kernel
    def convert(x: aie.v64accfloat):
        aie.to_v64bfp16ebs8(x)

    with pytest.raises(gisel.Error, match=r"test_errors.py:\d+:9: error: aie2ps has no builtin v64accfloat_to"):
        convert.for_target("aie2ps")


def test_wrong_arguments():
    @aie.kernel
    def copy(source: aie.ptr[aie.int16], out: aie.ptr[aie.int16], n: aie.uint8):
        out[0] = source[n]

    good = np.arange(4, dtype=np.int16)
    for arguments, error in [
        ((good, good.copy()), "missing a required argument: 'n'"),
        ((good.astype(int), good, 1), "'source' is ptr.int16., so it needs an array of int16, not one of int64"),
        (([1], good, 1), "not Python's list"),
        ((good, good.copy(), -1), "'n' must be uint8"),
        ((good, good.copy(), 2.0), "'n' must be uint8: 2.0 is not an integer"),
        ((good, good[1:], 2), "'out', which overlaps 'source'"),
        ((good, np.frombuffer(bytes(8), np.int16), 2), "'out', which is read-only"),
    ]:
        with pytest.raises(gisel.Error, match=error):
            copy(*arguments)
    with pytest.raises(gisel.Error, match="opt_level must be"):
        copy.run(good, good, n=1, opt_level="2")
    assert good.tolist() == [0, 1, 2, 3]
