"""The instrumented builds of a program: one that counts, and one that takes samples."""

from __future__ import annotations

from dataclasses import replace

from judge.building.program import Program
from judge.building.toolchain import SUPPORT
from judge.judging.profiling.samples import sampled_python
from judge.judging.session import Session
from judge.model.problem import Source
from judge.sandbox.native_launcher import compiled_once
from judge.sandbox.policy import FilePolicy

_C_COUNTERS = ("-fsanitize-coverage=trace-pc,trace-cmp",)
_RUST_COUNTERS = (
    "-Cpasses=sancov-module",
    *(
        f"-Cllvm-args=-sanitizer-coverage-{option}"
        for option in ("level=3", "trace-pc", "trace-compares")
    ),
)
# `-imacros` keeps the builder from precompiling a header, which would not pay for one rare build.
_C_LINES = ("-g1", "-imacros", "/dev/null")
_RUST_LINES = ("-Cdebuginfo=1", "-Cstrip=none")


def can_count(session: Session, source: Source) -> bool:
    language = session.languages.manifest(source).language
    return language.python or language.is_c or language.family == "rust"


def counting_build(session: Session, source: Source, policy: FilePolicy) -> Program | None:
    """It is None for a language that has none. It raises JudgeError if the build fails."""
    if session.languages.manifest(source).language.python:
        env = {"WARM_PRELOAD": str(SUPPORT / "line_counters.py")}
        return replace(session.program(source, policy), wrapper="count_lines.py", extra_env=env)
    return _linked_with("counters.c", _C_COUNTERS, _RUST_COUNTERS, session, source, policy)


def sampling_build(session: Session, source: Source, policy: FilePolicy) -> Program | None:
    """It has no counters, since they would change where the time goes."""
    # PyPy's compiled loops do not keep their line.
    if session.languages.manifest(source).language.family == "python":
        return sampled_python(session.program(source, policy))
    return _linked_with("sampler.c", _C_LINES, _RUST_LINES, session, source, policy)


def _linked_with(
    runtime: str,
    c_flags: tuple[str, ...],
    rust_flags: tuple[str, ...],
    session: Session,
    source: Source,
    policy: FilePolicy,
) -> Program | None:
    language = session.languages.manifest(source).language
    if not language.is_c and language.family != "rust":
        return None
    if not (file := compiled_once(SUPPORT / "profiler" / runtime, "-c", "-fPIC")):
        return None
    flags = (*c_flags, file) if language.is_c else (*rust_flags, f"-Clink-arg={file}")
    return session.program(replace(source, flags=source.flags + flags), policy)
