"""How AIE2PS names the loads and stores that move a register unchanged."""

from __future__ import annotations

from gisel.mir.opcode import LOADS, STORES

from ...aie.instructions.addressing import addressed, on_stack

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from gisel.describe.opcodes import Declaration


def loads(mnemonic: str, form: str, regclass: str, size: int) -> Iterator[Declaration]:
    """A load of `size` bytes in every addressing mode, and from the stack."""
    name, dst = f"{mnemonic}_{form}", f"dst:{regclass}"
    yield from addressed(f"{name}_ld{{mode}}", dst, "", size, LOADS, stepping=f"{mnemonic}{{dims}}_{form}")
    yield on_stack(f"{name}_spill", dst, "", LOADS)


def stores(mnemonic: str, form: str, regclass: str, size: int) -> Iterator[Declaration]:
    name, src = f"{mnemonic}_{form}", f"src:{regclass}"
    yield from addressed(f"{name}_st{{mode}}", "", src, size, STORES, stepping=f"{mnemonic}{{dims}}_{form}")
    yield on_stack(f"{name}_spill", "", src, STORES)
