"""What AIE2PS's calling convention adds: masks, more lane sizes, and block floats with their shifts and exponents."""

from gisel.calls.convention import Convention, Row, Struct
from gisel.describe.target import Target
from gisel.mir.types import S8, S16, S32, S64, S128

from ..aie.calls import EVEN_FIRST, X_REGISTERS, Y_REGISTERS, convention, together
from ..aie.legality.types import vectors

_HALVES = ("l", "h")
# The sizes of its members, not its name, say which registers such a struct takes.
_BLOCKS = "v32mx9 v64mx9 v128mx9 v256mx9 v64mx6 v128mx6 v256mx6 v64mx4 v128mx4 v256mx4"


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
        Struct(_BLOCKS, [f"w{half}{n} g{half}{n} e{half}{n}" for n in range(12) for half in _HALVES]),
        Struct(_BLOCKS, together("x g e", EVEN_FIRST)),
        Struct(_BLOCKS, together("x g e", range(0, 12, 2), 2)),
        Struct(_BLOCKS, together("x g e", range(0, 12, 4), 4)),
        Struct(_BLOCKS, [f"w{half}{n} f{half}{n} g{half}{n} e{half}{n}" for n in EVEN_FIRST for half in _HALVES]),
        Struct(_BLOCKS, together("w f g e", EVEN_FIRST, 1, _HALVES)),
        Struct(_BLOCKS, together("w f g e", range(0, 12, 2), 2, _HALVES)),
    ]
    return convention(target, 8, rows, structs)
