"""Times the installed gisel beside LLVM's own tools, whole process, and prints the ratios.

Run it from outside the checkout, or the uncompiled source is timed. It needs `llc-22` and `lli-22` on the PATH.
`llc-22` always compiles for riscv32, so only there is the job the same. "One core" holds both programs to one.
"""

import argparse
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

GISEL = [sys.executable, "-m", "gisel"]
CORE_PASSES = "-run-pass=legalizer,regbankselect,instruction-select"
# Two inputs, a pointer, and the return that hands back the first input's register.
REGISTERS = {
    "aie2p": ("$r0", "$r1", "$p0", "PseudoRET implicit $lr, implicit $r0"),
    "aie2ps": ("$r0", "$r1", "$p0", "PseudoRET implicit $lr, implicit $r0"),
    "riscv32": ("$x10", "$x11", "$x12", "PseudoRET implicit $x10"),
}
OPERATIONS = ("G_ADD", "G_SUB", "G_MUL", "G_AND", "G_OR", "G_XOR")


def function_text(name: str, triple: str, size: int, chance: random.Random) -> str:
    """Straight-line code in which every value is used: 32-bit and narrow arithmetic, constants and stores."""
    first, second, pointer, finish = REGISTERS[triple]
    lines = [f"%0:_(p0) = COPY {pointer}", f"%1:_(s32) = COPY {first}", f"%2:_(s32) = COPY {second}"]
    words = [1, 2]
    count = 3

    def define(type: str, text: str) -> str:
        nonlocal count
        lines.append(f"%{count}:_({type}) = {text}")
        count += 1
        return f"%{count - 1}"

    while len(lines) < size:
        last, other, operation = f"%{words[-1]}", f"%{chance.choice(words[-8:])}", chance.choice(OPERATIONS)
        kind = chance.random()
        if kind < 0.25:
            narrow = chance.choice(("s8", "s16"))
            operands = ", ".join([define(narrow, f"G_TRUNC {last}"), define(narrow, f"G_TRUNC {other}")])
            define("s32", f"G_ZEXT {define(narrow, f'{operation} {operands}')}")
        elif kind < 0.5:
            constant = define("s32", f"G_CONSTANT i32 {chance.randrange(1, 2000)}")
            define("s32", f"{operation} {last}, {constant}")
        else:
            define("s32", f"{operation} {last}, {other}")
        words.append(count - 1)
        if kind > 0.95:
            lines.append(f"G_STORE %{words[-1]}, %0 :: (store (s32))")
    lines = [f"liveins: {first}, {second}, {pointer}", *lines, f"{first} = COPY %{words[-1]}", finish]
    body = "".join(f"    {line}\n" for line in lines)
    return f"---\nname: {name}\ntracksRegLiveness: true\nbody: |\n  bb.0:\n{body}...\n"


def workload(folder: Path, triple: str, functions: int, size: int) -> list[str]:
    """The flags and the file of one run. Each triple gets the same code."""
    chance = random.Random(0)
    path = folder / f"{triple}-{functions}-{size}.mir"
    path.write_text("".join(function_text(f"f{index}", triple, size, chance) for index in range(functions)))
    return [f"-mtriple={triple}", *(["-mattr=+m"] if triple == "riscv32" else []), str(path)]


def cost(command: list[str]) -> tuple[float, int]:
    started = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(command, stdout=subprocess.DEVNULL).pid, 0)
    if status:
        sys.exit(f"failed: {' '.join(command)}")
    return time.perf_counter() - started, usage.ru_maxrss


def ratios(ours: list[str], theirs: list[str], repeats: int) -> tuple[float, float]:
    """The median ratios of time and memory over alternating runs, after one that warms the caches."""
    runs = [(cost(ours), cost(theirs)) for _ in range(repeats + 1)][1:]
    return statistics.median(a[0] / b[0] for a, b in runs), statistics.median(a[1] / b[1] for a, b in runs)


@contextmanager
def one_core() -> Iterator[None]:
    """For this process and those that it starts."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(allowed)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def compile_speed(folder: Path, triple: str, repeats: int) -> None:
    def command(program: list[str], target: str, functions: int, size: int) -> list[str]:
        return [*program, CORE_PASSES, *workload(folder, target, functions, size), "-o", os.devnull]

    def race(functions: int, size: int) -> None:
        ours, theirs = command(GISEL, triple, functions, size), command(["llc-22"], "riscv32", functions, size)
        seconds, memory = ratios(ours, theirs, repeats)
        label = f"{triple}, {functions} functions of {size} instructions, {len(os.sched_getaffinity(0))} core(s)"
        print(f"{label}: {seconds:.2f}x llc-22's time, {memory:.2f}x its memory")

    race(500, 200)
    with one_core():
        race(500, 200)
    race(10, 20)
    growth, _ = ratios(command(GISEL, triple, 1, 100_000), command(GISEL, triple, 1, 10_000), 1)
    print(f"a block of 100,000 instructions: {growth:.1f}x the time of one of 10,000")


def emulator_speed(folder: Path, repeats: int, size: int = 2000, samples: int = 100_000, trips: int = 2000) -> None:
    """Both run a chain of 32-bit operations: gisel twice on each sample, and the interpreter in a loop."""
    chain = [OPERATIONS[index % len(OPERATIONS)] for index in range(size)]
    lines = ["%0:_(s32) = COPY $r0", "%1:_(s32) = COPY $r1"]
    lines += [f"%{index + 2}:_(s32) = {operation} %{index + 1}, %{index}" for index, operation in enumerate(chain)]
    lines += [f"$r0 = COPY %{size + 1}", REGISTERS["aie2p"][3]]
    mir, ir = folder / "chain.mir", folder / "chain.ll"
    mir.write_text("---\nname: f\nbody: |\n  bb.0:\n" + "".join(f"    {line}\n" for line in lines))
    lines = ["br label %loop", "loop:", "%v0 = phi i32 [0, %0], [%next, %loop]", "%v1 = add i32 %v0, 7"]
    lines += [f"%v{index + 2} = {name[2:].lower()} i32 %v{index + 1}, %v{index}" for index, name in enumerate(chain)]
    lines += ["%next = add i32 %v0, 1", f"%more = icmp ult i32 %next, {trips}", "br i1 %more, label %loop, label %end"]
    ir.write_text("define i32 @main() {\n" + "\n".join(lines) + "\nend:\nret i32 0\n}\n")
    ours = [*GISEL, "check", f"--samples={samples}", str(mir), str(mir)]
    seconds, _ = ratios(ours, ["lli-22", "-force-interpreter", str(ir)], repeats)
    print(f"the emulator: {2 * samples / trips / seconds:.0f}x the instructions a second of lli-22's interpreter")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--triple", choices=REGISTERS, default="riscv32")
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        compile_speed(Path(folder), arguments.triple, arguments.repeats)
        emulator_speed(Path(folder), arguments.repeats)


if __name__ == "__main__":
    main()
