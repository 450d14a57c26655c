"""LLVM's GlobalISel as a Python framework.

    program = gisel.parse(text, triple)
    program.run("legalizer", "regbankselect", "instruction-select")
    print(program)

The names in `__all__` are the public API. They are imported on first use, so that the command line starts quickly.
"""

__version__ = "0.1.0"
__all__ = ["Error", "Program", "load", "parse"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .api import Program, load, parse
    from .errors import Error
else:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'gisel' has no attribute '{name}'")
        from . import api

        return getattr(api, name)
