"""Lane-wise arithmetic, logic, compares and selects."""

from __future__ import annotations

from gisel.generic import opcodes as g
from gisel.mir.operands import INT_PREDICATES
from gisel.mir.types import S32, scalar, vector
from gisel.select.patterns import Pattern, Tree, bank, cls, intrinsic, join, op, part, pattern, variables, width

from ..generic import G_AIE_VECTOR_ICMP, G_AIE_VSEL
from .signs import signs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gisel.describe.target import Target
    from gisel.mir.opcode import Term
    from gisel.mir.types import Type

a, b, mask = variables("a b mask")
LANE_BITS = (8, 16, 32)


def full_vector(lane_bits: int, bits: int = 512) -> Type:
    return vector(bits // lane_bits, scalar(lane_bits))


def _vectors(bits: int) -> set[Type]:
    return {full_vector(lane_bits, bits) for lane_bits in LANE_BITS}


def patterns(target: Target) -> Iterator[Pattern]:
    yield from _logic()
    for bits in LANE_BITS:
        lanes = (full_vector(bits), bank.vec)
        yield pattern(g.G_ADD(a, b), op[f"VADD_{bits}"](a, b), on=lanes)
        yield pattern(g.G_SUB(a, b), op[f"VSUB_{bits}"](a, b), on=lanes)
        yield pattern(G_AIE_VSEL(a, b, mask), op[f"VSEL_{bits}"](a, b, mask), on=lanes)
        yield from _compares(bits)
        yield from _intrinsics(bits)
    # The condition is 0 or 1, and a set bit of the mask picks the second vector.
    yield pattern(g.G_SELECT(mask(S32), a, b), op.VSEL_32(a, b, op.ADD_add_r_ri(mask, -1)), on=(width(512), bank.vec))


def _logic() -> Iterator[Pattern]:
    for generic, selected in ((g.G_AND, op.VBAND), (g.G_OR, op.VBOR)):
        yield pattern(generic(a, b), selected(a, b), on=(_vectors(512), bank.vec))
        padded = selected(join(cls.VEC512, sub_256_lo=a), join(cls.VEC512, sub_256_lo=b))
        yield pattern(generic(a, b), Tree(part(padded, "sub_256_lo")), on=(_vectors(256), bank.vec))
        halves = {
            half: selected(part(a(cls.VEC1024), half), part(b(cls.VEC1024), half))
            for half in ("sub_512_lo", "sub_512_hi")
        }
        yield pattern(generic(a, b), Tree(join(cls.VEC1024, **halves)), on=(_vectors(1024), bank.vec))
    either = op.VBOR(op.VBAND(op.VBNEG_LTZ_s32(a), b), op.VBAND(op.VBNEG_LTZ_s32(b), a))
    yield pattern(g.G_XOR(a, b), Tree(either), on=(_vectors(512), bank.vec))


def _compares(bits: int) -> Iterator[Pattern]:
    def inverted(compare: Term) -> Term:
        # The legalizer counts on the bits past the last lane being zero.
        ones = op.MOVXM(0xFFFF) if bits == 32 else op.MOV_RLC_imm11_pseudo(-1)
        if bits > 8:
            return op.XOR(compare, ones)
        return join(cls.eL, **{half: op.XOR(part(compare, half), ones) for half in ("sub_l_even", "sub_l_odd")})

    equal = op[f"VEQZ_{bits}"](op[f"VSUB_{bits}"](a, b))
    compares = {"eq": equal, "ne": inverted(equal)}
    for sign, kind in enumerate("us"):
        less, at_least = op[f"VLT_{bits}_vaddSign{sign}"], op[f"VGE_{bits}_vaddSign{sign}"]
        compares[f"{kind}lt"], compares[f"{kind}ge"] = less(a, b), at_least(a, b)
        compares[f"{kind}gt"] = inverted(at_least(b, a))
        compares[f"{kind}le"] = op.OR(less(a, b), equal) if bits > 8 else inverted(less(b, a))
    for name, compare in compares.items():
        yield pattern(G_AIE_VECTOR_ICMP(INT_PREDICATES[name], a(full_vector(bits)), b), Tree(compare))


def _intrinsics(bits: int) -> Iterator[Pattern]:
    for name, selected, operands in (
        ("veqz", "VEQZ_", (a,)),
        ("vneg.gtz", "VNEG_GTZ_", (a,)),
        ("vbneg.ltz", "VBNEG_LTZ_s", (a,)),
        ("vsel", "VSEL_", (a, b, mask)),
        ("vaddsub", "VADDSUB_", (a, b, mask)),
    ):
        yield pattern(intrinsic[f"{name}{bits}"](*operands), op[f"{selected}{bits}"](*operands))
    for name in ("vabs.gtz", "vge", "vlt", "vmax.lt", "vmin.ge", "vmaxdiff.lt", "vsub.ge", "vsub.lt"):
        vectors = (a,) if name == "vabs.gtz" else (a, b)
        for sign in signs("vadd"):
            step = op[f"{name.upper().replace('.', '_')}_{bits}{sign.suffix}"](*vectors)
            yield pattern(intrinsic[f"{name}{bits}"](*vectors, sign.operand), *sign.before, step, *sign.after)


def float_compares(format: str, element: str) -> Iterator[Pattern]:
    """`format` ends the intrinsics' names, and `element` the instructions'."""
    for name in ("vge", "vlt", "vmax.lt", "vmin.ge"):
        yield pattern(intrinsic[f"{name}{format}"](a, b), op[f"{name.upper().replace('.', '_')}_{element}"](a, b))
