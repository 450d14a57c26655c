"""The README's commands work, and the pages' links lead somewhere."""

import re
import shlex

import pytest
from checkout import EXAMPLES, ROOT, run

README = ROOT / "README.md"
PAGES = sorted((ROOT / "docs").glob("*.md"))


def prose(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text(encoding="utf-8"))


def links(page):
    """Those within the checkout, as a file and an anchor."""
    for link in re.findall(r"\]\((?!https:)([^)\s]+)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        name, _, anchor = link.partition("#")
        yield (page.parent / name).resolve() if name else page, anchor


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", prose(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [README, *PAGES], ids=lambda page: page.name)
def test_no_link_is_dead(page):
    dead = [link for link in links(page) if not link[0].exists() or (link[1] and link[1] not in anchors(link[0]))]
    assert dead == []


def test_the_readme_links_every_page():
    assert {page.resolve() for page in PAGES} <= {file for file, _ in links(README)}


def test_the_readmes_commands(capfd, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "examples").symlink_to(EXAMPLES)
    printed = []
    for command in re.findall(r"(?m)^gisel (.*)", README.read_text(encoding="utf-8")):
        status, out, errors = run(capfd, *shlex.split(command, comments=True))
        assert status == 0, f"{command}: {out}{errors}"
        printed += out.splitlines()
    assert "12" in printed
    assert sum(line.startswith(("scale: equal", "gcd: equal")) for line in printed) == 2
