"""What LLVM's own opcodes do. Each module has a function `meanings(target)`."""
