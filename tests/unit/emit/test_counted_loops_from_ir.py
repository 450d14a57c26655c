"""Loops that the intrinsics count run as often in assembly as in IR, whatever their shape."""

import pytest

import gisel

pytestmark = pytest.mark.parametrize(("core", "level"), [("aie2p", 0), ("aie2p", 2), ("aie2ps", 2)])

HARDWARE = ("call void @llvm.set.loop.iterations(i32 3)", "", "%c = call i1 @llvm.loop.decrement(i32 1)")
START = "%k = call i32 @llvm.start.loop.iterations(i32 3)"
COUNT = "%i = phi i32 [%k, %entry], [%j, %latch]"
LOWER = "%j = call i32 @llvm.loop.decrement.reg(i32 %i, i32 1)"
REGISTER = (START, COUNT, f"{LOWER} %c = icmp ne i32 %j, 0")


def loop(counting, enter="br label %head", head="br label %latch", step="2", again="%head, label %end", order="hl"):
    start, phi, test = counting
    blocks = {
        "h": f"head: %s = phi i32 [%n, %entry], [%t, %latch] {phi} {head}",
        "l": f"latch: %t = add i32 %s, {step} store i32 %t, ptr @g {test} br i1 %c, label {again}",
    }
    return f"""@g = global i32 0
    define i32 @f(i32 %n) {{
    entry: store i32 0, ptr @g {start} {enter}
    {" ".join(blocks[each] for each in order)}
    end: %r = load volatile i32, ptr @g
    ret i32 %r }}"""


def outcome(ir, core, level, *samples):
    program = gisel.parse(ir, core).run(opt_level=level)
    return [each.result for each in program.call_each("f", [[n] for n in samples])], program.to_assembly()


@pytest.mark.parametrize(("counting", "mark"), [(HARDWARE, ".L_LEnd0:"), (REGISTER, "jnzd")])
def test_a_latch_may_lie_just_before_its_header(counting, mark, core, level):
    results, text = outcome(loop(counting, order="lh"), core, level, 10)
    assert results == [16]
    assert mark in text


def test_the_setup_is_far_enough_from_the_end_where_a_jump_skips_code(core, level):
    head = "%o = trunc i32 %n to i1 br i1 %o, label %more, label %latch more: store volatile i32 1, ptr @g"
    assert outcome(loop(HARDWARE, head=f"{head} br label %latch"), core, level, 10, 11)[0] == [16, 17]


def test_a_count_of_zero_skips_a_guarded_loop(core, level):
    counting = ("%go = call i1 @llvm.test.set.loop.iterations(i32 %n)", *HARDWARE[1:])
    assert outcome(loop(counting, enter="br i1 %go, label %head, label %end"), core, level, 0, 4)[0] == [0, 12]


@pytest.mark.parametrize(
    ("ir", "result"),
    [
        (loop(REGISTER, step="%i"), 16),
        (loop((START, COUNT, f"{LOWER} %c = icmp eq i32 %j, 0"), again="%end, label %head"), 16),
        (loop(("%k = add i32 %n, -6", *REGISTER[1:])), 18),
        (loop((START, COUNT, REGISTER[2].replace("i32 1", "i32 3"))), 12),
    ],
    ids=["read", "inverted", "never started", "long step"],
)
def test_a_count_that_no_jump_can_keep_is_plain_arithmetic(ir, result, core, level):
    assert outcome(ir, core, level, 10)[0] == [result]
