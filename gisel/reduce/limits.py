"""Keeps a compiler that hangs or dies from taking its caller along."""

from __future__ import annotations

import multiprocessing
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import TypeVar

from ..errors import Error
from .findings import CRASH, HANG, Finding

Result = TypeVar("Result")

_GRACE_SECONDS = 2


class TimeUp(BaseException):
    """It is no `Exception`, so that passes do not take it for a fault of their own."""


class Died(Exception):
    """A forked process ended without an answer."""

    def __init__(self, status: int | None) -> None:
        if status == -signal.SIGVTALRM:
            self.finding = Finding(HANG, "", "", "the time limit passed in compiled code")
        else:
            cause = f"signal {-status}" if status and status < 0 else f"status {status}"
            self.finding = Finding(CRASH, "", cause, f"the process ended with {cause}")


def _time_up(*details: object) -> None:
    raise TimeUp


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """It counts processor time, so a busy machine makes no findings.

    Compiled code does not stop for a Python signal handler. In a forked process, a second timer ends it all.
    """
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    handler = signal.signal(signal.SIGPROF, _time_up)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    if multiprocessing.parent_process() is not None:
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds + _GRACE_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGPROF, handler)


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
    process.join(_GRACE_SECONDS)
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
