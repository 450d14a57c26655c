"""Assembly against its IR: what the cycle model and the calling convention accept, and what they report."""

import textwrap

import pytest

from gisel.assembly import read_assembly
from gisel.check.trial import Sampling, Trial
from gisel.emulate.meanings import Unsupported
from gisel.emulate.plain import Runner
from gisel.errors import Error, Source
from gisel.inputs import Input


def nops(count):
    return "nop\n" * count


def filled(*slots):
    """Five delay slots, which end with these."""
    return nops(5 - len(slots)) + "".join(f"{slot}\n" for slot in slots)


RET = f"ret lr\n{filled()}"
FULL = "nopa ; nopb ; nops ; nopxm ; nopv\n"


def both(ir, code, core):
    opened = Input(Source("k.ll", textwrap.dedent(ir)), core)
    return opened, read_assembly(Source("k.s", f"f:\n{code}"), opened.target).functions


def judge(ir, code, core="aie2p"):
    opened, functions = both(ir, code, core)
    return Trial(opened.function("f"), opened.target, opened.function, Sampling(128)).judge(functions[0])


def run(ir, code, *samples):
    opened, functions = both(ir, code, "aie2p")
    find = {each.name: each for each in functions}.get
    return Runner(functions[0], opened.target, find, interface_from=opened.function("f")).run(samples)


def calling(callee, before="", slots=(), after=""):
    """A function with a frame of 64 bytes, which has lr at its bottom."""
    return (
        f"paddxm [sp], #64\nst lr, [sp, #-64]\n{before}jl #{callee}\n{filled(*slots)}{after}"
        f"lda lr, [sp, #-64]\n{nops(6)}ret lr\n{filled('paddxm [sp], #-64')}"
    )


ADD = "define i32 @f(i32 %a, i32 %b) {\n%r = add i32 %a, %b\nret i32 %r\n}"
LOAD = "define i32 @f(ptr %p) {\n%v = load i32, ptr %p\n%r = add i32 %v, 1\nret i32 %r\n}"
PRODUCT = "define i32 @f(i32 %a, i32 %b) {\n%r = mul i32 %a, %b\nret i32 %r\n}"
BYTE = "define i32 @f(ptr %p, i8 %v) {\nstore i8 %v, ptr %p\n%r = load i32, ptr %p\nret i32 %r\n}"
STORE = "define void @f(ptr %p, i{0} %v) {{\nstore i{0} %v, ptr %p\nret void\n}}"
THIRD = "define <16 x i32> @f(<16 x i32> %a, <16 x i32> %b) {\nret <16 x i32> %b\n}"
THIRD_STORED = "define void @f(ptr %p, <16 x i32> %a, <16 x i32> %b) {\nstore <16 x i32> %b, ptr %p\nret void\n}"
CHOICE = """define i32 @f(i32 %c, ptr %p, ptr %q) {
    %t = icmp ne i32 %c, 0
    %s = select i1 %t, ptr %p, ptr %q
    %v = load i32, ptr %s
    ret i32 %v
}"""
POWER = """define i32 @f(i32 %a) {
    entry:
    br label %loop
    loop:
    %i = phi i32 [0, %entry], [%j, %loop]
    %x = phi i32 [%a, %entry], [%y, %loop]
    %y = add i32 %x, %x
    %j = add i32 %i, 1
    %done = icmp eq i32 %j, 5
    br i1 %done, label %exit, label %loop
    exit:
    ret i32 %y
}"""
KEPT = "declare void @g()\ndefine i32 @f(i32 %a) {\ncall void @g()\nret i32 %a\n}"
PASSES = "declare i32 @g(i32)\ndefine i32 @f(i32 %a, i32 %b) {\n%r = call i32 @g(i32 %b)\nret i32 %r\n}"
ON_STACK = "declare void @g(...)\ndefine void @f(i32 %a, i32 %b) {\ncall void (...) @g(i32 %b)\nret void\n}"
QUOTIENT = "define i32 @f(i32 %a, i32 %b) {\n%r = sdiv i32 %a, %b\nret i32 %r\n}"
ESCAPES = """declare void @g(ptr, ptr)
define void @f() {
    %a = alloca [2 x i32]
    %b = alloca i32
    call void @g(ptr %a, ptr %b)
    ret void
}"""
FILLED = """declare void @g(ptr)
define void @f(i32 %v) {
    %a = alloca i32
    store i32 %v, ptr %a
    call void @g(ptr %a)
    ret void
}"""
DYNAMIC = "declare void @g(ptr)\ndefine void @f(i20 %n) {\n%a = alloca i8, i20 %n\ncall void @g(ptr %a)\nret void\n}"
LOCKED = """declare void @llvm.aie2p.release(i32, i32)
define void @f(ptr %p, i32 %v) {
    store i32 %v, ptr %p
    call void @llvm.aie2p.release(i32 %v, i32 %v)
    ret void
}"""


def loop(count, padding):
    setup = f"mov r0, r1\nmovxm ls, #.L1\nmovxm le, #.L2\nmova r2, #{count}\n"
    setup += "nopa ; nopb ; nops ; nopx ; add.nc lc, r2, #0; nopv\n"
    return f"{setup}{FULL * padding}.L1:\n{FULL}.L2:\nadd r0, r0, r0\n{RET}"


def either(wait):
    """One of two loads is in flight where the paths join."""
    taken = f"jnz r1, #.L1\n{filled()}j #.L2\n{filled('lda r0, [p1, #0]')}"
    return f"{taken}.L1:\nlda r0, [p0, #0]\n.L2:\n{nops(wait)}mov r0, r0\n{RET}"


def addresses(first, second):
    return calling(
        "g", f"mov p0, sp\nmov p1, sp\nmova m0, #{first}\nmova m1, #{second}\n", ["padda [p0], m0", "padda [p1], m1"]
    )


def filling(offset):
    return calling("g", "mov p0, sp\nmova m0, #-8\n", ["padda [p0], m0", f"st r0, [sp, #{offset}]"])


def across(register):
    saved = f"st {register}, [sp, #-60]\nmov {register}, r1\n"
    return calling("g", saved, after=f"mov r0, {register}\nlda {register}, [sp, #-60]\n")


RIGHT = {
    "a load's latency": (LOAD, f"lda r0, [p0, #0]\n{nops(6)}add r0, r0, #1\n{RET}"),
    "a register is free until its load lands": (
        LOAD,
        f"lda r0, [p0, #0]\nmova r0, #1\nmov r1, r0\n{nops(4)}add r0, r0, r1\n{RET}",
    ),
    "delay slots execute": (ADD, f"ret lr\n{filled('add r0, r1, r2')}"),
    "a product just lands": (PRODUCT, f"ret lr\n{filled('mul r0, r1, r2', 'nop')}"),
    "a bypass": (THIRD, f"vmov x6, x4\nvmov x0, x6\n{RET}"),
    "no bypass to a store": (THIRD_STORED, f"vmov x6, x2\nnop\nvst x6, [p0, #0]\n{RET}"),
    "a byte is stored late": (BYTE, f"st.s8 r1, [p0, #0]\n{nops(6)}lda r0, [p0, #0]\nnop\n{RET}"),
    "a store precedes the caller's loads": (STORE.format(32), f"ret lr\n{filled('st r0, [p0, #0]')}"),
    "a lock waits for a store": (LOCKED, f"st r0, [p0, #0]\n{nops(3)}rel r0, r0\n{RET}"),
    "loads in flight at a join": (CHOICE, either(6)),
    "a hardware loop": (POWER, loop(5, 5)),
    "a saved register": (KEPT, across("r8")),
    "an argument in a delay slot": (PASSES, calling("g", slots=["mov r1, r2"])),
    "a tail call": (PASSES, f"j #g\n{filled('mov r1, r2')}"),
    "an argument on the stack": (ON_STACK, calling("g", slots=["st r1, [sp, #-4]"])),
    "a runtime routine": (QUOTIENT, calling("__divsi3")),
    "objects anywhere in the frame": (ESCAPES, addresses(-20, -40)),
    "an object is filled for a callee": (FILLED, filling(-8)),
    "a dynamic allocation": (DYNAMIC, calling("g", slots=["mov p0, sp"])),
}
WRONG = {
    "a needed NOP is missing": (
        LOAD,
        f"lda r0, [p0, #0]\n{nops(5)}add r0, r0, #1\nnop\n{RET}",
        "writes $r0 in the same",
    ),
    "a load is read early": (LOAD, f"lda r1, [p0, #0]\n{nops(5)}add r0, r1, #1\n{RET}", "result 0"),
    "a live register is clobbered": (ADD, f"mova r2, #0\nadd r0, r1, r2\n{RET}", "result 0"),
    "a sixth delay slot": (ADD, f"{RET}add r0, r1, r2\n", "result 0"),
    "a late result": (PRODUCT, f"ret lr\n{filled('mul r0, r1, r2')}", "still has to write $r0 when the return"),
    "a store has no bypass": (THIRD_STORED, f"vmov x6, x2\nvst x6, [p0, #0]\n{RET}", "the byte at"),
    "a load passes a byte": (BYTE, f"st.s8 r1, [p0, #0]\n{nops(5)}lda r0, [p0, #0]\nnop\n{RET}", "unit 'part_word'"),
    "a late read": (STORE.format(8), f"ret lr\n{filled('st.s8 r0, [p0, #0]')}", "still has to read $r0"),
    "a lock passes a store": (LOCKED, f"st r0, [p0, #0]\n{nops(2)}rel r0, r0\n{RET}", "the byte at"),
    "a join does not wait": (CHOICE, either(5), "writes $r0 in the same"),
    "a shared write port": (ADD, f"mul r3, r1, r2\nmova r4, #0\nadd r0, r1, r2\n{RET}", "unit 'r_write_a'"),
    "a wrong trip count": (POWER, loop(4, 5), "result 0"),
    "a loop set up late": (POWER, loop(5, 4), "bytes before its end, not at least 112"),
    "a callee-saved register": (ADD, f"mov r8, r1\nadd r0, r8, r2\n{RET}", "leaves $r8 changed"),
    "a wrong stack pointer": (ADD, f"paddxm [sp], #64\nadd r0, r1, r2\n{RET}", "leaves $sp changed"),
    "lr is not saved": (PASSES, f"jl #g\n{filled('mov r1, r2')}{RET}", "does not return to the caller"),
    "a tail call keeps its frame": (PASSES, f"j #g\n{filled('mov r1, r2', 'paddxm [sp], #64')}", "leaves $sp changed"),
    "a call clobbers a register": (KEPT, across("r7"), "result 0"),
    "a call clobbers the stack": (
        KEPT,
        calling("g", "mov p0, sp\nst r1, [p0, #0]\n", after="mov p0, sp\nlda r0, [p0, #0]\n"),
        "result 0",
    ),
    "a wrong argument": (PASSES, calling("g"), "operand 0 of 'call g'"),
    "a late argument": (PASSES, calling("g", "mova r3, #1\n", ["mul r1, r2, r3"]), "write $r1 when the call"),
    "a wrong argument on the stack": (ON_STACK, calling("g", slots=["st r0, [sp, #-4]"]), "operand 0 of 'call g'"),
    "a wrong operand of a routine": (QUOTIENT, calling("__divsi3", slots=["mova r1, #0"]), "result 0"),
    "another place is filled": (FILLED, filling(-12), "operand 1 of 'call g'"),
    "objects overlap": (ESCAPES, addresses(-20, -16), "operand 1 of 'call g'"),
    "an object is misaligned": (ESCAPES, addresses(-22, -40), "operand 0 of 'call g'"),
}


@pytest.mark.parametrize("case", RIGHT)
def test_right_code_is_equal(case):
    verdict = judge(*RIGHT[case])
    assert verdict.verdict == "equal", verdict


@pytest.mark.parametrize("case", WRONG)
def test_wrong_code_differs(case):
    ir, code, reason = WRONG[case]
    verdict = judge(ir, code)
    assert verdict.verdict == "differs"
    assert reason in str(verdict)


def test_arithmetic_on_the_address_of_an_unplaced_object_is_refused():
    ir = "define i32 @f() {\n%a = alloca i32\n%i = ptrtoint ptr %a to i32\n%r = add i32 %i, %i\nret i32 %r\n}"
    with pytest.raises(Unsupported, match="where a stack object lies"):
        judge(ir, f"mov r0, sp\nadd r0, r0, r0\n{RET}")


def test_each_sample_counts_its_own_cycles():
    code = f"mov r0, r2\n.L1:\nadd r1, r1, #-1\njnz r1, #.L1\n{filled('add r0, r0, #1')}{RET}"
    outcomes = run(ADD, code, [1, 10], [4, 10])
    assert [(each.result, each.cycles) for each in outcomes] == [(11, 1 + 7 + 6), (14, 1 + 4 * 7 + 6)]


def test_a_hardware_loop_takes_no_cycle_to_go_back():
    (outcome,) = run(POWER, loop(5, 5), [3])
    assert (outcome.result, outcome.cycles) == (96, 5 + 5 + 5 * 2 + 6)


def test_work_in_flight_passes_into_a_callee_and_back():
    callee = f".globl g\ng:\nnop\nret lr\n{filled('mul r0, r3, r3')}"
    (outcome,) = run(ADD, calling("g", slots=["mul r3, r1, r2"], after="nop\nadd r0, r0, #1\n") + callee, [2, 3])
    assert (outcome.result, outcome.cycles) == (37, 2 + 6 + 7 + 2 + 7 + 6)


def test_a_runtime_routine_counts_no_cycles_and_says_so():
    (outcome,) = run(QUOTIENT, calling("__divsi3"), [42, 5])
    assert (outcome.result, outcome.cycles) == (8, 2 + 6 + 7 + 6)
    assert "no cycles are counted within __divsi3" in outcome.rests_on


def test_a_run_stops_where_the_stack_overflows():
    with pytest.raises(Error, match="out of the emulator's stack"):
        run(ADD, f"paddxm [sp], #131072\npaddxm [sp], #-131072\n{RET}", [1, 2])


def test_a_jump_in_a_delay_slot_is_a_fault():
    opened, (function,) = both(ADD, f"add r0, r1, r2\njz r0, #.L1\n{filled()}.L1:\n{RET}", "aie2p")
    function.blocks[0].last.erase()
    verdict = Trial(opened.function("f"), opened.target, opened.function, Sampling(16)).judge(function)
    assert verdict.actual == "RET is in a delay slot of JZ, issued 5 cycles earlier"
