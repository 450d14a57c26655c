"""Shares numbered jobs among forked processes. It does without `multiprocessing`, whose import alone takes as long as
compiling a small file.
"""

from __future__ import annotations

import marshal
import os
import signal
from contextlib import ExitStack, suppress

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import BinaryIO, TypeVar

    Result = TypeVar("Result")

# A batch is named by one byte, which a pipe hands to exactly one reader.
_BATCHES = 256


def spread(work: Callable[[int], Result], jobs: range, processes: int) -> dict[int, Result]:
    """The results, which must be data that `marshal` takes, of the jobs that got done. The caller does the others.

    After a job that raises, no later batch is begun. None is begun but on Linux, nor while threads are running.
    """
    results: dict[int, Result] = {}
    with suppress(OSError), ExitStack() as stack:
        if not hasattr(os, "memfd_create") or len(os.listdir("/proc/self/task")) > 1:
            return results
        queue, filling = os.pipe()
        stack.callback(os.close, queue)
        with open(filling, "wb") as batches:
            batches.write(bytes(range(_BATCHES)))
        files = [stack.enter_context(open(os.memfd_create("gisel"), "w+b")) for _ in range(processes)]
        _run_forked(lambda file: _serve(work, jobs, queue, file), files)
        for file in files:
            results.update(_records(file))
    return results


def _run_forked(serve: Callable[[BinaryIO], None], files: Sequence[BinaryIO]) -> None:
    children = []
    # An interrupt must neither part a child from its entry here, nor send it on into the caller's code.
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        for file in files:
            if child := os.fork():
                children.append(child)
                continue
            try:
                serve(file)
            finally:
                os._exit(0)
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
        while children:
            os.waitpid(children[-1], 0)
            children.pop()
    finally:
        for child in children:
            with suppress(OSError):
                os.kill(child, signal.SIGKILL)
                os.waitpid(child, 0)
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)


def _serve(work: Callable[[int], Result], jobs: range, queue: int, file: BinaryIO) -> None:
    parent, size = os.getppid(), -(-len(jobs) // _BATCHES)
    try:
        while batch := os.read(queue, 1):
            for job in jobs[batch[0] * size :][:size]:
                if os.getppid() != parent:
                    return
                record = marshal.dumps((job, work(job)))  # type: ignore[arg-type]
                file.write(len(record).to_bytes(8) + record)
    finally:
        os.read(queue, _BATCHES)
        file.flush()


def _records(file: BinaryIO) -> Iterator[tuple[int, Result]]:
    """The last one is cut short if its process was killed."""
    file.seek(0)
    with suppress(EOFError):
        while size := int.from_bytes(file.read(8)):
            yield marshal.loads(file.read(size))
