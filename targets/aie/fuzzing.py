"""What random functions for both cores look like."""

from gisel.describe.target import Target
from gisel.fuzz.control import loop
from gisel.fuzz.draft import Draft
from gisel.fuzz.habits import Habits
from gisel.fuzz.memory import load
from gisel.fuzz.shapes import intrinsic
from gisel.generic.opcodes import G_AND, G_IMPLICIT_DEF, G_INTTOPTR, G_PTRTOINT
from gisel.mir.memory import MemoryAccess
from gisel.mir.operands import Imm
from gisel.mir.registers import Reg
from gisel.mir.types import S32, vector

from .aievec import MUL_ELEM_ROWS
from .combines.addressing.fuzzing import SHAPES as ADDRESSING
from .combines.vectors.fuzzing import SHAPES as VECTORS
from .control import STATUS_REGISTERS, used_bits
from .generic import G_AIE_POSTINC_2D_LOAD
from .semantics.names import numbered_registers

_OPERANDS = {
    "pos": (0, 0, 0, 64, 64, 16, 48),
    "shift": (0, 1, 4, 8, 15, 31),
    "sign": (0, 1),
    "enable": (0, 1, 1, 1),
    "last": (0, 1),
    "mode": range(56),
    "index": range(4),
    "part": range(4),
    "amount": (0, 1, 4, 16, 32, 63),
    **dict.fromkeys(("size1", "size2", "count1", "count2"), range(3)),
    **dict.fromkeys(("inc1", "inc2"), (0, 64, 128, -64)),
}
_MODES = {"crSat": (0, 1, 3), "crRnd": (0, 1, 8, 12, 13)}


def build(target: Target) -> Habits:
    clb = f"llvm.{target.name}.clb"
    return Habits(
        vector_bits=(512, 512, 512, 512, 256, 256, 1024, 128, 64, 32, 2048),
        operands=_OPERANDS,
        # Compiled code counts on some control registers, and changes the status registers as it goes.
        not_alone=r"\.[gs]et\.(ctrl|status)\.reg",
        barriers=[f"llvm.{target.name}.{name}" for name in ("acquire", "release", "acquire.ptr", "release.ptr")],
        followers={"fifo.ld.": "fifo.ld.pop", "fifo.st.": "fifo.st.flush"},
        calls={"aievec.mul_elem": product_of_elements, clb: lambda d: intrinsic(d, clb)},
        has_counted_loops=True,
        shapes={borrowed_control_register: 2, status_register: 1, masked_address: 0.5, shared_iterator: 0.5}
        | ADDRESSING
        | VECTORS,
    )


def _call(d: Draft, name: str, results: int, number: int, *values: Reg) -> list[Reg]:
    return d.b.intrinsic(
        d.target.intrinsics[f"llvm.{d.target.name}.{name}"], [S32] * results, d.constant(S32, number), *values
    )


def borrowed_control_register(d: Draft) -> None:
    """It is set, used, and restored."""
    names = numbered_registers(d.target)
    name = d.random.choice(list(_MODES) if d.chance(0.4) else [each for each in names if each not in STATUS_REGISTERS])
    number, values = names.index(name), _MODES.get(name, range(1 << used_bits(name)))
    [old] = _call(d, "get.ctrl.reg", 1, number)
    d.keep(*(_call(d, "get.ctrl.reg", 1, number) if d.chance(0.3) else ()))
    new = d.constant(S32, d.random.choice(values))
    for _ in range(d.random.randint(1, 2)):
        _call(d, "set.ctrl.reg", 0, number, new)
        if name in _MODES:
            intrinsic(d, f"llvm.{d.target.name}.{d.random.choice(('I512.v32.acc32.srs', 'acc32.v32.I512.ups'))}")
        else:
            d.keep(*_call(d, "get.ctrl.reg", 1, number))
    _call(d, "set.ctrl.reg", 0, number, old)


def status_register(d: Draft) -> None:
    """It is left undefined, as the instructions that follow may change it."""
    number = numbered_registers(d.target).index(d.random.choice(STATUS_REGISTERS))
    _call(d, "set.status.reg", 0, number, d.below(S32, 2))
    d.keep(*_call(d, "get.status.reg", 1, number))
    _call(d, "set.status.reg", 0, number, d.op(G_IMPLICIT_DEF, S32))


def product_of_elements(d: Draft) -> None:
    is_float, factor, product = d.random.choice(list(MUL_ELEM_ROWS.values()))
    callee = d.target.intrinsics["aievec.mul_elem"]
    d.keep(*d.b.intrinsic(callee, [product], d.value(factor), d.value(factor), Imm(is_float)))


def masked_address(d: Draft) -> None:
    """A vector access through a pointer whose low bits are cleared."""
    type = vector(d.random.choice((4, 8, 16)), S32)
    mask = d.constant(S32, -d.random.choice((16, 32, 64, 128)))
    number = d.op(G_AND, S32, d.op(G_PTRTOINT, S32, d.base()), mask)
    d.keep(load(d, type, d.moved(d.op(G_INTTOPTR, d.pointer, number), d.random.choice((0, 64)))))


def shared_iterator(d: Draft) -> None:
    """In a loop, a load and an addition step in two dimensions by the same amounts."""
    step = {name: d.offset_of(number) for name, number in (("offset", 4), ("inc1", -8), ("size1", 2), ("count1", 1))}

    def body(d: Draft) -> None:
        results = [d.b.new(type) for type in (S32, d.pointer, d.palette.offset())]
        access = MemoryAccess(S32, 4, True, False)
        d.b.insert(G_AIE_POSTINC_2D_LOAD, results, [d.base(), *step.values()], memory=(access,))
        d.keep(*results)
        intrinsic(d, f"llvm.{d.target.name}.add.2d", step)

    loop(d, body)
