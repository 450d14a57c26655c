"""Forked processes that take jobs one at a time. One that dies is replaced, and costs only its own job."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Generic, TypeVar, cast

from .forks import Died, answer, end, fork, received

Job = TypeVar("Job")
Result = TypeVar("Result")


class Workers(Generic[Job, Result]):
    """Jobs and results are pickled. A process starts when it is needed, and ends after a result that `is_spent`."""

    def __init__(
        self, work: Callable[[Job], Result], count: int, is_spent: Callable[[Result], bool] | None = None
    ) -> None:
        self._work = work
        self._count = count
        self._is_spent = is_spent
        self._processes: dict[Connection, BaseProcess] = {}
        self._jobs: dict[Connection, Job] = {}

    def __enter__(self) -> Workers[Job, Result]:
        return self

    def __exit__(self, *failure: object) -> None:
        for connection, process in self._processes.items():
            end(process, connection)

    @property
    def has_room(self) -> bool:
        return len(self._jobs) < self._count

    @property
    def is_busy(self) -> bool:
        return bool(self._jobs)

    def start(self, job: Job) -> None:
        connection = next((each for each in self._processes if each not in self._jobs), None)
        if connection is None:
            process, connection = fork(self._serve)
            self._processes[connection] = process
        self._jobs[connection] = job
        connection.send(job)

    def finished(self) -> Iterator[tuple[Job, Result | Died]]:
        """Waits for at least one."""
        for connection in cast(list[Connection], wait(list(self._jobs))):
            job = self._jobs.pop(connection)
            try:
                result = cast(Result, received(self._processes[connection], connection))
            except Died as death:
                del self._processes[connection]
                yield job, death
            else:
                if self._is_spent and self._is_spent(result):
                    end(self._processes.pop(connection), connection)
                yield job, result

    def _serve(self, connection: Connection) -> None:
        for inherited in self._processes:
            inherited.close()
        with suppress(EOFError, ConnectionError):
            while True:
                job = connection.recv()
                answer(connection, lambda: self._work(job))  # noqa: B023 - it is called at once
