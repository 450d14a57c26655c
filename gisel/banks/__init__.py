"""Register bank selection: the engine, and the words that a target's bank rules are written in."""
