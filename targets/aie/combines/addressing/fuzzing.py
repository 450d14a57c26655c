"""Random code that the addressing rules look for, with what they must not move across."""

from gisel.fuzz import control
from gisel.fuzz.draft import Draft
from gisel.fuzz.habits import Shape
from gisel.fuzz.memory import alignment_of, load, store
from gisel.fuzz.shapes import intrinsic
from gisel.generic import opcodes as g
from gisel.mir.memory import MemoryAccess
from gisel.mir.registers import Reg
from gisel.mir.types import S32, Type, vector

from ...generic import G_AIE_OFFSET_LOAD


def _access(d: Draft, type: Type, address: Reg, stores: float) -> None:
    if d.chance(stores):
        store(d, d.value(type), address)
    else:
        d.keep(load(d, type, address))


def _step(d: Draft, address: Reg, alignment: int) -> Reg:
    if d.chance(0.2):
        return intrinsic(d, f"llvm.{d.target.name}.add.{d.random.choice('23')}d", {"ptr": address})["next_ptr"]
    return d.op(g.G_PTR_ADD, d.pointer, address, d.offset(alignment))


def pointer_tree(d: Draft) -> None:
    """Steps and accesses from a few related pointers in any order, among locks, calls and branches."""
    type, stores = d.palette.usual(), d.random.choice((0, 0.2, 0.5))
    pointers = [d.base()]

    def grow(d: Draft, count: int = 4) -> None:
        known = len(pointers)
        for _ in range(count):
            address = pointers[0] if d.chance(0.5) else d.random.choice(pointers)
            if d.chance(0.6):
                pointers.append(_step(d, address, alignment_of(type)))
                address = pointers[-1] if d.chance(0.6) else address
            if d.chance(0.85):
                _access(d, type, address, stores)
            if d.chance(0.1):
                intrinsic(d, d.random.choice(d.habits.barriers))
            elif d.chance(0.03):
                control.call(d)
        d.keep(*(each for each in pointers[known:] if not each.users and each not in d.values))
        if d.depth > depth:
            del pointers[known:]

    depth = d.depth
    grow(d, d.random.randint(3, 7))
    if d.chance(0.3):
        control.branch(d, grow)


def wide_strides(d: Draft) -> None:
    """Two steps in a row by numbers that were 32 bits wide, perhaps after an access."""
    strides = [d.op(g.G_AND, S32, d.value(S32), d.constant(S32, 0x7000C0)) for _ in range(2)]
    address = d.base()
    if d.chance(0.6):
        _access(d, S32, address, 0.5)
    for stride in strides:
        address = d.op(g.G_PTR_ADD, d.pointer, address, d.op(g.G_TRUNC, d.palette.offset(), stride))
    d.keep(address)


def field_of_element(d: Draft) -> None:
    """A constant step follows a variable one, beside a plain offset from the same pointer."""
    base, type = d.base(), d.palette.offset()
    _access(d, S32, d.moved(base, 4), 0.2)
    element = d.op(g.G_PTR_ADD, d.pointer, base, d.op(g.G_AND, type, d.value(type), d.constant(type, 28)))
    _access(d, S32, d.moved(element, 8), 0.2)


def offset_after_step(d: Draft) -> None:
    address = [d.moved(d.base(), 16), d.offset(4)]
    d.keep(d.b.insert(G_AIE_OFFSET_LOAD, [d.b.new(S32)], address, memory=(MemoryAccess(S32, 4, True, False),)).reg(0))


def joined_store(d: Draft) -> None:
    """Two halves of the widest vector are joined only to be stored."""
    whole, address = vector(64, S32), d.address(64)
    store(d, d.op(g.G_CONCAT_VECTORS, whole, *(d.value(vector(32, S32)) for _ in range(2))), address)
    if d.chance(0.5):
        d.keep(d.op(g.G_PTR_ADD, d.pointer, address, d.offset(64)))


SHAPES: dict[Shape, float] = {
    pointer_tree: 5,
    wide_strides: 1,
    field_of_element: 1,
    offset_after_step: 0.5,
    joined_store: 0.5,
}
