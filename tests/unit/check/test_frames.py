"""Frame addresses and calls through the whole pipeline, and the faults of a frame that are planted in it."""

import pytest

from gisel import parse
from gisel.check.trial import Sampling, Trial
from gisel.describe.context import Context
from gisel.errors import Source
from gisel.inputs import Input
from gisel.pipeline import Pipeline, standard_passes

MODULE = """
@seen = global ptr null
declare i32 @take(ptr, ptr)
declare i32 @many(i32, ...)
declare void @stop() noreturn
declare void @llvm.va_start(ptr)
declare ptr @llvm.stacksave()
declare void @llvm.stackrestore(ptr)

define i32 @escapes(i32 %v) {
  %a = alloca [3 x i32]
  %b = alloca i8
  %second = getelementptr i32, ptr %a, i20 1
  store i32 %v, ptr %second
  store ptr %b, ptr @seen
  %r = call i32 @take(ptr %second, ptr %b)
  %again = load i32, ptr %second
  %sum = add i32 %r, %again
  ret i32 %sum
}
define i32 @grows(i8 %n, i32 %v) {
  %fixed = alloca i32
  %saved = call ptr @llvm.stacksave()
  %count = zext i8 %n to i20
  %a = alloca i32, i20 %count
  %r = call i32 (i32, ...) @many(i32 %v, ptr %a, ptr %fixed)
  call void @llvm.stackrestore(ptr %saved)
  %b = alloca i8, i20 %count
  %s = call i32 @take(ptr %b, ptr %fixed)
  %sum = add i32 %r, %s
  ret i32 %sum
}
define i32 @unwritten(i32 %v) {
  %a = alloca [2 x i32]
  %r = call i32 (i32, ...) @many(i32 %v, i64 7)
  %old = load i32, ptr %a
  store i32 %old, ptr @seen
  ret i32 %r
}
define i32 @by_pointer(ptr %callee, i32 %v) {
  %r = call i32 %callee(i32 %v)
  %s = tail call i32 %callee(i32 %r)
  ret i32 %s
}
define i32 @nested(i32 %a, i32 %b) {
  %r = call i32 @escapes(i32 %a)
  %q = udiv i32 %r, %b
  %sum = add i32 %q, %a
  %s = tail call i32 @escapes(i32 %sum)
  ret i32 %s
}
define i32 @forwards(i32 %n, ...) {
  %list = alloca ptr, align 4
  call void @llvm.va_start(ptr %list)
  %arguments = load ptr, ptr %list
  %r = call i32 @take(ptr %arguments, ptr null)
  ret i32 %r
}
define i32 @has_its_arguments_forwarded(i32 %v) {
  %r = call i32 (i32, ...) @forwards(i32 1, i32 %v)
  %sum = add i32 %r, %v
  ret i32 %sum
}
define i32 @hashes() {
  %a = alloca i32
  %address = ptrtoint ptr %a to i32
  %r = mul i32 %address, 77
  ret i32 %r
}
define i32 @gives_up(i32 %a) {
  %bad = icmp slt i32 %a, 0
  br i1 %bad, label %no, label %yes
yes:
  ret i32 %a
no:
  call void @stop()
  unreachable
}
"""


@pytest.mark.parametrize(("core", "level"), [("aie2p", 0), ("aie2ps", 2)])
def test_every_pass_keeps_the_values(core, level):
    verdicts = parse(MODULE, core).check(samples=32, opt_level=level)
    assert [str(each) for each in verdicts if each.verdict != "equal"] == []


def planted(change):
    opened = Input(Source("k.ll", MODULE), "aie2p")
    context, compiled = Context(opened.target, 2, None), opened.function("escapes")
    Pipeline(context, standard_passes(context, stop_after="prologepilog")).run(compiled)
    change(compiled)
    return Trial(opened.function("escapes"), opened.target, opened.function, Sampling(32)).judge(compiled)


def test_objects_may_not_overlap():
    verdict = planted(lambda function: setattr(function.stack[1], "offset", function.stack[0].offset + 4))
    assert (verdict.verdict, verdict.actual) == ("differs", "%stack.0 and %stack.1 overlap")


def test_an_address_must_be_that_of_its_object():
    verdict = planted(lambda function: setattr(function.stack[1], "offset", 32))
    assert verdict.verdict == "differs"
    assert int(verdict.expected, 16) % 64 == 32


def test_the_epilogue_must_give_back_the_frame():
    def drop_epilogue(function):
        [instr for instr in function.instructions() if instr.opcode.name.startswith("PADDXM")][-1].erase()

    assert "leaves $sp changed" in planted(drop_epilogue).actual
