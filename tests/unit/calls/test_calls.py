"""Where the AIE cores' calling conventions put values, and that both sides of a call agree on it."""

import re

import pytest

import gisel
from gisel.calls.assignment import Assignment, Slot
from gisel.calls.convention import CannotPass, Value
from gisel.calls.lowering import lower_call, lower_parameters, lower_return
from gisel.check.trial import Sampling, Trial
from gisel.generic.builder import Builder
from gisel.generic.opcodes import G_ANYEXT, G_SEXT, G_ZEXT
from gisel.mir.memory import MemoryAccess
from gisel.mir.operands import Symbol
from gisel.mir.read.words import read_type
from gisel.mir.types import pointer
from gisel.verify import verify

EXTENSIONS = {"": G_ANYEXT, "signext": G_SEXT, "zeroext": G_ZEXT}


class Functions:
    """Empty functions of one module, each with a builder."""

    def __init__(self, *names, triple="aie2p"):
        self.program = gisel.parse("".join(f"---\nname: {name}\nbody: |\n  bb.0:\n" for name in names), triple)
        self.target = self.program._target
        self.builders = [Builder(function) for function in self.program._functions]
        for b in self.builders:
            b.at(b.function.blocks[0], None)


def values(b, text):
    """`s8:signext 16x32:inreg 64x8+8x8:struct.name p0`. `N*` before a word repeats it."""
    found = []
    for count, members, mark in re.findall(r"(?:(\d+)\*)?([\w+]+):?(\S*)", text):
        types = [read_type(re.sub(r"(\d+)x(\d+)", r"<\1 x s\2>", each), 20) for each in members.split("+")]
        marks = {"extension": EXTENSIONS.get(mark, G_ANYEXT), "inreg": mark == "inreg", "struct": mark}
        found += [Value(*map(b.new, types), **marks) for _ in range(int(count or 1))]
    return found


def places(result, arguments, triple="aie2p", fixed_count=None):
    module = Functions("f", triple=triple)
    [b] = module.builders
    assigned = Assignment(module.target, next(iter(values(b, result)), None), values(b, arguments), fixed_count)
    every = [place for passed in assigned.results + assigned.arguments for place in passed.places]
    return " ".join(str(place.offset) if isinstance(place, Slot) else place.name for place in every)


@pytest.mark.parametrize(
    ("result", "arguments", "expected"),
    [
        ("s32", "s32 p0 s8", "r0 r1 p0 r2"),
        ("p0", "p0 p5 s20", "p0 p1 p2 p3"),
        ("", "3x32 2x8 16x1 33x1 2x64", "wl0 r0 r1 r2 r3 wl2"),
        ("s64", "s64 4x8 8x8", "r0 r1 r2 r3 r4 l3"),
        ("", "7*s32 s64 s16", "r0 r1 r2 r3 r4 r5 r6 -8 -4 r7"),
        ("", "7*p0 s128", "p0 p1 p2 p3 p4 p5 -4 q0"),
        ("16x32", "4x32 32x8 32x16 32x32", "x0 wl2 wl4 x6 y4"),
        ("16x32:inreg", "8x64:inreg 32x32:inreg 64x32:inreg", "bmll0 bmll1 cml2 dm3"),
        ("", "8*s32 s32 64x32 8x16", "r0 r1 r2 r3 r4 r5 r6 r7 -4 -288 wl0"),
        ("64x8+8x8:struct.v64bfp16ebs8", "64x8+8x8:struct.v64bfp16ebs16 64x8+8x8", "x0 e0 x2 e2 x4 l0"),
    ],
)
def test_places(result, arguments, expected):
    assert places(result, arguments) == expected


def test_variable_arguments_start_at_an_aligned_place_on_the_stack():
    assert places("", "9*s32 s8 s64", fixed_count=9).split()[8:] == ["-4", "-36", "-44", "-40"]


def test_a_struct_on_the_stack_lies_as_in_memory():
    assert places("", "13*64x8+8x8:struct.v64bfp16ebs8").split()[-2:] == ["-128", "-64"]


def test_members_on_the_stack_never_overlap():
    """Peano puts the exponents at -68, inside the mantissas."""
    mantissas, exponents = map(int, places("", "7*p0 13*64x8+8x8:struct.v64bfp16ebs8").split()[-2:])
    assert mantissas % 32 == 0
    assert mantissas + 64 <= exponents <= -4 - 8


def test_what_aie2ps_adds():
    assert places("s128", "s128 8x64 64x32", "aie2ps") == "eg0 eg2 x0 dm0"
    assert places("", "2*8x32+s32+s32:struct.v32mx9", "aie2ps") == "wl0 gl0 el0 wh0 gh0 eh0"
    assert places("", "8x32+2x32+s32+s32:struct.v64mx4", "aie2ps") == "wl0 fl0 gl0 el0"
    mx6 = "8x32+8x32+2x32+2x32+s32+s32+s32+s32:struct.v128mx6"
    assert places("", f"16x32 {mx6}", "aie2ps") == "x0 wl2 wh2 fl2 fh2 gl2 gh2 el2 eh2"


@pytest.mark.parametrize(
    ("result", "arguments", "reason"),
    [
        ("s512", "", "does not fit in registers"),
        ("", "s32:struct.v64bfp16ebs8", "not those that the calling convention knows"),
    ],
)
def test_refusals(result, arguments, reason):
    with pytest.raises(CannotPass, match=reason):
        places(result, arguments)


def test_a_register_that_carries_an_argument_is_not_preserved():
    module = Functions("f")
    [b] = module.builders
    arguments = [Value(b.undef(each.members[0])) for each in values(b, "5*2x32")]
    lower_call(b, module.target, b.undef(values(b, "p0")[0].members[0]), None, arguments)
    [mask] = re.findall(r"PseudoJL_IND %\d+\(p0\), CustomRegMask\((.*?)\)", str(module.program))
    assert "$r10" in mask.split(",")
    assert not {"$r8", "$r9", "$l4"} & set(mask.split(","))


def test_a_variadic_function_finds_its_variable_arguments():
    module = Functions("f")
    [b] = module.builders
    varargs = lower_parameters(b, module.target, None, values(b, "9*s32"), is_variadic=True)
    assert [(each.index, each.offset) for each in b.function.fixed_stack] == [(0, -32), (1, -4)]
    assert varargs is b.function.fixed_stack[0]


@pytest.mark.parametrize("triple", ["aie2p", "aie2ps"])
@pytest.mark.parametrize("type", "s1:zeroext s8:signext s20 s48 s96 s128 p0 2x32 8x16 3x32 2x8 8x1 32x1 64x1".split())
@pytest.mark.parametrize("before", ["", "8*s32 6*p0 14*2x32 24*8x32"])
def test_a_value_comes_back_from_a_function_that_returns_it(triple, type, before):
    module = Functions("caller", "direct", "identity", triple=triple)
    target, (caller, direct, callee) = module.target, module.builders

    def loaded(b):
        [value] = values(b, type)
        address = b.copy(pointer(0, 20), target.registers.physical["p0"])
        b.load(value.members[0], address, MemoryAccess(value.members[0].type, 1, True, False))
        return value

    parameters = values(callee, f"{before} {type}")
    lower_parameters(callee, target, parameters[-1], parameters)
    lower_return(callee, target, parameters[-1])
    sent, [returned] = loaded(caller), values(caller, type)
    fillers = [Value(caller.undef(each.members[0])) for each in values(caller, before)]
    lower_call(caller, target, Symbol("identity"), returned, [*fillers, sent])
    lower_return(caller, target, returned)
    lower_return(direct, target, loaded(direct))
    for b in module.builders:
        verify(b.function, target, "")
    verdict = Trial(direct.function, target, {"identity": callee.function}.get, Sampling(64)).judge(caller.function)
    assert verdict.verdict == "equal", str(verdict)
