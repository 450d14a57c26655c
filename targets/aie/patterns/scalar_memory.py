"""Loads and stores of scalars through a plain pointer."""

from __future__ import annotations

from gisel.select.patterns import Pattern, accesses, op, pattern, variables, width

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gisel.describe.target import Target

SCALAR = width(20, 32)

# The generic access, the bits that it moves, and its instruction. A 20-bit value takes a whole word of memory.
ACCESSES = (
    ("LOAD", accesses(20, 32), "LDA{dims}_dms_lda{mode}"),
    ("STORE", accesses(20, 32), "ST{dims}_dms_sts{mode}"),
    *(
        (access, accesses(bits), f"{mnemonic}{{dims}}_{sign}{bits}{{mode}}")
        for bits in (8, 16)
        for access, mnemonic, sign in (
            ("LOAD", "LDA", "s"),
            ("SEXTLOAD", "LDA", "s"),
            ("ZEXTLOAD", "LDA", "u"),
            ("STORE", "ST", "s"),
        )
    ),
)


def patterns(target: Target) -> Iterator[Pattern]:
    value, ptr = variables("value ptr")
    for access, size, name in ACCESSES:
        operands = (value, ptr) if access == "STORE" else (ptr,)
        selected = op[name.format(dims="", mode="_idx_imm")]
        yield pattern(op[f"G_{access}"](*operands), selected(*operands, 0), on=SCALAR, where=size)
