"""A typical instruction of each generic opcode at any type, as text. Tools that make up code start from these.

In a form, `T` is the type. `B` has its lanes with one bit each, `W` with 32, `H` with half its bits and `D` with twice
as many. `E` is its element, `S` a vector half as long, `I` an index and `P` a pointer. `#` fields are filled in.
"""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence

import attrs

from ..mir.types import NO_TYPE, S32, Type, scalar

INTEGER, FLOAT, VECTOR, MEMORY = "integer", "float", "vector", "memory"
FLOAT_BITS = (16, 32, 64)

_FORMS = {
    INTEGER: {
        "ADD SUB MUL UMULH SMULH UDIV SDIV UREM SREM AND OR XOR SHL LSHR ASHR ROTL ROTR": "T = T, T",
        "SMIN SMAX UMIN UMAX": "T = T, T",
        "UADDSAT SADDSAT USUBSAT SSUBSAT USHLSAT SSHLSAT ABDS ABDU UAVGFLOOR UAVGCEIL SAVGFLOOR SAVGCEIL": "T = T, T",
        "ABS CTLZ CTTZ CTLZ_ZERO_UNDEF CTTZ_ZERO_UNDEF CTLS CTPOP BSWAP BITREVERSE FREEZE": "T = T",
        "FSHL FSHR SBFX UBFX": "T = T, T, T",
        "UDIVREM SDIVREM": "T, T = T, T",
        "UADDO SADDO USUBO SSUBO UMULO SMULO": "T, B = T, T",
        "UADDE SADDE USUBE SSUBE": "T, B = T, T, B",
        "SMULFIX UMULFIX SMULFIXSAT UMULFIXSAT SDIVFIX UDIVFIX SDIVFIXSAT UDIVFIXSAT": "T = T, T, #half",
        "ICMP": "B = intpred(#intpred), T, T",
        "SCMP UCMP": "W = T, T",
        "SELECT": "T = B, T, T",
        "SEXT_INREG": "T = T, #half",
        "ZEXT SEXT ANYEXT": "T = H",
        "TRUNC TRUNC_SSAT_S TRUNC_SSAT_U TRUNC_USAT_U": "T = D",
    },
    FLOAT: {
        "FADD FSUB FMUL FDIV FREM FPOW FATAN2 FCOPYSIGN FMINNUM FMAXNUM FMINIMUM FMAXIMUM": "T = T, T",
        "FMINNUM_IEEE FMAXNUM_IEEE FMINIMUMNUM FMAXIMUMNUM": "T = T, T",
        "FNEG FABS FCANONICALIZE FSQRT FCEIL FFLOOR FRINT FNEARBYINT INTRINSIC_TRUNC INTRINSIC_ROUND": "T = T",
        "INTRINSIC_ROUNDEVEN FEXP FEXP2 FEXP10 FLOG FLOG2 FLOG10 FSIN FCOS FTAN FASIN FACOS FATAN": "T = T",
        "FSINH FCOSH FTANH": "T = T",
        "FMA FMAD": "T = T, T, T",
        "FSINCOS FMODF": "T, T = T",
        "FFREXP": "T, W = T",
        "FPOWI": "T = T, I",
        "FLDEXP": "T = T, W",
        "FCMP": "B = floatpred(#floatpred), T, T",
        "IS_FPCLASS": "B = T, #classes",
        "FPEXT": "T = H",
        "FPTRUNC": "T = D",
        "SITOFP UITOFP": "T = W",
        "FPTOSI FPTOUI FPTOSI_SAT FPTOUI_SAT LROUND LLROUND INTRINSIC_LRINT INTRINSIC_LLRINT": "W = T",
    },
    VECTOR: {
        "BUILD_VECTOR": "T = #elements",
        "SPLAT_VECTOR": "T = E",
        "CONCAT_VECTORS": "T = S, S",
        "UNMERGE_VALUES": "S, S = T",
        "BITCAST": "#scalar = T",
        "EXTRACT_VECTOR_ELT": "E = T, I",
        "INSERT_VECTOR_ELT": "T = T, E, I",
        "EXTRACT_SUBVECTOR": "S = T, #middle",
        "INSERT_SUBVECTOR": "T = T, S, #middle",
        "SHUFFLE_VECTOR": "T = T, T, shufflemask(#mask)",
        "VECTOR_COMPRESS": "T = T, B, T",
        " ".join(f"VECREDUCE_{name}" for name in "ADD MUL AND OR XOR SMAX SMIN UMAX UMIN".split()): "E = T",
        " ".join(f"VECREDUCE_{name}" for name in "FADD FMUL FMAX FMIN FMAXIMUM FMINIMUM".split()): "E = T",
        "VECREDUCE_SEQ_FADD VECREDUCE_SEQ_FMUL": "E = E, T",
    },
    MEMORY: {
        "LOAD": "T = P :: (load (#whole), align #alignment)",
        "ZEXTLOAD SEXTLOAD": "T = P :: (load (#narrow), align #alignment)",
        "STORE": " = T, P :: (store (#whole), align #alignment)",
    },
}
_TYPE_WORD = re.compile(r"\b[TBWHDESIP]\b|\bs\d+(?= =)")


@attrs.frozen
class Specimen:
    """An instruction without registers. `operands` is the text of its inputs, with `{}` for each of `inputs`."""

    opcode: str
    results: Sequence[Type]
    inputs: Sequence[Type]
    operands: str

    def text(self, results: Sequence[str], inputs: Sequence[str]) -> str:
        defined = ", ".join(f"{name}:_({type})" for name, type in zip(results, self.results, strict=True))
        return f"{defined}{' = ' if defined else ''}{self.opcode} {self.operands.format(*inputs)}"


@attrs.frozen
class Form:
    opcode: str
    topic: str
    pattern: str

    @property
    def takes_floats(self) -> bool:
        return self.topic == FLOAT or "VECREDUCE_F" in self.opcode or "SEQ" in self.opcode

    def at(self, type: Type, pointer: Type, fields: Mapping[str, object] | None = None) -> Specimen | None:
        """None if the opcode has no such form. `fields` replaces the usual predicate, mask or alignment."""
        half = type.with_lane_bits(type.lane_bits // 2) if type.lane_bits > 1 else NO_TYPE
        types = {"T": type, "H": half, "E": type.element, "I": S32, "P": pointer}
        types |= {word: type.with_lane_bits(bits) for word, bits in (("B", 1), ("W", 32), ("D", 2 * type.lane_bits))}
        types["S"] = type.with_lanes(type.lanes // 2) if type.lanes % 2 == 0 and type.lanes > 2 else NO_TYPE
        filled = {**_usual_fields(type, half), **(fields or {})}
        given, _, taken = re.sub(r"#(\w+)", lambda field: str(filled[field[1]]), self.pattern).partition(" = ")
        results, inputs = (
            [types.get(word) or scalar(int(word[1:])) for word in _TYPE_WORD.findall(part)]
            for part in (f"{given} =", taken)
        )
        if NO_TYPE in results + inputs or not self._suits(type, results + inputs):
            return None
        return Specimen(self.opcode, results, inputs, _TYPE_WORD.sub("{}", taken))

    def _suits(self, type: Type, used: Sequence[Type]) -> bool:
        if self.takes_floats and any(
            each.lane_bits not in FLOAT_BITS for each in used if each.lane_bits > 1 or each is type
        ):
            return False
        if self.opcode == "G_BSWAP":
            return type.lane_bits % 16 == 0
        if "#narrow" in self.pattern or "#half" in self.pattern:
            return type.lane_bits > 1
        return type.is_vector or self.topic != VECTOR


def _usual_fields(type: Type, half: Type) -> dict[str, object]:
    lanes = type.lanes
    return {
        **{"intpred": "slt", "floatpred": "olt", "classes": 0x207, "half": type.lane_bits // 2, "middle": lanes // 2},
        **{"elements": ", ".join("E" * lanes), "scalar": f"s{type.bits}", "whole": type, "narrow": half},
        "mask": ", ".join(str((5 * lane + 3) % (2 * lanes)) for lane in range(lanes)),
        "alignment": min(64, 1 << (type.size_in_bytes - 1).bit_length()),
    }


FORMS = {
    f"G_{name}": Form(f"G_{name}", topic, pattern)
    for topic, rows in _FORMS.items()
    for names, pattern in rows.items()
    for name in names.split()
}


def function_around(specimen: Specimen, pointer: Type) -> tuple[str, int]:
    """MIR for any target that loads the inputs from the stack and stores the results; and the instruction's line."""
    inputs, results = (
        [f"%{stem}{n}" for n in range(len(types))]
        for stem, types in (("in", specimen.inputs), ("out", specimen.results))
    )
    size = max(type.size_in_bytes for type in (*specimen.inputs, *specimen.results))
    lines = ["---", f"name: {specimen.opcode}", "stack:"]
    lines += [f"  - {{ id: {n}, size: {size}, alignment: 64 }}" for n in range(len(inputs + results))]
    lines += ["body: |", "  bb.0:"]
    lines += [f"    %at{n}:_({pointer}) = G_FRAME_INDEX %stack.{n}" for n in range(len(inputs + results))]
    for n, (name, type) in enumerate(zip(inputs, specimen.inputs, strict=True)):
        lines.append(f"    {name}:_({type}) = G_LOAD %at{n} :: (load ({type}), align 64)")
    lines.append(f"    {specimen.text(results, inputs)}")
    line = len(lines)
    for n, (name, type) in enumerate(zip(results, specimen.results, strict=True), len(inputs)):
        lines.append(f"    G_STORE {name}, %at{n} :: (store ({type}), align 64)")
    return "\n".join([*lines, "...", ""]), line
