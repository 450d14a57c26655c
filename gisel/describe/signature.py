"""Reads the signature of an opcode or intrinsic: `results = inputs`, each a list of `name:what[@bank][...]`.

`what` is one of:

- `T0`, `T1`, ...: a register whose type is shared by all operands with that index;
- an IR type such as `i32`, `ptr`, `v32bf16`: a register of that type;
- a register class, or a range of immediates, by the name that the target gave it;
- a kind of operand from `KINDS`.

`@bank` names the register's bank, and `...` lets the last result or input repeat.
"""

from __future__ import annotations

from ..mir.opcode import ImmRange, Slot
from ..mir.registers import Bank, RegClass
from ..mir.types import NO_TYPE, Type, scalar, vector

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

KINDS = ("reg", "imm", "int", "float", "pred", "mask", "block", "symbol", "stack", "table", "intrinsic", "any")
_FLOAT_BITS = {"f8": 8, "bf8": 8, "bf16": 16, "f16": 16, "f32": 32, "f64": 64}


def slots_of(signature: str, meaning_of: Callable[[str], object]) -> tuple[list[Slot], list[Slot]]:
    """The results and the inputs. `meaning_of` gives a target's class, range, bank or type for a word."""
    results, _, inputs = signature.rpartition("=")
    return [_slot(word, meaning_of) for word in results.split()], [_slot(word, meaning_of) for word in inputs.split()]


def _slot(word: str, meaning_of: Callable[[str], object]) -> Slot:
    name, _, rest = word.removesuffix("...").partition(":")
    what, _, bank_name = rest.partition("@")
    slot = Slot(name, what if what in KINDS else "reg")
    slot.repeats = word.endswith("...")
    if bank_name:
        bank = meaning_of(bank_name)
        if not isinstance(bank, Bank):
            raise ValueError(f"'{bank_name}' in '{word}' names no bank")
        slot.bank = bank
    if what[:1] == "T" and what[1:].isdigit():
        slot.type_index = int(what[1:])
    elif what not in KINDS:
        meaning = meaning_of(what) or _ir_type(what, meaning_of)
        if isinstance(meaning, RegClass):
            slot.regclass = meaning
        elif isinstance(meaning, ImmRange):
            slot.kind, slot.range = "imm", meaning
        elif isinstance(meaning, Type) and meaning is not NO_TYPE:
            slot.type, slot.ir_type = meaning, what
        else:
            raise ValueError(f"'{what}' in '{word}' names no type, register class, range or kind of operand")
    return slot


def _ir_type(word: str, meaning_of: Callable[[str], object]) -> Type:
    if word[:1] == "v":
        element_name = word[1:].lstrip("0123456789")
        lanes = word[1 : len(word) - len(element_name)]
        element = meaning_of(element_name) or _ir_type(element_name, meaning_of)
        return vector(int(lanes), element) if lanes and isinstance(element, Type) and element.bits else NO_TYPE
    if word[:1] == "i" and word[1:].isdigit():
        return scalar(int(word[1:]))
    return scalar(_FLOAT_BITS[word]) if word in _FLOAT_BITS else NO_TYPE
