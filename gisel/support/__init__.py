"""What each generic opcode costs at each type, found by compiling it."""
