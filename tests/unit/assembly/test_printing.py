import json
import random
import re

import pytest
from assembly_text import RETURN, SLOTS, read
from gisel.targets.aie2p.kernel import int32, kernel
from mir_text import function

import gisel
from gisel.assembly import Printer
from gisel.mir.data import prioritized
from gisel.registry import find_target


def printed(ir, level=2):
    return gisel.parse(ir).run(opt_level=level).to_assembly()


def lines(text):
    return [" ".join(line.split()) for line in text.split("\n")]


def has_run(text, *wanted):
    return "\n".join(["", *wanted, ""]) in "\n".join(lines(text))


def reprinted(text):
    module = read(text)
    return Printer(module, find_target("aie2p")).function(module.functions[0])


def test_bundles_and_delay_slots():
    text = reprinted(f"f: mova r1, #-2; nopb; nops; nopxm; nopv\nnopa; ret lr\nmov r0, r1\n{SLOTS[4:]}")
    assert has_run(
        text,
        *("f: // @f", "// %bb.0:", "mova r1, #-2; nopb ; nops ; nopxm ; nopv", "nopa ; ret lr"),
        *("mov r0, r1 // Delay Slot 5", *(f"nop // Delay Slot {slot}" for slot in (4, 3, 2, 1))),
        *(".Lfunc_end0:", ".size f, .Lfunc_end0-f"),
    )


def test_nested_loops_are_commented():
    text = reprinted(f"f: nop\nrow: nop\ncell: jz r0, #cell\n{SLOTS}next: jz r1, #row\n{SLOTS}{RETURN}")
    assert has_run(text, ".LBB0_1: // %row", "// =>This Loop Header: Depth=1", "// Child Loop BB0_2 Depth 2")
    assert has_run(text, ".LBB0_2: // %cell", "// Parent Loop BB0_1 Depth=1", "// => This Inner Loop Header: Depth=2")
    assert has_run(text, "// %bb.3: // %next", "// in Loop: Header=BB0_1 Depth=1")


def test_comments_of_deeply_nested_loops_take_linear_space():
    heads = "".join(f"h{depth}: nop\n" for depth in range(400))
    text = reprinted(f"f: {heads}" + "".join(f"jz r0, #h{depth}\n{SLOTS}" for depth in reversed(range(400))) + RETURN)
    assert "Inner Loop Header: Depth=400" in text
    assert text.count("Loop") < 4 * 400


def test_a_spill_is_commented():
    text = printed("declare void @g()\ndefine void @f() {\n call void @g()\n ret void\n}")
    assert "// 4-byte Folded Spill" in text
    assert "// 4-byte Folded Reload" in text


VARIABLES = r"""
$shared = comdat any
$kept = comdat nodeduplicate
@plain = hidden global [2 x i16] [i16 -1, i16 2], align 8
@zeros = internal global [100 x i32] zeroinitializer
@text = private constant [4 x i8] c"a\22\0A\00"
@shared = linkonce_odr global i64 4294967298, comdat
@kept = global i8 1, comdat
@common = common global i32 0
@missing = extern_weak global i32
@outside = external global i32
@inlined = available_externally global i32 1
@pointers = constant { i8, ptr, ptr } { i8 3, ptr getelementptr (i8, ptr @text, i32 -1), ptr @missing }
@fixed = constant i8 1, section ".bank.a"
@free = global i8 1, section ".bank.a"
@other = weak alias i16, getelementptr (i8, ptr @plain, i32 2)
@llvm.used = appending global [1 x ptr] [ptr @text], section "llvm.metadata"
@llvm.global_ctors = appending global [2 x { i32, ptr, ptr }] [
  { i32, ptr, ptr } { i32 65535, ptr @late, ptr @shared }, { i32, ptr, ptr } { i32 7, ptr @early, ptr null }]
define linkonce_odr void @late() comdat($shared) { ret void }
define internal void @early() section ".text.boot" align 64 { ret void }
"""


def test_sections_linkage_and_contents():
    text = printed(VARIABLES)
    for wanted in (
        ['.section .data.align.8,"aw",@progbits', ".globl plain", ".hidden plain", ".p2align 3", "plain:"],
        ["plain:", ".short 65535", ".short 2", ".size plain, 4"],
        ['.section .bss.align.4,"aw",@nobits', ".p2align 2", "zeros:", ".space 400"],
        ['.section .rodata,"a",@progbits', ".Ltext:", r'.asciz "a\"\n"'],
        ['.section .data.shared,"awG",@progbits,shared,comdat', ".weak shared", ".p2align 2", "shared:", ".word 2"],
        ['.section .data.align.1,"aw",@progbits', ".globl kept"],
        [".comm common,4,4"],
        ["pointers:", ".word 3", ".word .Ltext-1", ".word missing"],
        ['.section .bank.a,"aw",@progbits', ".globl fixed"],
        [".weak missing", ".weak other", ".set other, plain+2"],
        ['.section .init_array,"awG",@init_array,shared,comdat', ".p2align 2", ".word late"],
        ['.section .text.late,"axG",@progbits,shared,comdat', ".weak late // -- Begin function late"],
        ['.section .text.boot,"ax",@progbits', ".p2align 6 // -- Begin function early"],
    ):
        assert has_run(text, *wanted), wanted
    assert not [name for name in ("outside", "inlined", "llvm") if name in text]
    assert prioritized(read(text).globals["llvm.global_ctors"]) == [(7, "early", ""), (65535, "late", "")]


@pytest.mark.parametrize("bits", [8, 16, 32])
def test_any_contents_read_back(bits):
    rng = random.Random(bits)
    runs = [[0] * rng.randrange(90) + [rng.getrandbits(rng.choice([3, bits])) for _ in range(5)] for _ in range(40)]
    values = [value for run in runs for value in run]
    text = printed(f"@v = global [{len(values)} x i{bits}] [{', '.join(f'i{bits} {each}' for each in values)}]")
    assert read(text).globals["v"].initial == b"".join(each.to_bytes(bits // 8, "little") for each in values)


NAMES = ["r0", "nop", ".", "a b", "7up", 'q"\\', "x\n\tret lr", "x\r.word 1", "a;nop//", "é\u2028", "a=b", "/*", "a-1"]


def in_ir(name):
    return '"' + "".join(f"\\{byte:02X}" for byte in name.encode()) + '"'


@pytest.mark.parametrize("name", NAMES, ids=json.dumps)
def test_a_name_stays_a_name(name):
    def module(variable, function):
        return f"""
            ${in_ir(variable)} = comdat any
            @{in_ir(variable)} = global i32 41, section {in_ir(variable)}, comdat
            define i32 @{in_ir(function)}() {{
            {in_ir(variable)}:
              %v = load i32, ptr @{in_ir(variable)}
              ret i32 %v
            }}"""

    program = gisel.parse(module(name, name + "f"), name=name).run()
    assert program.call(name + "f").result == 41
    assert len(program.to_assembly().splitlines()) == len(printed(module("g", "f")).splitlines())
    assert set(read(program.to_assembly()).globals) == {name, name + "f"}


def test_generated_labels_give_way_to_names():
    names = [".LBB0_1", ".LBB0_2", ".Lfunc_end0", ".Ls"]
    private = ["BB0_1_", "BB0_2_", "s"]
    variables = [f"@{name} = {'private ' * (name in private)}global i32 1" for name in names + private]
    loads = [
        f"%v{at} = load i32, ptr @{name}\n%s{at + 1} = add i32 %s{at}, %v{at}"
        for at, name in enumerate(names + private)
    ]
    body = "define i32 @f(i32 %n) {\ne: br label %l\nl: %s0 = phi i32 [0, %e], [%s7, %l]"
    end = "%c = icmp ult i32 %s7, %n\nbr i1 %c, label %l, label %x\nx: ret i32 %s7\n}"
    program = gisel.parse("\n".join([*variables, body, *loads, end])).run(opt_level=0)
    assert program.call("f", 20).result == 21
    assert "#.LBB0_1__" in program.to_assembly()


def test_there_is_no_assembly_before_the_last_pass():
    with pytest.raises(gisel.Error, match="no assembly before the pipeline's last pass"):
        gisel.parse("define void @f() { ret void }").run("legalizer").to_assembly()


def test_a_kernel_runs_its_assembly():
    @kernel
    def product(a: int32, b: int32) -> int32:
        return a * b

    bundles = [line for line in product.to_assembly().split("\n") if re.match(r"\t[a-z]", line)]
    outcome = product.run(6, 7)
    assert (outcome.result, outcome.cycles) == (42, len(bundles))


def test_a_folded_truth_value_prints_as_a_number():
    body = [
        "%true:_(s1) = G_CONSTANT i1 true",
        "%lanes:_(<3 x s1>) = G_BUILD_VECTOR %true, %true, %true",
        "%any:_(s1) = G_VECREDUCE_OR %lanes",
        "%word:_(s32) = G_ANYEXT %any",
        "$r0 = COPY %word",
        "PseudoRET implicit $lr, implicit $r0",
    ]
    assert "r0, #1 " in gisel.parse(function("\n".join(body))).run().to_assembly()
