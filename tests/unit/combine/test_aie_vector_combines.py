"""Random shuffles, splats and lane reads keep their values through the whole -O2 pipeline."""

from random import Random

import pytest
from mir_text import function

import gisel
from gisel.lint.combines import combines_of
from gisel.lint.examples import example_function
from gisel.mir.write import print_instr
from gisel.registry import find_target

CORES = ["aie2p", "aie2ps"]
SIZES = (32, 64, 128, 256, 256, 512, 512, 512, 1024, 2048)
MOST_LANES = 64
SEEDS = range(10)


class Body:
    """Operands are loaded, and results stored."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.lines = ["%in:_(p0) = COPY $p0", "%out:_(p0) = COPY $p1"]
        self.bits = self.random.choice((8, 16, 32, 64))
        self.types = {}

    def length(self):
        return self.random.choice([size // self.bits for size in SIZES if 1 < size // self.bits <= MOST_LANES])

    def type(self, lanes):
        return f"<{lanes} x s{self.bits}>" if lanes > 1 else f"s{self.bits}"

    def define(self, type, text):
        name = f"%v{len(self.lines)}"
        self.lines.append(f"{name}:_({type}) = {text}")
        self.types[name] = type
        return name

    def constant(self, number, bits=32):
        return self.define(f"s{bits}", f"G_CONSTANT i{bits} {number}")

    def address(self, base):
        return self.define("p0", f"G_PTR_ADD {base}, {self.constant(256 * len(self.lines), 20)}")

    def load(self, type):
        return self.define(type, f"G_LOAD {self.address('%in')} :: (load ({type}), align 256)")

    def store(self, value):
        self.lines.append(f"G_STORE {value}, {self.address('%out')} :: (store ({self.types[value]}), align 256)")

    def lane(self):
        if self.random.random() < 0.6:
            return self.load(self.type(1))
        return self.constant(self.random.choice((0, 0, 1, 3, -1, -(1 << self.bits - 1))), self.bits)

    def built(self, lanes):
        """A repeated group of lanes, with a few others, or with a half of others."""
        random = self.random
        group = [self.lane() for _ in range(random.choice((1, 1, 1, 2, 4)))]
        values = [group[at % len(group)] for at in range(lanes)]
        places = random.choice(([], [], [random.randrange(lanes)], range(lanes // 2), range(lanes // 2, lanes)))
        others = [self.lane() if random.random() < 0.7 else self.define(self.type(1), "G_IMPLICIT_DEF") for _ in "ab"]
        for at in places:
            values[at] = random.choice(others)
        return self.define(self.type(lanes), f"G_BUILD_VECTOR {', '.join(values)}")

    def mask(self, lanes, count):
        """Runs of one length, with a few strays and gaps."""
        random = self.random
        length = random.choice([1, lanes, *[1 << power for power in range(lanes.bit_length())]])
        first = random.choice((0, random.randrange(0, 2 * count, length)))
        start = random.choice(
            (
                lambda at: first,
                lambda at: first + at,
                lambda at: (first + at) % count + random.choice((0, count)),
                lambda at: random.randrange(0, 2 * count, length),
            )
        )
        starts = [start(at) for at in range(0, lanes, length)]
        mask = [(starts[at // length] + at % length) % (2 * count) for at in range(lanes)]
        for _ in range(random.choice((0, 0, 0, 1, 2))):
            mask[random.randrange(lanes)] = random.randrange(2 * count)
        defined = random.choice((lanes, lanes, count))
        gaps = random.choice((0, 0, 0.2))
        return [-1 if at >= defined or random.random() < gaps else pick for at, pick in enumerate(mask)]

    def shuffled(self, lanes, depth):
        count = self.random.choice((lanes, lanes, self.length(), self.length(), self.length(), 1))
        first, second = self.vector(count, depth - 1), self.vector(count, depth - 2)
        mask = ", ".join(map(str, self.mask(lanes, count)))
        return self.define(self.type(lanes), f"G_SHUFFLE_VECTOR {first}, {second}, shufflemask({mask})")

    def vector(self, lanes, depth):
        dice = self.random.random()
        if lanes == 1 or depth <= 0 or dice < 0.3:
            return self.load(self.type(lanes))
        return self.built(lanes) if dice < 0.5 else self.shuffled(lanes, depth)


def shuffles(body):
    body.store(body.shuffled(body.length(), body.random.choice((1, 1, 2, 3))))


def splats(body):
    lanes = body.length()
    value = body.built(lanes)
    if body.random.random() < 0.4:
        operation = body.random.choice(("G_XOR", "G_SHL", "G_ADD", "G_ASHR"))
        number = body.constant(-(1 << body.bits - 1) if operation == "G_XOR" else body.random.randrange(8), body.bits)
        splat = body.define(body.type(lanes), f"G_BUILD_VECTOR {', '.join([number] * lanes)}")
        value = body.define(body.type(lanes), f"{operation} {body.load(body.type(lanes))}, {splat}")
    body.store(value)


def lane_reads(body):
    random, lanes = body.random, body.length()
    vector, place = body.vector(lanes, 1), random.randrange(lanes)
    anywhere = body.define("s32", f"G_AND {body.load('s32')}, {body.constant(lanes - 1)}")
    for index in (body.constant(place), body.constant(place ^ 1), anywhere):
        lane = body.define(body.type(1), f"G_EXTRACT_VECTOR_ELT {vector}, {index}")
        if body.bits < 64 and random.random() < 0.8:
            wider = random.choice([bits for bits in (16, 32, 64) if bits > body.bits])
            lane = body.define(f"s{wider}", f"{random.choice(('G_SEXT', 'G_ZEXT', 'G_ANYEXT'))} {lane}")
        body.store(lane)


@pytest.mark.parametrize("seed", SEEDS)
@pytest.mark.parametrize("write", [shuffles, splats, lane_reads])
@pytest.mark.parametrize("core", CORES)
def test_values_survive(core, write, seed):
    body = Body(f"{core} {write.__name__} {seed}")
    write(body)
    text = function("\n".join([*body.lines, "PseudoRET implicit $lr"]))
    [verdict] = gisel.parse(text, core).check(samples=8)
    assert verdict.verdict == "equal", f"{verdict}\n{text}"


def vector_rules(core):
    return [rule for rule in combines_of(find_target(core)) if "combines/vectors/" in rule.source]


@pytest.mark.parametrize(
    ("core", "rule"),
    [pytest.param(core, rule, id=f"{core}-{rule.name}") for core in CORES for rule in vector_rules(core)],
)
def test_each_example_is_selected(core, rule):
    example = example_function(rule.example, find_target(core))
    text = function(
        "\n".join(
            f"bb.{block.number}:\n" + "\n".join(map(print_instr, block.instructions())) for block in example.blocks
        )
    )
    [verdict] = gisel.parse(text, core).check(samples=64)
    assert verdict.verdict == "equal", f"{verdict}\n{text}"
