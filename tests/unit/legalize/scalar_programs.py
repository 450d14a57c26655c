"""Wraps scalar instructions into a function from words to words, and has the checker judge what is made of it."""

import re

import gisel
from gisel.check.trial import Sampling, Trial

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
    inputs, body, results = [], [], []

    def next_input():
        inputs.append(f"%in{len(inputs)}:_(s32) = COPY $r{len(inputs)}")
        return f"%in{len(inputs) - 1}"

    def define(type, operation):
        body.append(f"%t{len(body)}:_({type}) = {operation}")
        return f"%t{len(body) - 1}"

    def resized(value, bits, wanted, extension="G_ZEXT"):
        return value if bits == wanted else define(f"s{wanted}", f"{'G_TRUNC' if wanted < bits else extension} {value}")

    def operand(found):
        bits, given = int(found[1]), found[2]
        if given not in (None, "word"):
            return define(f"s{bits}", f"G_CONSTANT i{bits} {given}")
        words = [next_input() for _ in range(1 if given else words_for(bits))]
        whole = define(f"s{32 * len(words)}", f"G_MERGE_VALUES {', '.join(words)}") if words[1:] else words[0]
        return resized(whole, 32 * len(words), bits)

    for line in text.split(";"):
        types, operation = line.strip().split(" = ")
        operation = re.sub(r"\{s(\d+)(?:=(.*?))?\}", operand, operation).replace("#", "%r")
        defined = [(f"%r{len(results) + index}", type) for index, type in enumerate(types.split(", "))]
        body.append(f"{', '.join(f'{name}:_({type})' for name, type in defined)} = {operation}")
        results += defined
    position, returned = len(inputs) + len(body) - 1, []
    for name, type in results:
        if type.startswith("s"):
            count = words_for(int(type[1:]))
            whole = resized(name, int(type[1:]), 32 * count, "G_ANYEXT")
            words = [f"{name}w{index}" for index in range(count)]
            body += [f"{', '.join(f'{word}:_(s32)' for word in words)} = G_UNMERGE_VALUES {whole}"] * (count > 1)
            returned += words if count > 1 else [whole]
    body.append(f"PseudoRET implicit $lr, {', '.join(f'implicit {word}' for word in returned)}")
    lines = "".join(f"    {each}\n" for each in inputs + body)
    parsed = gisel.parse(f"---\nname: f\nbody: |\n  bb.0:\n{lines}", triple)
    [function] = parsed._functions
    return parsed, function, function.instructions()[position]


def words_for(bits):
    return 1 << ((bits - 1) // 32).bit_length()


def assert_computes_the_same(text, rewritten, target):
    """`rewritten` was made of the function of `program(text)`."""
    _, source, _ = program(text, target.name)
    verdict = Trial(source, target, lambda name: None, Sampling(samples=512)).judge(rewritten)
    assert verdict.verdict == "equal", str(verdict)
