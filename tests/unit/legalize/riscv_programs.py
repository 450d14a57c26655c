"""Generates riscv32 functions around one generic instruction each, or around a random chain of them."""

import random
import re

from scalar_programs import INTEGERS, at_width

WIDTHS = (1, 7, 8, 16, 24, 32, 48, 64, 96, 128)
_ORDERS = "eq ne ult ule ugt uge slt sle sgt sge"
_FLOAT_ORDERS = "oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une"

ON_INTEGERS = {
    **INTEGERS,
    **{
        name: [
            *INTEGERS[name],
            f"T = G_{name} {{T}}, {{T}}",
            f"T = G_{name} {{T}}, {{T=N}}",
            f"T = G_{name} {{T}}, {{T=5}}",
            f"T = G_{name} {{T}}, {{s32=40}}",
        ]
        for name in ("SHL", "LSHR", "ASHR", "ROTL", "ROTR")
    },
    **{name: [*INTEGERS[name], f"T = G_{name} {{T}}, {{T}}, {{T=3}}"] for name in ("FSHL", "FSHR")},
    "ICMP": [f"s1 = G_ICMP intpred({name}), {{T}}, {{T}}" for name in _ORDERS.split()],
    "BSWAP": ["T = G_BSWAP {T}"],
    "IMPLICIT_DEF": ["T = G_IMPLICIT_DEF"],
    "ANYEXT": ["T = G_ANYEXT {H}"],
    "TRUNC": ["H = G_TRUNC {T}"],
    "PTRTOINT": ["T = G_PTRTOINT {p0}"],
    "INTTOPTR": ["p0 = G_INTTOPTR {T}"],
    "SITOFP": ["s32 = G_SITOFP {T}", "s64 = G_UITOFP {T}"],
    "FPTOSI": ["T = G_FPTOSI {s32}", "T = G_FPTOUI {s64}"],
    "LOAD": [f"T = G_LOAD {{p0}} :: (load (T), align {alignment})" for alignment in (1, 2, 4, 16)],
    "STORE": [f"G_STORE {{T}}, {{p0}} :: (store (T), align {alignment})" for alignment in (1, 2, 4, 16)],
    "TRUNCSTORE": [f"G_STORE {{T}}, {{p0}} :: (store (H), align {alignment})" for alignment in (1, 8)],
    "EXTLOAD": [
        f"T = G_{kind}LOAD {{p0}} :: (load (H), align {each})" for kind in ("", "SEXT", "ZEXT") for each in (1, 8)
    ],
}
"""By opcode, in the notation of `scalar_programs`."""

ON_FLOATS = {
    **{
        name: [f"T = G_{name} {{T}}, {{T}}"]
        for name in ["FADD", "FSUB", "FMUL", "FDIV", "FREM", "FPOW", "FATAN2", "FMINNUM", "FMAXIMUMNUM"]
    },
    **{
        name: [f"T = G_{name} {{T}}"]
        for name in ["FNEG", "FABS", "FSQRT", "FCEIL", "FRINT", "FSIN", "FEXP10", "INTRINSIC_ROUNDEVEN"]
    },
    "FMA": ["T = G_FMA {T}, {T}, {T}"],
    "FCOPYSIGN": [f"T = G_FCOPYSIGN {{T}}, {{s{bits}}}" for bits in (32, 64)],
    "FCMP": [f"s1 = G_FCMP floatpred({name}), {{T}}, {{T}}" for name in _FLOAT_ORDERS.split()],
    "FPOWI": ["T = G_FPOWI {T}, {s32}", "T = G_FLDEXP {T}, {s32}"],
    "FPEXT": ["T = G_FPEXT {H}", "H = G_FPTRUNC {T}"],
    "IS_FPCLASS": [
        f"s1 = G_IS_FPCLASS {{T}}, {classes}" for classes in (0, 1, 2, 3, 4, 96, 144, 240, 264, 504, 516, 519, 1023)
    ],
}

ON_FIXED_TYPES = {
    "FCONSTANT": ["s32 = G_FCONSTANT float 1.5", "s64 = G_FCONSTANT double -2.25", "s16 = G_FCONSTANT half 1.0"],
    "POINTER": [
        "p0 = G_PTR_ADD {p0}, {s32}",
        "p0 = G_PTRMASK {p0}, {s32}",
        "p0 = G_SELECT {s1}, {p0}, {p0}",
        "s1 = G_ICMP intpred(ult), {p0}, {p0}",
        "p0 = G_CONSTANT i32 0",
        "p0 = G_FREEZE {p0}",
        "p0 = G_LOAD {p0} :: (load (p0), align 1)",
        "G_STORE {p0}, {p0} :: (store (p0), align 2)",
    ],
    "BLOCK": [
        "G_MEMCPY {p0}, {p0}, {s32}, 0 :: (store (s8)), (load (s8))",
        "G_MEMMOVE {p0}, {p0}, {s32}, 0 :: (store (s8)), (load (s8))",
        "G_MEMSET {p0}, {s8}, {s32}, 0 :: (store (s8))",
        *[
            f"G_MEMCPY_INLINE {{p0}}, {{p0}}, {{s32={size}}} :: (store (s8), align {each}), (load (s8), align {each})"
            for size in (3, 11)
            for each in (1, 4)
        ],
    ],
    "STACK": [
        "p0 = G_DYN_STACKALLOC {s32}, 1",
        "p0 = G_DYN_STACKALLOC {s32}, 64",
        "p0 = G_STACKSAVE",
        "G_STACKRESTORE {p0}",
    ],
    "VAARG": ["s32 = G_VAARG {p0}, 4", "p0 = G_VAARG {p0}, 4", "s32 = G_VAARG {p0}, 8"],
}


class Draft:
    """Wide values come from memory and go there, or with `in_registers` are joined from words and split into them."""

    def __init__(self, in_registers):
        self.in_registers = in_registers
        self.lines = []
        self.types = {}
        self.words = [self.define("s32", f"COPY $x{number}") for number in range(10, 16)]
        self.source, self.sink = [self.define("p0", f"COPY $x{number}") for number in (16, 17)]
        self.taken = 0

    def define(self, type, operation):
        return self.add(f"{type} = {operation}")[0]

    def add(self, line):
        types, _, operation = line.rpartition(" = ")
        results = {f"%{len(self.types) + index}": type for index, type in enumerate(types.replace(",", "").split())}
        self.types |= results
        self.lines.append(
            ", ".join(f"{name}:_({type})" for name, type in results.items()) + line[len(types) :]
            if results
            else operation
        )
        return list(results)

    def input(self, spelled):
        type, _, value = spelled.partition("=")
        if type == "p0":
            return self.source if self.in_registers or self.taken % 2 else self.sink
        bits = int(type[1:])
        if value.isdigit():
            return self.define(type, f"G_CONSTANT i{bits} {int(value) % (1 << bits - 1)}")
        if value and bits > 32:
            return self.define(type, f"G_ZEXT {self.input('s32')}")
        whole = self._holder(bits)
        if not self.in_registers:
            self.taken += 1
            address = self.define("p0", f"G_PTR_ADD {self.source}, {self.input(f's32={64 * self.taken}')}")
            held = self.define(whole, f"G_LOAD {address} :: (load ({whole}))")
        else:
            words = [self.words[(self.taken + index) % len(self.words)] for index in range(int(whole[1:]) // 32)]
            self.taken += len(words)
            held = self.define(whole, f"G_MERGE_VALUES {', '.join(words)}") if words[1:] else words[0]
        return held if whole == type else self.define(type, f"G_TRUNC {held}")

    def output(self, value):
        type = self.types[value]
        whole = type if type == "p0" else self._holder(int(type[1:]))
        held = value if whole == type else self.define(whole, f"G_ZEXT {value}")
        words = [held]
        if self.in_registers and whole not in ("s32", "p0"):
            words = self.add(f"{', '.join(['s32'] * (int(whole[1:]) // 32))} = G_UNMERGE_VALUES {held}")
        for word in words:
            self.taken += 1
            address = self.define("p0", f"G_PTR_ADD {self.sink}, {self.input(f's32={64 * self.taken}')}")
            self.add(f"G_STORE {word}, {address} :: (store ({self.types[word]}))")

    def text(self, name):
        live = ", ".join(f"$x{number}" for number in range(10, 18))
        body = "".join(f"    {line}\n" for line in [f"liveins: {live}", *self.lines, "PseudoRET"])
        return f"---\nname: {name}\ntracksRegLiveness: true\nbody: |\n  bb.0:\n{body}...\n"

    def _holder(self, bits):
        return f"s{-(-bits // 32) * 32}" if self.in_registers else f"s{max(8, 1 << (bits - 1).bit_length())}"


def is_valid(line):
    sizes = [int(bits) for bits in re.findall(r"\bs(\d+)", line)]
    if 0 in sizes or re.search(
        r"(SEXT_INREG|U(ADD|SUB)E) \{s1\}|(EXTRACT|INSERT) \{s[12]\}|s8 = G_FPTRUNC|FPEXT \{s8", line
    ):
        return False
    return sizes[0] % 16 == 0 if "BSWAP" in line else True


def single(name, line, in_registers):
    draft = Draft(in_registers)
    for result in draft.add(re.sub(r"\{(.*?)\}", lambda found: draft.input(found[1]), line)):
        draft.output(result)
    return draft.text(name)


def lines(widths=WIDTHS):
    """Every listed instruction at every width, each with a name."""
    for table, sizes in ((ON_INTEGERS, widths), (ON_FLOATS, (16, 32, 64)), (ON_FIXED_TYPES, (32,))):
        for opcode, forms in table.items():
            for bits in sizes:
                for index, line in enumerate(at_width(form, bits) for form in forms):
                    if is_valid(line):
                        yield f"{opcode}.{bits}.{index}", line


def loop(bits):
    """A value of that size goes round a loop, and is chosen from two paths after it."""
    draft = Draft(in_registers=True)
    type = f"s{bits}"
    start, step = draft.input(type), draft.input(type)
    draft.lines += ["G_BR %bb.1", "bb.1:"]
    value = draft.define(type, f"G_PHI {start}, %bb.0, %{len(draft.types) + 2}, %bb.1")
    other = draft.define(type, f"G_PHI {step}, %bb.0, {value}, %bb.1")
    following = draft.define(type, f"G_ADD {value}, {other}")
    goes_on = draft.define("s1", f"G_ICMP intpred(ugt), {following}, {value}")
    draft.lines += [f"G_BRCOND {goes_on}, %bb.1", "G_BR %bb.2", "bb.2:"]
    draft.output(draft.define(type, f"G_PHI {following}, %bb.1"))
    return draft.text(f"PHI.{bits}").replace("    bb.", "  bb.")


def chain(seed, opcodes, widths, length=5):
    """Inputs are earlier results, resized as need be, so that artifacts and known bits of different actions meet."""
    rng = random.Random(seed)
    draft = Draft(in_registers=rng.random() < 0.5)
    values = []

    def operand(found):
        wanted = found[1]
        if not values or not re.fullmatch(r"s\d+", wanted) or rng.random() < 0.2:
            return draft.input(wanted)
        if rng.random() < 0.15:
            return (
                draft.input(f"{wanted}={rng.choice([0, 1, 3, 255, rng.getrandbits(70)])}")
                if wanted != "s1"
                else draft.input(wanted)
            )
        value = rng.choice(values[-3:])
        gap = int(wanted[1:]) - int(draft.types[value][1:])
        return (
            draft.define(wanted, f"G_{rng.choice(['SEXT', 'ZEXT']) if gap > 0 else 'TRUNC'} {value}") if gap else value
        )

    while len(values) < length:
        line = at_width(rng.choice(ON_INTEGERS[rng.choice(opcodes)]), rng.choice(widths))
        if is_valid(line):
            values += draft.add(re.sub(r"\{(.*?)\}", operand, line))
    for value in values[-2:]:
        draft.output(value)
    return draft.text(f"chain.{seed}")
