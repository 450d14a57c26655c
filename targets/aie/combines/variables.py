"""The addresses and contents of global variables."""

from __future__ import annotations

from collections import Counter

from gisel.combine.combiner import Combiner
from gisel.combine.matching import made_by, readers
from gisel.combine.rules import Combines, Rewrite
from gisel.generic import opcodes as g
from gisel.generic.queries import constant_behind
from gisel.mir.data import Global
from gisel.mir.instruction import Instr
from gisel.mir.operands import Symbol

from ..legality.types import S20
from .addressing.accesses import PLAIN, root_of

RULES = Combines()

_NEAR_BYTES = range(-4, 4)
_NEAR_WORDS = range(-128, 128, 4)
"""The distances that Peano takes to fit the immediate of a narrow access, and of any other."""
_REPLACEABLE = ("weak", "linkonce", "common", "extern_weak", "appending")
"""The linker may choose another definition than the one at hand."""


def _example(qualifiers: str) -> str:
    return f"""
        --- |
          @table = constant [4 x i16] [i16 1, i16 2, i16 -3, i16 4]
          define void @example() {{ ret void }}
        ...
        ---
        name: example
        body: |
          bb.0:
            %0:_(p0) = G_GLOBAL_VALUE @table
            %1:_(s20) = G_CONSTANT i20 4
            %2:_(p0) = G_PTR_ADD %0, %1
            %3:_(s16) = G_LOAD %2 :: ({qualifiers} load (s16))
            PseudoRET implicit $lr, implicit %3
    """


def _variable(symbol: Symbol, c: Combiner) -> Global | None:
    found = None if symbol.is_external else c.global_named(symbol.name)
    return found if found is not None and found.kind == "variable" and "thread_local" not in found.attributes else None


def _accesses(address: Instr) -> set[tuple[int, int]] | None:
    """The offset and size of each, if it is read by nothing but accesses and constant steps forward."""
    found = set()
    for user in readers(address.reg(0)):
        offset = 0 if user.opcode in PLAIN else constant_behind(user.reg(2)) if user.opcode is g.G_PTR_ADD else None
        if offset is None or offset < 0:
            return None
        for access in [user] if user.opcode in PLAIN else readers(user.reg(0)):
            if access.opcode in PLAIN and access.memory:
                found.add((offset, access.memory[0].type.size_in_bytes))
    return found


@RULES.on(g.G_GLOBAL_VALUE, example=_example(""))
def offset_into_symbol(address: Instr, c: Combiner) -> Rewrite:
    """The linker adds the offset from which most accesses are within an immediate's reach."""
    symbol = address.operands[1]
    if not isinstance(symbol, Symbol) or symbol.offset or not (accesses := _accesses(address)):
        return None
    narrow, wide = (Counter(at for at, size in accesses if (size > 2) is is_wide) for is_wide in (False, True))
    offset = max(
        sorted(narrow | wide),
        key=lambda start: sum(narrow[start + at] for at in _NEAR_BYTES) + sum(wide[start + at] for at in _NEAR_WORDS),
    )
    if not offset or (variable := _variable(symbol, c)) is None or offset > variable.size:
        return None
    moved = Symbol(symbol.name, False, offset, f"{c.target.name}-global")
    return lambda: c.ptr_add(c.op(g.G_GLOBAL_VALUE, address.type(0), moved), c.constant(S20, -offset), address.reg(0))


@RULES.on(g.G_LOAD, example=_example("invariant"))
def load_of_constant(load: Instr, c: Combiner) -> Rewrite:
    type = load.type(0)
    if not c.is_enabled("aie-try-fold-loads") or not type.is_scalar or type.bits > 32 or len(load.memory) != 1:
        return None
    if "invariant" not in load.memory[0].qualifiers or load.memory[0].is_ordered or load.memory[0].type is not type:
        return None
    root, distance = root_of(load.reg(1))
    symbol = address.operands[1] if (address := made_by(root, g.G_GLOBAL_VALUE)) else None
    if not isinstance(symbol, Symbol) or (variable := _variable(symbol, c)) is None or variable.initial is None:
        return None
    if not variable.is_constant or variable.linkage in _REPLACEABLE or "externally_initialized" in variable.attributes:
        return None
    start = symbol.offset + distance
    end = start + type.size_in_bytes
    if start < 0 or end > variable.size or any(start - 4 < at < end for at, _, _ in variable.addresses):
        return None
    return c.as_constant(load.reg(0), int.from_bytes(variable.initial[start:end], "little"))
