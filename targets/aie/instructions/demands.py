"""What the verifier demands of AIE's instructions beyond their classes. The headlines are those of Peano."""

from __future__ import annotations

from gisel.generic.constraints import Demand, on_instruction
from gisel.mir.opcode import Constraint
from gisel.mir.registers import NO_REG, PhysReg

TYPE_CHECKING = False
if TYPE_CHECKING:
    from gisel.mir.instruction import Instr

_TIED = "Tied physical registers must match"
COUNT_PARTS = {"next_count1": "sub_dim_count", "next_count2": "sub_hi_dim_then_sub_dim_count"}
_FIFO_STATE = ("ptr", "fifo", "pos", "next_ptr", "next_fifo", "next_pos")


def _allocated(instr: Instr, name: str) -> PhysReg | None:
    reg = instr.named(name)
    return reg if isinstance(reg, PhysReg) and reg is not NO_REG else None


def _stray_count(instr: Instr) -> str:
    counts = [slot.name for slot in instr.opcode.results if slot.name in COUNT_PARTS]
    if not (counts and (dims := _allocated(instr, "dims"))):
        return ""
    parts = {index.name: part for index, part in dims.parts.items()}
    for name in counts:
        if _allocated(instr, name) not in (None, parts[COUNT_PARTS[name]]):
            return f"{name} is {instr.named(name)} and dims is {dims}"
    return ""


def _places(instr: Instr, names: tuple[str, ...]) -> dict[PhysReg, int]:
    """Where each of these operands stands in its class, once it is allocated."""
    places: dict[PhysReg, int] = {}
    for name in names:
        reg, slot = _allocated(instr, name), instr.slot(instr.index_of(name))
        if reg and slot and slot.regclass:
            places[reg] = slot.regclass.members.index(reg)
    return places


def _mixed_fifos(instr: Instr) -> str:
    """The classes of the state's three registers each list FIFO 0's and then FIFO 1's."""
    fifo_of = _places(instr, _FIFO_STATE)
    return f"it uses {', '.join(map(str, fifo_of))}" if len(set(fifo_of.values())) > 1 else ""


def _parted_factor(instr: Instr) -> str:
    """The classes of the two halves list their registers in the same order."""
    halves = _places(instr, ("a_lo", "a_hi"))
    return f"they are {' and '.join(map(str, halves))}" if len(set(halves.values())) > 1 else ""


COUNTS_STAY = Constraint(_TIED, Demand("new counts must be written into dims", _stray_count, on_types=True))
ONE_FIFO = Constraint(_TIED, Demand("ptr, fifo and pos must belong to one FIFO", _mixed_fifos, on_types=True))
ONE_FACTOR = Constraint(
    _TIED, Demand("a_lo and a_hi must be the halves of one register", _parted_factor, on_types=True)
)


def names_tile_memory(access: str) -> Constraint:
    """Without this operand, a "Load" or "Store" of tile memory would pass for one of data memory."""

    def found(instr: Instr) -> str:
        accesses = [each for each in instr.memory if (each.loads if access == "Load" else each.stores)]
        return "" if any(each.base == 'custom "TileMemory"' for each in accesses) else "it has none"

    wanted = f'it must have a {access.lower()} of custom "TileMemory" as a memory operand'
    return on_instruction(f"Required {access} TileMemory MemOperand not found", wanted, found)
