"""Parses a table of flags by LLVM's conventions, and prints its help."""

from __future__ import annotations

from ..errors import Error, did_you_mean

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping, Sequence

# The kinds of flag. A LIST splits at commas, a REPEATED one does not, and both add up when given again.
SWITCH, TEXT, NUMBER, LIST, REPEATED = "", "TEXT", "N", "A,B", "TEXT..."

_TRUTH = {"": True, "1": True, "true": True, "0": False, "false": False}


class Flag:
    """`value` names the value in the help. A `joined` flag takes its value without a separator, as in `-O2`."""

    def __init__(
        self, name: str, kind: str, help: str, *, value: str = "", choices: Sequence[str] = (), joined: bool = False
    ) -> None:
        self.name = name
        self.kind = kind
        self.help = help
        self.value = value or "|".join(choices) or kind
        self.choices = choices
        self.joined = joined

    def usage(self) -> str:
        return f"-{self.name}{'' if self.joined or self.kind == SWITCH else '='}{self.value}"

    def convert(self, text: str) -> object:
        if self.kind == SWITCH:
            if text.lower() not in _TRUTH:
                raise Error(f"-{self.name} takes true or false, not '{text}'")
            text = "true" if _TRUTH[text.lower()] else "false"
        if self.choices and text not in self.choices:
            some = "one of" if len(self.choices) > 1 else "only"
            raise Error(f"-{self.name} takes {some} {', '.join(self.choices)}, not '{text}'")
        if self.kind == SWITCH:
            return _TRUTH[text]
        if self.kind == NUMBER:
            try:
                return int(text)
            except ValueError:
                raise Error(f"-{self.name} takes a whole number, not '{text}'") from None
        return text


class FlagGroup(Flag):
    """One row that stands for many flags. `load` gives them, and is called only for a word that no earlier row has.

    The help lists the flags of a group without a name.
    """

    def __init__(self, name: str, help: str, load: Callable[[], Sequence[Flag]]) -> None:
        super().__init__(name, SWITCH, help)
        self.load = load


class Arguments:
    """A parsed command line. `values` holds only the flags that were given; the last of a single flag wins.

    `grouped` holds those among them that belong to a `FlagGroup`.
    """

    def __init__(self, flags: Sequence[Flag], words: Sequence[str]) -> None:
        self.files: list[str] = []
        self.values: dict[str, object] = {}
        self.grouped: dict[str, Flag] = {}
        self._flags = {flag.name: flag for flag in flags if not isinstance(flag, FlagGroup)}
        self._groups = [flag for flag in flags if isinstance(flag, FlagGroup)]
        self._members: dict[str, Flag] = {}
        remaining = iter(words)
        for word in remaining:
            if word == "--":
                self.files.extend(remaining)
            elif word == "-" or not word.startswith("-"):
                self.files.append(word)
            else:
                flag, text = self._look_up(word)
                if text is None:
                    text = "" if flag.kind == SWITCH else next(remaining, None)
                if text is None:
                    raise Error(f"-{flag.name} needs a value: {flag.usage()}")
                self._record(flag, text)

    def _look_up(self, word: str) -> tuple[Flag, str | None]:
        """The flag that a word names, and the value that it carries, if any."""
        name, equals, text = word.removeprefix("-").removeprefix("-").partition("=")
        if name in self._flags:
            return self._flags[name], text if equals else None
        for flag in self._flags.values():
            if flag.joined and name.startswith(flag.name):
                return flag, name.removeprefix(flag.name)
        while name not in self._members and self._groups:
            self._members = {flag.name: flag for flag in self._groups.pop(0).load()} | self._members
        if name in self._members:
            return self.grouped.setdefault(name, self._members[name]), text if equals else None
        hint = did_you_mean(f"-{name}", (f"-{known}" for known in [*self._flags, *self._members]))
        raise Error(f"unknown flag '{word}'{hint}", notes=["--help lists the flags"])

    def _record(self, flag: Flag, text: str) -> None:
        if flag.kind in (LIST, REPEATED):
            self.values[flag.name] = self.items(flag.name) + (text.split(",") if flag.kind == LIST else [text])
        else:
            self.values[flag.name] = flag.convert(text)

    def switch(self, name: str) -> bool:
        return bool(self.values.get(name))

    def text(self, name: str, default: str = "") -> str:
        return str(self.values.get(name, default))

    def number(self, name: str, default: int) -> int:
        value = self.values.get(name)
        return value if isinstance(value, int) else default

    def positive(self, name: str, default: int) -> int:
        if self.number(name, default) < 1:
            raise Error(f"-{name} must be at least 1")
        return self.number(name, default)

    def items(self, name: str) -> list[str]:
        value = self.values.get(name)
        return value if isinstance(value, list) else []


def _rows(flags: Sequence[Flag]) -> list[tuple[str, str]]:
    listed = [flag.load() if isinstance(flag, FlagGroup) and not flag.name else [flag] for flag in flags]
    return [(flag.usage(), flag.help) for some in listed for flag in some]


def help_text(usage: str, sections: Mapping[str, Sequence[Flag] | Mapping[str, str]]) -> str:
    """A section is a table of flags, or of names and what they do."""
    lines = [f"usage: {usage}"]
    for title, section in sections.items():
        rows = section.items() if hasattr(section, "items") else _rows(section)
        lines += ["", f"{title}:", *(f"  {name:<33} {help}" for name, help in rows)]
    return "\n".join(lines)
