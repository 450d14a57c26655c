"""Wraps each opcode's typical instruction into a function whose operands and results lie in memory."""

import copy
import functools

import gisel
from gisel.check.trial import Sampling, Trial
from gisel.describe.context import Context
from gisel.generic import opcodes as g
from gisel.generic.forms import FORMS
from gisel.legalize import engine as legalizer
from gisel.legalize.conditions import access_in
from gisel.legalize.rules import Legality
from gisel.mir.types import S16, S32, pointer, scalar
from gisel.registry import find_target
from gisel.support.probe import read_type
from gisel.verify import verify

PASSES = ("legalizer", "regbankselect", "instruction-select")
_SHIFTS = ("G_SHL", "G_LSHR", "G_ASHR", "G_USHLSAT", "G_SSHLSAT")


def function_of(lines):
    return "---\nname: f\nbody: |\n  bb.0:\n" + "".join(f"    {line}\n" for line in lines)


def typical(opcode, type, alignment=64, **fields):
    """None if the opcode has no form at that type. Amounts and indices are brought into range."""
    specimen = FORMS[opcode].at(read_type(type, find_target("aie2p")), pointer(0, 20), fields)
    if specimen is None:
        return None
    lines, inputs = [], []

    def define(type, text):
        lines.append(f"%{len(lines)}:_({type}) = {text}")
        return f"%{len(lines) - 1}"

    def constant(type, value):
        lane = define(type.element, f"G_CONSTANT i{type.lane_bits} {value}")
        return define(type, f"G_SPLAT_VECTOR {lane}") if type.is_vector else lane

    def below(value, type, limit):
        return define(type, f"G_AND {value}, {constant(type, (1 << limit.bit_length() - 1) - 1)}")

    def address(base, types, position):
        offset = sum(-(-each.size_in_bytes // 64) * 64 for each in types[:position])
        return define("p0", f"G_PTR_ADD {base}, {define('s20', f'G_CONSTANT i20 {offset}')}")

    source, target, other = (define("p0", f"COPY $p{number}") for number in range(3))
    for position, type in enumerate(specimen.inputs):
        place = address(source, specimen.inputs, position)
        if FORMS[opcode].topic == "memory" and position == len(specimen.inputs) - 1:
            inputs.append(other)
        elif type.is_scalar and type.bits % 8:
            whole = f"s{8 * type.size_in_bytes}"
            inputs.append(
                define(type, f"G_TRUNC {define(whole, f'G_LOAD {place} :: (load ({whole}), align {alignment})')}")
            )
        else:
            inputs.append(define(type, f"G_LOAD {place} :: (load ({type}), align {alignment})"))
    first, last = specimen.inputs[0], specimen.inputs[-1]
    if opcode in _SHIFTS or opcode.endswith("VECTOR_ELT"):
        inputs[-1] = below(inputs[-1], last, first.lane_bits if opcode in _SHIFTS else first.lanes)
    if opcode in ("G_SBFX", "G_UBFX") and first.lane_bits > 1:
        inputs[1:] = [below(each, last, first.lane_bits // 2) for each in inputs[1:]]
        inputs[2] = define(last, f"G_OR {inputs[2]}, {constant(last, 1)}")
    results = [f"%r{position}" for position in range(len(specimen.results))]
    lines.append(specimen.text(results, inputs))
    for position, type in enumerate(specimen.results):
        place = address(target, specimen.results, position)
        lines.append(f"G_STORE %r{position}, {place} :: (store ({type}), align {alignment})")
    return function_of(lines)


def verdict_on(text, triple="aie2p", samples=32, **options):
    [verdict] = gisel.parse(text, triple).check(*PASSES, samples=samples, options=options)
    return verdict


def selected(text, triple="aie2p"):
    """The opcodes that the function compiles to."""
    [function] = gisel.parse(text, triple).run(*PASSES)._functions
    return [instr.opcode.name for instr in function.instructions()]


def scalar_machine(rules):
    """The least that a target can have: words, addresses, aligned accesses, and a way in and out of `s16` floats."""
    pointer_type, offset = pointer(0, 20), scalar(20)
    rules(g.G_ADD, g.G_SUB, g.G_AND, g.G_OR, g.G_XOR, g.G_FREEZE).legal_for(S32)
    rules(g.G_CONSTANT, g.G_IMPLICIT_DEF, g.G_PHI).legal_for(S32, offset, pointer_type)
    rules(g.G_SHL, g.G_LSHR, g.G_ASHR, g.G_ICMP, g.G_SELECT).legal_for((S32, S32))
    rules(g.G_BRCOND).legal_for(S32)
    rules(g.G_FRAME_INDEX).legal()
    rules(g.G_PTR_ADD, g.G_INTTOPTR).legal_for((pointer_type, offset))
    rules(g.G_PTRTOINT).legal_for((offset, pointer_type))
    rules(g.G_TRUNC).legal_for((offset, S32))
    rules(g.G_ANYEXT).legal_for((S32, offset))
    accesses = access_in(*[(S32, pointer_type, scalar(8 * size), size) for size in (1, 2, 4)])
    rules(g.G_LOAD, g.G_ZEXTLOAD, g.G_SEXTLOAD, g.G_STORE).legal_if(accesses)
    rules(g.G_FPEXT).custom_for([(S32, S16)], lambda b, i: b.shl(b.anyext(S32, i.reg(1)), 16, i.reg(0)))
    rules(g.G_FPTRUNC).custom_for([(S16, S32)], lambda b, i: b.call_runtime("__truncsfbf2", i.reg(0), i.sources))


@functools.cache
def target_with(define):
    """AIE2P's registers and calls, with other legality rules."""
    target = copy.copy(find_target("aie2p"))
    target._tables = {"legality": Legality(target, [])}
    define(target._tables["legality"])
    return target


def legalized_by(define, text, samples=32):
    """The function, and the verdict on it."""
    target = target_with(define)
    source, function = (gisel.parse(text, "aie2p")._functions[0] for _ in range(2))
    legalizer.run(function, Context(target))
    verify(function, target, "")
    return function, Trial(source, target, lambda name: None, Sampling(samples)).judge(function)
