"""Wraps scalar instructions into a function from words to words, and runs it in the emulator on edge values."""

import functools
import re
from types import SimpleNamespace

import numpy as np

import gisel
from gisel.emulate.execution import execute
from gisel.emulate.layout import Layout
from gisel.emulate.machine import Machine
from gisel.emulate.meanings import Semantics, documented
from gisel.emulate.program import Linker, Program
from gisel.emulate.values import computed, concat

SAMPLES = 400

_FORMS = {
    "ADD SUB MUL AND OR XOR SDIV UDIV SREM UREM UMULH SMULH UADDSAT SADDSAT USUBSAT SSUBSAT": ["T = @ {T}, {T}"],
    "SMIN SMAX UMIN UMAX ABDS ABDU UAVGFLOOR UAVGCEIL SAVGFLOOR SAVGCEIL": ["T = @ {T}, {T}"],
    "ABS BITREVERSE FREEZE CTLZ CTTZ CTPOP CTLZ_ZERO_UNDEF CTTZ_ZERO_UNDEF CTLS": ["T = @ {T}"],
    "SHL LSHR ASHR ROTL ROTR USHLSAT SSHLSAT": [f"T = @ {{T}}, {{{by}}}" for by in ("T=word", "s3", "s8=2", "s8=N")],
    "FSHL FSHR": [f"T = @ {{T}}, {{T}}, {{{by}}}" for by in ("T", "s3", "s8=2")],
    "UADDO USUBO SADDO SSUBO UMULO SMULO": ["T, s1 = @ {T}, {T}"],
    "UADDE USUBE SADDE SSUBE": ["T, s1 = @ {T}, {T}, {s1}"],
    "SDIVREM UDIVREM": ["T, T = @ {T}, {T}"],
    "SMULFIX UMULFIX SMULFIXSAT UMULFIXSAT SDIVFIX UDIVFIX SDIVFIXSAT UDIVFIXSAT": ["T = @ {T}, {T}, N"],
    "ICMP": [f"s1 = @ intpred({name}), {{T}}, {{T}}" for name in ("eq", "ne", "ult", "uge", "sle", "sgt")],
    "SCMP UCMP": ["s2 = @ {T}, {T}"],
    "SELECT": ["T = @ {s1}, {T}, {T}"],
    "CONSTANT": ["T = @ iB -3"],
    "SEXT_INREG": ["T = @ {T}, 1", "T = @ {T}, N"],
    "SEXT ZEXT": ["T = @ {H}"],
    "TRUNC_SSAT_S TRUNC_SSAT_U TRUNC_USAT_U": ["H = @ {T}"],
    "SBFX UBFX": ["T = @ {T}, {s4}, {s4}"],
    "EXTRACT": ["H = @ {T}, 1"],
    "INSERT": ["T = @ {T}, {H}, 1"],
    "MERGE_VALUES": ["W = @ {T}, {T}, {T}"],
    "UNMERGE_VALUES": ["T, T, T = @ {W}"],
}
INTEGERS = {
    name: [form.replace("@", f"G_{name}") for form in forms]
    for names, forms in _FORMS.items()
    for name in names.split()
}
"""Instructions for `at_width`, by opcode."""


def at_width(line, bits):
    """`T` is the scalar of that size, `H` has `N` bits, which is half, and `W` is three times as wide."""
    words = {"T": f"s{bits}", "H": f"s{bits // 2}", "N": str(bits // 2), "W": f"s{3 * bits}", "iB": f"i{bits}"}
    return re.sub(r"\b([THNW]|iB)\b", lambda found: words[found[1]], line)


def program(text, triple="aie2p"):
    """`text` has instructions such as `s48, s1 = G_UADDO {s48}, {s48}`, with `;` between. All results are returned.

    `{T}` is an input of type T, `{T=word}` one with at most 32 bits set, and `{T=5}` a constant. `#n` is result n.
    It gives the parsed program, its function, and the last of those instructions.
    """
    body, results, registers = [], [], iter(range(32))

    def define(type, operation):
        body.append(f"%t{len(body)}:_({type}) = {operation}")
        return f"%t{len(body) - 1}"

    def resized(value, bits, wanted):
        return value if bits == wanted else define(f"s{wanted}", f"G_{'TRUNC' if wanted < bits else 'ZEXT'} {value}")

    def operand(found):
        bits, given = int(found[1]), found[2]
        if given not in (None, "word"):
            return define(f"s{bits}", f"G_CONSTANT i{bits} {given}")
        words = [define("s32", f"COPY $r{next(registers)}") for _ in range(1 if given else words_for(bits))]
        whole = define(f"s{32 * len(words)}", f"G_MERGE_VALUES {', '.join(words)}") if words[1:] else words[0]
        return resized(whole, 32 * len(words), bits)

    for line in text.split(";"):
        types, operation = line.strip().split(" = ")
        operation = re.sub(r"\{s(\d+)(?:=(.*?))?\}", operand, operation).replace("#", "%r")
        defined = [(f"%r{len(results) + index}", type) for index, type in enumerate(types.split(", "))]
        body.append(f"{', '.join(f'{name}:_({type})' for name, type in defined)} = {operation}")
        results += defined
    position, returned = len(body) - 1, []
    for name, type in results:
        if type.startswith("s"):
            count = words_for(int(type[1:]))
            whole, words = resized(name, int(type[1:]), 32 * count), [f"{name}w{index}" for index in range(count)]
            body += [f"{', '.join(f'{word}:_(s32)' for word in words)} = G_UNMERGE_VALUES {whole}"] * (count > 1)
            returned += words if count > 1 else [whole]
    body.append(f"PseudoRET implicit $lr, {', '.join(f'implicit {word}' for word in returned)}")
    parsed = gisel.parse("---\nname: f\nbody: |\n  bb.0:\n" + "".join(f"    {each}\n" for each in body), triple)
    [function] = parsed._functions
    return parsed, function, function.instructions()[position]


def words_for(bits):
    return 1 << ((bits - 1) // 32).bit_length()


@functools.cache
def samples_of(register):
    """Small numbers, runs of ones, noise, and the top words of floats and doubles near the integers' ranges."""
    random = np.random.default_rng(register.number)
    noise, places = random.integers(0, 1 << 32, SAMPLES), random.integers(0, 33, SAMPLES)
    sign, exponent = noise >> 31 << 31, random.integers(-2, 67, SAMPLES)
    sparse = noise >> places << places
    choices = [0 * noise, 0 * noise, noise | -1, places, noise & 255, noise, noise, sparse, 1 << places, -1 << places]
    choices += [(1 << places) - 1, sign | 0x7F800000, sign | 0x7FF00000, sign, sign - 1]
    choices += [sign | (127 + exponent) << 23 | sparse >> 9, sign | (1023 + exponent) << 20 | sparse >> 12] * 2
    return computed(np.choose(random.integers(0, len(choices), SAMPLES), choices)[:, None], 32)


@functools.cache
def semantics_for(target):
    semantics = Semantics(target, [], "sp", "lr")
    semantics.add(
        documented("PseudoJL", lambda x, address, *mask: x.call(address)),
        documented("PseudoRET", lambda x: x.leave()),
        documented("ADJCALLSTACKUP ADJCALLSTACKDOWN", lambda x, *sizes: x.write("sp", x.read("sp"))),
    )
    return semantics


def outcome(parsed):
    """The returned words of each sample, and which of them are wholly defined."""
    linker = Linker(semantics_for(parsed._target), Layout({}), lambda name: None)
    world = SimpleNamespace(count=SAMPLES, seed=0, register=samples_of, lines=None)
    machine = Machine(linker, world, 100, tracks_undefined=True, shares_memory=False)
    execute(machine, Program(parsed._functions[0], linker))
    [effect] = machine.effects
    returned = concat(effect.values).as_lanes(32)
    words, defined = np.zeros((SAMPLES, returned.lanes), np.uint32), np.zeros((SAMPLES, returned.lanes), bool)
    words[effect.samples], defined[effect.samples] = returned.data, returned.undefined_bits == 0
    return words, defined & (machine.stopped == 0)[:, None]


def assert_refines(before, after):
    (expected, wanted), (words, defined) = before, after
    assert wanted.any(), "no sample has a defined result"
    wrong = np.flatnonzero((wanted & ((expected != words) | ~defined)).any(axis=1))
    assert not len(wrong), f"sample {wrong[0]} gives {words[wrong[0]]} in {defined[wrong[0]]}, not {expected[wrong[0]]}"
