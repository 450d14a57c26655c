"""The word that declares a pass."""

from __future__ import annotations

from importlib import import_module

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ..mir.function import Function
    from .context import Context


class Pass:
    """`body` has `run(function, context)`. As text, `module` or `module:NAME`, it is imported on first use.

    The property `sets` holds afterwards. The flag `disabled_by` takes it out of a standard pipeline. It refuses code
    that has not reached the stage it `needs`: "selected", "noPhis", "tiedOpsRewritten" or "noVRegs".
    """

    def __init__(
        self, name: str, title: str, body: object, sets: str = "", disabled_by: str = "", needs: str = ""
    ) -> None:
        self.needs = needs
        self.disabled_by = disabled_by
        self.name = name
        self.title = title
        self.sets = sets
        self.is_built_in = isinstance(body, str) and body.startswith("gisel.")
        self._body = body

    def load(self) -> Any:
        if isinstance(self._body, str):
            module, _, name = self._body.partition(":")
            self._body = getattr(import_module(module), name) if name else import_module(module)
        return self._body

    def run(self, function: Function, context: Context) -> None:
        self.load().run(function, context)
        if self.sets:
            function.properties.add(self.sets)
