import gc
import struct

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gisel
from gisel.errors import Source
from gisel.inputs import Input
from gisel.mir.floats import parse_float, print_float
from gisel.mir.operands import FloatConst
from gisel.mir.write import print_function

EVERYTHING = """\
...
--- |
  target triple = "aie2ps"
  @"odd name" = global i32 0 ; a comment
  define void @f(ptr %p) { ret void }
...
---
---
name: f # trailing comment
alignment: 16
registers:
  - { id: 0, class: _ }
liveins:
  - { reg: '$r0', virtual-reg: '%0' }
fixedStack:
  - { id: 3, offset: -4, size: 4, alignment: 4, isImmutable: true }
stack:
  - { id: 7, name: buffer, size: 64, alignment: 32 }
constants:
  - id: 0
    value: i32 4
jumpTable:
  kind: block-address
  entries:
    - { id: 5, blocks: [ '%bb.4', '%bb.9' ] }
body: |
  bb.0.entry (align 16):
    successors: %bb.4(1), %bb.9(3)
    liveins: $r0, $p0
    %0:_(s32) = COPY $r0
      %ptr:_(p0) = COPY killed $p0 ; unevenly indented
    %8:_(s32), %9:_ = G_SDIVREM %0, %0
    %10:_(s32) = nsw nuw G_ADD %8, %9
    %11:_(p0) = G_GLOBAL_VALUE @"odd name" + 4
    %12:_(p0) = G_FRAME_INDEX %stack.7.buffer
    %13:_(s32) = G_LOAD %12 :: (volatile load (s32) from %fixed-stack.3 + 2, basealign 4, addrspace 5)
    %14:_(s16) = G_FCONSTANT bfloat 1.0
    %15:_(<2 x s32>) = G_BUILD_VECTOR %0, %13
    %16:_(<2 x s32>) = G_SHUFFLE_VECTOR %15, %15, shufflemask(3, undef)
    %17:_(s1) = G_ICMP intpred(slt), %0, %10
    %18:_(p0) = G_JUMP_TABLE %jump-table.5
    G_BRCOND %17, %bb.9
  bb.4:
    %19:el = IMPLICIT_DEF
    %20:er = COPY %19.sub_l_odd
  bb.9:
    PseudoRET implicit $lr
"""


def function(*lines, tables=""):
    return f"---\nname: f\n{tables}body: |\n  bb.0:\n" + "".join(f"    {line}\n" for line in lines)


@pytest.mark.parametrize(
    "printed",
    [
        'target triple = "aie2ps"',
        "  bb.0.entry (align 16):\n    successors: %bb.1(0x20000000), %bb.2(0x60000000)\n    liveins: $r0, $p0\n",
        "%ptr:_(p0) = COPY killed $p0\n",
        "%2:_(s32), %3:_ = G_SDIVREM %0, %0\n",
        "%4:_(s32) = nuw nsw G_ADD %2, %3\n",
        'G_GLOBAL_VALUE @"odd name" + 4\n',
        "G_FRAME_INDEX %stack.0.buffer\n",
        "G_LOAD %6(p0) :: (volatile load (s32) from %fixed-stack.0 + 2, align 2, basealign 4, addrspace 5)\n",
        "G_FCONSTANT bfloat 0xR3F80\n",
        "G_BUILD_VECTOR %0(s32), %7(s32)\n",
        "G_SHUFFLE_VECTOR %9(<2 x s32>), %9, shufflemask(3, undef)\n",
        "G_JUMP_TABLE %jump-table.0\n",
        "blocks:          [ '%bb.1', '%bb.2' ]\n",
        "  bb.1:\n    successors: %bb.2(0x80000000)\n",
        "COPY %13.sub_l_odd\n",
        "maxAlignment:    32\n",
    ],
)
def test_prints_as_llc_does(printed):
    assert printed in str(gisel.parse(EVERYTHING))


@pytest.mark.parametrize("simplify", [False, True])
def test_printing_what_was_printed_changes_nothing(simplify):
    once = gisel.parse(EVERYTHING).to_mir(simplify=simplify)
    assert gisel.parse(once).to_mir(simplify=simplify) == once
    assert "a comment" not in once


def test_simplified_text_means_the_same():
    program = gisel.parse(EVERYTHING)
    assert "bb.1:\n    %13" in program.to_mir(simplify=True)
    assert str(gisel.parse(program.to_mir(simplify=True))) == str(program)


def test_a_file_as_windows_saves_it_reads_the_same(tmp_path):
    saved = tmp_path / "saved.mir"
    saved.write_bytes(("\ufeff# café\n" + EVERYTHING).replace("\n", "  \r\n").encode())
    assert str(gisel.load(saved)) == str(gisel.parse(EVERYTHING))


@pytest.mark.parametrize(
    ("text", "error"),
    [
        (
            function("%0:_(s32) = G_ADDD %1"),
            "5:17: error: unknown machine instruction name 'G_ADDD'; did you mean 'G_ADD'?",
        ),
        (function("%0:_(s32) = COPY $r99"), "5:22: error: unknown register name '$r99'"),
        (function("%0:gprbank(s32) = COPY $r0"), "5:8: error: unknown register class or bank 'gprbank'; did you mean"),
        (function("G_BR %bb.3"), "5:10: error: use of undefined machine basic block '%bb.3'"),
        (function("%0:_(s9999) = G_IMPLICIT_DEF"), "a scalar of 9999 bits is past the limit of 8192"),
        (function("%0:_(<99999 x s8>) = G_IMPLICIT_DEF"), "is past the limit of 4096 lanes"),
        (function("%0:_(s32) = COPY $r0", "$r0 = COPY %0(s16)"), "6:18: error: inconsistent type"),
        (function("$r0 = COPY %4"), "5:5: error: use of a virtual register that has no definition, type or class"),
        (function("%0:_(s32) = G_FCONSTANT float 0.1"), "'0.1' is not exactly a value of the type float"),
        (function("%0:_(s32) = G_LOAD $p0 :: (load (s32), align 3)"), "an alignment must be a power of two"),
        (function("%0:_(s32) = G_LOAD $p0 :: " + "(" * 9999), "brackets nest deeper than the limit of 32"),
        (
            function(tables="stack: " + "[" * 40 + "]" * 40 + "\n"),
            "3:1: error: tables nest deeper than the limit of 32",
        ),
        (function(tables="stack:\n  - { id: 0, sise: 4 }\n"), "4:3: error: unknown key 'sise'; did you mean 'size'?"),
        (function(tables="legalised: true\n"), "3:1: error: unknown key 'legalised'; did you mean 'legalized'?"),
        (function() * 2, "6:1: error: redefinition of machine function 'f'"),
        ("not a mapping\n", "1:1: error: expected 'key: value' or '---'"),
    ],
)
def test_bad_input_names_its_place_and_cause(text, error):
    with pytest.raises(gisel.Error) as raised:
        gisel.parse(text)
    assert error in str(raised.value)


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.integers(0, len(EVERYTHING)), st.integers(0, 6), st.text("%$@()<>,.:=\"'-[]{} \n0x", max_size=2))
def test_damaged_text_is_refused_or_survives_printing(start, length, inserted):
    try:
        once = str(gisel.parse(EVERYTHING[:start] + inserted + EVERYTHING[start + length :]))
    except gisel.Error as error:
        assert ": error: " in str(error)
    else:
        assert str(gisel.parse(once)) == once


@settings(derandomize=True, deadline=None)
@given(st.floats(width=32, allow_nan=False))
def test_floats_keep_their_bits(value):
    [encoding] = struct.unpack("<I", struct.pack("<f", value))
    assert parse_float("float", repr(value)).encoding == encoding
    assert parse_float("float", print_float(FloatConst("float", encoding))).encoding == encoding


def test_a_dismantled_function_leaves_the_collector_nothing():
    text = "name: f\nbody: |\n  bb.0:\n    %0:_(s32) = COPY $r0\n  bb.1:\n    G_BRCOND %0, %bb.1\n  bb.2:\n"
    opened = Input(Source("loop.mir", text))
    opened.function_at(0)
    assert gc.collect() > 0
    opened.function_at(0).dismantle()
    assert gc.collect() == 0


@pytest.mark.parametrize(
    "line",
    [
        "%2:_(s32) = G_ADD %0, %1",
        "%2:_(s32) = G_ADD %0, killed %1",
        "%2:_(s32) = G_ADD %0,%1, debug-location !4",
        "%2:_(s32),%3:_(s32) = G_ADD %0, %1",
        "%0:_(s8) = G_ADD %0, %1",
        "%2:_(s32) = G_ADD %0, %1,",
    ],
)
def test_a_line_reads_the_same_however_it_is_spaced(line):
    def outcome(last):
        lines = ["%0:_(s32) = COPY $r0", "%9:_(s8) = G_TRUNC %0", "%1:_(s32) = G_ADD %0, %0", last]
        text = "name: f\nbody: |\n  bb.0:\n" + "".join(f"    {each}\n" for each in lines)
        try:
            return print_function(Input(Source("spaced.mir", text)).function_at(0))
        except gisel.Error as error:
            return error.message, error.line

    assert outcome(line) == outcome(line.replace(" = ", "  =  ").replace(", ", " ,  "))
