"""Chains of extensions, truncations and reinterpretations."""

from __future__ import annotations

from ...generic import opcodes as g
from ...generic.queries import source_of
from ...mir.instruction import Instr
from ...mir.opcode import Opcode
from ...mir.registers import Reg
from ..combiner import Combiner
from ..matching import (
    EXTENSIONS,
    LOGIC,
    incoming,
    made_by,
    made_for_one_use,
    ones,
    sole_reader,
)
from ..rules import Combines, Rewrite

RULES = Combines()
_TAKE_EXTENSION_IN = (g.G_LOAD, g.G_TRUNC, g.G_CONSTANT, *EXTENSIONS)


def resized(c: Combiner, extension: Opcode, result: Reg, source: Reg) -> Rewrite:
    """Gives the result the source's value, extended or truncated."""
    if result.type is source.type:
        return source
    opcode = extension if result.type.bits > source.type.bits else g.G_TRUNC
    return (lambda: c.op(opcode, result, source)) if c.allows(opcode, result.type, source.type) else None


@RULES.on(*EXTENSIONS, example="SEXT(ZEXT.s16(x.s8))")
def extension_of_extension(instr: Instr, c: Combiner) -> Rewrite:
    inner = made_by(instr.reg(1), *EXTENSIONS)
    if inner is None or (instr.opcode is g.G_ZEXT and inner.opcode is g.G_SEXT):
        return None
    return resized(c, instr.opcode if inner.opcode is g.G_ANYEXT else inner.opcode, instr.reg(0), inner.reg(1))


@RULES.on(g.G_TRUNC, example="TRUNC.s16(SEXT.s32(x.s8))")
def truncation_of_cast(instr: Instr, c: Combiner) -> Rewrite:
    inner = made_by(instr.reg(1), *EXTENSIONS, g.G_TRUNC)
    return resized(c, inner.opcode, instr.reg(0), inner.reg(1)) if inner else None


@RULES.on(*EXTENSIONS, example="ZEXT(TRUNC.s8(LSHR.s32(x, 24)))")
def extension_restores(instr: Instr, c: Combiner) -> Rewrite:
    """What a truncation dropped is what the extension fills in."""
    truncation = made_by(instr.reg(1), g.G_TRUNC)
    if truncation is None or truncation.type(1) is not instr.type(0):
        return None
    whole, kept = truncation.reg(1), instr.type(1).lane_bits
    dropped = whole.type.lane_bits - kept
    if instr.opcode is g.G_ZEXT:
        return whole if c.known(whole)[0] >> kept == ones(dropped) else None
    return whole if instr.opcode is g.G_ANYEXT or c.sign_bits(whole) > dropped else None


@RULES.on(g.G_SEXT_INREG, example="SEXT_INREG(SEXT(x.s8), 16)")
def needless_sign_extension(instr: Instr, c: Combiner) -> Rewrite:
    return instr.reg(1) if c.sign_bits(instr.reg(1)) > instr.type(0).lane_bits - instr.imm(2) else None


@RULES.on(g.G_BITCAST, example="BITCAST(BITCAST.v4s8(x.s32))")
def bitcast_and_back(instr: Instr, c: Combiner) -> Rewrite:
    inner = made_by(source_of(instr.reg(1)), g.G_BITCAST)
    return inner.reg(1) if inner and inner.type(1) is instr.type(0) else None


@RULES.on(g.G_INTTOPTR, example="INTTOPTR.p0(PTRTOINT.s32(p.p0))")
def pointer_and_back(instr: Instr, c: Combiner) -> Rewrite:
    inner = made_by(instr.reg(1), g.G_PTRTOINT)
    if inner is None or inner.type(1) is not instr.type(0) or inner.type(0).bits < inner.type(1).bits:
        return None
    return inner.reg(1)


@RULES.on(g.G_PTRTOINT, example="PTRTOINT(INTTOPTR.p0(x.s20))")
def integer_and_back(instr: Instr, c: Combiner) -> Rewrite:
    """The pointer must not be the narrowest of the three types, or it drops bits."""
    inner = made_by(instr.reg(1), g.G_INTTOPTR)
    if inner is None or inner.type(0).bits < min(inner.type(1).bits, instr.type(0).bits):
        return None
    return resized(c, g.G_ZEXT, instr.reg(0), inner.reg(1))


@RULES.on(g.G_TRUNC, example="TRUNC(ADD.s64(x, y))")
def narrow_arithmetic(instr: Instr, c: Combiner) -> Rewrite:
    """The low bits of these need only the low bits of their operands."""
    inner, type = made_for_one_use(instr.reg(1), g.G_ADD, g.G_SUB, g.G_MUL, *LOGIC), instr.type(0)
    if inner is None or type.is_vector or not c.allows(inner.opcode, type):
        return None
    return lambda: c.op(inner.opcode, instr.reg(0), *[c.trunc(type, each) for each in inner.sources])


@RULES.on(
    g.G_PHI,
    example="a = TRUNC.s8(x.s32); BRCOND(t.s1, 2); block; b = LOAD.s8(p.p0); block; SEXT(PHI.s8(a, 0, b, 1))",
)
def extend_before_phi(phi: Instr, c: Combiner) -> Rewrite:
    """Each incoming value can take the extension in. A value of a pointer's width has registers of its own."""
    extension = sole_reader(phi.reg(0))
    if extension is None or extension.opcode not in EXTENSIONS or not phi.type(0).is_scalar:
        return None
    wide, origins = extension.type(0), {source: source.definition for source in phi.sources}
    if phi.type(0).bits == c.target.pointer_bits or len(origins) > 2 or not c.allows(g.G_PHI, wide):
        return None
    for source, origin in origins.items():
        if origin is None or (extension.opcode is not g.G_ANYEXT and not made_by(source, *_TAKE_EXTENSION_IN)):
            return None

    def widen() -> None:
        extended = {}
        for source, origin in origins.items():
            assert origin is not None
            c.after_definition(origin)
            extended[source] = c.op(extension.opcode, wide, source)
        c.before(phi)
        c.insert(g.G_PHI, extension.results, [each for block, reg in incoming(phi) for each in (extended[reg], block)])
        c.erase(extension)

    return widen
