"""How registers go to the stack and back."""

from collections.abc import Iterable, Iterator, Mapping

from gisel.describe.rule import vocabulary
from gisel.describe.target import Target
from gisel.emit.frames.spills import Access, Forms, Spills
from gisel.mir.opcode import ImmRange
from gisel.mir.registers import RegClass

vocabulary(__file__)

# An access from sp encodes nine bits, which count accesses of its size downward: `isEncodableAsNegativeInt` in Peano.
_STEPS_BELOW_SP = 512


def class_named(target: Target, name: str) -> RegClass:
    found = target.registers.find_class(name.lower())
    assert found is not None, name
    return found


def accesses(target: Target, size: int, stems: str, endings: tuple[str, str] = ("", "")) -> Iterator[Access]:
    """`endings` follow the stem of a load and of a store in the forms that take a pointer."""
    reach = ImmRange(f"below_sp_x{size}", -_STEPS_BELOW_SP * size, -size, size)
    for stem in stems.split():
        near = target.opcodes[f"{stem}_spill"]
        pointed = stem + endings[not near.results]
        yield Access(Forms(near, target.opcodes[f"{pointed}_idx_imm"], target.opcodes[f"{pointed}_idx"]), size, reach)


def spills(
    target: Target, rows: Iterable[Access], pseudos: str, relays: Mapping[str, str], aliases: Mapping[str, str]
) -> Spills:
    """`pseudos` names the reloads. A class that has none of Peano's takes the pair `ANY`."""
    opcodes, names = target.opcodes, f"LDA_R LDA_D LDA_DS VLDA_Y VLDA_CM VLDA_DM {pseudos} LDA_ANY".split()
    return Spills(
        target,
        rows,
        [(opcodes[f"{name}_SPILL"], opcodes[f"{name.replace('LDA', 'ST')}_SPILL"]) for name in names],
        {class_named(target, own): class_named(target, relay) for own, relay in {"eS": "eR", **relays}.items()},
        {opcodes[pseudo]: opcodes[near] for pseudo, near in aliases.items()},
    )
