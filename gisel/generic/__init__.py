"""What all targets share: the generic opcodes, and the means to build and inspect them."""
