"""How IR is recognised and read, and what is said of IR that is invalid or not supported."""

import subprocess
import sys

import pytest
from checkout import ROOT
from llvmlite import binding

import gisel

SUM = "; Adds.\ndefine i32 @f(i32 %a, i32 %b) {\nentry:\n  %sum = add i32 %a, %b\n  ret i32 %sum\n}\n"


def python(*words, given=b""):
    return subprocess.run([sys.executable, *words], input=given, capture_output=True, cwd=ROOT, check=True).stdout


def in_function(*lines, before=""):
    """The first of the lines is line 3."""
    return "\n".join([before, "define void @f(i32 %a, ptr %p) {", *lines, "ret void", "}"])


def mul_elem(factor, product, is_float):
    return f"%b = call <16 x {product}> @aievec.mul_elem({f'<16 x {factor}> undef, ' * 2}i32 {is_float})"


def test_text_and_bitcode_give_the_same_from_a_file_and_from_a_pipe(tmp_path):
    wanted = str(gisel.parse(SUM))
    assert "G_ADD" in wanted
    saved = b"\xef\xbb\xbf" + SUM.replace("Adds", "Añade").replace("\n", " \r\n").encode()
    for name, data in (("x.ll", saved), ("x.bc", binding.parse_assembly(SUM).as_bitcode())):
        (tmp_path / name).write_bytes(data)
        assert str(gisel.load(tmp_path / name)) == wanted
        assert python("-m", "gisel", "-stop-after=irtranslator", given=data).decode() == wanted


def test_cut_bitcode_is_an_error(tmp_path):
    (tmp_path / "x.bc").write_bytes(binding.parse_assembly(SUM).as_bitcode()[:200])
    with pytest.raises(gisel.Error, match=r"x\.bc:1:1: error: invalid bitcode"):
        gisel.load(tmp_path / "x.bc")


def test_the_output_reads_back_and_needs_no_llvmlite_then():
    script = "import gisel, sys; print(gisel.parse(sys.stdin.read()).run(), 'llvmlite' in sys.modules)"
    output = python("-c", script, given=str(gisel.parse(SUM)).encode()).decode()
    assert "= ADD" in output and output.endswith("False\n")


def test_the_files_triple_chooses_the_target():
    assert gisel.parse(f'target triple = "aie2ps-none-unknown-elf"\n{SUM}').target == "aie2ps"


def test_an_alias_of_a_function_is_read():
    assert gisel.parse(f"@other = alias i32 (i32, i32), ptr @f\n{SUM}").function_names == ["f"]


@pytest.mark.parametrize(
    ("ir", "line", "words"),
    [
        (in_function("%b = add i32 %a, %c"), 3, "use of undefined value '%c'"),
        (in_function("%b = add i32 %a, 1", "%c = add i32 %a, %d", "%d = add i32 %b, 1"), 4, "does not dominate"),
        (in_function("%b = addd i32 %a, 1"), 3, "expected instruction opcode"),
        (in_function("%b = call i32 @llvm.aie2p.clbb(i32 %a)"), 3, "did you mean 'llvm.aie2p.clb'"),
        (in_function("%b = call i32 @llvm.aie2p.clb(i32 %a, i32 %a)"), 3, "takes 1 argument, not 2"),
        (in_function('%b = call i32 asm "", "=r"()'), 3, "a result with no tied input"),
        (in_function('call void asm "", "{r0}"(i32 %a)'), 3, "names a register"),
        (in_function('%b = call i8 asm "", "=r,0"(i32 %a)'), 3, "values of different types"),
        (in_function("%b = call i1 @llvm.is.fpclass(half 1.0, i32 3)"), 3, "of half is not supported"),
        (in_function("%b = atomicrmw fadd ptr %p, half 1.0 monotonic"), 3, "of half is not supported"),
        (in_function(mul_elem("half", "float", 1)), 3, "does not take half"),
        (in_function(mul_elem("i32", "i32", 1)), 3, "is 1, but the call has integers"),
        (in_function(mul_elem("float", "i64", 0)), 3, "is 0, but the call has floats"),
        (in_function("", 'call void asm "nop", ""()'), 4, "inline assembly is not supported"),
        (in_function("%v = load <vscale x 4 x i32>, ptr %p"), 3, "scalable vectors are not supported"),
        (in_function("store i32 1, ptr @t", before="@t = thread_local global i32 0"), 3, "thread-local"),
        (in_function("%v = load [99999999 x i8], ptr %p"), 3, "limit of 65536 members"),
        (in_function(before='target datalayout = "e-p:64:64"'), 1, "disagree on the layout of ptr"),
        (in_function(before='target datalayout = "E-p:32:32"'), 1, "disagree on the byte order"),
        (in_function(before=f"%deep = type {'{' * 999}{'}' * 999}"), 0, "deeper than the limit"),
        (
            "declare i32 @p(...)\ndefine void @f() personality ptr @p {\n"
            "  invoke void @f() to label %a unwind label %b\na: ret void\nb: landingpad i32 cleanup\nret void }",
            3,
            "exception handling ('invoke') is not supported",
        ),
    ],
    ids=lambda value: str(value)[:30],
)
def test_an_error_has_its_line_and_its_cause(ir, line, words):
    with pytest.raises(gisel.Error) as caught:
        gisel.parse(ir, name="x.ll")
    assert words in caught.value.message
    assert caught.value.line == line


def test_the_machine_verifier_blames_the_line_of_the_ir():
    ir = in_function("; A comment.", "%b = add i32 %a, 1", "%c = call i32 @llvm.aie2p.clb(i8 1)")
    with pytest.raises(gisel.Error) as caught:
        gisel.parse(ir).run()
    assert caught.value.line == 5
