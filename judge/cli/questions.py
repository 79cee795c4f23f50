"""Asking in a terminal whether the input of a finding is allowed."""

from __future__ import annotations

import os
import sys
import termios
from contextlib import suppress

from judge import interrupts
from judge.assessment.finding import Finding
from judge.cli.console import is_terminal, show_error, show_note, show_warning
from judge.errors import JudgeError, short_path
from judge.planning.selection import Selection
from judge.workflows.confirming import check_rule, keep_rule, with_rule

_ANSWERS = {"y": True, "yes": True, "n": False, "no": False, "": None}


def can_ask() -> bool:
    if not (sys.stdin and sys.stdin.isatty() and is_terminal(sys.stdout) and sys.stderr.isatty()):
        return False
    with suppress(OSError):  # A job in the background would be stopped when it reads.
        return os.tcgetpgrp(sys.stdin.fileno()) == os.getpgrp()
    return True


def is_allowed() -> bool | None:
    """It is None if the user does not know."""
    question = "Does the problem allow this input? Type y or n, or press Enter if you do not know:"
    while (answer := _line(question).lower()) not in _ANSWERS:
        pass
    return _ANSWERS[answer]


def without_such_inputs(finding: Finding, selection: Selection, keeps: bool) -> Selection:
    """Ask for the rule that the input breaks. With no answer, take the likeliest for this run."""
    if finding.assumed:
        show_note("The judge's names for the values are:")
        for line in finding.assumed[0].splitlines():
            show_note(f"  {line}")
    while finding.assumed and (rule := _line(_question_for_rule(finding))):
        try:
            check_rule(rule, finding, selection)
        except JudgeError as error:
            show_error(f"{error.cause}\n{error.hint or ''}".strip())
            continue
        try:
            if keeps:
                show_note(
                    f"Saved under extra_constraints in {short_path(keep_rule(selection, rule))}."
                )
        except JudgeError as error:
            show_warning(f"the rule holds only for this run: {error.cause}")
        return with_rule(selection, rule)
    if not finding.suspected_rule:
        show_note("The search goes on without that input.")
        return selection
    show_note(f"The search goes on, only with inputs that keep `{finding.suspected_rule}`.")
    return with_rule(selection, finding.suspected_rule)


def _question_for_rule(finding: Finding) -> str:
    example = finding.suspected_rule or "2 <= n"
    return f"Type the rule that it breaks, such as `{example}`, or press Enter to go on:"


def _line(question: str) -> str:
    """Read one answer. The end of the input counts as an empty one."""
    termios.tcflush(sys.stdin, termios.TCIFLUSH)  # What was typed during the search is no answer.
    sys.stderr.write(f"{question} ")
    sys.stderr.flush()
    interrupts.release()
    try:
        line = sys.stdin.buffer.readline().decode(errors="replace")
    finally:
        interrupts.hold()
    sys.stderr.write("" if line.endswith("\n") else "\n")
    return line.strip()
