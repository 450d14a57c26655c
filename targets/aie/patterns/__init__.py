"""The selection patterns that both cores share. They spell names as AIE2P does."""
