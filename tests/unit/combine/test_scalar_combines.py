"""Random scalar code, fills, copies and PHIs keep their values through the whole -O2 pipeline."""

import os
from random import Random

import pytest
from mir_text import function

import gisel

SEEDS = range(*map(int, os.environ.get("SEEDS", "0 6").split()))
STACK = "stack:\n  - { id: 0, size: 256, alignment: 4 }\n"
EDGES = (0, 0, 1, 1, -1, -1, 2, 3, 4, 7, 8, 16, 24, 31, 255, 65535, -4, 1 << 19, (1 << 20) - 1, -(1 << 31))


class Body:
    def __init__(self, seed, core):
        self.random, self.core = Random(seed), core
        self.lines = ["bb.0:", "%p:_(p0) = COPY $p0", "%q:_(p0) = COPY $p1"]
        self.words = [self.define("s32", f"COPY $r{number}") for number in range(3)]

    def define(self, type, text):
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name}:_({type}) = {text}")
        return name

    def constant(self, number, bits=32):
        return self.define(
            f"s{bits}", f"G_CONSTANT i{bits} {(number + (1 << bits - 1)) % (1 << bits) - (1 << bits - 1)}"
        )

    def word(self):
        return self.random.choice(self.words[-4:]) if self.chance(0.6) else self.constant(self.random.choice(EDGES))

    def chance(self, share):
        return self.random.random() < share

    def address(self, base, offset):
        """With the alignment that follows from a base that is aligned to 64."""
        return self.define("p0", f"G_PTR_ADD {base}, {self.constant(offset, 20)}"), min(64, offset & -offset or 64)

    def obstacle(self):
        if self.chance(0.5):
            self.lines.append(f"G_STORE {self.words[0]}, %q :: (store (s32))")
        else:
            lock = f"intrinsic(@llvm.{self.core}.acquire), {self.words[0]}, {self.words[1]}"
            self.lines.append(f"G_INTRINSIC_W_SIDE_EFFECTS {lock}")


def arithmetic(b):
    choice = b.random.choice
    for _ in range(14):
        kind, last = choice("bbbbssccd"), b.words[-1]
        if kind == "b":
            text = f"G_{choice(['ADD', 'SUB', 'MUL', 'AND', 'OR', 'XOR'])} {b.word()}, {b.word()}"
        elif kind == "s":
            text = f"G_{choice(['SHL', 'LSHR', 'ASHR'])} {last}, {b.constant(choice([1, 3, 8, 16, 24]))}"
        elif kind == "d":
            text = f"G_{choice(['UDIV', 'SDIV', 'UREM'])} {last}, {b.constant(choice([2, 3, 7, 8, -4, 641]))}"
        elif b.chance(0.5):
            text = f"G_{choice(['ZEXT', 'SEXT'])} {b.define(choice(['s1', 's8', 's16', 's20']), f'G_TRUNC {last}')}"
        else:
            tests = [f"G_ICMP intpred({choice(['eq', 'ne', 'slt', 'ugt'])}), {last}, {b.word()}" for _ in "ab"]
            test, other = (b.define("s1", each) for each in tests)
            if b.chance(0.4):
                arms = b.random.sample([other, b.constant(choice([0, 1]), 1)], 2)
                test = b.define("s1", f"G_SELECT {test}, {arms[0]}, {arms[1]}")
            text = f"G_SELECT {test}, {b.word()}, {b.word()}"
        b.words.append(b.define("s32", text))
    return b.words[4::3]


def blocks(b):
    choice = b.random.choice
    local = b.define("p0", "G_FRAME_INDEX %stack.0")
    b.lines += [f"G_STORE {b.words[0]}, {base} :: (store (s32), align 64)" for base in ("%p", "%q")]
    for _ in range(3):
        size = b.constant(choice([0, 1, 2, 3, 7, 16, 20, 35, 64, 100]), 20)
        target, alignment = b.address("%p", choice([0, 0, 1, 2, 3, 4, 16, 32]))
        written = f"(store (s8), align {choice([1, alignment])})"
        byte = b.define("s8", f"G_TRUNC {b.word()}")
        source, source_alignment = b.address(choice(["%p", "%q"]), choice([0, 2, 8, 64]))
        read = f"(load (s8), align {source_alignment})"
        kind = choice(["fill", "move", "local"])
        if kind == "fill":
            b.lines.append(f"G_MEMSET {target}, {byte}, {size}, 0 :: {written}")
        elif kind == "move":
            b.lines.append(f"G_MEMMOVE {target}, {source}, {size}, 0 :: {written}, {read}")
        else:
            fill, copy = f"G_MEMSET {local}, {byte}, {size}, 0", f"G_MEMCPY {local}, {source}, {size}, 0"
            b.lines.append(choice([f"{fill} :: (store (s8))", f"{copy} :: (store (s8)), {read}"]))
            b.lines.append(f"G_MEMCPY {target}, {local}, {size}, 0 :: {written}, (load (s8), align 4)")
    return []


def zeros(b):
    offset = 0
    for _ in range(24):
        size = b.random.choice([each for each in (1, 2, 4, 4) if offset % each == 0])
        address, alignment = b.address("%p", offset)
        value = b.constant(b.chance(0.05), 8 * size)
        b.lines.append(f"G_STORE {value}, {address} :: (store (s{8 * size}), align {alignment})")
        offset += size + 4 * b.chance(0.05)
        if b.chance(0.1):
            b.obstacle()
    return []


def lanes(b):
    found = []
    for bits in (8, 16, 32):
        type = f"<{256 // bits} x s{bits}>"
        vector = b.define(type, f"G_LOAD %p :: (load ({type}))")
        if b.chance(0.4):
            b.obstacle()
        index = b.define("s32", f"G_AND {b.word()}, {b.constant(7)}")
        lane = b.define(f"s{bits}", f"G_EXTRACT_VECTOR_ELT {vector}, {index}")
        found.append(lane if bits == 32 else b.define("s32", f"G_SEXT {lane}"))
    return found


def phis(b):
    """Two PHIs of a loop, which may feed each other, are read as offsets and perhaps whole."""

    def value():
        loaded = b.define("s32", "G_LOAD %q :: (load (s32))")
        narrow = b.define("s32", f"G_ZEXT {b.define('s20', f'G_TRUNC {b.word()}')}")
        return b.random.choice([loaded, narrow, b.word(), b.constant(b.random.choice(EDGES))])

    entering, rounds, one = (value(), value()), b.constant(3), b.constant(1)
    b.lines += ["G_BR %bb.1", "bb.1:", f"%count:_(s32) = G_PHI {rounds}, %bb.0, %left, %bb.1", "", ""]
    place, kept = len(b.lines) - 2, []
    for phi, offset in (("%i", 0), ("%j", 4)):
        narrow = b.define("s20", f"G_TRUNC {phi}")
        kept.append(b.define("p0", f"G_PTR_ADD %p, {narrow}"))
        if b.chance(0.5):
            whole = b.random.choice([phi, b.define("s32", f"G_ZEXT {narrow}")])
            b.lines.append(f"G_STORE {whole}, {b.address('%p', offset)[0]} :: (store (s32))")
    for index, phi in enumerate(("%i", "%j")):
        carried = b.random.choice(["%i", "%j", value()])
        b.lines[place + index] = f"{phi}:_(s32) = G_PHI {carried}, %bb.1, {entering[index]}, %bb.0"
    b.lines.append(f"%left:_(s32) = G_SUB %count, {one}")
    b.lines += [f"G_BRCOND {b.define('s1', f'G_ICMP intpred(ne), %left, {b.constant(0)}')}, %bb.1", "bb.2:"]
    return kept


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("write", [arithmetic, blocks, zeros, lanes, phis])
@pytest.mark.parametrize("core", ["aie2p", "aie2ps"])
def test_values_survive(core, write, seed):
    body = Body(f"{core} {write.__name__} {seed}", core)
    returned = "".join(f", implicit {each}" for each in write(body))
    text = function("\n".join([*body.lines, f"PseudoRET implicit $lr{returned}"]), header=STACK)
    [verdict] = gisel.parse(text, core).check(samples=64)
    assert verdict.verdict == "equal", f"{verdict}\n{text}"


def test_a_store_of_an_undefined_pointer_leaves_its_whole_slot_free():
    lines = "%p:_(p0) = COPY $p0\n%any:_(p0) = G_IMPLICIT_DEF\nG_STORE %any, %p :: (store (p0), align 4)"
    program = gisel.parse(function(f"{lines}\nPseudoRET implicit $lr, implicit %p"))
    assert [each.verdict for each in program.check("aie-prelegalizer-combiner")] == ["equal"]
    assert "G_STORE" not in str(program.run("aie-prelegalizer-combiner"))
