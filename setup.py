"""Compiles the hot modules with mypyc. Without a C compiler, or with GISEL_COMPILE=0, nothing is compiled."""

import os
import shutil
import sys
import sysconfig
from pathlib import Path

from setuptools import find_packages, setup

# Rule vocabularies read their callers' source lines from Python frames, so they must not be listed.
COMPILED = """
    mir/*.py mir/read/*.py mir/write/*.py
    generic/builder.py generic/dead_code.py generic/folding.py generic/known_bits.py generic/opcodes.py
    generic/queries.py generic/reuse.py
    verify/engine.py verify/flow.py verify/stages.py verify/problem.py
    legalize/engine.py legalize/decisions.py legalize/query.py legalize/rewriter.py
    legalize/worklists.py legalize/artifacts/casts.py legalize/artifacts/combiner.py legalize/artifacts/parts.py
    legalize/artifacts/values.py legalize/actions/table.py legalize/actions/widen.py
    combine/combiner.py combine/engine.py
    banks/engine.py banks/choices.py banks/values.py
    optimize/common_expressions.py optimize/dead_instructions.py optimize/editor.py optimize/sub_registers.py
    emit/physical.py emit/allocation/*.py emit/schedule/*.py
    select/classes.py select/emitting.py select/engine.py select/folding.py select/matching.py select/rows.py
""".split()


def can_compile() -> bool:
    compiler = os.environ.get("CC") or sysconfig.get_config_var("CC") or "cl"
    has_headers = Path(sysconfig.get_path("include"), "Python.h").exists()
    return os.environ.get("GISEL_COMPILE") != "0" and has_headers and shutil.which(compiler.split()[0]) is not None


def extensions() -> list:
    from mypyc.build import mypycify

    found = {path for pattern in COMPILED for path in Path("gisel").glob(pattern)}
    paths = sorted(str(path) for path in found if path.stem != "__init__")
    # The package's own imports lead to NumPy, which the build does not have, so mypy is shown an empty file instead.
    flags = ["--shadow-file", "gisel/__init__.py", "gisel/py.typed", "--follow-imports=silent"]
    built = mypycify([*flags, *paths], opt_level="3", debug_level="0", group_name="gisel._core")
    for extension in built if sys.platform == "linux" else []:
        # Compiled code calls into the interpreter every few instructions.
        extension.extra_compile_args = [*extension.extra_compile_args, "-fno-plt"]
    return built


setup(
    packages=find_packages(include=["gisel*"]) + [f"gisel.{name}" for name in find_packages(include=["targets*"])],
    package_dir={"gisel.targets": "targets"},
    ext_modules=extensions() if can_compile() else [],
)
