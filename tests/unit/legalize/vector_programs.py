"""Wraps one instruction into a function that loads its operands and stores its results."""

import re

import gisel
from gisel.check.trial import Sampling, Trial


def size_of(type):
    lanes, bits = re.fullmatch(r"(?:<(\d+) x )?s(\d+)>?", type).groups()
    return int(lanes or 1) * int(bits)


def program(line, triple="aie2p"):
    """In `line`, `{T}` is a loaded value of type T, `{T=5}` a constant, and `{T=r0}` a value from that register.

    The result types come first: `s32, s32 = G_UNMERGE_VALUES {s64}`. `%p` and `%q` are the addresses of spare memory.
    """
    body = [f"%{name}:_(p0) = COPY $p{index}" for index, name in enumerate(["in", "out", "p", "q"])]

    def address(base):
        number = len(body)
        body.append(f"%k{number}:_(s20) = G_CONSTANT i20 {256 * sum(f'ADD {base},' in each for each in body)}")
        body.append(f"%a{number}:_(p0) = G_PTR_ADD {base}, %k{number}")
        return f"%a{number}"

    def operand(found):
        type, _, value = found[1].partition("=")
        name = f"%v{found.start()}"
        if not value:
            body.append(f"{name}:_({type}) = G_LOAD {address('%in')} :: (load ({type}), align 256)")
        elif not value.startswith("r"):
            body.append(f"{name}:_({type}) = G_CONSTANT i{type[1:]} {value}")
        elif type == "s32":
            body.append(f"{name}:_(s32) = COPY ${value}")
        else:
            body.append(f"{name}w:_(s32) = COPY ${value}")
            body.append(f"{name}:_({type}) = {'G_ZEXT' if size_of(type) > 32 else 'G_TRUNC'} {name}w")
        return name

    results, _, operation = line.rpartition(" = ")
    types = results.split(", ") if results else []
    operation = re.sub(r"\{(.*?)\}", operand, operation)
    defined = ", ".join(f"%r{index}:_({type})" for index, type in enumerate(types))
    body.append(f"{defined} = {operation}" if types else operation)
    position = len(body) - 1
    for index, type in enumerate(types):
        body.append(f"G_STORE %r{index}, {address('%out')} :: (store ({type}), align 256)")
    text = "".join(f"    {each}\n" for each in body)
    parsed = gisel.parse(f"---\nname: f\nbody: |\n  bb.0:\n{text}", triple)
    [function] = parsed._functions
    return parsed, function, function.instructions()[position]


def assert_computes_the_same(line, rewritten, triple="aie2p"):
    """`rewritten` was made of the function of `program(line)`."""
    parsed, source, _ = program(line, triple)
    verdict = Trial(source, parsed._target, lambda name: None, Sampling(samples=128)).judge(rewritten)
    assert verdict.verdict == "equal", str(verdict)
