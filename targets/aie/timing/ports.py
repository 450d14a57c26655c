"""The ports of the register files that several slots share, for operands whose class spans several files.

A port's last letter is that of the slot it is built for: `r_write_a` writes r0-31 for load slot A, and the multiplier
borrows it. `x` stands for the vector file with its masks and exponents, and `acc` for the accumulators.
"""

from __future__ import annotations

from gisel.describe.rule import vocabulary
from gisel.describe.timing import Row, also

vocabulary(__file__)

_LOAD_FIFO = "eLdFifoLReg|eLdFifoHReg"


def scalar_write(names: str, cycle: int, r_port: str = "", files: str = "P M DN DJ DC") -> list[Row]:
    """`dst` is in one of the addressing `files`, each with a port of its own, or is written through `r_port`."""
    ports = {f"e{file}": f"{file.lower()}_write" for file in files.split()} | ({"eR": r_port} if r_port else {})
    return [also(names, holds=f"{port}:{cycle}", when=f"dst:{regclass}") for regclass, port in ports.items()]


def scalar_read(names: str, r_port: str) -> list[Row]:
    """One port reads `src` from all the addressing files."""
    return [
        also(names, holds=f"{r_port}:1", when="src:eR"),
        also(names, holds="agu_read:1", when="src:eP|mDm|mSPa"),
    ]


def sign_write(names: str) -> list[Row]:
    """The two sign registers of an operation have one port."""
    kinds = ("SRS", "UPS", "Pack", "Unpack", "Vadd")
    return [also(names, holds=f"{kind.lower()}_sign_write:1", when=f"dst:e{kind}Sign") for kind in kinds]


def fifo_write(names: str, cycle: int) -> list[Row]:
    return [
        also(names, holds=f"fifo_write:{cycle}", when="dst:FIFO512"),
        also(names, holds=f"load_fifo_write:{cycle}", when=f"dst:{_LOAD_FIFO}"),
    ]


def fifo_read(names: str) -> list[Row]:
    """Without `fifo_read`, the path behind these ports, which a move to an accumulator does not take."""
    ports = {_LOAD_FIFO: "load_fifo_read", "mStFifol|mStFifoh": "store_fifo_read", "mFifoExtra": "extra_fifo_read"}
    return [also(names, holds=f"{port}:1", when=f"src:{regclass}") for regclass, port in ports.items()]
