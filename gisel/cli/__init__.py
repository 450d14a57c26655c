"""The command line. A command is a module here with `main(arguments) -> exit status`."""

from __future__ import annotations

import errno
import gc
import os
import sys
from importlib import import_module

from ..errors import Error, did_you_mean

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

# A first argument that names a row runs the module of that name (with `_` for `-`). Anything else goes to `llc`.
COMMANDS: dict[str, str] = {
    "llc": "compile MIR or LLVM IR to assembly, or run some passes (the default command)",
    "check": "run each function before and after each pass, and compare",
    "run": "run one function on given arguments",
    "view": "write a page that shows each function after each pass",
    "explain": "show the rules that an opcode goes through at a type",
    "support": "show what each opcode costs at each type",
    "lint": "check a target's rules, and run each of its patterns",
    "fuzz": "take random functions through the passes and the checker",
    "reduce": "shrink a function that fails or differs to a lit test",
    "test": "run a folder of lit tests with gisel standing for llc, or audit their CHECK lines",
    "update-checks": "rewrite a test's CHECK lines, if the output computes the right values",
}

_INTERRUPTED, _PIPE_CLOSED = 130, 141  # What a shell reports for SIGINT and SIGPIPE.


def main(arguments: Sequence[str]) -> int:
    name, *rest = arguments if arguments and arguments[0] in COMMANDS else ["llc", *arguments]
    try:
        if arguments and arguments[0] != name:
            _refuse_mistyped_command(arguments[0])
        status: int = import_module(f".{name.replace('-', '_')}", __name__).main(rest)
        sys.stdout.flush()
    except Error as error:
        print(error, file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        _drop_output()
        return _PIPE_CLOSED
    except Exception as failure:
        if isinstance(failure, OSError) and failure.errno in (errno.ENOSPC, errno.EDQUOT):
            print(Error(f"cannot write the output: {failure.strerror}"), file=sys.stderr)
            _drop_output()
            return 1
        from ..faults import internal_error

        print(internal_error(failure, f"in the command '{name}'"), file=sys.stderr)
        return 1
    return status


def _drop_output() -> None:
    """Python flushes standard output again when it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


def _refuse_mistyped_command(word: str) -> None:
    if word[:1].isalpha() and word.replace("-", "").isalpha() and not os.path.exists(word):
        hint = did_you_mean(word, COMMANDS)
        raise Error(f"'{word}' is neither a command nor a file{hint}", notes=["gisel --help lists the commands"])


def entry() -> None:
    """The whole process. Only here is the collector tuned, because that affects all of it."""
    # A function is one large cycle that lives until it is printed, so frequent collections would free nothing.
    gc.set_threshold(2_000_000)
    status = main(sys.argv[1:])
    gc.freeze()  # Spares the collection at exit.
    sys.exit(status)
