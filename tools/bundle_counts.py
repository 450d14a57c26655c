"""Compares the length of gisel's assembly with that in the CHECK lines of llvm-aie's tests.

usage: python tools/bundle_counts.py FOLDER

It prints each function's bundles on both sides, and the geometric mean of the ratios. RUN lines with an issue limit
are left out, and so are functions whose CHECK lines do not spell every bundle.
"""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from statistics import geometric_mean

from gisel.assembly.linking import Foreign
from gisel.check.expected_assembly import ExpectedAssembly
from gisel.emulate.meanings import Unsupported
from gisel.errors import Source
from gisel.inputs import Input, read_source
from gisel.lit import run_lines
from gisel.mir.bundles import bundles_of
from gisel.mir.function import Function
from gisel.registry import target_names


def length(function: Function) -> int:
    return sum(len(bundles_of(block)) for block in function.blocks)


def lengths(test: Path) -> Iterator[tuple[str, int, int]]:
    source = read_source(str(test))
    for run in run_lines(source):
        is_known = run.triple.partition("-")[0] in target_names()
        if run.problem or run.must_fail or not (is_known and run.prints_assembly) or run.values_of("issue-limit"):
            continue
        opened = Input(source, run.triple, opt_level=run.opt_level)
        text = subprocess.check_output([sys.executable, "-m", "gisel", *run.flags, test], text=True)
        ours = Foreign(Source("<gisel's output>", text), opened.module, opened.target)
        theirs = ExpectedAssembly(opened.module, opened.target, opened.function_names, run)
        for name in opened.function_names:
            with suppress(Unsupported):
                yield f"{opened.target.name} {name}", length(ours.function(name)), length(theirs.readings(name)[0])


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    rows = [row for test in sorted(Path(sys.argv[1]).rglob("*.ll")) for row in lengths(test)]
    for name, ours, theirs in rows:
        print(f"{ours:5} {theirs:5}  {name}")
    print(
        f"{len(rows)} functions: {geometric_mean(ours / theirs for _, ours, theirs in rows):.2f} times Peano's bundles"
    )


if __name__ == "__main__":
    main()
