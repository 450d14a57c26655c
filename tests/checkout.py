"""The checkout's own files, and gisel's commands as a test calls them."""

from pathlib import Path

from gisel.cli import main

ROOT = Path(__file__).parents[1]
EXAMPLES = ROOT / "examples"
SPLAT = str(EXAMPLES / "splat.mir")


def run(capfd, *words):
    """The status, standard output and standard error."""
    return main([str(word) for word in words]), *capfd.readouterr()
