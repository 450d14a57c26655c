"""The rules for artifacts that neither cancel nor have a rule. They build each value that is needed from its roots.

No register holds an `s96` or a `<7 x s1>`, so nothing may be left that defines one. Once everything that computes is
legal, such values only lead bits from registers to registers, and they die when those are connected directly.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import reduce

from ...generic import opcodes as g
from ...generic.known_bits import known_bits, search_depth
from ...generic.queries import is_used
from ...mir.instruction import Instr
from ...mir.memory import MemoryAccess, natural_alignment
from ...mir.opcode import META
from ...mir.registers import Reg
from ...mir.types import Type, pointer, scalar
from ..conditions import next_pow2
from ..rewriter import Declined, Rewriter
from .layouts import BITS, CARRIERS, SIGN, UNDEFINED, ZERO, Layout, Layouts, Run, carries_bits, chunks
from .table import NATIVE, Fallback, table_of

_WORDS_WORTH_A_MOVE = 4
"""A shorter run of a vector is as quickly moved word by word."""


def define(rules: Fallback) -> None:
    rules(*CARRIERS).custom(rewire).custom(rewire_by_words).custom(rewire_through_stack)


def needs_register(table: Fallback, value: Reg) -> bool:
    if table.holds(value.type):
        return is_used(value)
    return any(_consumers(value))


def _consumers(value: Reg) -> Iterator[Instr]:
    return (user for user in value.users if not (carries_bits(user) or user.opcode.has(META)))


def rewire(b: Rewriter, instr: Instr) -> None:
    _Wiring(b).redefine(instr)


def rewire_by_words(b: Rewriter, instr: Instr) -> None:
    _Wiring(b, moves_vectors=False).redefine(instr)


def rewire_through_stack(b: Rewriter, instr: Instr) -> None:
    _Wiring(b, moves_vectors=False, moves_lanes=False).redefine(instr)


class _Wiring:
    """It asks the target to split and join vectors of words, or else to move single words, or else to use memory."""

    def __init__(self, b: Rewriter, moves_vectors: bool = True, moves_lanes: bool = True) -> None:
        self.b = b
        self.table = table_of(b)
        self.word = self.table.word
        self.moves_vectors = moves_vectors
        self.moves_lanes = moves_lanes
        self._words: dict[Reg, list[Reg]] = {}

    def redefine(self, instr: Instr) -> None:
        b = self.b
        if not carries_bits(instr):
            raise Declined("it computes its result")
        if b.reuse is not None:
            b.reuse.forget(instr)
        for index, layout in enumerate(Layouts(self.table.holds, b.memo).of_results(instr)):
            result = instr.reg(index)
            if needs_register(self.table, result):
                type = self._type_for(result)
                padding = [Run(UNDEFINED, type.bits - result.type.bits)] if type.bits > result.type.bits else []
                value = self._assembled(type, layout + padding)
                instr.set_reg(index, b.new(result.type))
                b.memo.pop(result, None)
                self._hand_over(result, value, instr.reg(index))

    def _type_for(self, result: Reg) -> Type:
        """A copy to a physical register or an implicit operand does not mind the type, and can take whole words."""
        type = result.type
        if self.table.holds(type) or (type.is_scalar and type.bits <= self.word.bits):
            return type
        if not all(_takes_any_type(user, result) for user in _consumers(result)):
            return type
        return self._in_words(max(next_pow2(type.bits), self.word.bits))

    def _hand_over(self, result: Reg, value: Reg, renamed: Reg) -> None:
        """What only leads the bits on keeps their type, and is rewired in its turn."""
        if value.type is result.type:
            self.b.replace(result, value)
            return
        for user in list(_consumers(result)):
            user.replace_reads(result, value)
        result.replace_uses_with(renamed)

    def _in_words(self, bits: int) -> Type:
        """The type in which the target is likeliest to split and join that many bits."""
        lanes = self.word.with_lanes(bits // self.word.bits)
        return lanes if self.table.holds(lanes) else scalar(bits)

    def _viewed(self, type: Type, value: Reg) -> Reg:
        b, definition = self.b, value.definition
        if value.type is type:
            return value
        if definition is not None and definition.opcode is g.COPY and not definition.reg(1).is_virtual:
            block, point = b.block, b.point
            assert block is not None
            b.at(definition.parent, definition)
            copy = b.copy(type, definition.reg(1))
            b.at(block, point)
            return copy
        if type.is_pointer or value.type.is_pointer:
            integer = b.as_integer(value)
            return integer if integer.type is type else b.cast(type, integer)
        return b.bitcast(type, value)

    def _assembled(self, type: Type, layout: Layout) -> Reg:
        b, bits = self.b, type.bits
        if all(run.kind == UNDEFINED for run in layout) and b.is_legal(g.G_IMPLICIT_DEF, type):
            return b.undef(type)
        stretch = _stretch(layout)
        if stretch is not None and stretch[0].type is type and stretch[1] == 0:
            return stretch[0]
        if bits <= self.word.bits:
            word = self._packed(layout)
            return self._viewed(type, word if bits == self.word.bits else b.trunc(scalar(bits), word))
        if bits % self.word.bits:
            raise Declined(f"no register holds {type}")
        whole = self._from_vectors(bits, layout, stretch) if self.moves_vectors else None
        return self._viewed(type, whole or self._by_insertions(bits, layout) or self._from_words(type, layout))

    def _from_vectors(self, bits: int, layout: Layout, stretch: tuple[Reg, int] | None) -> Reg | None:
        b, whole, half = self.b, self._in_words(bits), self._in_words(max(bits // 2, self.word.bits))
        if not whole.is_vector:
            return None
        if stretch is not None and stretch[1] % bits == 0 and stretch[0].type.bits % bits == 0:
            root, start = stretch
            source = self._in_words(root.type.bits)
            if source is whole:
                return self._viewed(whole, root)
            if source.is_vector and b.is_supported(g.G_UNMERGE_VALUES, whole, source):
                return b.unmerge(whole, self._viewed(source, root))[start // bits]
        least = _WORDS_WORTH_A_MOVE * self.word.bits
        has_vector = any(run.kind == BITS and run.length >= least for run in layout) and bits > least
        if has_vector and half.is_vector and 2 * half.bits == bits and b.is_supported(g.G_CONCAT_VECTORS, whole, half):
            return b.merge(whole, [self._assembled(half, part) for part in chunks(layout, half.bits)])
        return None

    def _by_insertions(self, bits: int, layout: Layout) -> Reg | None:
        """For a vector that is mostly padding."""
        b, whole, words = self.b, self._in_words(bits), chunks(layout, self.word.bits)
        defined = [index for index, word in enumerate(words) if any(run.kind != UNDEFINED for run in word)]
        inserts = self.table.first.about_types(g.G_INSERT_VECTOR_ELT, [whole, self.word, self.word]).action
        if not self.moves_vectors or not whole.is_vector or inserts not in NATIVE or 2 * len(defined) >= len(words):
            return None
        vector = b.undef(whole)
        for index in defined:
            vector = b.insert_lane(vector, self._packed(words[index]), b.constant(self.word, index))
        return vector

    def _from_words(self, type: Type, layout: Layout) -> Reg:
        b, words = self.b, [self._packed(part) for part in chunks(layout, self.word.bits)]
        whole = type if type.is_scalar and b.is_legal(g.G_MERGE_VALUES, type, self.word) else self._in_words(type.bits)
        if self.moves_lanes and b.is_supported(
            g.G_BUILD_VECTOR if whole.is_vector else g.G_MERGE_VALUES, whole, self.word
        ):
            return b.merge(whole, words)
        start, access = self._slot(type)
        for offset, word in zip(range(0, type.size_in_bytes, self.word.size_in_bytes), words, strict=True):
            b.store(word, b.offset_address(start, offset), _moving(access, offset, self.word, stores=True))
        return b.load(type, start, _moving(access, 0, type))

    def _packed(self, layout: Layout) -> Reg:
        """The low bits of a word. Those above them are undefined."""
        b, word = self.b, self.word
        runs = [piece for run in layout for piece in self._within_words(run)]
        while runs and runs[-1].kind == UNDEFINED:
            runs.pop()
        fields, offset = [], 0
        for position, run in enumerate(runs, 1):
            if run.kind == BITS or run.kind == SIGN:
                field = self._at_bottom(run)
                above = (1 << word.bits - offset) - (1 << run.length)
                if position < len(runs) and known_bits(field, search_depth(0))[0] & above != above:
                    field = b.zext_inreg(field, run.length)
                fields.append(b.shl(field, offset) if offset else field)
            offset += run.length
        if fields:
            return reduce(b.or_, fields)
        return b.constant(word, 0) if any(run.kind == ZERO for run in runs) else b.undef(word)

    def _within_words(self, run: Run) -> list[Run]:
        room = -run.start % self.word.bits
        if run.kind != BITS or not 0 < room < run.length:
            return [run]
        return [run._replace(length=room), run._replace(length=run.length - room, start=run.start + room)]

    def _at_bottom(self, run: Run) -> Reg:
        assert run.root is not None
        b, top = self.b, self.word.bits - 1
        if run.root not in self._words:
            self._words[run.root] = self._split(run.root)
        index, start = divmod(run.start, self.word.bits)
        word = self._words[run.root][index]
        if run.kind == SIGN:
            return b.ashr(word if start == top else b.shl(word, top - start), top)
        return b.lshr(word, start) if start else word

    def _split(self, root: Reg) -> list[Reg]:
        b, type, word = self.b, root.type, self.word
        if type.bits <= word.bits:
            integer = self._viewed(scalar(type.bits), root)
            return [integer if integer.type is word else b.anyext(word, integer)]
        if type.bits % word.bits:
            raise Declined(f"{type} is no whole number of {word}")
        whole = type if b.is_legal(g.G_UNMERGE_VALUES, word, type) else self._in_words(type.bits)
        if self.moves_lanes and b.is_supported(g.G_UNMERGE_VALUES, word, whole):
            return b.unmerge(word, self._viewed(whole, root))
        start, access = self._slot(type)
        b.store(root, start, _moving(access, 0, type, stores=True))
        offsets = range(0, type.size_in_bytes, word.size_in_bytes)
        return [b.load(word, b.offset_address(start, offset), _moving(access, offset, word)) for offset in offsets]

    def _slot(self, type: Type) -> tuple[Reg, MemoryAccess]:
        b = self.b
        slot = b.function.new_stack_object(type.size_in_bytes, natural_alignment(type))
        start = b.op(g.G_FRAME_INDEX, pointer(0, b.target.pointer_bits), slot)
        return start, MemoryAccess(type, slot.alignment, True, False, slot)


def _takes_any_type(user: Instr, value: Reg) -> bool:
    return not user.reg(0).is_virtual if user.opcode is g.COPY else value not in user.sources


def _moving(slot: MemoryAccess, offset: int, type: Type, stores: bool = False) -> MemoryAccess:
    return MemoryAccess(type, slot.base_alignment, not stores, stores, slot.base, offset)


def _stretch(layout: Layout) -> tuple[Reg, int] | None:
    """The root whose bits from that one on agree with all that are defined, if there is one."""
    origins, offset = set(), 0
    for run in layout:
        if run.kind == BITS and run.root is not None:
            origins.add((run.root, run.start - offset))
        elif run.kind != UNDEFINED:
            return None
        offset += run.length
    return next((origin for origin in origins if len(origins) == 1 and origin[1] >= 0), None)
