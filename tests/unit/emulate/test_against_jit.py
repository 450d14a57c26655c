"""Generic opcodes give what LLVM's JIT gives for the same operation in IR."""

import ctypes
import random
import struct

import llvmlite.binding as llvm
import numpy as np
import pytest
from mir_text import function

import gisel

SAMPLES = 60
SLOT = 512
SHAPES = [(1, 1), (1, 7), (1, 20), (1, 32), (1, 33), (1, 64), (1, 100), (3, 5), (4, 16), (2, 64), (2, 72)]
BINARY = "add sub mul and or xor udiv sdiv urem srem shl lshr ashr".split()
CALLED = {"smin": 2, "smax": 2, "umin": 2, "umax": 2, "uadd.sat": 2, "sadd.sat": 2, "usub.sat": 2, "ssub.sat": 2}
CALLED |= {"ushl.sat": 2, "sshl.sat": 2, "fshl": 3, "fshr": 3, "ctpop": 1, "bitreverse": 1}
WITH_FLAG = ["ctlz", "cttz", "abs"]
FLOATS = {"float": 32, "double": 64}


class Shape:
    def __init__(self, lanes, bits, name=""):
        self.lanes, self.bits, element = lanes, bits, name or f"i{bits}"
        self.is_float = bool(name)
        self.ir = element if lanes == 1 else f"<{lanes} x {element}>"
        self.mir = f"s{bits}" if lanes == 1 else f"<{lanes} x s{bits}>"
        self.suffix = (f"v{lanes}" if lanes > 1 else "") + f"{'f' if name else 'i'}{bits}"

    def draw(self, chance):
        if self.is_float:
            specials = [0.0, -0.0, 0.5, 1.5, -2.5, 1e-40, 3e38, float("inf"), float("nan")]
            number = chance.choice([chance.choice(specials), chance.uniform(-4, 4), chance.uniform(-1e9, 1e9)])
            return int.from_bytes(struct.pack("<f" if self.bits == 32 else "<d", number), "little")
        top = 1 << self.bits
        return (
            chance.choice([0, 1, top - 1, top // 2, top // 2 - 1, chance.randrange(9), *[chance.randrange(top)] * 4])
            % top
        )


def jit(inputs, result, operation, declaration):
    """Lanes go through memory one by one in 128-bit words, as IR leaves the layout of odd vectors open."""
    lines = []
    for index, shape in enumerate(inputs):
        wide = f"<{shape.lanes} x i128>" if shape.lanes > 1 else "i128"
        lines += [
            f"%p{index} = getelementptr i8, ptr %p, i32 {index * SLOT}",
            f"%w{index} = load {wide}, ptr %p{index}, align 1",
            f"%t{index} = trunc {wide} %w{index} to {Shape(shape.lanes, shape.bits).ir}",
            f"%{'abc'[index]} = bitcast {Shape(shape.lanes, shape.bits).ir} %t{index} to {shape.ir}",
        ]
    plain, wide = Shape(result.lanes, result.bits).ir, Shape(result.lanes, 128).ir
    lines += [*operation, f"%i = bitcast {result.ir} %r to {plain}", f"%z = zext {plain} %i to {wide}"]
    body = "\n".join([*lines, f"store {wide} %z, ptr %p, align 1", "ret void"])
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    machine = llvm.Target.from_default_triple().create_target_machine(opt=0)
    engine = llvm.create_mcjit_compiler(
        llvm.parse_assembly(f"{declaration}\ndefine void @f(ptr %p) {{\n{body}\n}}"), machine
    )
    engine.finalize_object()
    return lambda buffer: ctypes.CFUNCTYPE(None, ctypes.c_void_p)(engine.get_function_address("f"))(buffer.ctypes.data)


def emulated(inputs, result, operation):
    lines = ["liveins: $p0", "%p:_(p0) = COPY $p0"]
    for index, shape in enumerate(inputs):
        wide = Shape(shape.lanes, 128).mir
        lines += [
            f"%k{index}:_(s20) = G_CONSTANT i20 {index * SLOT}",
            f"%p{index}:_(p0) = G_PTR_ADD %p, %k{index}",
            f"%w{index}:_({wide}) = G_LOAD %p{index} :: (load ({wide}), align 1)",
            f"%{'abc'[index]}:_({shape.mir}) = G_TRUNC %w{index}",
        ]
    wide = Shape(result.lanes, 128).mir
    lines += [operation, f"%z:_({wide}) = G_ZEXT %r", f"G_STORE %z, %p :: (store ({wide}), align 1)"]
    return gisel.parse(function("\n".join(lines)))


def agree(inputs, result, ir, mir, declaration="", defined=lambda *lanes: lanes):
    chance = random.Random(f"{ir} {mir}")
    buffers = np.zeros((SAMPLES, 3, SLOT // 16, 16), np.uint8)
    for buffer in buffers:
        for lane in range(inputs[0].lanes):
            for index, number in enumerate(defined(*(shape.draw(chance) for shape in inputs))):
                buffer[index, lane] = list(number.to_bytes(16, "little"))
    outcomes = emulated(inputs, result, mir).call_each("f", [[buffer] for buffer in buffers])
    native = jit(inputs, result, ir.split("\n"), declaration)
    for buffer, outcome in zip(buffers, outcomes, strict=True):
        native(wanted := buffer.copy())
        lanes = [each[0, : result.lanes] for each in (wanted, outcome.buffers[0])]
        if result.is_float:
            floats = [np.ascontiguousarray(each[:, : result.bits // 8]).view(f"f{result.bits // 8}") for each in lanes]
            lanes = [np.where(np.isnan(each), np.nan, each).view(np.uint8) for each in floats]
        assert lanes[0].tobytes() == lanes[1].tobytes(), buffer[: len(inputs), : inputs[0].lanes]


def call(name, inputs, result, suffix="", extra=""):
    callee = f"{result.ir} @llvm.{name}.{suffix or result.suffix}"
    arguments = ", ".join(f"{shape.ir} %{letter}" for shape, letter in zip(inputs, "abc", strict=False))
    return f"%r = call {callee}({arguments}{extra})"


def opcode(name, result, count):
    return f"%r:_({result.mir}) = G_{name.replace('.', '').upper()} {', '.join(['%a', '%b', '%c'][:count])}"


@pytest.mark.parametrize(("lanes", "bits"), SHAPES)
def test_integer_operations(lanes, bits):
    shape = Shape(lanes, bits)

    def defined(name):
        if name[1:] in ("div", "rem"):
            return lambda a, b: (a, b if 0 < b < (1 << bits) - 1 else 1)
        return (lambda a, b: (a, b % bits)) if name[-3:] in ("shl", "shr") or "shl." in name else lambda *lanes: lanes

    # The JIT has no runtime library for wide divisions.
    for name in [name for name in BINARY if 1 < bits <= 64 or name[1:] not in ("div", "rem")]:
        agree([shape] * 2, shape, f"%r = {name} {shape.ir} %a, %b", opcode(name, shape, 2), defined=defined(name))
    for name, count in CALLED.items():
        if count < 3 or bits <= 64:
            limit = defined(name) if count == 2 else lambda *lanes: lanes
            agree([shape] * count, shape, call(name, [shape] * count, shape), opcode(name, shape, count), defined=limit)
    for name in WITH_FLAG:
        agree([shape], shape, call(name, [shape], shape, extra=", i1 false"), opcode(name, shape, 1))


@pytest.mark.parametrize(("lanes", "bits"), SHAPES[1:])
def test_comparisons_overflows_and_extensions(lanes, bits):
    shape, truth, wide = Shape(lanes, bits), Shape(lanes, 1), Shape(lanes, 127)
    for name in "eq ne ult uge slt sle sgt".split():
        mir = f"%r:_({truth.mir}) = G_ICMP intpred({name}), %a, %b"
        agree([shape] * 2, truth, f"%r = icmp {name} {shape.ir} %a, %b", mir)
    for name in "uadd sadd usub ssub umul smul".split()[: 6 if bits <= 64 else 4]:
        pair = f"{{{shape.ir}, {truth.ir}}}"
        ir = f"%o = call {pair} @llvm.{name}.with.overflow.{shape.suffix}({shape.ir} %a, {shape.ir} %b)"
        mir = f"%s:_({shape.mir}), %r:_({truth.mir}) = G_{name.upper()}O %a, %b"
        agree([shape] * 2, truth, f"{ir}\n%r = extractvalue {pair} %o, 1", mir)
    agree([shape], wide, f"%r = sext {shape.ir} %a to {wide.ir}", opcode("sext", wide, 1))
    for name in "add mul xor smax umin".split() if lanes > 1 else ():
        lane = Shape(1, bits)
        agree(
            [shape],
            lane,
            call(f"vector.reduce.{name}", [shape], lane, shape.suffix),
            opcode(f"vecreduce_{name}", lane, 1),
        )


@pytest.mark.parametrize("name", FLOATS)
@pytest.mark.parametrize("lanes", [1, 3])
def test_float_operations(lanes, name):
    shape, truth = Shape(lanes, FLOATS[name], name), Shape(lanes, 1)
    for operation in "fadd fsub fmul fdiv frem".split():
        agree([shape] * 2, shape, f"%r = {operation} {shape.ir} %a, %b", opcode(operation, shape, 2))
    for called, generic, count in [
        *((each, f"f{each}", 1) for each in ("sqrt", "floor", "ceil", "rint")),
        *((each, f"intrinsic_{each}", 1) for each in ("trunc", "round")),
        *((each, f"f{each}", 2) for each in ("copysign", "minimum", "maximum")),
        ("fma", "fma", 3),
    ]:
        agree([shape] * count, shape, call(called, [shape] * count, shape), opcode(generic, shape, count))
    for predicate in "oeq one olt oge ord uno ueq ule une".split():
        mir = f"%r:_({truth.mir}) = G_FCMP floatpred({predicate}), %a, %b"
        agree([shape] * 2, truth, f"%r = fcmp {predicate} {shape.ir} %a, %b", mir)
    for whole in (Shape(lanes, 9), Shape(lanes, 32), Shape(lanes, 64)):
        for sign in "su":
            agree([whole], shape, f"%r = {sign}itofp {whole.ir} %a to {shape.ir}", opcode(f"{sign}itofp", shape, 1))
            saturating = call(f"fpto{sign}i.sat", [shape], whole, f"{whole.suffix}.{shape.suffix}")
            agree([shape], whole, saturating, opcode(f"fpto{sign}i_sat", whole, 1))
    for classes in (0x3, 0x204, 0x90, 0x68):
        ir = call("is.fpclass", [shape], truth, shape.suffix, f", i32 {classes}")
        agree([shape], truth, ir, f"{opcode('is_fpclass', truth, 1)}, {classes}")
