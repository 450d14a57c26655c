"""Writes random selected functions that keep far more values alive than there are registers."""

import random

from mir_text import function

from gisel.emit.allocation.pools import pools_of
from gisel.registry import find_target

OPERATIONS = (
    "XOR MAC SEL_EQZ DIVS PADD_mod_pseudo PADD_2D_pseudo PADD_3D_pseudo VLD_FILL_512_pseudo VSEL_32 VBCST_32 VADD_32"
).split()


class Writer:
    def __init__(self, triple, seed):
        self.target = find_target(triple)
        self.random = random.Random(seed)
        self.pools = pools_of(self.target)
        # Each seed is sure to have one pool, so that a run of seeds has them all.
        self.focus = [self.pools.all[seed % len(self.pools.all)], *self.random.sample(self.pools.all, 2)]
        self.classes = {pool: [] for pool in self.pools.all}
        for regclass in self.target.registers.classes.values():
            for pool in self.pools.all:
                if not regclass.member_bits & ~pool.regclass.member_bits:
                    self.classes[pool].append(regclass)
        self.lines, self.arguments = [], []
        self.values = {pool: [] for pool in self.pools.all}
        self.count = self.block = self.blocks = 0

    def text(self, regions):
        for _ in range(regions):
            self.random.choice([self.straight, self.loop, self.diamond])(2)
        for pool, values in self.values.items():
            for value in values:
                self.show(pool, value)
        live_ins = ", ".join(dict.fromkeys(repr(reg) for _, reg in self.arguments))
        entry = [f"liveins: {live_ins}", *(f"{value} = COPY {reg}" for value, reg in self.arguments)]
        body = "\n".join(["bb.0:", *entry, *self.lines, "PseudoRET implicit $lr"])
        return function(
            body, header="legalized: true\nregBankSelected: true\nselected: true\ntracksRegLiveness: true\n"
        )

    def new(self, regclass):
        self.count += 1
        return f"%{self.count}", f"%{self.count}:{regclass.printed_name}"

    def define(self, pool, text, regclass=None):
        name, declared = self.new(regclass or self.random.choice(self.classes[pool]))
        self.lines.append(f"{declared} = {text}")
        return name

    def pick(self, pool):
        if len(self.values[pool]) > 1 and self.random.random() < 0.8:
            return self.random.choice(self.values[pool])
        name, declared = self.new(self.random.choice(self.classes[pool]))
        self.arguments.append((declared, self.random.choice(pool.members)))
        self.values[pool].append(name)
        return name

    def show(self, pool, value):
        """A call to an unknown function lets the checker see the value."""
        reg = self.random.choice([reg for reg in pool.members if reg.name != "lfe"])
        mask = f"csr_{self.target.name}"
        self.lines += [f"{reg} = COPY {value}", f"PseudoJL &sink, {mask}, implicit-def $lr, implicit {reg}"]

    def straight(self, depth=0):
        for _ in range(self.random.randint(2, 10)):
            steps = [self.operate, self.extract, self.insert, self.join, self.crowd, self.constant, self.convert]
            step = self.random.choice(steps) if self.random.random() < 0.96 else self.call
            step(self.random.choice(self.focus))

    def call(self, pool):
        self.show(pool, self.pick(pool))

    def crowd(self, pool):
        self.lines.append(f"FAKE_USE {self.pick(pool)}, {self.pick(pool)}")

    def constant(self, _):
        pool = self.scalar_pool()
        self.values[pool].append(self.define(pool, f"MOV_scalar_imm11_pseudo {self.random.randrange(-999, 999)}"))

    def convert(self, _):
        pool = self.scalar_pool()
        self.values[pool].append(self.define(pool, f"COPY {self.pick(self.scalar_pool())}"))

    def scalar_pool(self):
        return self.pools.of_register[self.target.registers.physical[self.random.choice(["r0", "p0", "m0", "s0"])]]

    def operate(self, _):
        opcode = self.target.opcodes.find(self.random.choice(OPERATIONS))
        inputs = []
        for slot in opcode.inputs:
            pool = self.pools.of_class(slot.regclass)
            # Most numbers are no position in a FIFO.
            source = "MOV_scalar_imm11_pseudo 0" if slot.name == "pos" else f"COPY {self.pick(pool)}"
            inputs.append(self.define(pool, source, slot.regclass))
        inputs += [f"implicit-def dead {reg}" for reg in opcode.implicit_defs]
        inputs += [f"implicit {reg}" for reg in opcode.implicit_uses]
        results = [self.new(slot.regclass) for slot in opcode.results]
        self.lines.append(f"{', '.join(declared for _, declared in results)} = {opcode.name} {', '.join(inputs)}")
        for slot, (name, _) in zip(opcode.results, results, strict=True):
            self.values[self.pools.of_class(slot.regclass)].append(name)

    def part(self, pool):
        return self.random.choice([index for index in pool.parts if index] or [None])

    def extract(self, pool):
        if index := self.part(pool):
            whole = self.pick(pool)
            text = self.random.choice([f"COPY {whole}.{index}", f"EXTRACT_SUBREG {whole}, %subreg.{index}"])
            self.values[pool.parts[index]].append(self.define(pool.parts[index], text))

    def insert(self, pool):
        if index := self.part(pool):
            text = f"INSERT_SUBREG {self.pick(pool)}, {self.pick(pool.parts[index])}, %subreg.{index}"
            self.values[pool].append(self.define(pool, text))

    def join(self, pool):
        atoms = pool.atoms([pool.lanes[self.part(pool)]])
        if atoms != [None]:
            parts = ", ".join(f"{self.pick(pool.parts[atom])}, %subreg.{atom}" for atom in atoms)
            self.values[pool].append(self.define(pool, f"REG_SEQUENCE {parts}"))

    def label(self):
        self.blocks += 1
        return self.blocks

    def open(self, number):
        self.block = number
        self.lines.append(f"bb.{number}:")

    def inner(self, depth):
        self.straight()
        if depth and self.random.random() < 0.5:
            self.random.choice([self.loop, self.diamond])(depth - 1)
            self.straight()

    def loop(self, depth):
        """Its PHIs may feed each other. It runs twice."""
        words = self.pools.all[0]
        carried = [(pool, self.pick(pool)) for pool in self.random.choices(self.focus, k=4)]
        trips = self.define(words, "MOV_scalar_imm11_pseudo 2", words.regclass)
        before = self.block
        self.open(header := self.label())
        place = len(self.lines)
        phis = [self.new(self.random.choice(self.classes[pool])) for pool, _ in carried]
        for (pool, _), (name, _) in zip(carried, phis, strict=True):
            self.values[pool].append(name)
        count, declared_count = self.new(words.regclass)
        self.inner(depth)
        lowered = self.define(words, f"ADD_add_r_ri {count}, -1, implicit-def dead $srcarry", words.regclass)
        rows = [(declared_count, trips, lowered)]
        rows += [(declared, first, self.pick(pool)) for (pool, first), (_, declared) in zip(carried, phis, strict=True)]
        self.lines[place:place] = [f"{to} = PHI {a}, %bb.{before}, {b}, %bb.{self.block}" for to, a, b in rows]
        self.lines.append(f"PseudoJNZ {lowered}, %bb.{header}")
        self.open(self.label())

    def diamond(self, depth):
        """One side is empty, so its edge is critical."""
        words = self.pools.all[0]
        one = self.define(words, "MOV_scalar_imm11_pseudo 1", words.regclass)
        word = self.define(words, f"COPY {self.pick(words)}", words.regclass)
        test = self.define(words, f"AND {word}, {one}", words.regclass)
        skipped = [(pool, self.pick(pool)) for pool in self.random.choices(self.focus, k=3)]
        known = {pool: list(values) for pool, values in self.values.items()}
        before, place = self.block, len(self.lines)
        self.open(self.label())
        self.inner(depth)
        last, taken = self.block, [self.pick(pool) for pool, _ in skipped]
        self.open(self.label())
        self.lines.insert(place, f"PseudoJZ {test}, %bb.{self.block}")
        self.values = known
        for (pool, a), b in zip(skipped, taken, strict=True):
            self.values[pool].append(self.define(pool, f"PHI {a}, %bb.{before}, {b}, %bb.{last}"))


def crowded_function(triple, seed, regions):
    return Writer(triple, seed).text(regions)
