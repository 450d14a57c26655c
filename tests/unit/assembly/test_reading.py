import pytest
from assembly_text import RETURN, SLOTS, read

from gisel.errors import Error
from gisel.mir.bundles import bundles_of
from gisel.mir.data import prioritized
from gisel.mir.write import print_instr


def bundles(text, core="aie2p"):
    [function] = read(f"f:\n{text}", core).functions
    return [[print_instr(each) for each in bundle] for block in function.blocks for bundle in bundles_of(block)]


def test_a_bundle_is_ordered_and_filled_as_the_assembler_would():
    assert bundles("and r1, r2, r3 ; MOVA r0,#0x10") == [["$r0 = MOVA 16", "$r1 = AND $r2, $r3"]]
    assert bundles("nopm; nops") == [["NOPS", "NOPM"]]
    assert bundles("nopa; nops; nopm; nopv; nopx") == [["NOPA", "NOPB", "NOPS", "NOPX", "NOPM", "NOPV"]]


def test_operands_that_the_text_omits_are_restored():
    [[pop]] = bundles("vldb.pop.512 x2, [p1, lf1, r25]")
    assert pop.startswith("$x2, $p1, $lf1, $r25 = VLDB_POP_512_normal_pop $p1, $lf1, $r25, implicit-def $srfifo_uf")
    assert bundles("padda.3d [p2], d1") == [["$p2, $dc1, $dc5 = PADDA_3D $p2, $d1_3d"]]


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("##table", "@table"),
        ("#(table+4)", "@table + 4"),
        ("##(8 - (3 - table) - 010)", "@table - 3"),
        ('#("a; b // c")', '@"a; b // c"'),
        ("#r0", "@r0"),
        ("#- 5", "-5"),
    ],
)
def test_symbols_and_sums(written, meant):
    assert bundles(f"movxm p0, {written} // nop") == [[f"$p0 = MOVXM {meant}"]]


def test_comments_are_passed_over():
    assert bundles('# 1 "k.S"\n/* nop\n nop */ nopx /* " */ // é " /*\nnop') == [["NOPX"], ["NOP"]]


def edges(function):
    return {
        block.name or block.number: [each.name or each.number for each in block.successors] for block in function.blocks
    }


def test_jumps_loops_and_tables_give_successors():
    [function] = read(
        f"f: movxm ls, #top\nmovxm le, #last\ntop: nop\nlast: nop\nafter: jz r0, #b\n{SLOTS}"
        f"movxm p0, ##.LJTI0_0\nj p0\n{SLOTS}a: jl #g\n{SLOTS}b: {RETURN}.Lfunc_end0:\n.size f, .Lfunc_end0-f\n"
        '.section .rodata,"a",@progbits\n.LJTI0_0: .word b, a\n.long b\n'
    ).functions
    assert edges(function) == {
        **{0: ["top"], "top": ["last"], "last": ["top", "after"], "after": ["b", 4]},
        **{4: ["a", "b"], "a": ["b"], "b": []},
    }
    assert [[block.name for block in table] for table in function.jump_tables] == [["b", "a", "b"]]
    assert list(function.module.globals) == ["f"]


def test_a_function_starts_where_a_label_is_typed_exported_or_called():
    module = read(f"a: jl #d\n{SLOTS}inner: {RETURN}.type b,@function\nb: {RETURN}c: {RETURN}d: {RETURN}.weak c")
    assert [each.name for each in module.functions] == ["a", "b", "c", "d"]
    assert module.globals["c"].linkage == "weak"


def test_alignment_within_a_function_takes_cycles():
    assert bundles("nopx\n.p2align 3\nnopm\n.p2align 4") == [["NOPX"], ["NOP"], ["NOP"], ["NOPM"]]


def test_debug_information_is_passed_over():
    debug = '.section .debug_info,"",@progbits\n.Lb: .word .Ltmp-f\n.uleb128 5\n'
    assert len(bundles(f'.file 1 "k.c"\n.cfi_startproc\nret lr\n.Ltmp:\n.loc 1 2 3\n{SLOTS}{debug}')) == 6


def test_data():
    found = read(
        ".data\n.byte 1\n.p2align 3, 0x0\n.globl a\na: .short -2, 3\ninner: .word b+4\n.size a, 8\n.zero 2\n"
        '.section .rodata.str1.1,"aMS",@progbits,1\nb: .asciz "\\"\\n\\101\\x42,//"\n.quad 0x0102\n.space 2, 7\n'
        ".comm c,12,4\nd = a+2\n.weak e\n"
        '.section .ctors,"aw"\n.word second, first\n.section .init_array.7,"aw",@init_array\n.word early\n'
    ).globals
    a, b, c = (found[name] for name in "abc")
    assert (a.initial, a.addresses, a.alignment, a.is_constant) == (b"\xfe\xff\3\0\0\0\0\0", [(4, "b", 4)], 8, False)
    assert (b.initial, b.is_constant, b.linkage) == (b'"\nAB,//\0\2\1\0\0\0\0\0\0\7\7', True, "internal")
    assert (c.initial, found["e"].linkage) == (bytes(12), "extern_weak")
    assert (found["d"].addresses, found["inner"].addresses) == ([(0, "a", 2)], [(0, "a", 4)])
    assert [name for _, name, _ in prioritized(found["llvm.global_ctors"])] == ["early", "first", "second"]


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("  addd r0, r1, r2", "2:3: error: aie2p has no instruction 'addd'; did you mean 'add'?"),
        ("mul r0, p1, r2", "2:9: error: expected a register of eR (r0, r1, r2, r3, ...)"),
        ("mul r0, r1", "2:11: error: expected ','"),
        ("mul r0, r1, r2, r3", "2:15: error: expected the end of the instruction"),
        ("add r0, r1, #64", "2:14: error: expected a number from -64 to 63"),
        ("lda r0, [p0, #2]", "2:15: error: expected a multiple of 4 from -32 to 28"),
        ("movxm r0, #0x100000000", "2:12: error: the number does not fit in 32 bits"),
        ("movxm r0, #(a+b)", "2:12: error: expected a number, or one symbol plus a number"),
        ("movxm r0, #" + "9" * 5000, "longer than the limit of 80 digits"),
        ("vldb.pop.512 x0, [p0, lf1, r24]", "the registers must be the parts of one register"),
        ("mul r0, r1, r2; movxm r3, #1", "2:1: error: no bundle format of aie2p has the slots alu, lng"),
        ("nopx; nopx", "no bundle format"),
        ("nop;" * 9, "a bundle has 1 to 6 instructions"),
        (";", "a bundle has 1 to 6 instructions"),
        ("ret lr\nnop", "2:1: error: the function ends within these 5 delay slots"),
        (f"ret lr\n{RETURN}", "3:1: error: a jump, call or return cannot be in the delay slots of another"),
        (f"j #a\na: {SLOTS}", "2:1: error: 'a' is in a delay slot"),
        (f"a: {RETURN}.globl g\ng: j #a\n{SLOTS}", "'a' is within the function 'f'"),
        ("a: nop\n.data\np: .word a", "4:1: error: 'p' names a label within a function"),
        ("f: nop", "2:1: error: 'f' is already defined on line 1"),
        ("nop\n.word 5", "3:1: error: a section with both data and instructions"),
        ('.section .text.g,"ax"\nnop', "3:1: error: an instruction must come after the label of its function"),
        (".data\n.zero 1000000000000", "3:1: error: the data is larger than the limit of 64 MiB"),
        (".data\n.zero -1", "a size cannot be negative"),
        (".data\n.p2align 99999999999", "up to the limit of 1048576 bytes"),
        ("nop\n.p2align 20\nnop", "the padding is longer than the limit of 256 bytes"),
        (".data\n.byte 256", "the number does not fit in 8 bits"),
        (".data\n.short f", "an address takes 4 bytes"),
        ('.data\n.ascii "open', "expected a string in double quotes"),
        (".data\nv: .byte 1\n.size v, 9", "3:1: error: the size of 'v' reaches past the end of its section"),
        ('.incbin "k.bin"', "the directive '.incbin' is not supported"),
    ],
    ids=lambda text: text[:24],
)
def test_bad_text_gets_its_place_and_cause(text, error):
    with pytest.raises(Error) as raised:
        read(f"f:\n{text}")
    assert str(raised.value).startswith("k.s:")
    assert error in str(raised.value)
