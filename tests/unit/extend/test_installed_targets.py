import re
import subprocess
import sys
from pathlib import Path

import pytest
from checkout import ROOT

import gisel
from gisel.cli import main

EMPTY = "---\nname: f\nbody: |\n  bb.0:\n"
TARGET = """
from gisel.describe.passes import Pass
from gisel.describe.registers import RegisterFile
from gisel.describe.target import Target

TARGET = Target(
    "mini", __name__, data_layout="e", pointer_bits=32, function_alignment=4, registers=RegisterFile(), words={},
    opcodes=[], intrinsics=[], pipelines=(["mini-rename"], ["mini-rename"]),
    passes=[Pass("mini-rename", "Rename", "mini.rename")], other_pass_names={"christen": "mini-rename"},
)
"""
MODULES = {
    "__init__": TARGET,
    "rename": "def run(function, context):\n    function.name += context.options.get('mini-suffix', '_').lower()\n",
    "flags": "from gisel.cli.flags import TEXT, Flag\nFLAGS = [Flag('mini-suffix', TEXT, 'ends each name')]\n",
    "tuning": "FLAGS = {'Loops': 'mini-depth=N'}\nDEBUG_TYPES = 'mini-loops'\n",
}


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install(entry="mini = mini:TARGET", package="mini", **modules):
        (tmp_path / "mini").mkdir(exist_ok=True)
        for name, text in (MODULES | modules).items():
            (tmp_path / "mini" / f"{name}.py").write_text(text)
        (record := tmp_path / f"{package}-1.dist-info").mkdir()
        (record / "METADATA").write_text(f"Name: {package}\nVersion: 1\n")
        (record / "entry_points.txt").write_text(f"[gisel.targets]\n{entry}\n")
        monkeypatch.syspath_prepend(tmp_path)

    monkeypatch.chdir(tmp_path)
    Path("f.mir").write_text(EMPTY)
    yield install
    for name in [name for name in sys.modules if name.partition(".")[0] == "mini"]:
        del sys.modules[name]


def run(capfd, *words):
    return main([*words, "f.mir"]), *capfd.readouterr()


def test_its_passes_and_flags_work_and_its_pipeline_ends_in_mir(install, capfd):
    install()
    assert re.search(r"name: +f_\n", run(capfd, "-mtriple=mini-unknown-elf")[1])
    words = ["-run-pass=christen", "-mini-suffix", "oo", "-mini-depth=3", "-debug-only=mini-loops"]
    assert re.search(r"name: +foo\n", run(capfd, "-mtriple=mini", *words)[1])
    with pytest.raises(gisel.Error, match="ends in MIR"):
        gisel.parse(EMPTY, "mini").run().to_assembly()


@pytest.mark.parametrize(
    ("words", "wanted"),
    [
        (["--version"], "targets: .*mini"),
        (["-mtriple=mini", "--help"], r"(?s)-mini-suffix=TEXT +ends each name.*mini-rename +Rename"),
        (["--help"], r"(?s)-aie-chain-stack.*without effect.*-aie-combine-redundant.*aie-ptr-mod-opt"),
        (["-mtriple=minni"], "did you mean 'mini'"),
        (["-mini-sufix=a"], "did you mean '-mini-suffix'"),
        (["-aie-chain-stak"], "did you mean '-aie-chain-stack'"),
        (["-mtriple=mini", "-run-pass=mini-renam"], "did you mean 'mini-rename'"),
        (["-mtriple=aie2p", "-run-pass=mini-rename"], "unknown pass"),
        (["-mtriple=mini", "-run-pass=legalizer"], "the target mini has no 'legality' table"),
    ],
)
def test_help_and_hints(install, capfd, words, wanted):
    install()
    assert re.search(wanted, "".join(run(capfd, *words)[1:]))


@pytest.mark.parametrize(
    ("broken", "wanted"),
    [
        ({"__init__": "\n1 / 0"}, r"__init__.py:2:1: error: cannot load the target 'mini': ZeroDivisionError"),
        ({"__init__": "\n\n("}, r"__init__.py:3:1: error: cannot load the target 'mini': SyntaxError"),
        ({"entry": "mini = gone:TARGET"}, r"(?s)No module named 'gone'.*the package mini registers it"),
        ({"entry": "mini = mini:TARGT"}, "has no attribute 'TARGT'"),
        ({"entry": "mini = mini"}, "must name a Target, not a module"),
        ({"__init__": TARGET.replace('"mini"', '"maxi"')}, "calls itself 'maxi'"),
        ({"rename": "def run(function, context):\n    [][0]"}, r"rename.py:2:5: error: IndexError"),
    ],
)
def test_a_broken_one_is_explained_and_spares_the_others(install, capfd, broken, wanted):
    install(**broken)
    status, _, errors = run(capfd, "-mtriple=mini")
    assert status == 1 and re.search(wanted, errors), errors
    assert run(capfd, "-mtriple=aie2p", "-run-pass=none")[::2] == (0, "")
    assert "unknown flag '-nothing'" in run(capfd, "-nothing")[2]


def test_two_packages_cannot_share_a_name(install, capfd):
    install()
    install("mini = other:TARGET", "other")
    assert "several packages register the target 'mini'" in run(capfd, "-mtriple=mini")[2]


def test_a_built_in_target_reads_no_entry_points():
    script = "import sys, gisel.cli; print(gisel.cli.main(sys.argv[1:]), 'importlib.metadata' in sys.modules)"
    words = ["-aie-chain-stack=false", "-aie-loop-aware", "examples/splat.mir"]
    done = subprocess.run([sys.executable, "-c", script, *words], capture_output=True, text=True, cwd=ROOT, check=True)
    assert done.stdout.splitlines()[-1] == "0 False"


def test_the_framework_names_a_target_only_as_the_default():
    named, root = re.compile(r"aie\d|aie-|riscv", re.I), Path(gisel.__file__).parent
    sources = [path for path in root.rglob("*.py") if "targets" not in path.relative_to(root).parts]
    lines = [line for path in sources for line in path.read_text().splitlines() if named.search(line)]
    assert lines == ['DEFAULT_TRIPLE = "aie2p"']
