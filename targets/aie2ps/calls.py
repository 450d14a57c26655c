"""What AIE2PS's calling convention adds: masks, more lane sizes, and block floats with their shifts and exponents."""

from gisel.calls.convention import Convention, Row, Struct
from gisel.describe.target import Target
from gisel.mir.types import S8, S16, S32, S64, S128

from ..aie.calls import EVEN_FIRST, X_REGISTERS, Y_REGISTERS, convention, together
from ..aie.legality.types import vectors

_HALVES = ("l", "h")


def build(target: Target) -> Convention:
    rows = [
        Row([S128], "eg0-10/2 eg1-11/2"),
        Row(vectors(512, of=(S64,)), X_REGISTERS, inreg=False),
        Row(vectors(1024, of=(S64,)), Y_REGISTERS, inreg=False),
        Row(vectors(512, of=(S8, S16)), "bmll0-7 bmhl0-7 bmlh0-7 bmhh0-7", inreg=True),
        Row(vectors(1024, of=(S8, S16)), "cml0-7 cmh0-7", inreg=True),
        Row(vectors(2048, of=(S8,)), "dm0-7", inreg=True),
        Row(vectors(2048, of=(S16, S32)), "dm0-7"),
    ]
    structs = [
        Struct("v32mx9", [f"w{half}{n} g{half}{n} e{half}{n}" for n in range(12) for half in _HALVES]),
        Struct("v64mx9", together("x g e", EVEN_FIRST)),
        Struct("v128mx9", together("x g e", range(0, 12, 2), 2)),
        Struct("v256mx9", together("x g e", range(0, 12, 4), 4)),
        Struct("v64mx6", [f"w{half}{n} f{half}{n} g{half}{n} e{half}{n}" for n in EVEN_FIRST for half in _HALVES]),
        Struct("v128mx6", together("w f g e", EVEN_FIRST, 1, _HALVES)),
        Struct("v256mx6", together("w f g e", range(0, 12, 2), 2, _HALVES)),
    ]
    return convention(target, 8, rows, structs)
