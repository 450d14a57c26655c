"""Writes small MIR files for tests."""

import textwrap


def function(body, name="f", header=""):
    lines = textwrap.dedent(body).strip().splitlines()
    lines = lines if lines[0].startswith("bb.") else ["bb.0:", *lines]
    indented = "".join(f"{'  ' if line.startswith('bb.') else '    '}{line.strip()}\n" for line in lines)
    return f"---\nname: {name}\n{header}body: |\n{indented}...\n"
