"""The second tier of legality: slow but right code where a target's own rules have no answer. See docs/fallback.md."""
