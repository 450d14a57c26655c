"""riscv32's instructions on the edge cases that the ISA manual spells out, and what the commands refuse."""

import json
import shutil

import pytest

from gisel.cli import main

LEAST, ALL = 1 << 31, (1 << 32) - 1
IDENTITY = "define i32 @f(i32 %a) #0 { ret i32 %a }\n"


@pytest.fixture
def gisel(tmp_path, capfd):
    def run(command, text, suffix="mir"):
        (path := tmp_path / f"in.{suffix}").write_text(text)
        return main([*command.split(), "-mtriple=riscv32", str(path)]), *capfd.readouterr()

    return run


def function(*lines, tables=""):
    body = "".join(f"    {line}\n" for line in ("liveins: $x10, $x11", *lines, "PseudoRET implicit $x10"))
    return f"---\nname: f\ntracksRegLiveness: true\n{tables}body: |\n  bb.0:\n{body}...\n"


@pytest.mark.parametrize(
    ("instruction", "a", "b", "result"),
    [
        ("DIV $x10, $x11", -7, 2, -3),
        ("REM $x10, $x11", -7, 2, -1),
        ("DIV $x10, $x11", -7, 0, -1),
        ("DIVU $x10, $x11", 7, 0, ALL),
        ("REM $x10, $x11", -7, 0, -7),
        ("REMU $x10, $x11", 7, 0, 7),
        ("DIV $x10, $x11", LEAST, -1, LEAST),
        ("REM $x10, $x11", LEAST, -1, 0),
        ("MULH $x10, $x11", -1, -1, 0),
        ("MULHU $x10, $x11", -1, -1, ALL - 1),
        ("MULHSU $x10, $x11", -1, -1, -1),
        ("SLL $x10, $x11", 1, 33, 2),
        ("SRA $x10, $x11", LEAST, -1, -1),
        ("SRL $x10, $x11", LEAST, 32, LEAST),
        ("SLTIU $x10, -1", ALL - 1, 0, 1),
        ("SLTI $x10, -1", 0, 0, 0),
        ("ADD $x0, $x11", 5, 6, 6),
        ("LUI 1048575", 0, 0, -4096),
        ("Select_GPR_Using_CC_GPR $x10, $x11, 4, $x10, $x11", -1, 1, 1),
    ],
)
def test_edge_case(gisel, instruction, a, b, result):
    _, output, _ = gisel(
        f"run --json --args={a & ALL},{b & ALL}", function("$x0 = ADDI $x0, 9", f"$x10 = {instruction}")
    )
    assert json.loads(output)["result"] == result & ALL


@pytest.mark.parametrize(("value", "word"), [("double 1.5", 0x3FF80000), ("i64 -4294967296", ALL)])
def test_a_constant_pool_is_read_through_both_parts_of_its_address(gisel, value, word):
    load = "$x10 = LW $x10, target-flags(riscv-lo) %const.0 + 4"
    pool = f"constants:\n  - id: 0\n    value: {value}\n    alignment: 8\n"
    text = function("$x10 = LUI target-flags(riscv-hi) %const.0 + 4", load, tables=pool)
    assert json.loads(gisel("run --json --args=0,0", text)[1])["result"] == word


@pytest.mark.parametrize(
    ("flags", "ir", "complaint"),
    [
        ("", "", "supported only with the feature 'm'"),
        ("", 'attributes #0 = { "target-features"="+i,-m" }', "supported only with the feature 'm'"),
        ("-mattr=+m,+f", "", "lacks the feature 'f'"),
        ("-mattr=-m", "", "cannot do without the feature 'm'"),
        ("-mattr=+m -filetype=asm", "", "has no assembly"),
        ("-mattr=+m", '!llvm.module.flags = !{!0}\n!0 = !{i32 1, !"target-abi", !"ilp32d"}', "the ABI ilp32d"),
    ],
)
def test_refusal(gisel, flags, ir, complaint):
    status, output, errors = gisel(flags, IDENTITY + ir, "ll")
    assert (status, output) == (1, "")
    assert complaint in errors


def test_the_ir_may_name_the_feature_and_the_pipeline_ends_in_mir(gisel):
    status, output, _ = gisel("", IDENTITY + 'attributes #0 = { "target-features"="+c,+m" }', "ll")
    assert status == 0
    assert "selected:        true" in output


def test_modf_stores_the_whole_part(gisel):
    text = """declare float @modff(float, ptr)
    define float @f(float %x) {
      %at = alloca float
      %fraction = call float @modff(float %x, ptr %at)
      %whole = load float, ptr %at
      %quotient = fdiv float %whole, %fraction
      ret float %quotient
    }"""
    assert int(gisel("run -O2 --function=f --args=-3.25", text, "ll")[1]) == 0x41400000  # 12.0


@pytest.mark.skipif(shutil.which("llc-22") is None, reason="llc-22 is not installed")
def test_llc_can_read_a_function_with_two_results_of_one_type(gisel):
    division = "%2:_(s32), %3:_(s32) = G_UDIVREM %0, %1"
    text = function("%0:_(s32) = COPY $x10", "%1:_(s32) = COPY $x11", division, "$x10 = COPY %3")
    assert "nothing to reduce" in gisel("reduce --compiler=llc-22 -mattr=+m", text)[2]


def test_a_function_of_halves_is_rounded_as_that_of_floats(gisel):
    # The exact angle lies just below a tie between two halves, and its float on the tie.
    constants = ("%0:_(s16) = G_CONSTANT i16 63", "%1:_(s16) = G_FCONSTANT half 2.0")
    text = function(*constants, "%2:_(s16) = G_FATAN2 %0, %1", "%3:_(s32) = G_ZEXT %2", "$x10 = COPY %3")
    assert [gisel(f"run {level} --args=0,0", text)[1] for level in ("", "-O2")] == ["32\n"] * 2
