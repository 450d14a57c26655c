"""Where the emulator puts things. All of it lies in the lowest MiB, so a target needs pointers of 20 bits or more."""

from __future__ import annotations

from ..errors import Error
from ..mir.data import Global
from ..mir.function import Function
from ..mir.memory import aligned

INPUTS = range(0x01000, 0x80000)
"""Pointer inputs and buffers."""
GLOBALS = range(0x80000, 0xB0000)
CONSTANTS = range(0xB0000, 0xC8000)
"""Constant globals and jump tables. From here up, a lock or an unknown call changes nothing."""
CODE = range(0xC8000, 0xD0000)
STACK_OBJECTS = range(0xD0000, 0xE8000)
STACK = range(0xE8000, 0x100000)
"""The stack pointer starts near one end."""
ARGUMENT_ROOM = 0x1000

_UNKNOWN_SIZE = 1024
_LINE = 64


def return_address(depth: int) -> int:
    """It stands for the place after any call at that depth of nesting, which is all that a return must get right."""
    return CODE.stop - 1 - depth


class Layout:
    """Gives out addresses on first use. Both sides of a comparison share one, so their addresses agree.

    `image` has the initial bytes of globals and jump tables, by address. Where the module `is_whole_program`, a weak
    symbol that it only declares is null.
    """

    def __init__(self, data: dict[str, Global], is_whole_program: bool) -> None:
        self._is_whole_program = is_whole_program
        self.image: dict[int, bytes] = {}
        self.names: dict[int, str] = {}
        self._data = data
        self._addresses: dict[object, int] = {}
        self._tops: dict[range, int] = {}
        self._unlinked: list[Global] = []

    @property
    def constants_end(self) -> int:
        return self._tops.get(CONSTANTS, CONSTANTS.start)

    def of_symbol(self, name: str) -> int:
        address = self._locate(name)
        # Initializers can name each other in chains of any length.
        while self._unlinked:
            known = self._unlinked.pop()
            self.image[self._addresses[known.name]] = known.linked(self._locate)
        return address

    def _locate(self, name: str) -> int:
        offset, known = 0, self._data.get(name)
        for _ in self._data:
            if known is None or known.kind != "alias":
                break
            _, name, addend = known.addresses[0]
            offset, known = offset + addend, self._data.get(name)
        if known is not None and known.linkage == "extern_weak" and self._is_whole_program:
            return offset
        if name not in self._addresses:
            zone = CONSTANTS if known is not None and known.is_constant else GLOBALS
            size, alignment = (known.size, known.alignment) if known is not None else (0, _LINE)
            self.names[self._place(name, zone, size or _UNKNOWN_SIZE, alignment)] = name
            if known is not None and known.initial is not None:
                self._unlinked.append(known)
        return self._addresses[name] + offset

    def of_code(self, function: Function) -> int:
        """Block n of the function is at this address plus n. The addresses of the blocks' last bundles follow."""
        key = (function.name, len(function.blocks))
        return self._addresses.get(key) or self._place(key, CODE, 2 * len(function.blocks), 1)

    def of_jump_table(self, function: Function, index: int) -> int:
        entries = [self.of_code(function) + block.number for block in function.jump_tables[index]]
        return self.of_constant(b"".join(entry.to_bytes(4, "little") for entry in entries))

    def of_constant(self, data: bytes) -> int:
        if data not in self._addresses:
            self.image[self._place(data, CONSTANTS, len(data))] = data
        return self._addresses[data]

    def _place(self, key: object, zone: range, size: int, alignment: int = _LINE) -> int:
        start = aligned(self._tops.get(zone, zone.start), alignment if zone is CODE else max(alignment, _LINE))
        if start + size > zone.stop:
            raise Error(f"the code and globals need more than the emulator's limit of {len(zone) // 1024} KiB")
        self._tops[zone] = start + size
        self._addresses[key] = start
        return start
