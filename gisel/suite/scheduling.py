"""Spreads jobs over processes, which keep their rule tables from one test to the next."""

from __future__ import annotations

import signal
from collections import deque
from collections.abc import Callable, Generator, Sequence

from ..isolation.forks import Died
from ..isolation.workers import Workers
from .jobs import Test
from .results import CRASHED, FAULTS, PASSED, XFAILED, XPASSED, Result, crash_reason


def run_tests(
    tests: Sequence[Test], processes: int, seconds: int, advance: Callable[[int], None]
) -> Generator[Result, None, None]:
    """In the order of the tests and their lines. `advance` hears how many lines have just been run."""
    jobs = [job for test in tests for job in test.jobs]
    done = {index: job.results for index, job in enumerate(jobs) if job.work is None}
    waiting = deque(index for index in range(len(jobs)) if index not in done)

    def work(index: int) -> Sequence[Result]:
        # Nothing handles the signal, so the process ends, and with it any table that was left half built.
        signal.setitimer(signal.ITIMER_VIRTUAL, seconds * len(jobs[index].results))
        try:
            return (jobs[index].work or list)()
        except Exception as failure:
            return _crashed(jobs[index].results, crash_reason(failure))
        finally:
            signal.setitimer(signal.ITIMER_VIRTUAL, 0)

    def may_have_broken_tables(results: Sequence[Result]) -> bool:
        return any(result.status == CRASHED for result in results)

    with Workers(work, processes, is_spent=may_have_broken_tables) as workers:
        first = 0
        for test in tests:
            own, first = range(first, first + len(test.jobs)), first + len(test.jobs)
            while not all(index in done for index in own):
                while waiting and workers.has_room:
                    workers.start(waiting.popleft())
                for index, results in workers.finished():
                    if isinstance(results, Died):
                        reason = f"it took more than {seconds} s" if results.is_late else str(results)
                        results = _crashed(jobs[index].results, reason)
                    done[index] = results
                    advance(len(results))
            lines = sorted((result for index in own for result in done.pop(index)), key=lambda result: result.line)
            yield from _as_expected_to_fail(lines) if test.expects_failure else lines


def _crashed(results: Sequence[Result], reason: str) -> list[Result]:
    return [result.ended(CRASHED, reason) for result in results]


def _as_expected_to_fail(results: list[Result]) -> list[Result]:
    """XFAIL speaks of the whole file, so the line that fails may be one that was skipped."""
    if all(result.status == PASSED for result in results):
        return [result.ended(XPASSED, "the test is marked XFAIL, but passes") for result in results]
    return [
        result.ended(XFAILED, result.reason, result.message) if result.status in FAULTS else result
        for result in results
    ]
