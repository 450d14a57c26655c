import re
import subprocess
import sys

import pytest
from checkout import EXAMPLES, ROOT

from gisel.cli import llc, main, options, reduce, tuning
from gisel.cli.flags import NUMBER, SWITCH, Arguments, FlagGroup
from gisel.registry import find_target

SELECT = ["-stop-after=instruction-select", str(EXAMPLES / "splat.mir")]


def run(capfd, *words):
    return main([*words, *SELECT]), *capfd.readouterr()


def spelled(flag):
    """With the value as a word of its own, where a wrong kind would lose or gain a file."""
    if flag.kind == SWITCH:
        return [f"--{flag.name}=false" if flag.choices else f"--{flag.name}"]
    return [f"--{flag.name}", flag.choices[-1] if flag.choices else "-1" if flag.kind == NUMBER else "any"]


def test_they_change_nothing(capfd):
    plain = run(capfd)
    assert plain[0] == 0
    assert run(capfd, *(word for flag in tuning.flags() for word in spelled(flag))) == plain
    assert run(capfd, "--enable-aie-hardware-loops", "--aie-force-hl-gen=true", "-pipeliner-max-mii=0") == plain
    assert run(capfd, "-debug-only=" + ",".join(tuning.debug_types())) == plain


def test_no_name_is_listed_twice_or_has_a_meaning():
    rows = [*llc.FLAGS, *options.LLC_FLAGS]
    names = [flag.name for row in rows for flag in (row.load() if isinstance(row, FlagGroup) else [row])]
    assert sorted(names) == sorted(set(names))


@pytest.mark.parametrize(
    ("flag", "message"),
    [
        ("--aie-force-hl-gne", "unknown flag '--aie-force-hl-gne'; did you mean '-aie-force-hl-gen'?"),
        ("-TUNING-FLAG", "unknown flag"),
        ("-aie-loop-aware=maybe", "takes true or false"),
        ("-pipeliner-max-mii=many", "takes a whole number"),
        ("-regalloc=best", "takes one of default, basic"),
        ("-frame-pointer=all", "takes only none, not 'all'"),
        ("-float-abi=hard", "takes only default"),
        ("-tailcallopt", "takes only false, not 'true'"),
        ("-debug-only=pipeliner,legaliser", "did you mean 'legalizer'?"),
    ],
)
def test_what_is_refused(capfd, flag, message):
    status, out, errors = run(capfd, flag)
    assert (status, out) == (1, "")
    assert message in errors


def test_a_pass_is_still_traced_beside_a_debug_type(capfd):
    traced = run(capfd, "-debug-only=legalizer")
    assert "legalizer: " in traced[2]
    assert run(capfd, "-debug-only=sched-blocks,legalizer") == traced


def test_ordinary_flags_do_not_load_the_list():
    script = "import sys, gisel.cli; print(gisel.cli.main(sys.argv[1:]), 'gisel.cli.tuning' in sys.modules)"
    words = ["-O2", "-global-isel", "-debug-only=legalizer", *SELECT]
    done = subprocess.run([sys.executable, "-c", script, *words], capture_output=True, text=True, cwd=ROOT, check=True)
    assert done.stdout.splitlines()[-1] == "0 False"


def test_an_outside_compiler_is_given_them():
    arguments = Arguments(reduce.LLC_FLAGS, ["--aie-staged-ra=0", "--pipeliner-max-mii", "3"])
    words = reduce._llc_words(arguments, find_target("aie2p"))
    assert words == ["-mtriple=aie2p", "-aie-staged-ra=false", "-pipeliner-max-mii=3"]


def test_the_help_only_points_to_the_list(capfd):
    _, out, _ = run(capfd, "--help")
    assert "docs/tuning-flags.md" in out
    assert "enable-pipeliner" not in out


def test_the_page_has_the_list():
    page = (ROOT / "docs" / "tuning-flags.md").read_text().replace(r"\|", "|")
    rows = {topic: re.findall("`(.+?)`", words) for topic, words in re.findall(r"^\| (.+?) \| (`.*) \|$", page, re.M)}
    assert rows == {**tuning.topics(), "Debug types": tuning.debug_types()}
