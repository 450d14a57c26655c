"""The flags that steer the AIE passes, which find them in `Context.options`."""

from gisel.cli.flags import NUMBER, SWITCH, Flag

FLAGS = [
    Flag("aie-isel-absorb-addr-truncating-mask", SWITCH, "=false keeps masks that a vector access makes needless"),
    Flag("aie-address-chaining", SWITCH, "=false turns aie-cluster-base-address off"),
    Flag("aie-chain-addr-scl-ldst", SWITCH, "=false chains no addresses of scalars"),
    Flag("aie-chain-addr-vec-ldst", SWITCH, "=false chains no addresses of vectors"),
    Flag("aie-chain-addr-multi-block", SWITCH, "=false chains nothing from a pointer that later blocks read"),
    Flag("aie-chain-addr-detach-cond-load-jump", SWITCH, "=false also chains the loads that decide a branch"),
    Flag("aie-chain-addr-cross-block-reuse", SWITCH, "=false continues no chain from a dominating block"),
    Flag("aie-chain-addr-cross-block-reuse-max-steps", NUMBER, "how many dominators to search for one (default: 8)"),
    Flag("aie-chain-stack", SWITCH, "=false chains no addresses of stack arguments"),
    Flag("aie-global-ptr-mod-opt", SWITCH, "=false folds addresses one access at a time, not block by block"),
    Flag("aie-postinc-extra-cursor-penalty", SWITCH, "=false favours increments even where a loop then copies"),
    Flag("aie-offset-combine", SWITCH, "=false folds no offsets when folding one access at a time"),
    Flag("aie-postinc-combine", SWITCH, "=false folds no increments when folding one access at a time"),
    Flag("aie-greedy-address-combines", SWITCH, "there, fold an increment even if the old pointer is read later"),
    Flag("aie-inline-mem-calls", SWITCH, "=false leaves short copies and fills to the runtime"),
    Flag("aie-vect-reg-mem-ops", SWITCH, "=false moves those in scalars only"),
    Flag("aie-optimize-memsets", SWITCH, "=false aligns no fills, and joins no stores of zero"),
    Flag("aie-try-fold-loads", SWITCH, "=false keeps invariant loads of constant variables"),
    Flag("aie-combine-vec-shift-by-zero", SWITCH, "=false keeps a vshift by no bytes"),
    Flag("aie-prefer-broadcast-over-insert", SWITCH, "=false inserts the factors of a bf16 product into lane 0"),
    Flag("aie-shuffle-combine-max-inserts", NUMBER, "a shuffle becomes fewer insertions than this (default: lanes/2)"),
]

IGNORED_FLAGS = [
    Flag("aie-combine-redundant-widen-narrow-conversions", SWITCH, "such pairs stay, as crFPConvSat may act on them"),
]
