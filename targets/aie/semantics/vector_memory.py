"""Loads and stores that move a wide register unchanged, spills, and table look-ups."""

from collections.abc import Iterator

from gisel.describe.target import Target
from gisel.emulate.meanings import Behaviour, Meaning, inferred
from gisel.emulate.step import Step
from gisel.emulate.values import Value, computed, concat
from gisel.mir.memory import aligned

from .addressing import POINTER_BITS, in_every_mode, load, store
from .memory import accesses
from .names import named

# By the bytes accessed, what follows the mnemonic. A conversion's name comes before these, and so is not matched.
_FORMS = {16: "128|dmv", 32: "dmw|w", 64: "dmx|x"}
_SPILLS = "Peano's register allocation, which reloads what it stored; the order of a register's parts is the model's"
_LOOK_UPS = "AMD's API, and an emulator that was compared with AIE2 hardware"
_BANK_BYTES = 16


def meanings(target: Target) -> Iterator[Meaning]:
    for size, forms in _FORMS.items():
        rest = rf"_([23]D_)?({forms})(_.*)?"
        yield from accesses(target, rf"(VLD[AB]?|LDA){rest}", _loading(size))
        yield from accesses(target, rf"V?ST{rest}", _storing(size))
    for pattern, access in (
        (r"V?LDA_(?!V_).*_SPILL", _reload),
        (r"V?ST_(?!V_).*_SPILL", _spill),
        # These name a register of 256 bits, and move its lower half.
        ("VLDA_V_SPILL", _loading(16)),
        ("VST_V_SPILL", _storing(16)),
    ):
        yield from (inferred(*row, _SPILLS) for row in in_every_mode(target, named(target, pattern), access))
    for bits in (16, 32, 64):
        for index, half in enumerate(("lo", "hi")):
            yield inferred(f"VLDB_4x{bits}_{half} .load.4x{bits}.{half}", _looking_up(bits, index), _LOOK_UPS)


def _loading(size: int) -> Behaviour:
    return lambda x, address: load(x, address, size)


def _storing(size: int) -> Behaviour:
    return lambda x, value, address: store(x, address, value.slice(0, 8 * size))


def _reload(x: Step, slot: Value) -> Value:
    return x.load(slot, -(-x.bits() // 8))


def _spill(x: Step, value: Value, slot: Value) -> None:
    """A register narrower than a word is stored as a whole one."""
    x.store(slot, value.as_scalar().extended(32) if value.bits < 32 else value.resized(aligned(value.bits, 8)))


def _looking_up(bits: int, half: int) -> Behaviour:
    """Four lanes each address 64 bits. An entry is a pair of numbers, and odd lanes read the copy in the odd bank."""

    def behaviour(x: Step, addresses: Value) -> Value:
        words = []
        for lane, address in enumerate(addresses.as_lanes(32).split(32)[4 * half :][:4]):
            entry = address.numbers() & -(bits // 4) | lane % 2 * _BANK_BYTES
            words.append(x.load(computed(entry, POINTER_BITS, address), 8))
        return concat(words)

    return behaviour
