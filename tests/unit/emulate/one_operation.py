"""Runs one instruction or intrinsic on arrays, and gives its results as bytes."""

import numpy as np
from mir_text import function

import gisel
from gisel.mir.opcode import LOADS
from gisel.registry import find_target


def instruction(core, name, results, inputs, *samples):
    """`results` and `inputs` are operands. A sample maps each live-in register, without its `$`, to its value."""
    opcode = find_target(core).opcodes[name]
    implicit = [f"implicit-def ${reg.name}" for reg in opcode.implicit_defs]
    implicit += [f"implicit ${reg.name}" for reg in opcode.implicit_uses]
    text = f"{results} {'=' * bool(results)} {name} {', '.join([*filter(None, [inputs]), *implicit])}"
    return run(core, [text], results.split(", ") if results else [], samples)


def intrinsic(core, name, arguments, *settings):
    """An argument is an integer or an array. A setting maps control registers to values; there is a run for each."""
    declared = find_target(core).intrinsics[f"llvm.{core}.{name}"]
    lines, passed = [], {}
    for n, argument in enumerate(arguments):
        if isinstance(argument, np.ndarray):
            passed[f"p{n}"] = argument
            lines += [
                f"%p{n}:_(p0) = COPY $p{n}",
                f"%a{n}:_({declared.inputs[n].type}) = G_LOAD %p{n} :: (load ({declared.inputs[n].type}))",
            ]
        else:
            passed[f"r{n}"] = argument
            lines.append(f"%a{n}:_(s32) = COPY $r{n}")
    results = [f"%r{n}" for n in range(len(declared.results))]
    typed = ", ".join(f"{name}:_({slot.type})" for name, slot in zip(results, declared.results, strict=True))
    generic = "G_INTRINSIC_W_SIDE_EFFECTS" if declared.has(LOADS) else "G_INTRINSIC"
    lines.append(
        f"{typed} = {generic} intrinsic(@{declared.name})" + "".join(f", %a{n}" for n in range(len(arguments)))
    )
    return run(core, lines, results, [passed | setting for setting in settings or [{}]])


def run(core, lines, results, samples):
    """A control register cannot be an argument, so it is copied from one."""
    carriers = {name: f"r{16 + n}" for n, name in enumerate(samples[0]) if name.startswith("cr")}
    lines = [*(f"${name} = COPY ${carrier}" for name, carrier in carriers.items()), *lines]
    live_ins = ", ".join(f"${carriers.get(name, name)}" for name in samples[0])
    ending = "PseudoRET implicit $lr" + "".join(f", implicit {result}" for result in results)
    program = gisel.parse(function("\n".join([f"liveins: {live_ins}", *lines, ending])), core)
    return program.call_each("f", [list(sample.values()) for sample in samples])


def bfloats(floats):
    """The upper halves of f32 values."""
    return (np.asarray(floats, np.float32).view(np.uint32) >> 16).astype(np.uint16)


def from_bfloats(lanes):
    return (lanes.astype(np.uint32) << 16).view(np.float32)
