"""Rules that are planted wrong are named, with their lines."""

import inspect

from mir_text import function

import gisel
from gisel.generic import opcodes as g
from gisel.legalize.rules import Legality
from gisel.mir.types import S8, S32, S64, vector
from gisel.select.patterns import Split, cls, intrinsic, op, pattern, variables
from gisel.select.table import PatternTable

WORDS = "%a:_(s32) = COPY $r1\n%b:_(s32) = COPY $r2\n%s:_(s32) = G_ADD %a, %b\n"
PACK = f"{WORDS}%x:_(s8) = G_TRUNC %a\n%y:_(s8) = G_TRUNC %s\n%r:_(<8 x s8>) = G_BUILD_VECTOR {'%x, ' * 7}%y"
POP = """%p:_(p0) = COPY $p0
    %f:_(<32 x s32>) = COPY $lf0
    %n:_(s32) = COPY $r24
    %q:_(p0), %g:_(<32 x s32>), %r:_(s32), %d:_(<64 x s8>), %m:_(<16 x s8>) = G_INTRINSIC_W_SIDE_EFFECTS {}, %p, %f, %n
""".format("intrinsic(@llvm.aie2p.fifo.ld.pop.640.unaligned.sparse)")


def blamed(body):
    [verdict] = gisel.parse(function(f"{body}\nPseudoRET implicit $lr, implicit %r")).check()
    assert verdict.verdict == "differs", verdict
    return verdict


def line_above():
    return f"{__file__}:{inspect.currentframe().f_back.f_lineno - 1}"


def reversed_lanes(b, instr):
    lanes = instr.sources[::-1]
    b.bitcast(instr.reg(0), b.merge(S64, [b.merge(S32, lanes[:4]), b.merge(S32, lanes[4:])]))


def test_reversed_lanes(target):
    target.table("legality", Legality)(g.G_BUILD_VECTOR).custom_for([(vector(8, S8), S8)], reversed_lanes)
    source, verdict = line_above(), blamed(PACK)
    assert (verdict.after_pass, verdict.rule, verdict.rule_source) == (
        "legalizer",
        "G_BUILD_VECTOR.reversed_lanes",
        source,
    )
    assert (verdict.line, verdict.place) == (10, "result 0, lane 0")


def shift_without_extension(b, instr):
    b.trunc(instr.reg(0), b.lshr(b.anyext(S32, instr.reg(1)), instr.reg(2)))


def test_a_dropped_zero_extension(target):
    target.table("legality", Legality)(g.G_LSHR).legal_for((S32, S32)).custom(shift_without_extension)
    verdict = blamed(f"{WORDS}%x:_(s8) = G_TRUNC %s\n%y:_(s8) = G_LSHR %x, %b(s32)\n%r:_(s32) = G_ZEXT %y")
    assert verdict.rule == "G_LSHR.shift_without_extension"


def test_swapped_operands(target):
    a, b = variables("a b")
    target.table("patterns", PatternTable).add([pattern(g.G_SUB(a, b), op.SUB(b, a))], first=True)
    source, verdict = line_above(), blamed(f"{WORDS}%t:_(s32) = G_SUB %b, %a\n%r:_(s32) = G_XOR %t, %s")
    assert (verdict.after_pass, verdict.rule_source) == ("instruction-select", source)


def test_a_pop_that_forgets_its_new_position(target):
    ptr, fifo, pos, next_ptr, next_fifo, next_pos, lost, data, mask = variables("p f n q g r lost data mask")
    halves = Split(cls.mQXsa, sub_sparse_x=data(cls.VEC512), sub_sparse_q=mask(cls.VEC128))
    wrong = pattern(
        intrinsic["fifo.ld.pop.640.unaligned.sparse"](ptr, fifo, pos).gives(next_ptr, next_fifo, next_pos, data, mask),
        op.VLD_POP_640_normal_pop_pseudo(ptr, fifo, pos).gives(halves, next_ptr, next_fifo, lost),
        g.COPY(pos).gives(next_pos(cls.eR)),
    )
    target.table("patterns", PatternTable).add([wrong], first=True)
    assert blamed(POP).rule_source == wrong.source
