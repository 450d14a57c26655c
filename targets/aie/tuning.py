"""The tuning flags and debug types of llvm-aie's back end that have no counterpart here. See `gisel.cli.tuning`."""

# TableGen makes two flags for each combiner.
_COMBINERS = """
    aie2pprelegalizer aie2ppostlegalizergeneric aie2ppostlegalizercustom aie2psprelegalizer aie2pspostlegalizergeneric
    aie2pspostlegalizercustom aie2pspostlegalizerfinal aiepreisel
""".split()

FLAGS = {
    "AIE hardware loops": """
        enable-aie-hardware-loops enable-aie-zero-overhead-loops enable-aie-zol-without-minitercount aie-force-hl-gen
        aie-hardware-loops-minitercount=N aie-pcrel-zol
    """,
    "AIE loop transformations": """
        aie-lsr-consider-outer aie-merge-congruent-ivs aie-unroll-partial aie-unroll-runtime aie-unroll-max-count=N
        aie-unroll-max-loads=N aie-unroll-max-cost=N aie-unroll-only-pragma-loops aie-prefer-swp-over-unroll=N
        aie-loop-idiom-unrolling-threshold=N aie-disable-inner-loop-versioning aie-inner-loop-versioning-min-itercount=N
    """,
    "AIE outer loops": """
        aie-enable-outer-loop-pipelining aie-outer-loop-pipelining-min-trip-count=N aie-outer-loop-hw-loop
        aie-outer-loop-pipelining-split-prologue aie-outer-loop-pipelining-speculative
        aie-outer-loop-pipelining-lean-stage0 aie-enable-sibling-loop-pre-ra-align aie-olp-war-rename
    """,
    "AIE pointers and aliasing": """
        aie-enable-outer-loop-pointer-opt aie-enable-inner-loop-pointer-opt aie-enable-gep-canonicalization
        aie-enable-gep-chain-linking aie-enable-gep-hoisting aie-enable-gep-addrspace-canon aie-enable-phi-normalization
        aie-enable-post-inc-chain enable-outline-memory-gep global-combiner-max-search-iter=N aie-enable-alias-analysis
        aie-alias-analysis-search-limit=N aie-alias-analysis-disambiguation aie-alias-analysis-addrspace
    """,
    "AIE optimizations": """
        aie-enable-ipsccp aie-enable-part-store-vect aie-post-select-opt aie-disable-fold-imm
        aie-fold-imm-require-one-use aie-no-cheap-inst-hoising aie-reserved-regs-licm aie-enable-if-conversion
        aie-enable-tail-merge aie-simplify-crsr-edges aie-libcalls-preserve-vectors
    """,
    "AIE combiner rules": " ".join(
        f"{combiner}combiner-{verb}-rule=TEXT" for combiner in _COMBINERS for verb in ("disable", "only-enable")
    ),
    "AIE pipelining": """
        aie-loop-min-tripcount=N aie-pipeliner-track-regpressure aie-pipeliner-max-stagecount=N
        aie-pipeliner-max-guards=N aie-pipeliner-whole-guard aie-pipeliner-propagate-incoming-latencies
        aie-pipeliner-waw-sticky-registers aie-waw-sticky-register-mem-threshold=N pipeliner-pragma-as-max-ii
    """,
    "AIE pipelining after allocation": """
        aie-force-postpipeliner aie-postpipeliner-limit=N aie-postpipeliner-cutoff=N aie-postpipeliner-minii=N
        aie-postpipeliner-maxii=N aie-postpipeliner-maxtry-ii=N aie-postpipeliner-target-ii=N
        aie-postpipeliner-heuristic=N aie-postpipeliner-heuristic-runs=N aie-postpipeliner-force-stagecount=N
        aie-preassign-multi-slot-instr aie-materialize-pipeline aie-skip-single-slot-assignment
        aie-postpipeliner-solver-timeout=N aie-postpipeliner-deterministic-solver
    """,
    "AIE scheduling before allocation": """
        aie-premisched-coalescer aie-premisched-finer-rp-tracking aie-premisched-near-critical-regs=N
        aie-premisched-reg-pressure-instr-threshold=N aie-premisched-propagate-incoming-latencies
        aie-premisched-fu-depth=N aie-premisched-ignore-unknown-slots aie-presched-follows-skip-pipeliner
        aie-prera-cycle-separators aie-strong-copy-edges
    """,
    "AIE register allocation": """
        aie-staged-ra aie-staged-ra-fine-grained-alloc aie-mod-ra-first aie-split-superregs aie-subreg-renaming
        aie-enable-widen-copy-coalescing aie-reserved-gprs=N aie-reserved-mods=N aie2-spill-s-to-r aie2-spill-mods-to-r
        aie-stack-minimize
    """,
    "AIE register renaming": """
        aie-wawreg-rewrite aie-waw-reg-rewrite-min-lat=N aie-aggressive-realloc aie-gpr-realloc aie-realloc-loopaware
        aie-realloc-ii-bias=N aie-reg-rewrite-mode=basic|auto|latencyaware|swpaware|swpaware-auto
        aie-enable-epilogue-reg-rewrite aie-epilogue-reg-rewrite-copy-budget=N
    """,
    "AIE scheduling": """
        aie-bottomup-cycles=N aie-bottomup-delta=N aie-negative-latencies aie-neglatency-lowerbound=N
        aie-reserved-delay-slots=N aie-delay-slot-topdown aie-latency-margin=N aie-scoreboard-depth=N vliw-instrs=N
        aie-interblock-scoreboard aie-interblock-alignment aie-interblock-latency aie-loop-sched-heuristics
        aie-loop-aware aie-loop-aware-bias-depth aie-loop-aware-expensive-iterations=N aie-loop-epilogue-analysis
        skip-machine-alignment
    """,
    "AIE memory order and banks": """
        aie-accurate-mem-edges aie-safe-to-ignore-memory-deps aie-dep-helper-memdeps aie-addrspace-none-is-safe
        aie-recognize-pointer-hazards aie-stack-addrspace=N
    """,
    "AIE, at the default only": "aie-internalize-symbols=false",
}

DEBUG_TYPES = """
    aietti aie-aa aie-lower aie-combine global-combiner aie-codegen aie-subtarget aie-reg-info aielooputils
    aie-hardware-loops aie-inner-loop-versioning aie-inner-loop-pointer-optimizer aie-outer-loop-pointer-optimizer
    aie-outer-loop-pipeliner aie-sibling-loop-pre-ra-align aie-pipeliner postpipeliner postpipeliner-summary
    postpipeliner-full aie-multi-slot-pseudo aie-waw-reg-rewrite aie-waw-reg-rewrite:2 aie-epilogue-reg-rewriter
    sched-blocks loop-aware aie-machine-alignment aie2pstti aiebase-isel reserved-reg-licm swpilp aie-ra
    aie-spill-slot-opt
"""
