"""Another program's `llc` as the compiler under test."""

from __future__ import annotations

import os
import re
import shlex
import shutil
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress

from ..assembly.linking import Foreign
from ..check import verdicts
from ..check.checker import Finder, check_pair
from ..check.trial import Sampling
from ..describe.target import Target
from ..errors import Error, Source
from ..inputs import Input
from ..mir.function import Function
from .findings import CRASH, HANG, INVALID, UNSUPPORTED, Finding, of_complaint, of_difference, without_particulars
from .lit_test import module_text
from .subjects import Outcome, Subject, no_other

ASSEMBLY = "-filetype=asm"
_RUN_PASS = "-run-pass="
_MOST_DETAIL = 2000
_CRASHES = re.compile(r"Assertion .*|UNREACHABLE executed.*|internal error.*")
_VERIFIER = re.compile(r"Bad machine code: (.*) \*\*\*")
_COMPLAINT = re.compile(r".*(?:LLVM ERROR|error): .*")


class OutsideCompiler(Subject):
    """`command` is split as a shell would, but no shell runs it. It reads MIR on standard input.

    It prints MIR, or assembly if the flags have `ASSEMBLY`.
    """

    def __init__(self, command: str, target: Target, flags: Sequence[str], seconds: float) -> None:
        super().__init__(target, flags, seconds)
        try:
            self._words = shlex.split(command)
        except ValueError as failure:
            raise Error(f"cannot read the compiler's command: {str(failure).lower()}") from None
        if not self._words or not all(word.isprintable() for word in self._words):
            raise Error("the compiler's command must be one line with a program's name")

    def commands(self, sampling: Sampling) -> list[list[str]]:
        # The project's lit configuration takes a bare `llc` for gisel itself.
        program = (shutil.which("llc") or "llc") if self._words[0] == "llc" else self._words[0]
        words = [word.replace("%", "%%") for word in [program, *self._words[1:], *self.flags]]
        output = "%t.s" if ASSEMBLY in self.flags else "%t"
        flags = [f"-mtriple={self.target.name}", *self.load_flags(), *self.sampling_flags(sampling)]
        check = ["gisel", "check", *flags, "%s", output]
        return [[*words, "-x", "mir", "-o", "-", "<", "%s", ">", output], check]

    def examine(self, function: Function, sampling: Sampling, find: Finder = no_other) -> Outcome:
        """With `-run-pass`, a finding is laid on the first pass after which there is one."""
        text = module_text(function, self.target, find)
        outcome = self._attempt(text, function, self.flags, "", sampling, find)
        rest = [flag for flag in self.flags if not flag.startswith(_RUN_PASS)]
        passes = [name for flag in self.flags if flag not in rest for name in flag.removeprefix(_RUN_PASS).split(",")]
        for count, name in enumerate(passes if outcome.finding else (), 1):
            shorter = self._attempt(text, function, [*rest, _RUN_PASS + ",".join(passes[:count])], name, sampling, find)
            if shorter.finding is not None and (shorter.finding.kind != UNSUPPORTED or count == len(passes)):
                return shorter
        return outcome

    def _attempt(
        self, text: str, source: Function, flags: Sequence[str], last_pass: str, sampling: Sampling, find: Finder
    ) -> Outcome:
        try:
            status, output, errors = self._run([*self._words, *flags, "-x", "mir", "-o", "-"], text)
        except subprocess.TimeoutExpired:
            return Outcome(Finding(HANG, last_pass, "", f"it took over {self.seconds:g} s"))
        if status:
            return Outcome(_failure(status, errors, last_pass))
        try:
            rewritten = self._read(Source("<compiler's output>", output), source)
        except Error as error:
            return Outcome(Finding(UNSUPPORTED, last_pass, without_particulars(error.message), str(error)))
        if "failedISel" in rewritten.properties:
            return Outcome(of_complaint(errors.partition("\n")[0] or "it is marked failedISel", last_pass, errors))
        verdict = check_pair(
            source.name,
            lambda name: source if name == source.name else find(name),
            self.target,
            lambda: [rewritten],
            sampling,
            is_assembly=ASSEMBLY in self.flags,
        )
        if verdict.verdict == verdicts.DIFFERS:
            return Outcome(of_difference(verdict, last_pass))
        if verdict.is_good:
            return Outcome(is_vacuous=verdict.verdict == verdicts.VACUOUS)
        kind = UNSUPPORTED if verdict.verdict == verdicts.UNSUPPORTED else INVALID
        return Outcome(Finding(kind, last_pass, without_particulars(verdict.reason.partition("\n")[0]), verdict.reason))

    def _read(self, output: Source, source: Function) -> Function:
        if ASSEMBLY in self.flags:
            return Foreign(output, source.module, self.target).function(source.name)
        opened = Input(output, self.target)
        rewritten = opened.function(source.name)
        if rewritten is None:
            raise opened.unknown_function(source.name)
        return rewritten

    def _run(self, words: list[str], text: str) -> tuple[int, str, str]:
        """In a process group of its own, so that a wrapper script's children end with it."""
        pipe = subprocess.PIPE
        # Naming the frames of a crash takes LLVM longer than compiling does.
        environment = {"LLVM_DISABLE_SYMBOLIZATION": "1", **os.environ}
        try:
            process = subprocess.Popen(
                words, stdin=pipe, stdout=pipe, stderr=pipe, errors="replace", env=environment, process_group=0
            )
        except OSError as failure:
            raise Error(f"cannot run the compiler '{words[0]}': {failure.strerror}") from None
        with process:
            try:
                output, errors = process.communicate(text, self.seconds)
            finally:
                if process.returncode is None:
                    with suppress(ProcessLookupError):
                        os.killpg(process.pid, signal.SIGKILL)
        return process.returncode, output, errors


def _failure(status: int, errors: str, last_pass: str) -> Finding:
    """LLVM aborts after an error that it reports, so the text tells more than the status."""
    detail = errors.partition("PLEASE submit")[0].strip()[-_MOST_DETAIL:]
    if found := _VERIFIER.search(errors):
        return Finding(INVALID, last_pass, found[1], detail)
    if found := _CRASHES.search(errors):
        return Finding(CRASH, last_pass, without_particulars(found[0]), detail)
    if found := _COMPLAINT.search(errors):
        return of_complaint(found[0], last_pass, detail)
    cause = f"signal {-status}" if status < 0 else f"status {status}"
    return Finding(CRASH, last_pass, cause, detail or f"it ended with {cause}")
