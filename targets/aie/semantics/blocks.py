"""Block-float vectors, which an intrinsic passes in parts and an instruction in one register."""

from collections.abc import Iterator, Sequence

import attrs

from gisel.emulate.meanings import Meaning, opaque
from gisel.emulate.noise import uninterpreted
from gisel.emulate.step import Step
from gisel.emulate.values import Value, concat


@attrs.frozen
class BlockLayout:
    """`parts` are the bits of each part of one vector. Its register is made of `pieces`, each with a share of each.

    For several vectors, an intrinsic lists the first part of each, then the second part of each, and so on.
    """

    parts: tuple[int, ...]
    pieces: int = 1

    def joined(self, parts: Sequence[Value]) -> Value:
        count = len(parts) // len(self.parts)
        vectors = [[part.split(part.bits // self.pieces) for part in parts[n::count]] for n in range(count)]
        shares = [part[piece] for vector in vectors for piece in range(self.pieces) for part in vector]
        return concat([share.as_lanes(32) for share in shares])

    def parted(self, register: Value) -> list[Value]:
        vectors = [vector.split(vector.bits // self.pieces) for vector in register.split(sum(self.parts))]
        shares = [bits // self.pieces for bits in self.parts]
        return [
            concat([piece.slice(sum(shares[:part]), bits) for piece in pieces])
            for part, bits in enumerate(shares)
            for pieces in vectors
        ]


def block_shuffles(instruction: str, intrinsic: str, layout: BlockLayout) -> Iterator[Meaning]:
    def shuffle(x: Step, a: Value, b: Value, mode: Value) -> Value:
        return uninterpreted(intrinsic, a.bits, a, b, mode)

    def shuffle_parts(x: Step, *inputs: Value) -> list[Value]:
        count = len(inputs) // 2
        return layout.parted(shuffle(x, layout.joined(inputs[:count]), layout.joined(inputs[count:-1]), inputs[-1]))

    unknown = "no source says how a shuffle moves the exponents"
    yield opaque(instruction, shuffle, unknown)
    yield opaque(intrinsic, shuffle_parts, unknown)
