"""AIE2PS's machine instructions and pseudos, under the names that Peano prints."""
