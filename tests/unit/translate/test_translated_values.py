"""Translated IR computes what the IR says, before and after selection."""

import random

import numpy as np
import pytest

import gisel

WORD = 2**32
LEVELS = pytest.mark.parametrize("level", [0, 2])


def stages(ir, level=2):
    yield gisel.parse(ir).run("irtranslator", opt_level=level)
    yield gisel.parse(ir).run(opt_level=level)


def results(program, samples):
    return [outcome.result for outcome in program.call_each("f", samples)]


def switch(bits, cases, default="br label %end", attributes=""):
    """`cases` gives each value's result. The subject comes as two words."""
    answers = sorted(set(cases.values()))
    inputs = [f"[{answer}, %b{answer}]" for answer in answers] + ["[99, %other]"] * (default != "unreachable")
    return f"""
    define i32 @f(i32 %low, i32 %high) {attributes} {{
      %l = zext i32 %low to i65
      %h = zext i32 %high to i65
      %up = shl i65 %h, 32
      %both = or i65 %l, %up
      %x = trunc i65 %both to i{bits}
      switch i{bits} %x, label %other [{" ".join(f"i{bits} {k}, label %b{v}" for k, v in cases.items())}]
    {"".join(f"b{answer}: br label %end " for answer in answers)}
    other: {default}
    end:
      %r = phi i32 {", ".join(inputs)}
      ret i32 %r
    }}"""


def words(values):
    return [(value % WORD, value // WORD % WORD) for value in values]


@LEVELS
@pytest.mark.parametrize("seed", range(10))
def test_a_random_switch_reaches_each_case_and_no_other(seed, level):
    draw = random.Random(seed)
    bits = (3, 8, 16, 32, 64)[seed % 5]
    size = 1 << bits
    starts = draw.sample([-2, size // 2 - 3, draw.randrange(size), draw.randrange(size)], draw.randint(1, 3))
    cases = {(start + draw.randrange(14)) % size: draw.randrange(5) for start in starts for _ in range(9)}
    is_exhaustive = seed % 3 == 2
    steps = [0] if is_exhaustive else [0, 1, -1, 2**20, -(2**20), 2**32]
    values = sorted({(case + step) % size for case in cases for step in steps})
    for program in stages(switch(bits, cases, "unreachable" if is_exhaustive else "br label %end"), level):
        assert results(program, words(values)) == [cases.get(value, 99) for value in values]


@LEVELS
def test_a_value_that_only_its_low_bits_put_in_a_table_takes_the_default(level):
    ir = switch(32, {1: 1, 3: 2, 5: 3, 16: 4})
    assert "G_BRJT" in str(gisel.parse(ir).run("irtranslator", opt_level=level))
    for program in stages(ir, level):
        assert results(program, words([3, 2**20 + 3, 4])) == [2, 99, 99]


@pytest.mark.parametrize(
    ("values", "attributes", "tables"),
    [
        ([0, 1, 2], "", 0),
        ([0, 1, 2, 39], "", 1),
        ([0, 1, 2, 40], "", 0),
        ([0, 1, 2, 10], "optsize", 0),
        ([0, 1, 2, 3], '"no-jump-tables"="true"', 0),
        ([0, 1, 2, 3, 500, 900, 901, 902, 903], "", 2),
    ],
)
def test_which_cases_get_a_table(values, attributes, tables):
    ir = switch(32, {value: value for value in values}, attributes=attributes)
    assert str(gisel.parse(ir)).count("G_BRJT") == tables


@LEVELS
def test_a_phi_has_an_input_for_each_block_that_a_switch_reaches_it_from(level):
    ir = """
    define i32 @f(i32 %x) {
    entry:
      switch i32 %x, label %end [i32 0, label %a  i32 2, label %end  i32 3, label %a  i32 5, label %a
                                 i32 700, label %end  i32 900, label %a]
    a:
      br label %end
    end:
      %r = phi i32 [%x, %entry], [%x, %entry], [%x, %entry], [1234, %a]
      ret i32 %r
    }"""
    for program in stages(ir, level):
        assert results(program, [[0], [1], [2], [5], [6], [700], [900]]) == [1234, 1, 2, 1234, 6, 700, 1234]


def test_a_computed_goto():
    ir = """
    @labels = constant [2 x ptr] [ptr blockaddress(@f, %b), ptr blockaddress(@f, %a)]
    define i32 @f(i32 %i) {
      %slot = getelementptr ptr, ptr @labels, i32 %i
      %to = load ptr, ptr %slot
      indirectbr ptr %to, [label %a, label %b]
    a: ret i32 10
    b: ret i32 20
    }"""
    for program in stages(ir):
        assert results(program, [[0], [1]]) == [20, 10]


@LEVELS
def test_aggregates_pass_through_memory_phis_and_selects(level):
    ir = """
    %pair = type { i8, [2 x i16], i32 }
    @table = constant [2 x %pair] [%pair { i8 1, [2 x i16] [i16 2, i16 3], i32 4 },
                                   %pair { i8 5, [2 x i16] [i16 6, i16 7], i32 8 }]
    define i32 @f(i32 %i) {
    entry:
      %slot = alloca %pair
      %at = getelementptr inbounds [2 x %pair], ptr @table, i32 0, i32 %i
      %whole = load %pair, ptr %at
      %last = load i32, ptr getelementptr (%pair, ptr @table, i32 1, i32 2)
      %changed = insertvalue %pair %whole, i32 %last, 2
      %small = icmp ult i32 %i, 9
      %chosen = select i1 %small, %pair %changed, %pair zeroinitializer
      br label %next
    next:
      %joined = phi %pair [%chosen, %entry]
      store %pair %joined, ptr %slot
      %inner = getelementptr %pair, ptr %slot, i32 0, i32 1, i32 1
      %half = load i16, ptr %inner
      %wide = zext i16 %half to i32
      %word = extractvalue %pair %joined, 2
      %tens = mul i32 %word, 10
      %sum = add i32 %tens, %wide
      ret i32 %sum
    }"""
    for program in stages(ir, level):
        assert results(program, [[0], [1]]) == [83, 87]


def test_pointers_into_a_bank_address_the_one_memory():
    ir = """
    define i32 @f(ptr addrspace(5) %p) {
      %next = getelementptr i32, ptr addrspace(5) %p, i32 1
      %plain = addrspacecast ptr addrspace(5) %next to ptr
      store i32 9, ptr %plain
      %r = load i32, ptr addrspace(5) %next
      ret i32 %r
    }"""
    assert gisel.parse(ir).run().call("f", np.zeros(2, np.int32)).result == 9


MASKED = """
define void @f(ptr %p, ptr %q, i32 %first, i32 %count) {{
  %on = call <4 x i1> @llvm.get.active.lane.mask(i32 %first, i32 %count)
  %ps = getelementptr i16, ptr %p, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  %qs = getelementptr i16, ptr %q, <4 x i32> <i32 3, i32 2, i32 1, i32 0>
  {}
  ret void
}}"""
_LOAD = "%v = call <4 x i16> @llvm.masked.load(ptr align 2 %p, <4 x i1> %on, <4 x i16> splat (i16 7))\n"
_GATHER = "%v = call <4 x i16> @llvm.masked.gather(<4 x ptr> align 2 %ps, <4 x i1> %on, <4 x i16> splat (i16 7))\n"
_STORE = "call void @llvm.masked.store(<4 x i16> %v, ptr align 2 %q, <4 x i1> %on)"
_SCATTER = "call void @llvm.masked.scatter(<4 x i16> %v, <4 x ptr> align 2 %qs, <4 x i1> %on)"


@pytest.mark.parametrize(
    ("body", "first", "count", "wanted"),
    [
        (_LOAD + "store <4 x i16> %v, ptr %q", 5, 7, [1, 2, 7, 7]),
        (_GATHER + "store <4 x i16> %v, ptr %q", 0, 3, [4, 3, 2, 7]),
        (_LOAD + _STORE, WORD - 2, WORD - 1, [1, 0, 0, 0]),
        (_LOAD + _STORE, 4, 2, [0, 0, 0, 0]),
        (_LOAD + _SCATTER, 0, 3, [0, 3, 2, 1]),
    ],
    ids=["load", "gather", "store", "none", "scatter"],
)
def test_a_masked_access_touches_only_its_lanes(body, first, count, wanted):
    for program in stages(MASKED.format(body)):
        outcome = program.call("f", np.arange(1, 5, dtype=np.int16), np.zeros(4, np.int16), first, count)
        assert outcome.buffers[1].tolist() == wanted


@pytest.mark.parametrize(
    ("call", "wanted"),
    [
        ("vector.reverse(<4 x i32> %v)", [4, 3, 2, 1]),
        ("vector.interleave2(<2 x i32> %high, <2 x i32> %odd)", [3, 2, 4, 4]),
        ("vector.insert(<4 x i32> %v, <2 x i32> %odd, i64 0)", [2, 4, 3, 4]),
        ("stepvector()", [0, 1, 2, 3]),
    ],
)
def test_lanes_are_rearranged(call, wanted):
    ir = f"""
    define void @f(ptr %p) {{
      %v = load <4 x i32>, ptr %p
      %high = call <2 x i32> @llvm.vector.extract(<4 x i32> %v, i64 2)
      %both = call {{ <2 x i32>, <2 x i32> }} @llvm.vector.deinterleave2(<4 x i32> %v)
      %odd = extractvalue {{ <2 x i32>, <2 x i32> }} %both, 1
      %r = call <4 x i32> @llvm.{call}
      store <4 x i32> %r, ptr %p
      ret void
    }}"""
    for program in stages(ir):
        assert program.call("f", np.arange(1, 5, dtype=np.int32)).buffers[0].tolist() == wanted


@pytest.mark.parametrize(
    ("address", "least", "wanted"),
    [("%inside", "false", 7), ("@g", "true", 12), ("%p", "false", WORD - 1), ("%p", "true", 0), ("@weak", "true", 0)],
)
def test_an_object_has_a_size_where_it_is_certain(address, least, wanted):
    ir = f"""
    @g = global [3 x i32] zeroinitializer
    @weak = weak global i32 0
    define i32 @f(ptr %p) {{
      %bytes = alloca [9 x i8]
      %inside = getelementptr i8, ptr %bytes, i32 2
      %r = call i32 @llvm.objectsize(ptr {address}, i1 {least}, i1 true, i1 false)
      ret i32 %r
    }}"""
    assert gisel.parse(ir).call("f", 0).result == wanted


def test_a_mask_of_another_machines_pointer_width():
    ir = """
    target datalayout = "e-m:e-p:32:32-i64:64-n32-S128"
    define ptr @f(ptr %p) {
      %r = call ptr @llvm.ptrmask.p0.i32(ptr %p, i32 -32)
      ret ptr %r
    }"""
    for program in stages(ir):
        assert program.call("f", 0x12345).result == 0x12340


@LEVELS
def test_empty_assembly_gives_its_tied_inputs(level):
    ir = """define i32 @f(i32 %a, i32 %b) {
      %p = alloca i32
      %both = call {i32, i32} asm sideeffect " ", "=*m,=r,=r,2,r,r,1,~{memory}"(
        ptr elementtype(i32) %p, i32 %b, i32 5, i32 6, i32 %a)
      %x = extractvalue {i32, i32} %both, 0
      %y = extractvalue {i32, i32} %both, 1
      %r = sub i32 %x, %y
      ret i32 %r
    }"""
    for program in stages(ir, level):
        assert results(program, [(9, 2)]) == [7]


@LEVELS
@pytest.mark.parametrize("name", ["returnaddress", "frameaddress"])
def test_an_activations_addresses_outlast_a_call_and_outer_ones_are_null(name, level):
    def asking(depth):
        return f"""define void @g() {{ ret void }}
        define ptr @f() {{
          call void @g()
          %r = call ptr @llvm.{name}(i32 {depth})
          ret ptr %r
        }}"""

    assert gisel.parse(asking(0)).check(samples=4, opt_level=level)[1].verdict == "equal"
    assert results(gisel.parse(asking(1)).run(opt_level=level), [()]) == [0]
