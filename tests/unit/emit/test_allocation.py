import re

import pytest
from crowded import crowded_function
from mir_text import function

import gisel
from gisel.emit.allocation.pools import pools_of
from gisel.registry import find_target

SELECTED = "legalized: true\nregBankSelected: true\nselected: true\ntracksRegLiveness: true\n"
UNOPTIMIZED = ("phi-node-elimination", "twoaddressinstruction", "greedy")
OPTIMIZED = ("phi-node-elimination", "twoaddressinstruction", "register-coalescer", "greedy", "machine-cp")
CALL = "PseudoJL &other, csr_aie2p, implicit-def $lr"
LOWER = "implicit-def dead $srcarry"
both_levels = pytest.mark.parametrize("passes", [UNOPTIMIZED, OPTIMIZED], ids=["O0", "O2"])


def allocated(body, passes=OPTIMIZED):
    """The text of each block, once the checker has found that the code does what it did."""
    program = gisel.parse(function(body, header=SELECTED), "aie2p")
    [verdict] = program.check(*passes, samples=16)
    assert str(verdict).startswith("f: equal"), verdict
    return re.split(r"\n  bb\.\d+.*", program.run(*passes).to_mir())[1:]


def counted_loop(before, phis, body, after):
    """Its body is block 1, and runs three times."""
    return f"""
        bb.0:
        {before}
        %trips:er = MOVXM 3
        bb.1:
        {phis}
        %count:er = PHI %trips, %bb.0, %left, %bb.1
        {body}
        %left:er = ADD_add_r_ri %count, -1, {LOWER}
        PseudoJNZ %left, %bb.1
        bb.2:
        {after}
    """


def returning(value, reg="$r0"):
    return f"{reg} = COPY {value}\nPseudoRET implicit $lr, implicit {reg}"


def arguments(**classes):
    copies = [f"%{reg}:{regclass} = COPY ${reg}" for reg, regclass in classes.items()]
    return "\n".join(["liveins: " + ", ".join(f"${reg}" for reg in classes), *copies])


CASES = [(triple, seed) for triple in ("aie2p", "aie2ps") for seed in range(len(pools_of(find_target(triple)).all))]


@pytest.mark.parametrize(("triple", "seed"), CASES)
def test_every_pool_keeps_its_values_under_pressure(triple, seed):
    program = gisel.parse(crowded_function(triple, seed, regions=2), triple)
    [verdict] = program.check(*(OPTIMIZED if seed % 3 else UNOPTIMIZED), samples=4)
    assert str(verdict).startswith("f: equal"), verdict


@pytest.mark.parametrize("triple", ["aie2p", "aie2ps"])
def test_every_class_with_a_free_register_has_a_pool(triple):
    target = find_target(triple)
    for regclass in target.registers.classes.values():
        assert (pools_of(target).of_class(regclass) is None) == all(reg.is_reserved for reg in regclass.members)


@both_levels
def test_phis_that_swap_are_read_before_either_is_written(passes):
    phis = "%a:er = PHI %r1, %bb.0, %b, %bb.1\n%b:er = PHI %r2, %bb.0, %a, %bb.1"
    after = f"%d:er = SUB %a, %b, {LOWER}\n{returning('%d')}"
    assert len(allocated(counted_loop(arguments(r1="er", r2="er"), phis, "", after), passes)) == 3


@both_levels
def test_a_phi_read_after_its_loop_has_the_value_of_the_last_trip(passes):
    loop = counted_loop(arguments(r1="er"), "%a:er = PHI %r1, %bb.0, %b, %bb.1", "%b:er = MUL %a, %a", returning("%a"))
    assert len(allocated(loop, passes)) == 3


def decrementing(phis, branch, after):
    head = f"bb.0:\n{arguments(r1='er')}\n%n:er = MOVXM 3\n%to:ep = MOVXM %bb.1\nbb.1:\nsuccessors: %bb.1, %bb.2"
    return f"{head}\n%count:er = PHI %n, %bb.0, %left, %bb.1\n{phis}\n{branch}\nbb.2:\n{returning(after)}"


@both_levels
def test_a_terminator_may_define_the_input_of_a_phi(passes):
    body = "%a:er = PHI %r1, %bb.0, %b, %bb.1\n%b:er = XOR %a, %count"
    loop = allocated(decrementing(body, f"%left:er = PseudoJNZD %count, %to, {LOWER}", "%b"), passes)[1]
    assert re.search(r"(\$r\d+) = PseudoJNZD \1,", loop)


@both_levels
def test_a_count_is_lowered_in_place_and_only_its_jump_reads_it(passes):
    body = "%a:er = PHI %r1, %bb.0, %b, %bb.1\n%b:er = XOR %a, %count"
    loop = allocated(decrementing(body, f"%left:er = LoopDec %count, {LOWER}\nLoopJNZ %left, %to", "%b"), passes)[1]
    count, between = re.search(r"(?s)(\$r\d+) = LoopDec \1,(.*)LoopJNZ \1,", loop).groups()
    assert not re.search(rf"\{count}\b", between)


def test_two_phis_cannot_both_take_what_a_terminator_defines():
    text = decrementing("%a:er = PHI %r1, %bb.0, %left, %bb.1", f"%left:er = PseudoJNZD %count, %to, {LOWER}", "%a")
    with pytest.raises(gisel.Error, match="%left is defined by a terminator"):
        gisel.parse(function(text, header=SELECTED), "aie2p").run(*UNOPTIMIZED)


def test_a_2d_step_in_a_loop_needs_no_copy():
    before = arguments(p1="ep", r0="er", r1="er", r2="er")
    before += "\n%m:em = COPY %r0\n%size:edn = COPY %r1\n%stride:edj = COPY %r2\n%zero:edc = MOVXM 0"
    body = """
        %d:ed = REG_SEQUENCE %m, %subreg.sub_mod, %size, %subreg.sub_dim_size, %stride, %subreg.sub_dim_stride, PARTS
        %q:ep, %next:edc = PADD_2D_pseudo %p, %d
    """.replace("PARTS", "%c, %subreg.sub_dim_count")
    phis = "%p:ep = PHI %p1, %bb.0, %q, %bb.1\n%c:edc = PHI %zero, %bb.0, %next, %bb.1"
    assert "COPY" not in allocated(counted_loop(before, phis, body, returning("%q", "$p0")))[1]


def test_two_fifos_stay_in_their_tuples_through_a_loop_though_a_call_follows():
    before, phis, body, after = [arguments(p2="ep", p3="ep")], [], [], [CALL]
    for n in (2, 3):
        before += [f"%f{n}:eldfiforeg = IMPLICIT_DEF", f"%z{n}:er = MOVXM 0"]
        for name, regclass, first in (("a", "ep", "p"), ("b", "fifo1024", "f"), ("c", "er", "z")):
            phis += [f"%{name}{n}:{regclass} = PHI %{first}{n}, %bb.0, %n{name}{n}, %bb.1"]
        body += [f"%ca{n}:eps = COPY %a{n}", f"%cb{n}:eldfiforeg = COPY %b{n}", f"%cc{n}:erf2 = COPY %c{n}"]
        body += [f"%na{n}:eps, %nb{n}:eldfiforeg, %nc{n}:erf2 = VLD_FILL_512_pseudo %ca{n}, %cb{n}, %cc{n}"]
    after += ["$p1 = COPY %na3", returning("%na2", "$p0") + ", implicit $p1"]
    blocks = allocated(counted_loop(*map("\n".join, (before, phis, body, after))))
    assert "COPY" not in blocks[1]
    assert "SPILL" not in "".join(blocks)


@both_levels
def test_values_of_a_class_of_one_wait_in_other_registers(passes):
    lines = [arguments(r1="mr27_select", r2="mr27_select", r3="mr27_select", r4="er"), "%s0:er = MOVXM 7"]
    lines += [f"%s{at + 1}:er = SEL_EQZ %s{at}, %r4, %r{1 + at % 3}" for at in range(6)]
    [block] = allocated("\n".join([*lines, returning("%s6")]), passes)
    assert "SPILL" not in block
    assert block.count("$r27 = COPY") == 6


@both_levels
def test_a_word_that_passes_through_a_pointer_register_is_cut(passes):
    [block] = allocated(f"{arguments(r0='er')}\n%p:ep = COPY %r0\n%w:er = COPY %p\n{returning('%w')}", passes)
    assert block.count("COPY") == 2


def test_a_vector_that_passes_through_an_accumulator_stays_where_it_is():
    body = f"{arguments(x0='vec512')}\n%a:acc512 = COPY %x0\n%v:vec512 = COPY %a\n{returning('%v', '$x0')}"
    assert "COPY" not in allocated(body)[0]


def test_the_dead_half_of_a_register_is_free():
    names = [f"x{number}" for number in range(12)]
    lines = [arguments(**dict.fromkeys(names, "vec512")), "%extra:vec256 = IMPLICIT_DEF", "FAKE_USE %extra"]
    lines[0] = lines[0].replace("%x0:vec512 = COPY $x0", "%x0:vec512 = COPY $x0\n%low:vec256 = COPY %x0.sub_256_lo")
    lines += ["$wl0 = COPY %low", *(f"${name} = COPY %{name}" for name in names[1:])]
    lines += ["PseudoRET implicit $lr, implicit $wl0, " + ", ".join(f"implicit ${name}" for name in names[1:])]
    [block] = allocated("\n".join(lines))
    assert "COPY" not in block
    assert "SPILL" not in block


def test_no_join_is_made_that_could_not_be_undone():
    """There is no pool for the mask that is left of a qex beside its w, so that register cannot be taken apart."""
    lines = [arguments(qex1="mqexsa", qex0="mqexsa", qex2="mqexsa", qex3="mqexsa")]
    lines += [
        "%y:eqeys = REG_SEQUENCE %qex1, %subreg.sub_even_vecmaskexp_704, %qex2, %subreg.sub_odd_vecmaskexp_704",
        "FAKE_USE %y, %qex0",
        "FAKE_USE %qex3",
        "%w:vec256 = COPY %y.sub_w_vecmaskexp_352",
    ]
    assert len(allocated("\n".join([*lines, returning("%w", "$wl0")]))) == 1


def test_a_constant_is_made_again_after_a_call_and_a_result_is_kept():
    lines = [arguments(r1="er"), "%k:er = MOVXM 123456", "%a:er = XOR %r1, %k", CALL, "%b:er = MUL %a, %k"]
    [block] = allocated("\n".join([*lines, returning("%b")]))
    assert block.count("MOVXM 123456") == 2
    assert set(re.findall(r"\$r(8|9|1[0-5])\b", block)) == {"8"}


def test_values_that_a_loop_does_not_read_are_spilled_outside_it():
    cold = [f"%c{n}:er = ADD_add_r_ri %r1, {n}, {LOWER}" for n in range(40)]
    hot = [f"%h{n}:er = ADD_add_r_ri %r1, {-n}, {LOWER}" for n in range(1, 21)]
    body = [f"%h{n + 20}:er = MUL %{f'h{n + 19}' if n > 1 else 'a'}, %h{n}" for n in range(1, 21)]
    after = [f"%c{n + 40}:er = XOR %{f'c{n + 39}' if n else 'h40'}, %c{n}" for n in range(40)]
    before, phis = [arguments(r1="er"), *cold, *hot], ["%a:er = PHI %r1, %bb.0, %h40, %bb.1"]
    blocks = allocated(counted_loop(*map("\n".join, (before, phis, body, [*after, returning("%c79")]))))
    assert "SPILL" in blocks[0]
    assert "SPILL" not in blocks[1]


def test_a_reload_ahead_of_a_loop_has_the_line_of_the_read_that_it_serves():
    cold = [f"%c{n}:er = ADD_add_r_ri %r1, {n}, {LOWER}" for n in range(40)]
    hot = [f"%h{n}:er = ADD_add_r_ri %r1, {-n}, {LOWER}" for n in range(1, 21)]
    sums = [f"%c{n + 40}:er = XOR %{f'c{n + 39}' if n else 'r1'}, %c{n}" for n in range(40)]
    body = [f"%h{n + 20}:er = MUL %{f'h{n + 19}' if n > 1 else 'a'}, %h{n}" for n in range(1, 21)]
    before, phis = [arguments(r1="er"), *hot, *cold, CALL, *sums], ["%a:er = PHI %c79, %bb.0, %h40, %bb.1"]
    text = function(counted_loop(*map("\n".join, (before, phis, body, [returning("%h40")]))), header=SELECTED)
    made = gisel.parse(text, "aie2p").run(*OPTIMIZED)._copy("f")
    ahead, loop = (block.instructions() for block in made.blocks[:2])
    reloads = {each.line: each.reg(0) for each in ahead if "SPILL" in each.opcode.name and each.result_count}
    served = [each for each in loop if each.opcode.name == "MUL" and each.line in reloads]
    assert len(served) > 10 and all(reloads[each.line] in each.sources for each in served)


def test_neighbours_get_different_registers():
    lines = [arguments(r1="er"), *(f"%v{n}:er = ADD_add_r_ri %r1, {n}, {LOWER}\nFAKE_USE %v{n}" for n in range(8))]
    [block] = allocated("\n".join([*lines, returning("%r1")]))
    assert len(set(re.findall(r"FAKE_USE (\S+)", block))) == 8


def test_the_target_of_a_tail_call_is_in_no_register_that_the_epilogue_restores():
    text = function(f"{arguments(p0='ep')}\n{CALL}\nPseudoJ_TCO_jump_ind %p0", header=SELECTED)
    assert re.search(r"TCO_jump_ind \$p[0-5]", gisel.parse(text, "aie2p").run(*OPTIMIZED).to_mir())


@both_levels
def test_a_debug_value_names_a_register_only_while_that_holds_it(passes):
    lines = [arguments(r1="er"), "DBG_VALUE %r1, $noreg", "%a:er = MAC %r1, %r1, %r1", "DBG_VALUE %r1, $noreg"]
    [block] = allocated("\n".join([*lines, returning("%a")]), passes)
    first, second = re.findall(r"DBG_VALUE (\S+),", block)
    assert (first != "$noreg", second) == (True, "$noreg")


def test_an_instruction_that_needs_more_registers_than_exist_is_refused():
    lines = [f"%{n}:acc2048 = COPY $dm0" for n in range(6)] + ["FAKE_USE %0, %1, %2, %3, %4, %5"]
    with pytest.raises(gisel.Error, match="the operands of FAKE_USE need more registers of ACC2048 than are free"):
        gisel.parse(function("\n".join(lines), header=SELECTED), "aie2p").run(*UNOPTIMIZED)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("$r3 = COPY $r1; $r0 = XOR $r3, $r2", "$r0 = XOR $r1, $r2"),
        ("$l2 = COPY $l1; $r0 = XOR $r5, $r1", "$r0 = XOR $r3, $r1"),
        ("$r0 = COPY $r1; $r1 = COPY $r0; $r0 = XOR $r0, $r1", "$r0 = XOR $r1, $r1"),
        ("$r0 = COPY $r1; $r1 = MUL $r2, $r2; $r0 = XOR $r0, $r1", None),
        ("$p0 = COPY $r1; $r0 = COPY $p0", None),
        ("$r27 = COPY $r1; $r0 = SEL_EQZ $r2, $r3, $r27", None),
        ("$r0 = COPY $r1; $r0 = MAC $r0, $r2, $r2", None),
        (f"$r8 = COPY $r1; {CALL}; $r0 = XOR $r8, $r8", None),
    ],
)
def test_copy_propagation(body, expected):
    lines = ["liveins: $r1, $r2, $r3", *body.split("; "), "PseudoRET implicit $lr, implicit $r0"]
    [block] = allocated("\n".join(lines), ["machine-cp"])
    assert [line.strip() for line in block.splitlines() if re.match(r" *(\$|PseudoJL)", line)] == (
        expected or body
    ).split("; ")
