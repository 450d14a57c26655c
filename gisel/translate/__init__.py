"""LLVM IR to generic MIR. llvmlite reads and verifies a module; the rest works on the text that it prints."""


def run(function: object, context: object) -> None:
    """The place of `irtranslator` in a pipeline. `Input` translates as it reads, so every command starts from MIR."""
