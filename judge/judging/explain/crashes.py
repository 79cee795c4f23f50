"""Finding the line that goes wrong: from an exception, or by a build with run-time checks."""

from __future__ import annotations

from dataclasses import replace

from judge.building.build_errors import BuildFailure
from judge.building.program import Program
from judge.building.traces import ABORTED, STACK_OVERFLOW, Crash, exception_in, failed_check_in
from judge.judging.explain.failed_run import Clue, FailedRun, clues_from
from judge.model.verdict import Verdict
from judge.units import KB, MB, show_limit

_CRASHES = (Verdict.RE, Verdict.MLE)
_SLOWDOWN = 30  # Checks, and no optimisation, may make a program this much slower.
_MOST_SECONDS = 10
_SECONDS_AFTER_TIMEOUT = 3
_EXTRA_MEMORY = 512 * MB
_LARGEST_STACK = 512 * MB
_FOUND_A_FAULT = 86  # An exit status that solutions do not use.
_STOPPED = "With sanitizers it stops early, and does not say why."
_REPORT_LOST = (
    "Sanitizers found a fault, but their report was lost."
    " To see it, remove the line that closes or redirects standard error."
)


def exception_clues(failed: FailedRun) -> list[Clue]:
    """Name the exception. The run is made again, as a result keeps only the end of a trace."""
    result, program = failed.result, failed.program()
    has_crashed = result.verdict in _CRASHES or result.doubt
    if not has_crashed or not program.language.exception or program.language.explain_flags:
        return []
    again = failed.rerun(program, failed.job.case)
    crash = exception_in(again.stderr, program) or exception_in(result.stderr, program)
    if crash is None and result.verdict is Verdict.MLE:
        crash = _exception_for_memory(failed, program)
    return clues_from(crash, program) if crash else []


def _exception_for_memory(failed: FailedRun, program: Program) -> Crash | None:
    """Let a program meet an exception of its own, before the judge ends it for its memory."""
    limits = failed.job.case.limits
    if program.language.python:
        program = _limited(replace(program, warm=False), "-v", limits.memory)
    case = failed.with_limits(limits.time, 2 * limits.memory + _EXTRA_MEMORY)
    return exception_in(failed.rerun(program, case).stderr, program)


def _limited(program: Program, option: str, size: int) -> Program:
    script = f'ulimit -S {option} {size // KB} 2>/dev/null; exec "$@"'
    return replace(program, prefix=("/bin/sh", "-c", script, "sh"))


def sanitizer_clues(failed: FailedRun) -> list[Clue]:
    """Run the case again, in a build that stops at an overflow, a bad index and the like."""
    result = failed.result
    if not (flags := checking_flags(failed.program())):
        return []
    try:
        program = failed.program(flags)
    except BuildFailure as failure:
        lines = failure.cause.split("\n")
        cause = next((line for line in lines if "error" in line or "cannot" in line), lines[0])
        return [Clue(f"It cannot be built with sanitizers: {cause[:200]}", is_aside=True)]
    memory = failed.job.case.limits.memory
    seconds = min(round(2 + _SLOWDOWN * result.cpu_ms / 1000), _MOST_SECONDS)
    seconds = _SECONDS_AFTER_TIMEOUT if result.verdict is Verdict.TLE else seconds
    # The stack must end before the memory does, or an endless recursion would leave no report.
    program = _limited(program, "-s", min(memory, _LARGEST_STACK))
    program = replace(program, extra_env=_reporting_environment(program))
    again = failed.rerun(program, failed.with_limits(seconds, 2 * memory + _EXTRA_MEMORY))
    verdict = again.attempt.outcome.verdict
    read_report = exception_in if program.language.exception else failed_check_in
    crash = read_report(again.stderr, program)
    if crash and crash.cause == ABORTED and result.verdict not in _CRASHES:
        return [Clue(_STOPPED, is_aside=True)]  # The judged run did not abort.
    # The checks make every call take more stack, so only a run that crashed has truly run out.
    if crash and (crash.cause != STACK_OVERFLOW or result.verdict in _CRASHES):
        return clues_from(crash, program)
    if not crash and again.status == _FOUND_A_FAULT:
        return [Clue(_REPORT_LOST)]
    if verdict.passed and failed.job.case.expected and result.verdict is not Verdict.TLE:
        return [
            Clue(
                "It passes when it is built another way. So it may read a variable that has no"
                " value yet, or depend on chance or on rounding."
            )
        ]
    found = "Sanitizers found no overflow, bad index or division by zero"
    if verdict is Verdict.TLE:
        return [Clue(f"{found} in its first {show_limit(seconds)}.", is_aside=True)]
    if crash or verdict is Verdict.MLE:
        return [Clue("With sanitizers it needs too much memory to finish.", is_aside=True)]
    if verdict is Verdict.RE and result.verdict not in _CRASHES:
        return [Clue(_STOPPED, is_aside=True)]
    return [Clue(f"{found}.", is_aside=True)]


def checking_flags(program: Program) -> tuple[str, ...]:
    """Give the flags that add run-time checks to a program.

    With pb_ds the checks of containers are lighter. Its own refuse the usual multiset with
    `less_equal`, and walk the whole tree each time.
    """
    flags = program.language.explain_flags
    if not any("/pb_ds/" in path for path in program.built_from):
        return flags
    return tuple("-D_GLIBCXX_ASSERTIONS" if flag == "-D_GLIBCXX_DEBUG" else flag for flag in flags)


def _reporting_environment(program: Program) -> dict[str, str]:
    """Ask for a trace, and for an exit status that shows a finding even if its report is lost."""
    usual = program.toolchain.environment(program.values)
    return {"RUST_BACKTRACE": "1"} | {
        name: f"{usual.get(name, '')}:exitcode={_FOUND_A_FAULT}"
        for name in ("ASAN_OPTIONS", "UBSAN_OPTIONS")
    }
