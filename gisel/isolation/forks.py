"""Starts a forked process, takes its answers, and ends it."""

from __future__ import annotations

import multiprocessing
import signal
import sys
from collections.abc import Callable
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import TypeVar

from ..errors import Error

Result = TypeVar("Result")

GRACE_SECONDS = 2


class Died(Exception):
    """A forked process ended without an answer. It `is_late` if its timer of processor time ended it."""

    def __init__(self, status: int | None) -> None:
        self.is_late = status == -signal.SIGVTALRM
        self.cause = f"signal {-status}" if status and status < 0 else f"status {status}"
        super().__init__(f"the process ended with {self.cause}")


def fork(serve: Callable[[Connection], None]) -> tuple[BaseProcess, Connection]:
    """Rule tables hold lambdas, which cannot be sent to another process, so it must be a fork."""
    if "fork" not in multiprocessing.get_all_start_methods():
        raise Error("this command needs a system that can fork processes")
    context = multiprocessing.get_context("fork")
    ours, theirs = context.Pipe()

    def run() -> None:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        signal.signal(signal.SIGTERM, lambda *details: sys.exit(1))
        ours.close()
        serve(theirs)

    process = context.Process(target=run)
    process.start()
    theirs.close()
    return process, ours


def end(process: BaseProcess, connection: Connection) -> None:
    """It first gets the chance to end the compiler that it may have started."""
    process.terminate()
    process.join(GRACE_SECONDS)
    process.kill()
    process.join()
    connection.close()


def answer(connection: Connection, action: Callable[[], object]) -> None:
    try:
        connection.send((action(), None))
    except Error as error:
        connection.send((None, (error.message, error.notes)))


def received(process: BaseProcess, connection: Connection) -> object:
    """What the process gave to `answer`."""
    try:
        result, error = connection.recv()
    except (EOFError, ConnectionError):
        process.join()
        raise Died(process.exitcode) from None
    if error is not None:
        raise Error(error[0], notes=error[1])
    return result


def isolated(action: Callable[[], Result]) -> Result:
    """Runs it in a process of its own, and raises `Died` if that does."""
    process, connection = fork(lambda theirs: answer(theirs, action))
    try:
        return received(process, connection)  # type: ignore[return-value]
    finally:
        end(process, connection)
