"""Whole modules of IR, run as they are translated and as they are selected."""

import numpy as np
import pytest
from llvmlite import binding

import gisel
from gisel.cli import main

WORDS = ", ".join(f"i32 %a{n}" for n in range(7))

# Each has a function `f`, its arguments and its result.
PROGRAMS = {
    "arguments go by the signature": (
        """define i64 @f(i8 signext %a, ptr %p, i64 %b, double %c, i20 %d) {
          %x = sext i8 %a to i64
          %y = load i64, ptr %p
          %z = fptosi double %c to i64
          %w = zext i20 %d to i64
          %s = add i64 %x, %y
          %t = add i64 %b, %z
          %u = add i64 %s, %t
          %r = add i64 %u, %w
          ret i64 %r
        }""",
        (-3, np.array([100], np.int64), 1 << 40, 2.0**33, 7),
        (1 << 40) + (1 << 33) + 104,
    ),
    "a narrow result has no garbage": ("define i8 @f(i8 %a) {\n%r = add i8 %a, 200\nret i8 %r\n}", (100,), 44),
    "a tail call swaps its stack arguments": (
        f"""define i32 @f({WORDS}, i32 %x, i32 %y) {{
          %r = tail call i32 @difference({WORDS}, i32 %y, i32 %x)
          ret i32 %r
        }}
        define i32 @difference({WORDS}, i32 %x, i32 %y) {{
          %r = sub i32 %x, %y
          ret i32 %r
        }}""",
        (*range(7), 8, 50),
        42,
    ),
    "a tail call of the runtime": (
        "declare float @sqrtf(float)\n"
        "define float @f(float %x) {\n%r = tail call float @sqrtf(float %x)\nret float %r\n}",
        (16.0,),
        0x40800000,
    ),
    "a tail call's result is dropped": (
        "define i32 @g() {\nret i32 1\n}\ndefine void @f() {\n%r = tail call i32 @g()\nret void\n}",
        (),
        None,
    ),
    "tail calls do not nest": (
        """define i32 @f(i32 %n, i32 %sum) {
          %done = icmp eq i32 %n, 0
          br i1 %done, label %end, label %more
        more:
          %m = sub i32 %n, 1
          %s = add i32 %sum, %n
          %r = musttail call i32 @f(i32 %m, i32 %s)
          ret i32 %r
        end:
          ret i32 %sum
        }""",
        (150, 0),
        11325,
    ),
    "byval is a copy": (
        """define i32 @bump(ptr byval(i32) align 4 %p) {
          %old = load i32, ptr %p
          store i32 0, ptr %p
          ret i32 %old
        }
        define i32 @f(ptr %p) {
          %a = call i32 @bump(ptr byval(i32) align 4 %p)
          %b = call i32 @bump(ptr byval(i32) align 4 %p)
          %r = add i32 %a, %b
          ret i32 %r
        }""",
        (np.array([21], np.int32),),
        42,
    ),
    "a result too large for registers": (
        """define [16 x i8] @g([16 x i8] %s) {
          %r = insertvalue [16 x i8] %s, i8 -1, 15
          ret [16 x i8] %r
        }
        define [16 x i8] @f([16 x i8] %s) {
          %r = tail call [16 x i8] @g([16 x i8] %s)
          ret [16 x i8] %r
        }""",
        (np.arange(16, dtype=np.uint8),),
        int.from_bytes(bytes([*range(15), 255]), "little"),
    ),
    "variable arguments of each alignment": (
        """declare void @llvm.va_start(ptr)
        declare void @llvm.va_copy(ptr, ptr)
        define i32 @g(i32 %named, ...) {
          %list = alloca ptr
          %copy = alloca ptr
          call void @llvm.va_start(ptr %list)
          %a = va_arg ptr %list, i32
          call void @llvm.va_copy(ptr %copy, ptr %list)
          %skipped = va_arg ptr %list, <8 x i32>
          %pair = va_arg ptr %list, { i8, i64 }
          %v = va_arg ptr %copy, <8 x i32>
          %b = extractelement <8 x i32> %v, i32 7
          %wide = extractvalue { i8, i64 } %pair, 1
          %high = lshr i64 %wide, 32
          %c = trunc i64 %high to i32
          %s = add i32 %a, %b
          %r = add i32 %s, %c
          ret i32 %r
        }
        define i32 @f(<8 x i32> %v) {
          %r = call i32 (i32, ...) @g(i32 0, i32 100, <8 x i32> %v, { i8, i64 } { i8 1, i64 u0x1400000000 })
          ret i32 %r
        }""",
        (np.arange(8, dtype=np.int32),),
        127,
    ),
    "a callee gives back what it allocates": (
        """define ptr @g(i32 %n) {
          %p = alloca i8, i32 %n
          ret ptr %p
        }
        define i1 @f(i32 %n) {
          %p = call ptr @g(i32 %n)
          %q = call ptr @g(i32 %n)
          %r = icmp eq ptr %p, %q
          ret i1 %r
        }""",
        (100,),
        1,
    ),
    "relocations, aliases and function pointers": (
        """@text = constant [3 x i8] c"abc"
        @last = alias i8, getelementptr (i8, ptr @text, i32 2)
        @twice = alias i32 (ptr), ptr @doubled
        @table = global { ptr, ptr } { ptr @twice, ptr @last }
        define i32 @doubled(ptr %p) {
          %c = load i8, ptr %p
          %w = zext i8 %c to i32
          %r = shl i32 %w, 1
          ret i32 %r
        }
        define i32 @f() {
          %to = load ptr, ptr @table
          %p = load ptr, ptr getelementptr (i8, ptr @table, i32 4)
          %r = tail call i32 %to(ptr %p)
          ret i32 %r
        }""",
        (),
        2 * ord("c"),
    ),
    "an absent weak symbol is null": (
        "declare extern_weak void @g()\ndefine ptr @f() {\nret ptr @g\n}",
        (),
        0,
    ),
    "a function of libm without an opcode": (
        "declare float @hypotf(float, float)\n"
        "define float @f(float %x) {\n%r = call float @hypotf(float %x, float 4.0)\nret float %r\n}",
        (3.0,),
        0x40A00000,
    ),
    "constructors run by priority": (
        """@v = global i32 1
        @llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [
          { i32, ptr, ptr } { i32 256, ptr @add, ptr null }, { i32, ptr, ptr } { i32 255, ptr @set, ptr null }]
        define void @set() {
          store i32 40, ptr @v
          ret void
        }
        define void @add() {
          %old = atomicrmw add ptr @v, i32 2 monotonic
          ret void
        }
        define i32 @f() {
          %r = load i32, ptr @v
          ret i32 %r
        }""",
        (),
        42,
    ),
}


@pytest.mark.parametrize("stage", ["translated", "aie2p -O0", "aie2ps -O2"])
@pytest.mark.parametrize("name", PROGRAMS)
def test_results(name, stage):
    text, arguments, expected = PROGRAMS[name]
    triple, _, level = stage.partition(" -O")
    program = gisel.parse(text, triple).run(opt_level=int(level)) if level else gisel.parse(text, "aie2p")
    outcome = program.call("f", *arguments)
    assert (outcome.result, outcome.warnings) == (expected, [])


@pytest.mark.parametrize(
    "name", ["a tail call of the runtime", "variable arguments of each alignment", "byval is a copy"]
)
def test_every_pass_keeps_the_values(name):
    verdict = gisel.parse(PROGRAMS[name][0], "aie2p").check(samples=32)[-1]
    assert verdict.verdict == "equal", str(verdict)


def text(string):
    return np.frombuffer(string.encode() + b"\0", np.uint8)


@pytest.mark.parametrize(
    ("call", "first", "second", "expected"),
    [
        ("strlen(ptr %a)", "four", "", 4),
        ("strcmp(ptr %a, ptr %b)", "ab", "ab", 0),
        ("strcmp(ptr %a, ptr %b)", "ac", "abz", 1),
        ("strncmp(ptr %a, ptr %b, i32 2)", "abx", "aby", 0),
        ("memcmp(ptr %a, ptr %b, i32 3)", "a\0b", "a\0c", 2**32 - 1),
        ("bcmp(ptr %a, ptr %b, i32 0)", "a", "b", 0),
    ],
)
def test_string_routines(call, first, second, expected):
    declared = f"declare i32 @{call.partition('(')[0]}()"
    program = gisel.parse(f"{declared}\ndefine i32 @f(ptr %a, ptr %b) {{\n%r = call i32 @{call}\nret i32 %r\n}}")
    assert program.call("f", text(first), text(second)).result == expected


def test_memchr_finds_the_first_or_none():
    program = gisel.parse(
        "declare ptr @memchr(ptr, i32, i32)\n"
        "define ptr @f(ptr %a, i32 %c) {\n%r = call ptr @memchr(ptr %a, i32 %c, i32 4)\nret ptr %r\n}"
    )
    a, b, e = (each.result for each in program.call_each("f", [(text("abbde"), ord(c)) for c in "abe"]))
    assert (b - a, e) == (1, 0)


def test_a_long_chain_of_initializers():
    links = "".join(f"@n{n} = global ptr @n{n + 1}\n" for n in range(1200))
    program = gisel.parse(
        f"{links}@n1200 = global ptr null\ndefine ptr @f() {{\n%r = load ptr, ptr @n0\nret ptr %r\n}}"
    )
    assert program.call("f").result


def test_a_call_that_does_nothing_is_named():
    program = gisel.parse("declare void @absent()\ndefine void @f() {\ncall void @absent()\nret void\n}")
    assert "'absent', which is not defined" in program.call("f").warnings[0]


@pytest.mark.parametrize(
    ("module", "arguments", "message"),
    [
        (
            "@c = constant i32 1\ndefine void @f() {\nstore i32 0, ptr @c\nret void\n}",
            (),
            "3:1: .*stores to a constant",
        ),
        ("define void @f(i32 %a, ptr %b) {\nret void\n}", (1,), r"takes 2 arguments \(%a, %b\), not 1"),
        (
            "declare i32 @__rare(i32)\ndefine i32 @f() {\n%r = call i32 @__rare(i32 1)\nret i32 %r\n}",
            (),
            "the runtime routine '__rare' is not emulated",
        ),
        ("define void @f(i8 %a) {\nret void\n}", (256,), "does not fit the 8 bits of %a"),
        ("define void @f(i32 %a) {\nret void\n}", (1.5,), "%a is no floating-point parameter"),
        (
            "define void @f(ptr byval(i32) %p) {\nmusttail call void @f(ptr byval(i32) %p)\nret void\n}",
            (0,),
            "2:1: .*'musttail' call cannot be made a jump",
        ),
    ],
)
def test_errors(module, arguments, message):
    with pytest.raises(gisel.Error, match=message):
        gisel.parse(module).call("f", *arguments)


def test_printed_mir_keeps_its_globals_and_signatures():
    for name in ("relocations, aliases and function pointers", "arguments go by the signature"):
        module, arguments, expected = PROGRAMS[name]
        printed = str(gisel.parse(module, "aie2p").run())
        assert gisel.parse(printed, "aie2p", name="printed.mir").call("f", *arguments).result == expected


def test_the_commands_take_bitcode(tmp_path, capsys):
    module, path = PROGRAMS["a narrow result has no garbage"][0], tmp_path / "f.bc"
    path.write_bytes(binding.parse_assembly(module).as_bitcode())
    assert main(["run", "-O2", str(path), "--args=100"]) == main(["check", "--samples=16", str(path)]) == 0
    assert capsys.readouterr().out.startswith("44\nf: equal")


def verdict_on(tmp_path, capsys, module, old, new):
    """That of a translated module against itself with one change."""
    before = str(gisel.parse(module, "aie2p"))
    head, _, body = before.partition("body:")
    assert old in body
    (tmp_path / "a.mir").write_text(before)
    (tmp_path / "b.mir").write_text(f"{head}body:{body.replace(old, new)}")
    main(["check", "-mtriple=aie2p", "--samples=32", str(tmp_path / "a.mir"), str(tmp_path / "b.mir")])
    return capsys.readouterr().out.split()[1]


@pytest.mark.parametrize("kind", ["call", "tail call"])
def test_check_sees_the_stack_arguments_of_an_unknown_call(tmp_path, capsys, kind):
    module = f"""declare void @g([8 x i32], i32)
        define void @f([8 x i32] %full, i32 %last) {{
          {kind} void @g([8 x i32] %full, i32 12345)
          ret void
        }}"""
    assert verdict_on(tmp_path, capsys, module, "12345", "12345") == "equal"
    assert verdict_on(tmp_path, capsys, module, "12345", "12346") == "differs"


def test_check_does_not_take_a_variable_to_keep_its_initial_value(tmp_path, capsys):
    module = "@v = global i32 0\ndefine i32 @f(i32 %a) {\n%v = load i32, ptr @v\n%r = add i32 %a, %v\nret i32 %r\n}"
    assert verdict_on(tmp_path, capsys, module, "G_ADD", "G_SUB") == "differs"
    assert verdict_on(tmp_path, capsys, module.replace("global", "constant"), "G_ADD", "G_SUB") == "equal"


@pytest.mark.parametrize(("argument", "verdict"), [("$r1", "equal"), ("$r2", "differs")])
def test_check_lines_of_an_ir_test_may_list_the_frame_and_end_in_a_tail_call(tmp_path, capsys, argument, verdict):
    (path := tmp_path / "test.ll").write_text(f"""; RUN: llc -mtriple=aie2p -O0 %s -o - | FileCheck %s
        declare i32 @g(i32)
        define i32 @f(i32 %a, i32 %b) {{
          ; CHECK-LABEL: name: f
          ; CHECK: fixedStack:
          ; CHECK-NEXT: bb.1:
          ; CHECK-NEXT: liveins: $r1, $r2
          ; CHECK-NEXT: $r1 = COPY {argument}
          ; CHECK-NEXT: PseudoJ_TCO_jump_imm @g, csr_aie2p, implicit $r1
          %r = call i32 @g(i32 %a)
          ret i32 %r
        }}""")
    main(["check", "--expected", "--samples=16", str(path)])
    assert capsys.readouterr().out.split()[1] == verdict
