"""Prints the blocks and bundles of a scheduled function."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ..describe.syntax import syntax_of
from ..describe.target import Target
from ..describe.timing import timings_of
from ..describe.tuples import Tuple, tuples_of
from ..mir.block import Block
from ..mir.bundles import bundles_of, has_delay_slots, loop_end_of
from ..mir.function import Function
from ..mir.instruction import Instr
from ..mir.memory import StackObject
from ..mir.operands import Imm, Symbol, TableRef, Verbatim
from ..mir.registers import PhysReg, register_in
from .loops import LoopComments
from .symbols import Symbols
from .words import commented, shown_name

_FIELD = re.compile(r"\{(\w+)\}")
_MARK = "<mcsymbol "


class Code:
    """`number` counts the functions of the file, which keeps their labels apart."""

    def __init__(self, function: Function, number: int, symbols: Symbols, target: Target) -> None:
        self._function = function
        self._symbols = symbols
        self._syntax = syntax_of(target)
        self._tuples = tuples_of(target)
        self._delay_slots = timings_of(target).delay_slots
        self._loops = LoopComments(function, f"BB{number}_")
        named = {each for instr in function.instructions() for each in instr.operands if isinstance(each, Block)}
        named.update(*function.jump_tables)
        self.labels = {
            block: symbols.new_label(f".LBB{number}_{block.number}") for block in function.blocks if block in named
        }
        self.tables = [symbols.new_label(f".LJTI{number}_{index}") for index in range(len(function.jump_tables))]
        self._loop_ends: dict[str, str] = {}
        for end in filter(None, map(loop_end_of, function.blocks)):
            if not (name := _marked(end.operands[0])) or name in self._loop_ends:
                raise function.error("the end of a hardware loop needs a symbol of its own", end)
            self._loop_ends[name] = symbols.new_label(name)

    def lines(self) -> Iterator[str]:
        for block in self._function.blocks:
            yield from self._heading(block)
            bundles, end, slot = bundles_of(block), loop_end_of(block), 0
            if end is not None and not bundles:
                raise self._function.error("a hardware loop needs a bundle before its end", end)
            for bundle in bundles:
                if end is not None and bundle is bundles[-1]:
                    yield f"{self._loop_ends[_marked(end.operands[0])]}:"
                comment = _spills(bundle) + (f" Delay Slot {slot}" if slot else "")
                slot = self._delay_slots if any(map(has_delay_slots, bundle)) else max(slot - 1, 0)
                yield commented("\t" + ";\t".join(map(self.instruction, bundle)).rstrip(), comment.strip())

    def _heading(self, block: Block) -> Iterator[str]:
        first, *others = [f"%{shown_name(block.name)}"] * bool(block.name) + self._loops.of(block) or [""]
        yield commented(f"{self.labels[block]}:" if block in self.labels else f"// %bb.{block.number}:", first)
        yield from (commented("", each) for each in others)

    def instruction(self, instr: Instr) -> str:
        spelling = self._syntax.spellings.get(instr.opcode.own_name)
        if spelling is None:
            raise self._function.error(f"{instr.opcode.name} is no instruction that assembly can spell", instr)
        mnemonic, _, operands = spelling.text.partition(" ")
        return f"{mnemonic}\t{_FIELD.sub(lambda field: self._operand(instr, field[1]), operands)}"

    def _operand(self, instr: Instr, name: str) -> str:
        whole = self._tuples.named(instr.opcode, name)
        operand = self._whole(instr, whole) if whole else instr.operands[instr.index_of(name)]
        if isinstance(reg := register_in(operand), PhysReg):
            return self._syntax.register_names.get(reg.name, reg.name)
        if isinstance(operand, Imm):
            return str(operand.value)
        if isinstance(operand, Block):
            return self.labels[operand]
        if isinstance(operand, Symbol):
            return _address(self._symbols.written(operand.name), operand.offset)
        if isinstance(operand, TableRef) and operand.table == "jump-table":
            return _address(self.tables[operand.index], operand.offset)
        if _marked(operand) in self._loop_ends:
            return _address(self._loop_ends[_marked(operand)], 0)
        raise self._function.error(f"the operand '{name}' of {instr.opcode.name} has no form in assembly", instr)

    def _whole(self, instr: Instr, whole: Tuple) -> PhysReg:
        pieces = whole.holding({name: register_in(instr.operands[instr.index_of(name)]) for name in whole.parts})
        if pieces is None:
            raise self._function.error(f"{' and '.join(whole.parts)} must be the parts of one register", instr)
        return pieces[whole.name]


def _address(symbol: str, addend: int) -> str:
    """After `#`, Peano's assembler takes anything but a plain name only in parentheses."""
    return f"({symbol}{addend:+})" if addend else f"({symbol})" if symbol.startswith('"') else symbol


def _marked(operand: object) -> str:
    text = operand.text if isinstance(operand, Verbatim) else ""
    return text[len(_MARK) : -1].strip('"') if text.startswith(_MARK) else ""


def _spills(bundle: Sequence[Instr]) -> str:
    return "".join(
        f"{access.type.size_in_bytes}-byte Folded {'Reload' if access.loads else 'Spill'}"
        for instr in bundle
        for access in instr.memory[:1]
        if isinstance(access.base, StackObject) and access.base.is_spill_slot
    )
