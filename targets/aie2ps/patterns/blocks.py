"""Block floating-point (MX) vectors, which are several values in MIR and nested register tuples after selection."""

from __future__ import annotations

from gisel.select.patterns import Killed, Split, Var, cls, join, part

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gisel.mir.opcode import Term
    from gisel.select.patterns import Name

# A part's name, then its index and class in 384 bits.
_MX6_PARTS = (
    ("data", "sub_few_bfp_w", cls.VEC256),
    ("signs", "sub_few_bfp_f64", cls.mFs),
    ("shifts", "sub_few_bfp_g32", cls.mGs),
    ("exponents", "sub_few_bfp_e32", cls.mEs),
)
# A part's name and class, and the index of each half of it; then that half's index and class in 320 bits.
_MX9_PARTS = (
    ("data", cls.VEC512, "sub_256_{}", "sub_bfp_v256", cls.VEC256),
    ("shifts", cls.mGGs, "sub_{}_exp", "sub_bfp_g32", cls.mGs),
    ("exponents", cls.mEEs, "sub_{}_exp", "sub_bfp_e32", cls.mEs),
)
_MX9_HALVES = {"lo": cls.mEWlv_bis, "hi": cls.mEWhv}


class Mx6:
    """384 bits, which also hold mx4."""

    def __init__(self, name: str) -> None:
        self.parts = [Var(f"{name}_{kind}") for kind, *_ in _MX6_PARTS]

    def assembled(self, regclass: Name = cls.mFEWs) -> Term:
        return join(regclass, **{index: var for var, (_, index, _) in zip(self.parts, _MX6_PARTS, strict=True)})

    def split(self, regclass: Name = cls.mFEWm) -> Split:
        return Split(regclass, **{index: var(own) for var, (_, index, own) in zip(self.parts, _MX6_PARTS, strict=True)})


class Mx6Pair:
    """768 bits."""

    def __init__(self, name: str) -> None:
        self.low, self.high = Mx6(f"{name}_low"), Mx6(f"{name}_high")
        self.parts = interleaved(self.low, self.high)

    def assembled(self) -> Term:
        return join(cls.mFEXs, sub_bfp384_lo=self.low.assembled(), sub_bfp384_hi=self.high.assembled())

    def split(self, regclass: Name) -> Split:
        return Split(regclass, sub_bfp384_lo=self.low.split(), sub_bfp384_hi=self.high.split())


class Mx9:
    """640 bits. The register is two halves of 320 bits, each with half of every part."""

    def __init__(self, name: str) -> None:
        self.parts = [Var(f"{name}_{kind}") for kind, *_ in _MX9_PARTS]
        self._rows = list(zip(self.parts, _MX9_PARTS, strict=True))

    def half(self, half: str) -> Term:
        pieces = {
            index: Killed(part(var(whole), source.format(half)).gives(piece))
            for var, (_, whole, source, index, piece) in self._rows
        }
        return join(_MX9_HALVES[half], **pieces)

    def assembled(self) -> Term:
        return join(cls.mEXs, sub_bfp320_lo=self.half("lo"), sub_bfp320_hi=self.half("hi"))

    def split(self) -> Split:
        """Gives the halves of the parts, which the steps of `rejoined` then put together."""
        halves = {
            f"sub_bfp320_{half}": Split(
                regclass, **{index: _half_of(var, half)(piece) for var, (*_, index, piece) in self._rows}
            )
            for half, regclass in _MX9_HALVES.items()
        }
        return Split(cls.mEXs, **halves)

    def rejoined(self) -> list[Term]:
        return [
            join(whole, **{index.format(half): _half_of(var, half) for half in _MX9_HALVES}).gives(var(whole))
            for var, (_, whole, index, *_) in self._rows
        ]


def _half_of(var: Var, half: str) -> Var:
    return Var(f"{var.name}_{half}")


def interleaved(*blocks: Mx6 | Mx9) -> list[Var]:
    """The operands of vectors side by side: the first part of each, then the second part of each, and so on."""
    return [var for alike in zip(*(block.parts for block in blocks), strict=True) for var in alike]
