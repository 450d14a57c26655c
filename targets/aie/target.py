"""What both cores have in common as targets."""

from __future__ import annotations

from gisel.describe.passes import Pass
from gisel.describe.target import Target

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence

    from gisel.describe.registers import RegisterFile

_COMBINES = f"{__package__}.combines"
_ADDRESSING = f"{_COMBINES}.addressing"
_PASSES = [
    Pass("aie-addrspace-flattening", "AIE Address Space Flattening", f"{__package__}.optimize.address_spaces"),
    Pass("aie-duplicate-PHI-elimination", "AIE Eliminate Duplicate PHI Pass", f"{_COMBINES}.duplicate_phis"),
    Pass("aie-cluster-base-address", "AIE Base Address Clustering Optimization", f"{_ADDRESSING}.chains"),
    Pass("aie-ptr-mod-opt", "AIE Pointer Modifier Optimization", f"{_ADDRESSING}.modes"),
    Pass("aie-prelegalizer-combiner", "AIEPreLegalizerCombiner", f"{_COMBINES}:PRELEGALIZER"),
    Pass("aie-postlegalizer-generic-combiner", "AIE Post Legalizer Generic Combiner", f"{_COMBINES}:GENERIC"),
    Pass("aie-postlegalizer-custom-combiner", "AIE Post Legalizer Custom Combiner", f"{_COMBINES}:CUSTOM"),
    Pass("aie-postlegalizer-final-combiner", "AIE Post Legalizer Final Combiner", f"{_COMBINES}:FINAL"),
    Pass("aie-preisel-combiner", "AIEPreISelCombiner", f"{_COMBINES}:PREISEL"),
    Pass("aie-post-select-optimize", "AIE Post Select Optimizer", f"{__package__}.optimize.after_selection"),
]

_TRANSLATION = ("irtranslator", "aie-addrspace-flattening")
_SELECTION = ("regbankselect", "aie-preisel-combiner", "instruction-select")
_LEGALIZATION = ("aie-duplicate-PHI-elimination", "legalizer")
_OUT_OF_SSA = ("phi-node-elimination", "software-loops", "twoaddressinstruction")
_SCHEDULING = ("postmisched", "machine-alignment")
_UNOPTIMIZED_EMISSION = (*_OUT_OF_SSA, "greedy", "prologepilog", "postrapseudos", *_SCHEDULING)
_UNOPTIMIZED = (*_TRANSLATION, *_LEGALIZATION, *_SELECTION, "finalize-isel", *_UNOPTIMIZED_EMISSION)
_OPTIMIZED = (
    *_TRANSLATION,
    *("aie-prelegalizer-combiner", *_LEGALIZATION, "aie-postlegalizer-generic-combiner"),
    *("aie-cluster-base-address", "aie-ptr-mod-opt"),
    *("aie-postlegalizer-custom-combiner", "aie-postlegalizer-final-combiner"),
    *_SELECTION,
    *("dead-mi-elimination", "aie-post-select-optimize", "dead-mi-elimination"),
    *("finalize-isel", "machine-cse"),
    *(*_OUT_OF_SSA, "register-coalescer", "greedy", "machine-cp", "prologepilog", "postrapseudos"),
    *("block-placement", *_SCHEDULING),
)


def core(
    package: str,
    registers: RegisterFile,
    banks: Mapping[str, object],
    instructions: Sequence[str],
    intrinsics: Sequence[str],
    skipped_passes: Sequence[str] = (),
) -> Target:
    return Target(
        package.rpartition(".")[2],
        package,
        data_layout="e-m:e-p:20:32-i1:8:32-i8:8:32-i16:16:32-i32:32:32-f32:32:32-i64:32-f64:32-a:0:32-n32",
        pointer_bits=20,
        function_alignment=16,
        registers=registers,
        words=banks,
        opcodes=["..aie.generic", *instructions],
        intrinsics=[*intrinsics, "..aie.aievec"],
        pipelines=(_UNOPTIMIZED, [name for name in _OPTIMIZED if name not in skipped_passes]),
        passes=_PASSES,
        other_pass_names={"aie-machine-alignment": "machine-alignment"},
        s16_float="bfloat",
        intrinsic_accesses={".fifo.ld.": "load", ".fifo.st.": "store"},
        family=__package__,
    )
