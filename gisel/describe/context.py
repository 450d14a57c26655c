"""What a pass is given besides its function. A pass is a function `run(function, context) -> None`."""

from __future__ import annotations

from ..errors import Error

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Mapping

    from ..mir.function import Function
    from ..mir.instruction import Instr
    from .rule import Rule
    from .target import Target


class Tracer:
    """Hears of each rule that a pass applies."""

    def applying(self, rule: Rule, instr: Instr) -> None:
        """`rule` is about to rewrite `instr`. It may still decline, and then `applied` is not called."""

    def applied(self, rule: Rule, function: Function) -> None:
        """The rewrite is complete: `function` should compute what it did before."""


class Context:
    """`options` holds the flags that steer passes, by their names on the command line, without dashes.

    `kept` holds answers that a pass has worked out for one function, and that hold for the next.
    """

    def __init__(
        self,
        target: Target,
        opt_level: int = 2,
        options: Mapping[str, object] | None = None,
        tracer: Tracer | None = None,
    ) -> None:
        self.target = target
        self.opt_level = opt_level
        self.options = dict(options or {})
        self.tracer = tracer
        self.kept: dict[object, object] = {}
        self._labels: dict[str, int] = {}

    @property
    def disabled_rules(self) -> Collection[object]:
        names = self.options.get("gisel-disable-rule")
        return names if isinstance(names, list | tuple | set | frozenset) else ()

    def wants_remarks(self, source: str) -> bool:
        wanted = self.options.get("pass-remarks-missed")
        if not isinstance(wanted, str):
            return False
        import re

        try:
            return re.search(wanted, source) is not None
        except re.error as fault:
            raise Error(f"-pass-remarks-missed is no regular expression: {fault}") from None

    def new_label(self, stem: str) -> str:
        number = self._labels[stem] = self._labels.get(stem, -1) + 1
        return f"{stem}{number}"
