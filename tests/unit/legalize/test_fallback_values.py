"""What the fallback tier makes is selected, and computes what the input does."""

import pytest
from fallback_programs import function_of, legalized_by, scalar_machine, selected, typical, verdict_on
from vector_programs import program

import gisel
from gisel.generic.forms import FORMS

CORES = ["aie2p", "aie2ps"]
# Each opcode takes one of each group in turn.
INTEGER_TYPES = (["s3", "s33", "s72"], ["<3 x s7>", "<5 x s16>", "<2 x s64>", "<9 x s32>", "<32 x s8>"])
FLOAT_TYPES = (["s16"], ["s32", "s64"], ["<3 x s16>", "<2 x s64>"])


def assert_equal(verdict):
    assert verdict.verdict == "equal", str(verdict)


def of_line(line):
    return str(program(line)[0])


def typical_functions(number, opcode):
    groups = FLOAT_TYPES if FORMS[opcode].takes_floats else INTEGER_TYPES
    turns = [group[number % len(group) :] + group[: number % len(group)] for group in groups]
    found = [next(filter(None, (typical(opcode, type) for type in turn)), None) for turn in turns]
    return [text for text in found if text] or [typical(opcode, "<12 x s16>")]


@pytest.mark.parametrize(("number", "opcode"), list(enumerate(FORMS)))
def test_each_opcode_on_aie(number, opcode):
    for text in typical_functions(number, opcode):
        assert_equal(verdict_on(text, CORES[number % 2]))


@pytest.mark.parametrize(("number", "opcode"), [each for each in enumerate(FORMS) if each[1] != "G_IS_FPCLASS"])
def test_each_opcode_on_a_machine_with_only_words(number, opcode):
    function, verdict = legalized_by(scalar_machine, typical_functions(number, opcode)[-1])
    assert_equal(verdict)
    assert all(reg.type.bits <= 32 for instr in function.instructions() for reg in instr.results)


@pytest.mark.parametrize("core", CORES)
@pytest.mark.parametrize(
    ("opcode", "type", "most"),
    [
        *[("G_MUL", type, 40) for type in ("<32 x s16>", "<64 x s8>", "<16 x s32>", "<24 x s16>", "<128 x s16>")],
        *[(opcode, type, 20) for opcode in ("G_UMULH", "G_SMULH") for type in ("<32 x s16>", "<64 x s8>")],
        *[(opcode, "<32 x s16>", 70) for opcode in ("G_SHL", "G_LSHR", "G_ASHR")],
        *[(opcode, "<64 x s8>", 70) for opcode in ("G_SHL", "G_LSHR", "G_ASHR")],
        *[(opcode, "<64 x s32>", 35) for opcode in ("G_SEXT", "G_ZEXT", "G_SMAX", "G_ABS", "G_SELECT")],
        *[(opcode, "<32 x s16>", 25) for opcode in ("G_FADD", "G_FCMP", "G_FPTRUNC", "G_VECREDUCE_ADD")],
        *[(opcode, "<64 x s1>", 25) for opcode in ("G_ADD", "G_AND", "G_SELECT", "G_VECREDUCE_OR")],
        ("G_FPEXT", "<32 x s32>", 15),
        ("G_TRUNC", "<128 x s8>", 20),
    ],
)
def test_vector_operations_serve_where_they_fit(opcode, type, most, core):
    text = typical(opcode, type)
    assert_equal(verdict_on(text, core))
    assert sum(name not in ("COPY", "IMPLICIT_DEF", "REG_SEQUENCE") for name in selected(text, core)) <= most


@pytest.mark.parametrize("predicate", "false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true".split())
def test_comparisons_of_float_lanes(predicate):
    for type in ("<32 x s16>", "<2 x s64>"):
        assert_equal(verdict_on(typical("G_FCMP", type, floatpred=predicate)))


@pytest.mark.parametrize("alignment", [1, 4, 16, 64])
@pytest.mark.parametrize("type", ["<7 x s1>", "<3 x s7>", "<2 x p0>", "<15 x s32>", "<40 x s16>", "<32 x s64>"])
def test_accesses(type, alignment):
    assert_equal(verdict_on(typical("G_FREEZE", type, alignment), CORES[alignment == 4]))


@pytest.mark.parametrize("core", CORES)
@pytest.mark.parametrize(
    "line",
    [
        "s128 = G_ZEXTLOAD %p :: (load (s64), align 4)",
        "s200 = G_SEXTLOAD %p :: (load (s72), align 2)",
        "<8 x s32> = G_SEXTLOAD %p :: (load (<8 x s8>))",
        "<2 x s32> = G_MUL {<2 x s32>}, {<2 x s32>}",
        "s32 = G_VECREDUCE_ADD {<15 x s32>}",
        "s32 = G_VECREDUCE_UMAX {<15 x s32>}",
        "<16 x s16> = G_SITOFP {<16 x s32>}",
        "<16 x s16> = G_FDIV {<16 x s16>}, {<16 x s16>}",
        "<32 x s32> = G_SEXT {<32 x s8>}",
        "<8 x s64> = G_ZEXT {<8 x s8>}",
        "<8 x s8> = G_TRUNC {<8 x s64>}",
        "<8 x s16> = G_SEXT {<8 x s1>}",
        "<64 x s1> = G_TRUNC {<64 x s8>}",
        "<8 x s8> = G_BUILD_VECTOR " + ", ".join(["{s8=127}"] * 8),
        "s16 = G_BITCAST {<16 x s1>}",
        "s16 = G_BITCAST {<2 x s8>}",
        "<3 x s24> = G_BITCAST {<9 x s8>}",
        "<256 x s16> = G_BITCAST {<128 x s32>}",
        ", ".join(["s8"] * 8) + " = G_UNMERGE_VALUES {<8 x s8>}",
        "<3 x s8>, <3 x s8> = G_UNMERGE_VALUES {<6 x s8>}",
        "<4 x s32> = G_CONCAT_VECTORS {<2 x s32>}, {<2 x s32>}",
        "<9 x s16> = G_CONCAT_VECTORS {<3 x s16>}, {<3 x s16>}, {<3 x s16>}",
        "s120 = G_MERGE_VALUES {s40}, {s40}, {s40}",
        "s40 = G_EXTRACT {<16 x s8>}, 13",
        "s200 = G_INSERT {s200}, {<3 x s8>}, 50",
        "s32 = G_TRUNC {s256}",
        "s32 = G_EXTRACT_VECTOR_ELT {<5 x s8>}, {s64=3}",
        "<5 x s8> = G_INSERT_VECTOR_ELT {<5 x s8>}, {s32}, {s8=r1}",
        "<5 x s16> = G_STEP_VECTOR i16 3",
        "<3 x s8> = G_BUILD_VECTOR_TRUNC {s32}, {s32}, {s32}",
        "s32 = G_CONSTANT_FOLD_BARRIER {s32}",
        "s16 = G_FPTRUNC {s64}",
        "s16 = G_SITOFP {s128}",
        "s32 = G_UITOFP {s200}",
        "s64 = G_SITOFP {s96}",
        "s128 = G_FPTOSI {s16}",
        "s72 = G_FPTOUI_SAT {s64}",
        "s64 = G_FLDEXP {s64}, {s64}",
        "s32 = G_FPOWI {s32}, {s8}",
        "s64 = G_FPOWI {s64}, {s64=r1}",
        "s32 = G_STRICT_FMUL {s32}, {s32}",
        "<2 x s64> = G_STRICT_FSQRT {<2 x s64>}",
        *[f"s32 = G_INTRINSIC_FPTRUNC_ROUND {{s64}}, {mode}" for mode in range(5)],
        "s32, p0 = G_INDEXED_LOAD %p, {s20=8}, 1 :: (load (s32))",
        "s32, p0 = G_INDEXED_SEXTLOAD %p, {s32=8}, 0 :: (load (s8))",
        "p0 = G_INDEXED_STORE {s64}, %p, {s20=8}, 1 :: (store (s64))",
        "p0 = G_PTRMASK %p, {s8}",
        "<1 x s32> = G_MUL {<1 x s32>}, {<1 x s32>}",
        "s7 = G_VECREDUCE_SMAX {<1 x s7>}",
        "s8 = G_ATOMICRMW_MAX %p, {s8} :: (load store seq_cst (s8))",
        "s32 = G_ATOMICRMW_NAND %p, {s32} :: (load store seq_cst (s32))",
        "s64, s1 = G_ATOMIC_CMPXCHG_WITH_SUCCESS %p, {s64}, {s64} :: (load store seq_cst seq_cst (s64))",
        "s16 = G_ATOMIC_CMPXCHG %p, {s16=0}, {s16} :: (load store seq_cst seq_cst (s16))",
        "G_FENCE 7, 1",
        "G_TRAP",
        "G_BZERO %p, {s64=9}, 0 :: (store (s8))",
        "G_MEMSET %p, {s8}, {s8=9}, 0 :: (store (s8))",
        "G_MEMMOVE %p, %q, {s64=9}, 0 :: (store (s8)), (load (s8))",
    ],
)
def test_one_instruction(line, core):
    assert_equal(verdict_on(of_line(line), core, 128))


@pytest.mark.parametrize("type", ["s72", "<2 x p0>", "<3 x s7>", "<9 x s1>", "<15 x s32>", "<40 x s16>", "<4 x s64>"])
def test_phis_and_choices(type):
    text = f"""---
name: f
body: |
  bb.0:
    %p:_(p0) = COPY $p0
    %q:_(p0) = COPY $p1
    %n:_(s32) = COPY $r1
    %first:_(s3) = G_TRUNC %n
    %one:_(s3) = G_CONSTANT i3 1
    %x:_({type}) = G_LOAD %p :: (load ({type}), align 64)
    %y:_({type}) = G_LOAD %q :: (load ({type}), align 64)
  bb.1:
    %count:_(s3) = G_PHI %first, %bb.0, %next, %bb.1
    %a:_({type}) = G_PHI %x, %bb.0, %b, %bb.1
    %b:_({type}) = G_PHI %y, %bb.0, %c, %bb.1
    %odd:_(s1) = G_TRUNC %count
    %c:_({type}) = G_SELECT %odd, %a, %x
    %next:_(s3) = G_SUB %count, %one
    %more:_(s1) = G_ICMP intpred(ne), %next, %one
    G_BRCOND %more, %bb.1
  bb.2:
    G_STORE %a, %p :: (store ({type}), align 64)
    PseudoRET implicit $lr, implicit %c
"""
    assert_equal(verdict_on(text))


def test_an_odd_vector_that_is_both_returned_and_read_stays_off_the_stack():
    lines = ["%p:_(p0) = COPY $p0", "%x:_(<15 x s32>) = G_LOAD %p :: (load (<15 x s32>), align 64)"]
    lines += ["%y:_(<15 x s32>) = G_ADD %x, %x", "%z:_(<15 x s32>) = G_SUB %y, %x"]
    text = function_of([*lines, "PseudoRET implicit $lr, implicit %y, implicit %z"])
    assert_equal(verdict_on(text))
    assert not any(name.startswith(("ST", "VST")) for name in selected(text))


def test_a_block_that_nothing_reaches_keeps_no_value_alive():
    lines = ["%p:_(p0) = COPY $p0", "%x:_(<3 x s8>) = G_LOAD %p :: (load (<3 x s8>))", "G_BR %bb.2"]
    lines += ["bb.1:", "%y:_(<3 x s8>) = G_ADD %x, %x", "G_STORE %y, %p :: (store (<3 x s8>))"]
    assert_equal(verdict_on(function_of([*lines, "bb.2:", "PseudoRET implicit $lr, implicit %x"])))


def test_a_register_can_be_read_and_written_in_any_type_of_its_size():
    lines = ["%x:_(<512 x s1>) = COPY $x0", "%y:_(<512 x s1>) = COPY $x1", "%z:_(<512 x s1>) = G_XOR %x, %y"]
    assert_equal(verdict_on(function_of([*lines, "$x2 = COPY %z"])))


def returned(line, *arguments):
    """The word that the compiled instruction gives. `%a`, `%b` and `%c` are the arguments, and `%d` the first two."""
    lines = [f"%{name}:_(s32) = COPY $r{number}" for number, name in enumerate("abc", 1)]
    lines += [f"%{name}16:_(s16) = G_TRUNC %{name}" for name in "abc"]
    lines += ["%d:_(s64) = G_MERGE_VALUES %a, %b", f"%h:_(s16) = {line}", "%r:_(s32) = G_ZEXT %h", "$r0 = COPY %r"]
    text = function_of(["liveins: $r1, $r2, $r3", *lines, "PseudoRET implicit $lr, implicit $r0"])
    return gisel.parse(text).run().call("f", *arguments).result


def test_a_narrow_float_is_rounded_once():
    # 1 + 2 ** -8 lies halfway between two bfloat16 values, and what lies above it is too small for a float.
    assert returned("G_FPTRUNC %d", 1, 0x3FF01000, 0) == 0x3F81
    # 1.0625 * 1.0625 is such a tie too, and 2 ** -100 is too small for a double.
    assert returned("G_FMA %a16, %b16, %c16", 0x3F88, 0x3F88, 0x0D80) == 0x3F91
    assert returned("G_FMA %a16, %b16, %c16", 0x3F88, 0x3F88, 0x8D80) == 0x3F90


@pytest.mark.parametrize(
    ("dividend", "divisor"),
    [
        (2**128 - 1, 1),
        (2**128 - 1, 2**128 - 1),
        (2**127, 2**127 + 1),
        # The first guess of a digit is too large for a word, and then too high by two.
        (0x80000000_FFFFFFFE_00000000_00000000, 0x80000000_FFFFFFFF_FFFFFFFF),
        (0x7FFFFFFF_80000000_00000000_00000000, 0x80000000_FFFFFFFF_FFFFFFFF),
        (0x12345678_9ABCDEF0_0FEDCBA9_87654321, 0x1_00000003),
    ],
)
def test_long_division(dividend, divisor):
    """Freezing keeps the constants from being folded."""
    lines = [f"%{name}0:_(s128) = G_CONSTANT i128 {value}" for name, value in (("a", dividend), ("b", divisor))]
    lines += [f"%{name}:_(s128) = G_FREEZE %{name}0" for name in "ab"]
    lines += ["%q:_(s128), %r:_(s128) = G_UDIVREM %a, %b", "PseudoRET implicit $lr, implicit %q, implicit %r"]
    assert_equal(verdict_on(function_of(lines), samples=1))
