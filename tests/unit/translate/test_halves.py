"""`half` has the values of NumPy's float16, though MIR's 16-bit floats are bfloats."""

import numpy as np
import pytest

import gisel

EDGES = [0, -0.0, 1, 1.5, -2049, 65504, 65519.9, 65520, 2.0**-14, 2.0**-24, 2.0**-25, 3 * 2.0**-25, np.inf, np.nan]
TIES = [1 + 2.0**-11, 1 + 3 * 2.0**-11, 1 + 2.0**-11 + 2.0**-40, 2.0**-14 - 2.0**-25, 1e-30, -1e30]
IR_TYPES = {"float16": "half", "float32": "float", "float64": "double", "int32": "i32"}


def inputs(dtype, seed):
    draw = np.random.default_rng(seed)
    drawn = draw.normal(size=44) * 2.0 ** draw.integers(-26, 18, 44)
    return draw.permutation(np.concatenate([EDGES, TIES, drawn])).astype(dtype)


# `S` is the inputs' type and `R` the result's.
CASES = {
    "fpext S %a to R": ("float16", lambda a, b: a.astype("f4")),
    "fpext S %b to R": ("float16", lambda a, b: b.astype("f8")),
    "fptrunc S %a to R": ("float32", lambda a, b: a.astype("f2")),
    "fptrunc S %b to R": ("float64", lambda a, b: b.astype("f2")),
    "sitofp S %a to R": ("int32", lambda a, b: a.astype("f2")),
    "fadd S %a, %b": ("float16", lambda a, b: a + b),
    "fmul S %a, %b": ("float16", lambda a, b: a * b),
    "fneg S %a": ("float16", lambda a, b: -a),
    "call S @llvm.floor(S %a)": ("float16", lambda a, b: np.floor(a)),
    "call S @llvm.fmuladd(S %a, S %b, S %a)": ("float16", lambda a, b: (a.astype("f8") * b + a).astype("f2")),
}


@pytest.mark.parametrize("lanes", [1, 4])
@pytest.mark.parametrize("operation", CASES)
@np.errstate(all="ignore")
def test_values_are_numpys(operation, lanes):
    dtype, function = CASES[operation]
    a, b = inputs(dtype, 0), inputs(dtype, 1)
    wanted = function(a, b)
    source, result = (IR_TYPES[x.dtype.name] for x in (a, wanted))
    if lanes > 1:
        source, result = f"<{lanes} x {source}>", f"<{lanes} x {result}>"
    body = f"%a = load S, ptr %x\n%b = load S, ptr %y\n%r = {operation}\nstore R %r, ptr %z"
    ir = f"define void @f(ptr %x, ptr %y, ptr %z) {{\n{body.replace('S', source).replace('R', result)}\nret void }}"
    samples = list(zip(*(x.reshape(-1, lanes) for x in (a, b, np.zeros_like(wanted))), strict=True))
    found = np.concatenate([outcome.buffers[2] for outcome in gisel.parse(ir).run().call_each("f", samples)])
    np.testing.assert_array_equal(found, wanted)


@pytest.mark.parametrize("level", [0, 2])
def test_a_branch_on_a_comparison_with_a_constant(level):
    ir = """define i32 @f(i32 %bits) {
      %low = trunc i32 %bits to i16
      %h = bitcast i16 %low to half
      %is_more = fcmp ogt half %h, 1.5
      br i1 %is_more, label %yes, label %no
    yes: ret i32 1
    no: ret i32 0
    }"""
    halves = np.array([1.5, 1.501, np.inf, np.nan, -2], np.float16)
    outcomes = gisel.parse(ir).run(opt_level=level).call_each("f", [(int(x),) for x in halves.view(np.uint16)])
    assert [outcome.result for outcome in outcomes] == [0, 1, 1, 0, 0]
