"""Draws valid types for a generic opcode, as a legalizer query."""

from __future__ import annotations

from collections.abc import Callable

from ..generic.forms import FLOAT_BITS, FORMS, VECTOR
from ..legalize.query import Query, typed_operands
from ..mir.memory import natural_alignment
from ..mir.opcode import Opcode
from ..mir.types import NO_TYPE, S1, S8, S32, S64, Type, scalar
from .palette import Palette, words_in

Types = list[Type] | None
"""One for each type index. None if the draw led nowhere."""

_MOST_DRAWS = 20


def _ordered(p: Palette, type: Type, bits: int) -> Types:
    """The wider one first."""
    pair = sorted([type, type.with_lane_bits(bits)], key=lambda each: -each.bits)
    return None if bits == type.lane_bits else pair


def _extension(p: Palette) -> Types:
    type = p.integer()
    return _ordered(p, type, p.random.choice((p.width(), 2 * type.lane_bits, max(1, type.lane_bits // 2))))


def _float_extension(p: Palette) -> Types:
    return _ordered(p, p.real(), p.random.choice(FLOAT_BITS))


def _reversed(typing: Callable[[Palette], Types]) -> Callable[[Palette], Types]:
    return lambda p: types[::-1] if (types := typing(p)) else None


def _with_count(p: Palette) -> Types:
    """A type, and one that can hold its width."""
    type = p.integer()
    other = type.with_lane_bits(p.random.choice((8, 16, 32, 32, 64)))
    return [type, other if p.random.random() < 0.3 and type.lane_bits < 1 << other.lane_bits else type]


def _to_float(p: Palette) -> Types:
    type = p.integer()
    return [type.with_lane_bits(p.random.choice(FLOAT_BITS)), type]


def _comparison(p: Palette) -> Types:
    return _compared(p, p.pointer if p.random.random() < 0.1 else p.integer())


def _compared(p: Palette, type: Type) -> Types:
    is_wide = not type.is_vector and p.random.random() < 0.1
    return [p.random.choice((S32, S32, S64)) if is_wide else type.with_element(S1), type]


def _choice(p: Palette) -> Types:
    type = p.anything()
    return [type, p.random.choice((*[S1, type.with_element(S1)] * 8, S32, S64))]


def _reinterpretation(p: Palette) -> Types:
    type = p.vector()
    pair = [type, p.of_size(type.bits)]
    return None if pair[0] is pair[1] else p.random.sample(pair, 2)


def _merge(p: Palette) -> Types:
    type, count = p.scalar(), p.random.choice((2, 2, 2, 3, 4, 8))
    if type.bits % count == 0 and p.random.random() < 0.6:
        return [type, scalar(type.bits // count)]
    return [scalar(type.bits * count), type] if type.bits * count <= 512 else None


def _parts(p: Palette) -> Types:
    """A vector, and a shorter one that divides it."""
    type, count = p.vector(), p.random.choice((2, 2, 2, 3, 4, 8))
    if type.lanes % count == 0 and type.lanes > count:
        return [type, type.with_lanes(type.lanes // count)]
    return [type.with_lanes(type.lanes * count), type] if type.lanes * count <= 32 else None


def _lanes(p: Palette) -> list[Type]:
    type = p.vector()
    return [type, type.element]


def _split(p: Palette) -> Types:
    return p.random.choice((_merge, _parts, _lanes) if p.vector_bits else (_merge,))(p)


def _field(p: Palette) -> Types:
    return _ordered(p, p.scalar(), p.width())


def _shuffle(p: Palette) -> Types:
    type = p.vector()
    lanes = p.random.choice((*[type.lanes] * 4, type.lanes // 2, 2 * type.lanes, p.random.randint(2, 9)))
    return [type.with_lanes(lanes), type] if lanes > 1 else None


def _address(p: Palette) -> list[Type]:
    return [p.pointer, p.offset() if p.random.random() < 0.7 else p.scalar()]


def _size(p: Palette) -> Type:
    return p.random.choice((p.offset(), S32))


_TYPINGS: dict[str, Callable[[Palette], Types]] = {
    "ZEXT SEXT ANYEXT": _extension,
    "TRUNC TRUNC_SSAT_S TRUNC_SSAT_U TRUNC_USAT_U": _reversed(_extension),
    "FPEXT": _float_extension,
    "FPTRUNC": _reversed(_float_extension),
    "SHL LSHR ASHR ROTL ROTR": _with_count,
    "CTLZ CTTZ CTLZ_ZERO_UNDEF CTTZ_ZERO_UNDEF CTPOP": _reversed(_with_count),
    "SITOFP UITOFP": _to_float,
    "FPTOSI FPTOUI FPTOSI_SAT FPTOUI_SAT": _reversed(_to_float),
    "ICMP": _comparison,
    "FCMP": lambda p: _compared(p, p.real()),
    "SELECT": _choice,
    "STRICT_FADD STRICT_FSUB STRICT_FMUL STRICT_FDIV STRICT_FREM STRICT_FMA STRICT_FSQRT": lambda p: [p.real()],
    "FLDEXP": lambda p: [type := p.real(), type.with_lane_bits(p.random.choice((8, 32, 32, 64)))],
    "BUILD_VECTOR_TRUNC": lambda p: [type := p.vector(), scalar(type.lane_bits + p.random.choice((8, 16, 24)))],
    "INDEXED_LOAD": lambda p: [p.usual(), p.pointer, p.offset()],
    "INDEXED_ZEXTLOAD INDEXED_SEXTLOAD": lambda p: [S32, p.pointer, p.offset()],
    "INDEXED_STORE": lambda p: [p.pointer, p.usual(), p.offset()],
    "BZERO": lambda p: [p.pointer, _size(p)],
    "FREEZE IMPLICIT_DEF PHI CONSTANT_FOLD_BARRIER": lambda p: [p.anything()],
    "CONSTANT": lambda p: [p.anything().element],
    "FCONSTANT": lambda p: [p.real().element],
    "BITCAST": _reinterpretation,
    "MERGE_VALUES": _merge,
    "UNMERGE_VALUES": _reversed(_split),
    "CONCAT_VECTORS INSERT_SUBVECTOR": _parts,
    "EXTRACT_SUBVECTOR": _reversed(_parts),
    "BUILD_VECTOR": lambda p: _lanes(p) if p.random.random() < 0.95 else [p.pointer.with_lanes(2), p.pointer],
    "EXTRACT_VECTOR_ELT": lambda p: [*_lanes(p)[::-1], p.index()],
    "INSERT_VECTOR_ELT": lambda p: [*_lanes(p), p.index()],
    "SHUFFLE_VECTOR": _shuffle,
    "INSERT": _field,
    "EXTRACT": _reversed(_field),
    "PTR_ADD INTTOPTR": _address,
    "PTRMASK": lambda p: [p.pointer, _size(p)],
    "PTRTOINT": _reversed(_address),
    "LOAD STORE": lambda p: [p.anything(), p.pointer],
    "ZEXTLOAD SEXTLOAD": lambda p: [p.scalar(), p.pointer],
    "MEMCPY MEMMOVE MEMCPY_INLINE": lambda p: [p.pointer, p.pointer, _size(p)],
    "MEMSET": lambda p: [p.pointer, S8, _size(p)],
    "BRCOND": lambda p: [scalar(p.random.choice((1, 1, 1, 32, 64)))],
    "FRAME_INDEX GLOBAL_VALUE JUMP_TABLE BRINDIRECT STACKSAVE STACKRESTORE VASTART": lambda p: [p.pointer],
    "BRJT DYN_STACKALLOC": lambda p: [p.pointer, p.offset()],
    "VAARG": lambda p: [p.random.choice((S32, S64, p.pointer)), p.pointer],
}
_BY_NAME = {f"G_{name}": typing for names, typing in _TYPINGS.items() for name in names.split()}
OPCODE_NAMES = list(dict.fromkeys([*FORMS, *_BY_NAME]))


def needs_vectors(name: str) -> bool:
    return "VECTOR" in name or (name in FORMS and FORMS[name].topic == VECTOR and name != "G_UNMERGE_VALUES")


def effort(query: Query) -> int:
    """Roughly how much code it makes if the target has no help for it. An addition of words makes 1."""
    name, largest = query.opcode.name, max(query.types, key=words_in, default=S32)
    words = words_in(largest.element) * (2 if "FIX" in name else 1)
    if "STRICT" in name or (name in FORMS and FORMS[name].takes_floats):
        return largest.lanes * words * 2
    if ("DIV" in name or "REM" in name) and words > 2:
        return largest.lanes * words * words * 16
    grows_faster = any(part in name for part in ("MUL", "SH", "ROT", "SAT", "BFX")) and "SHUFFLE" not in name
    return largest.lanes * words * (words + 1 if grows_faster else 1)


def _by_form(opcode: Opcode, p: Palette) -> Types:
    form = FORMS[opcode.name]
    type = p.vector() if form.topic == VECTOR else p.integer()
    specimen = form.at(p.floats_like(type) if form.takes_floats else type, p.pointer)
    return [[*specimen.results, *specimen.inputs][at] for at in _register_positions(opcode)] if specimen else None


def _register_positions(opcode: Opcode) -> list[int]:
    """For each type index, the position among the register operands of one that has it."""
    indices = [slot.type_index for slot in opcode.results + opcode.inputs if slot.kind == "reg"]
    return [indices.index(index) for index in range(len(typed_operands(opcode)))]


def draw_query(opcode: Opcode, p: Palette) -> Query | None:
    typing = _BY_NAME.get(opcode.name)
    for _ in range(_MOST_DRAWS):
        types = typing(p) if typing else _by_form(opcode, p)
        if types and _complete(query := Query(opcode, types), p):
            return query
    return None


def _complete(query: Query, p: Palette) -> bool:
    name, type, random = query.opcode.name, query.types[0], p.random
    if name == "G_SEXT_INREG":
        query.immediate = random.choice((8, 16, random.randrange(1, type.lane_bits)))
        return query.immediate < type.lane_bits
    if name in ("G_LOAD", "G_STORE", "G_ZEXTLOAD", "G_SEXTLOAD"):
        narrower = [scalar(bits) for bits in (8, 8, 16, 16, 24, 32, 48, 64) if bits < type.bits and type.is_scalar]
        is_narrower = "EXT" in name or (bool(narrower) and random.random() < 0.2)
        query.memory = random.choice(narrower or [NO_TYPE]) if is_narrower else type
        most = min(64, natural_alignment(query.memory))
        # A long access in single bytes makes a long function, so it is drawn less often.
        least = max(1, most // 8) if random.random() < 0.9 else 1
        query.alignment = most if random.random() < 0.5 else least << random.randrange((most // least).bit_length())
        return query.memory is not NO_TYPE
    return True
