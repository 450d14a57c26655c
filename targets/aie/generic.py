"""The generic opcodes that AIE adds to LLVM's: `G_AIE_*`."""

from __future__ import annotations

from gisel.describe.opcodes import opcode
from gisel.mir.opcode import GENERIC, LOADS, STORES, TARGET_GENERIC, Constraint, Opcode

from . import shapes

_ALL: list[Opcode] = []


def declarations(target: object) -> list[Opcode]:
    return _ALL


def _generic(name: str, signature: str, traits: int = 0, where: tuple[Constraint, ...] = ()) -> Opcode:
    _ALL.append(opcode(f"G_AIE_{name}", signature, traits | GENERIC | TARGET_GENERIC, *where))
    return _ALL[-1]


def _loads(mode: str, results: str, address: str) -> list[Opcode]:
    signature = f"dst:T2 {results} = {address}"
    return [_generic(f"{mode}_{kind}", signature, LOADS) for kind in ("LOAD", "ZEXTLOAD", "SEXTLOAD")]


def _store(mode: str, results: str, address: str) -> Opcode:
    return _generic(f"{mode}_STORE", f"{results} = value:T2 {address}", STORES)


# Each addressing mode's extra results, and the operands that form its address.
_OFFSET = ("OFFSET", "", "base:T0 offset:T1")
_POSTINC = ("POSTINC", "next:T0", "base:T0 offset:T1")
_POSTINC_2D = ("POSTINC_2D", "next:T0 next_count1:T1", "base:T0 offset:T1 inc1:T1 size1:T1 count1:T1")
_POSTINC_3D = (
    "POSTINC_3D",
    "next:T0 next_count1:T1 next_count2:T1",
    "base:T0 offset:T1 inc1:T1 inc2:T1 size1:T1 count1:T1 size2:T1 count2:T1",
)

G_AIE_OFFSET_LOAD, G_AIE_OFFSET_ZEXTLOAD, G_AIE_OFFSET_SEXTLOAD = _loads(*_OFFSET)
G_AIE_POSTINC_LOAD, G_AIE_POSTINC_ZEXTLOAD, G_AIE_POSTINC_SEXTLOAD = _loads(*_POSTINC)
G_AIE_POSTINC_2D_LOAD, G_AIE_POSTINC_2D_ZEXTLOAD, G_AIE_POSTINC_2D_SEXTLOAD = _loads(*_POSTINC_2D)
G_AIE_POSTINC_3D_LOAD, G_AIE_POSTINC_3D_ZEXTLOAD, G_AIE_POSTINC_3D_SEXTLOAD = _loads(*_POSTINC_3D)
G_AIE_OFFSET_STORE = _store(*_OFFSET)
G_AIE_POSTINC_STORE = _store(*_POSTINC)
G_AIE_POSTINC_2D_STORE = _store(*_POSTINC_2D)
G_AIE_POSTINC_3D_STORE = _store(*_POSTINC_3D)

_LANE = "dst:T0 = vector:T1 index:T2"
G_AIE_ZEXT_EXTRACT_VECTOR_ELT = _generic("ZEXT_EXTRACT_VECTOR_ELT", _LANE, where=shapes.TAKES_LANE)
G_AIE_SEXT_EXTRACT_VECTOR_ELT = _generic("SEXT_EXTRACT_VECTOR_ELT", _LANE, where=shapes.TAKES_LANE)
G_AIE_EXTRACT_SUBVECTOR = _generic("EXTRACT_SUBVECTOR", _LANE, where=shapes.INDEXES)
G_AIE_INSERT_VECTOR_ELT = _generic("INSERT_VECTOR_ELT", "dst:T0 = vector:T0 element:T1 index:T2", 0, shapes.PUTS_LANE)
G_AIE_ADD_VECTOR_ELT_HI = _generic("ADD_VECTOR_ELT_HI", "dst:T0 = vector:T0 element:T1", where=shapes.PUSHES_LANE)
G_AIE_BROADCAST_VECTOR = _generic("BROADCAST_VECTOR", "dst:T0 = src:T1", where=shapes.GIVES_VECTOR)
G_AIE_PAD_VECTOR_UNDEF = _generic("PAD_VECTOR_UNDEF", "dst:T0 = src:T1", where=shapes.pads("src", "dst"))
G_AIE_UNPAD_VECTOR = _generic("UNPAD_VECTOR", "dst:T0 = src:T1", where=shapes.pads("dst", "src"))
G_AIE_VSEL = _generic("VSEL", "dst:T0 = lhs:T0 rhs:T0 mask:T1", where=shapes.GIVES_VECTOR)
G_AIE_VSHIFT_RIGHT = _generic("VSHIFT_RIGHT", "dst:T0 = lhs:T0 rhs:T0 amount:T1", where=shapes.GIVES_VECTOR)
G_AIE_SHUFFLE_VECTOR = _generic("SHUFFLE_VECTOR", "dst:T0 = lhs:T0 rhs:T0 mode:T1", where=shapes.GIVES_VECTOR)
G_AIE_VECTOR_ICMP = _generic("VECTOR_ICMP", "dst:T0 = predicate:pred lhs:T1 rhs:T1", where=shapes.COMPARES)
