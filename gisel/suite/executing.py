"""Runs planned pipelines. It takes over the folder and the standard streams of its process, which must be a worker."""

from __future__ import annotations

import io
import os
import subprocess
import sys
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from contextlib import chdir, redirect_stderr, redirect_stdout
from pathlib import Path

from ..errors import Error
from ..lit.commands import CONSOLE, PIPE, Command
from . import filecheck
from .planning import LLC, Compiler, Plan
from .results import CRASHED, FAILED, MISMATCHED, PASSED, SKIPPED, Result, crash_reason, is_crash

_Streams = defaultdict[str, io.BytesIO]
_CHECKS_FAIL = 1  # FileCheck's other statuses say that it could not do its work.


class _Stop(Exception):
    """Has the arguments of `Result.ended`."""


class Executor:
    def __init__(self, compiler: Compiler, filecheck_path: str, scratch: str, seconds: int) -> None:
        self._compiler = compiler
        self._filecheck = filecheck_path
        self._scratch = scratch
        self._seconds = seconds

    def run(self, plans: Sequence[Plan]) -> list[Result]:
        """In order, and in one scratch folder."""
        with tempfile.TemporaryDirectory(dir=self._scratch) as folder, chdir(folder):
            return [self._pipeline(plan) for plan in plans]

    def _pipeline(self, plan: Plan) -> Result:
        if not all(map(os.path.exists, plan.reads)):
            return plan.result.ended(SKIPPED, "it reads a file that an earlier line did not write")
        piped = b""
        try:
            for command in plan.commands:
                piped = self._command(command, piped if command.input == PIPE else Path(command.input).read_bytes())
        except _Stop as stop:
            return plan.result.ended(*stop.args)
        except OSError as failure:
            return plan.result.ended(FAILED, f"cannot use {failure.filename or 'a file'}: {failure.strerror}")
        return plan.result.ended(PASSED)

    def _command(self, command: Command, input: bytes) -> bytes:
        streams: _Streams = defaultdict(io.BytesIO)
        step = self._llc if command.program == LLC else self._check
        step(command, input, streams[command.output], streams[command.errors])
        for path in streams.keys() - {PIPE, CONSOLE}:
            Path(path).write_bytes(streams[path].getvalue())
        return streams[PIPE].getvalue()

    def _llc(self, command: Command, input: bytes, output: io.BytesIO, errors: io.BytesIO) -> None:
        with tempfile.TemporaryFile(dir=".") as file:
            file.write(input)
            file.seek(0)
            os.dup2(file.fileno(), 0)
        with redirect_stdout(_Text(output)), redirect_stderr(_Text(errors)):
            try:
                status = self._compiler.run(command.words)
            except Error as error:
                if is_crash(error):
                    raise _Stop(CRASHED, error.message, str(error)) from None
                print(error, file=sys.stderr)
                status = 1
            except Exception as failure:
                raise _Stop(CRASHED, crash_reason(failure)) from None
        if status and not command.must_fail:
            message = errors.getvalue().decode(errors="replace")
            raise _Stop(FAILED, filecheck.complaint(message), message)
        if command.must_fail and not status:
            raise _Stop(MISMATCHED, "llc is expected to fail, but gisel did not")

    def _check(self, command: Command, input: bytes, output: io.BytesIO, errors: io.BytesIO) -> None:
        # A prefix with no lines says nothing of the compiler, and older tests have them.
        words = [self._filecheck, "--allow-unused-prefixes", *command.words]
        try:
            done = subprocess.run(words, input=input, capture_output=True, timeout=self._seconds)
        except subprocess.TimeoutExpired:
            raise _Stop(FAILED, f"FileCheck took more than {self._seconds} s") from None
        output.write(done.stdout)
        errors.write(done.stderr)
        message = done.stderr.decode(errors="replace")
        if done.returncode == (_CHECKS_FAIL if command.must_fail else 0):
            return
        if not done.returncode:
            raise _Stop(MISMATCHED, "FileCheck is expected to fail, but did not")
        is_mismatch = done.returncode == _CHECKS_FAIL or "'<stdin>' is empty" in message
        reason = filecheck.complaint(message)
        raise _Stop(*((MISMATCHED, reason) if is_mismatch else (FAILED, f"FileCheck cannot run: {reason}")), message)


class _Text(io.TextIOWrapper):
    """Leaves the bytes open, as standard output and standard error may share them."""

    def __init__(self, buffer: io.BytesIO) -> None:
        super().__init__(buffer, "utf-8", "backslashreplace", write_through=True)

    def close(self) -> None:
        self.flush()
