"""Runs one block of generic MIR on Python integers, as an oracle for the vector and memory actions.

Undefined bits are random, so a result that depends on them differs between two programs. The meanings of the `G_AIE_*`
opcodes are inferred from Peano's sources.
"""

import random
import struct
from functools import reduce

from gisel.mir.operands import to_signed

UNSIGNED = {
    "ADD": lambda x, y: x + y,
    "PTR_ADD": lambda x, y: x + y,
    "SUB": lambda x, y: x - y,
    "MUL": lambda x, y: x * y,
    "UDIV": lambda x, y: x // y,
    "AND": lambda x, y: x & y,
    "OR": lambda x, y: x | y,
    "XOR": lambda x, y: x ^ y,
    "UMIN": min,
    "UMAX": max,
    "SELECT": lambda c, x, y: x if c & 1 else y,
    **dict.fromkeys(["COPY", "ZEXT", "TRUNC", "FREEZE", "PTRTOINT", "INTTOPTR"], lambda x: x),
}
SIGNED = {"SMIN": min, "SMAX": max, "SEXT": lambda x: x}
ORDERS = {"eq": int.__eq__, "ne": int.__ne__, "lt": int.__lt__, "le": int.__le__, "gt": int.__gt__, "ge": int.__ge__}


def low(value, bits):
    return value & ((1 << bits) - 1)


def cut(value, bits, count):
    return [low(value >> (bits * index), bits) for index in range(count)]


def glue(parts, bits):
    return sum(low(part, bits) << (bits * index) for index, part in enumerate(parts))


def rounded(number, precision):
    """To that many significant bits, ties to even."""
    step = 1 << max(abs(number).bit_length() - precision, 0)
    quotient, rest = divmod(number, step)
    return step * (quotient + (2 * rest > step or (2 * rest == step and quotient % 2)))


def float_bits(number):
    return int.from_bytes(struct.pack("<f", number), "little")


class Machine:
    """`$p0`, `$p1` and so on point to separate areas, whose unwritten bytes depend on the seed alone."""

    def __init__(self, seed, registers=None):
        self.seed = seed
        self.noise = random.Random(seed)
        self.physical = {f"p{index}": (index + 1) << 12 for index in range(4)} | (registers or {})
        self.values = {}
        self.memory = {}

    def run(self, function):
        """Gives the bytes that were written outside the stack."""
        self.noise = random.Random(f"{self.seed} {len(function.regs)}")
        for instr in function.instructions():
            if not instr.opcode.name.startswith(("G_", "COPY")):
                continue
            computed = self.compute(instr, instr.opcode.name.removeprefix("G_"), [*map(self.read, instr.sources)])
            for result, value in zip(
                instr.results, computed if isinstance(computed, list) else [computed], strict=True
            ):
                self.values[result] = low(value, result.type.bits)
        return {address: byte for address, byte in self.memory.items() if address < 1 << 16}

    def read(self, reg):
        return self.values[reg] if reg.is_virtual else self.physical[reg.name]

    def lanes(self, reg):
        return cut(self.read(reg), reg.type.lane_bits, reg.type.lanes)

    def garbage_above(self, value, bits):
        return value | self.noise.getrandbits(4096) << bits

    def load(self, address, size):
        unwritten = [random.Random(self.seed << 20 | at).getrandbits(8) for at in range(address, address + size)]
        return glue([self.memory.get(address + at, byte) for at, byte in enumerate(unwritten)], 8)

    def store(self, address, size, value):
        self.memory.update(enumerate(cut(value, 8, size), address))

    def compute(self, instr, name, inputs):
        if name.endswith(("LOAD", "STORE")) or name.startswith(("MEM", "BZERO")):
            return self.access(instr, name, inputs)
        type, sources = instr.type(0), instr.sources
        match name:
            case "CONSTANT":
                return instr.imm(1)
            case "IMPLICIT_DEF":
                return self.garbage_above(0, 0)
            case "FRAME_INDEX":
                return (1 << 16) + (instr.operands[1].index << 12)
            case "COPY" | "BITCAST" | "ASSERT_SEXT" | "AIE_UNPAD_VECTOR":
                return inputs[0]
            case "ASSERT_ZEXT":
                return low(inputs[0], instr.imm(2))
            case "MERGE_VALUES" | "BUILD_VECTOR" | "BUILD_VECTOR_TRUNC" | "CONCAT_VECTORS":
                return glue(inputs, type.bits // len(inputs))
            case "UNMERGE_VALUES":
                return cut(inputs[0], type.bits, instr.result_count)
            case "EXTRACT":
                return inputs[0] >> instr.imm(2)
            case "SPLAT_VECTOR":
                return glue(inputs * type.lanes, type.lane_bits)
            case "STEP_VECTOR":
                return glue([instr.imm(1) * lane for lane in range(type.lanes)], type.lane_bits)
            case "EXTRACT_VECTOR_ELT" | "AIE_ZEXT_EXTRACT_VECTOR_ELT":
                return self.lanes(sources[0])[inputs[1]]
            case "AIE_SEXT_EXTRACT_VECTOR_ELT":
                return to_signed(self.lanes(sources[0])[inputs[1]], sources[0].type.lane_bits)
            case "INSERT_VECTOR_ELT" | "AIE_INSERT_VECTOR_ELT":
                lanes = self.lanes(sources[0])
                lanes[inputs[2]] = inputs[1]
                return glue(lanes, type.lane_bits)
            case "EXTRACT_SUBVECTOR":
                return inputs[0] >> (instr.imm(2) * type.lane_bits)
            case "INSERT_SUBVECTOR":
                lanes, part = map(self.lanes, sources)
                lanes[instr.imm(3) : instr.imm(3) + len(part)] = part
                return glue(lanes, type.lane_bits)
            case "SHUFFLE_VECTOR":
                lanes = self.lanes(sources[0]) + self.lanes(sources[1])
                return glue([lanes[pick] for pick in instr.operands[3].lanes], type.lane_bits)
            case "VECTOR_COMPRESS":
                lanes, mask, rest = map(self.lanes, sources)
                kept = [lane for lane, bit in zip(lanes, mask, strict=True) if bit]
                return glue(kept + rest[len(kept) :], type.lane_bits)
            case _ if name.startswith("VECREDUCE_"):
                step, bits = name.removeprefix("VECREDUCE_"), sources[0].type.lane_bits
                lanes = [to_signed(lane, bits) if step in SIGNED else lane for lane in self.lanes(sources[0])]
                return reduce((UNSIGNED | SIGNED)[step], lanes)
            case "AIE_PAD_VECTOR_UNDEF":
                return self.garbage_above(inputs[0], sources[0].type.bits)
            case "AIE_ADD_VECTOR_ELT_HI":
                return glue([*self.lanes(sources[0])[1:], inputs[1]], type.lane_bits)
            case "AIE_BROADCAST_VECTOR":
                bits = sources[0].type.bits if sources[0].type.is_vector else type.lane_bits
                return glue(inputs * (type.bits // bits), bits)
            case "AIE_EXTRACT_SUBVECTOR":
                return inputs[0] >> (inputs[1] * type.bits)
            case "AIE_VSHIFT_RIGHT":
                return glue(inputs[:2], 512) >> (8 * inputs[2])
            case "INTRINSIC" if instr.operation.name.endswith("vshift.I512.I512") and inputs[2] == 0:
                return glue(inputs[:2], 512) >> (8 * inputs[3])
            case "AIE_SHUFFLE_VECTOR":
                return glue(cut(glue(inputs[:2], 512), 128, 8)[{8: 0, 9: 1, 20: 0, 21: 1}[inputs[2]] :: 2], 128)
            case "AIE_VSEL":
                pairs = enumerate(zip(*map(self.lanes, sources[:2]), strict=True))
                return glue([pair[inputs[2] >> lane & 1] for lane, pair in pairs], type.lane_bits)
        count = max(source.type.lanes for source in sources)
        columns = [self.lanes(source) * (count // source.type.lanes) for source in sources]
        return glue([self.lane(instr, name, *row) for row in zip(*columns, strict=True)], type.lane_bits)

    def lane(self, instr, name, *inputs):
        bits = instr.sources[0].type.lane_bits
        signed = [to_signed(value, bits) for value in inputs]
        match name:
            case "ANYEXT":
                return self.garbage_above(inputs[0], bits)
            case "SEXT_INREG":
                return to_signed(inputs[0], instr.imm(2))
            case "SHL" | "LSHR" | "ASHR" if inputs[1] >= bits:
                return self.garbage_above(0, 0)
            case "SHL":
                return inputs[0] << inputs[1]
            case "LSHR" | "ASHR":
                return (signed if name == "ASHR" else inputs)[0] >> inputs[1]
            case "ICMP" | "AIE_VECTOR_ICMP":
                predicate = instr.predicate(1).name
                return int(ORDERS[predicate[-2:]](*(signed if predicate[0] == "s" else inputs)))
            case "CTLZ":
                return bits - inputs[0].bit_length()
            case "FABS":
                return low(inputs[0], bits - 1)
            case "FNEG":
                return inputs[0] ^ 1 << (bits - 1)
            case "SITOFP" | "UITOFP":
                width = instr.type(0).lane_bits
                return float_bits(rounded((signed if name == "SITOFP" else inputs)[0], width - 8)) >> (32 - width)
            case "FPTRUNC":
                return (inputs[0] + 0x7FFF + (inputs[0] >> 16 & 1)) >> 16
        return SIGNED[name](*signed) if name in SIGNED else UNSIGNED[name](*inputs)

    def access(self, instr, name, inputs):
        if name in ("MEMSET", "BZERO"):
            self.store(inputs[0], inputs[-1], glue([inputs[1] if name == "MEMSET" else 0] * inputs[-1], 8))
            return []
        if name.startswith("MEM"):
            self.store(inputs[0], inputs[2], self.load(inputs[1], inputs[2]))
            return []
        [access] = instr.memory
        assert inputs[-1] % access.alignment == 0, f"{instr} claims too much alignment"
        bits, size, type = access.type.bits, access.type.size_in_bytes, instr.type(0)
        if name == "STORE":
            self.store(inputs[1], size, glue(self.lanes(instr.reg(0)), bits // type.lanes))
            return []
        bits //= type.lanes
        lanes = cut(self.load(inputs[0], size), bits, type.lanes)
        extend = {"LOAD": self.garbage_above, "SEXTLOAD": to_signed, "ZEXTLOAD": low}[name]
        return glue([extend(lane, bits) for lane in lanes], type.lane_bits)
