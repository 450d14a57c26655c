"""Reads a function's body: its blocks, their edges and their instructions."""

from __future__ import annotations

from typing import Final

from ...errors import Error
from ..block import Block, normalized
from ..function import Function
from ..opcode import Opcode
from ..types import NO_TYPE
from .documents import Section
from .instructions import InstructionReader, infer_types
from .scope import Scope
from .words import Malformed, has_comments, inside, natural, quoted, read_name, split_list, without_comments

_ATTRIBUTES: Final = (
    "align address-taken machine-block-address-taken ir-block-address-taken landing-pad ehfunclet-entry "
    "ehscope-entry inlineasm-br-indirect-target bbsections bb_id call-frame-size"
).split()


class BodyReader:
    """Blocks are made first, as tables and branches name them before their definitions."""

    def __init__(self, section: Section, scope: Scope, opcodes: dict[str, Opcode]) -> None:
        self.section = section
        self.scope = scope
        self.instructions = InstructionReader(scope, opcodes)
        text = section.below().replace("\t", " ")
        lines = [without_comments(line) for line in text.split("\n")] if has_comments(text) else text.split("\n")
        self.lines = [line.strip() for line in lines]
        self.number = section.line
        self.lists_successors: set[Block] = set()

    def read_block_headers(self) -> None:
        if self.section.value[:1] not in ("|", ""):
            raise self.section.error("expected 'body: |' and the blocks below it")
        try:
            for index, text in enumerate(self.lines):
                if text.startswith("bb."):
                    self.number = self.section.line + index
                    self._read_header(text)
        except Malformed as fault:
            raise self._error(fault) from None

    def read_blocks(self) -> None:
        try:
            self._read_lines()
        except Malformed as fault:
            raise self._error(fault) from None
        function = self.scope.function
        for block in function.blocks:
            if block not in self.lists_successors:
                for successor in function.implied_successors(block):
                    block.add_successor(successor)
            block.probabilities = normalized(block.probabilities) if any(block.probabilities) else []
        _settle_registers(function)

    def _error(self, fault: Malformed) -> Error:
        source = self.section.source
        column = source.line(self.number).find(fault.fragment) + 1 if fault.fragment else 0
        return Error(fault.message, source, self.number, column)

    def _read_header(self, text: str) -> None:
        if not text.endswith(":"):
            raise Malformed("expected ':' after the block's name", text)
        label, bracket, rest = text[3:-1].rstrip().partition("(")
        digits, _, name = label.rstrip().partition(".")
        number = natural(digits, "a block's number")
        if number in self.scope.blocks:
            raise Malformed(f"redefinition of machine basic block with id #{number}", text)
        block = self.scope.blocks[number] = self.scope.function.new_block(read_name(name) if name else "")
        block.line = self.number
        block.attributes = split_list(inside(bracket + rest)) if bracket else []
        for attribute in block.attributes:
            if attribute.partition(" ")[0] not in _ATTRIBUTES and not attribute.startswith("%ir-block."):
                raise Malformed(f"unknown block attribute {quoted(attribute)}", attribute)

    def _read_lines(self) -> None:
        blocks = iter(self.scope.function.blocks)
        block: Block | None = None
        in_bundle = False
        self.number = self.section.line - 1
        for text in self.lines:
            self.number += 1
            if not text or text.startswith("#"):
                continue
            if text.startswith("bb.") and not in_bundle:
                block = next(blocks)
            elif block is None:
                raise Malformed("expected a basic block definition before instructions", text)
            elif block.first is None and text.startswith("liveins:"):
                self._read_live_ins(block, text[8:])
            elif block.first is None and text.startswith("successors:"):
                self._read_successors(block, text[11:])
            elif in_bundle and text == "}":
                in_bundle = False
            else:
                opens_bundle = not in_bundle and text.endswith(" {")
                instr = self.instructions.read(text[:-2] if opens_bundle else text, self.number)
                instr.in_bundle = in_bundle
                in_bundle = in_bundle or opens_bundle
                block.insert(instr)
        if in_bundle:
            raise Malformed("expected '}' to end the bundle")

    def _read_live_ins(self, block: Block, text: str) -> None:
        for item in split_list(text) if text else []:
            name, colon, lanes = item.partition(":")
            reg = self.scope.physical(name.strip())
            block.live_ins.append(reg)
            if colon:
                block.lane_masks[reg] = natural(lanes.strip(), "a lane mask")

    def _read_successors(self, block: Block, text: str) -> None:
        self.lists_successors.add(block)
        for item in split_list(text) if text else []:
            block.add_successor(self.scope.block(item.partition("(")[0].rstrip()))
            block.probabilities.append(natural(inside(item), "a probability") if "(" in item else 0)


def _settle_registers(function: Function) -> None:
    untyped = [reg for reg in function.regs if reg.type is NO_TYPE and reg.regclass is None]
    for reg in untyped:
        if reg.definition is not None and reg.type is NO_TYPE:
            infer_types(reg.definition)
    for reg in untyped:
        if reg.type is NO_TYPE and reg.definition is not None:
            raise function.error("a virtual register needs a type or a register class", reg.definition)
        if reg.type is NO_TYPE and reg.users:
            message = "use of a virtual register that has no definition, type or class"
            raise function.error(message, next(iter(reg.users)))
