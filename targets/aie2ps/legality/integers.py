"""Where AIE2PS's integers differ: it has a scalar minimum and maximum, but no choice between pointers."""

from gisel.generic.opcodes import G_SELECT, G_SMAX, G_SMIN, G_UMAX, G_UMIN
from gisel.legalize.rewriter import Rewriter
from gisel.legalize.rules import Legality
from gisel.mir.instruction import Instr
from gisel.mir.types import S32

from ...aie.legality.integers import define_select
from ...aie.legality.types import P0, S20


def define(rules: Legality) -> None:
    rules(G_SMIN, G_SMAX, G_UMIN, G_UMAX).legal_for(S32).widen_to_pow2(32).min_scalar(S32).lower()
    define_select(rules(G_SELECT).custom_for([P0], select_as_words))


def select_as_words(b: Rewriter, instr: Instr) -> None:
    condition, *pointers = instr.sources
    addresses = [b.cast(S20, each) for each in pointers]
    if_true, if_false = [b.anyext(b.new(S32), each) for each in addresses]
    b.cast(instr.reg(0), b.trunc(S20, b.select(condition, if_true, if_false)))
