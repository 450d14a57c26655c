"""What went wrong with one function."""

from __future__ import annotations

import re

import attrs

from ..check.verdicts import Verdict
from ..isolation.forks import Died

DIFFERS, CRASH, HANG, INVALID, REFUSED, FAILS, UNSUPPORTED = KINDS = (
    *("differs", "crash", "hang", "invalid"),
    *("refused", "fails", "unsupported"),
)
_REFUSAL = "unable to legalize"
_OPERATION = re.compile(r"llvm\.[\w.]+|\bG_(?!INTRINSIC(?:_W_SIDE_EFFECTS)?\b)\w+")


@attrs.frozen
class Finding:
    """Two are equal if they are the same fault: in kind, pass and `rule`.

    Where no rule is to blame, `rule` is the operation that the compiler complained of, or "".
    """

    kind: str
    after_pass: str
    rule: str
    detail: str = attrs.field(eq=False)

    def __str__(self) -> str:
        where = f" {'after' if self.kind in (DIFFERS, INVALID) else 'in'} {self.after_pass}" if self.after_pass else ""
        return self.kind + where + (f": {self.rule}" if self.rule else "")


def of_difference(verdict: Verdict, after_pass: str) -> Finding:
    rule = f"{verdict.rule} ({verdict.rule_source})" if verdict.rule else ""
    return Finding(DIFFERS, after_pass, rule, str(verdict))


def of_complaint(message: str, after_pass: str, detail: str) -> Finding:
    """For an error that a compiler gave on purpose."""
    operation = _OPERATION.search(message)
    subject = operation[0] if operation else without_particulars(message)
    return Finding(REFUSED if _REFUSAL in message else FAILS, after_pass, subject, detail)


def of_death(death: Died) -> Finding:
    if death.is_late:
        return Finding(HANG, "", "", "the time limit passed in compiled code")
    return Finding(CRASH, "", death.cause, str(death))


def without_particulars(message: str) -> str:
    """What stays the same while a function shrinks."""
    message = re.sub(r"^.*?(error|ERROR): | \(in function.*", "", message)
    return re.sub(r"%[\w.]+|\b(0x\w+|\d+)\b", "_", message)[:100]
