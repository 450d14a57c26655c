"""The combiner: its engine, its rule vocabulary, and the combines that suit any target."""
