"""Runs single instructions and intrinsics on given bytes."""

import numpy as np
from mir_text import function

import gisel
from gisel.registry import find_target

CORES = ["aie2p", "aie2ps"]


def program(body, triple="aie2p"):
    """`@.` starts an intrinsic of the core. Instructions get their implicit operands."""
    lines = [completed(line, find_target(triple)) for line in body.replace("@.", f"@llvm.{triple}.").splitlines()]
    return gisel.parse(function("\n".join(lines)), triple)


def completed(line, target):
    name, _, operands = line.rpartition("=")[2].strip().partition(" ")
    opcode = target.opcodes.find(name)
    if opcode is None or "implicit" in line:
        return line
    implicit = [f"implicit-def ${reg.name}" for reg in opcode.implicit_defs]
    implicit += [f"implicit ${reg.name}" for reg in opcode.implicit_uses]
    return line + ("," if operands and implicit else "") + " " + ", ".join(implicit)


def number(lanes):
    """The lanes as one integer, lane 0 lowest."""
    return int.from_bytes(np.asarray(lanes).tobytes(), "little")


def mask(truths):
    return number(np.packbits(truths, bitorder="little"))


def run(body, *arguments, triple="aie2p"):
    outcome = program(body, triple).call("f", *arguments)
    assert outcome.warnings == []
    return outcome


def instruction(name, results, inputs, triple="aie2p", immediates=""):
    """`results` names registers, and `inputs` maps registers to their values. Gives the results, the first lowest."""
    outputs, given = [f"${each}" for each in results.split()], ", ".join(f"${each}" for each in inputs)
    body = f"""
        liveins: {given}
        {", ".join(outputs)} = {name} {given}{immediates}
        PseudoRET implicit $lr, {", ".join(f"implicit {each}" for each in outputs)}
    """
    values = [each if isinstance(each, int) else number(each) for each in inputs.values()]
    return run(body, *values, triple=triple).result


def random_lanes(dtype, seed, size=64):
    return np.random.default_rng(seed).integers(256, size=size, dtype=np.uint8).view(dtype)
