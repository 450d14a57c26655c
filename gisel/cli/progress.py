"""A progress bar, shown only on a terminal and only once a job has taken a while."""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    from tqdm import tqdm


class Progress:
    def __init__(self, total: int | None, unit: str) -> None:
        self._bar: tqdm[NoReturn] | None = None
        if sys.stderr.isatty():
            from tqdm import tqdm

            self._bar = tqdm(total=total, unit=f" {unit}", delay=1, leave=False)

    def __enter__(self) -> Progress:
        return self

    def __exit__(self, *failure: object) -> None:
        if self._bar is not None:
            self._bar.close()

    def advance(self, count: int = 1) -> None:
        if self._bar is not None:
            self._bar.update(count)

    def print(self, text: str) -> None:
        """To standard output, above the bar."""
        if self._bar is not None:
            self._bar.clear()
        print(text, flush=True)
