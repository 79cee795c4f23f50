"""Telling a broken toolchain from a broken solution, by trying the language's test program."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from judge.building.build_errors import BuildFailure
from judge.building.cache import key_of
from judge.building.toolchain import MissingToolchain, Toolchain
from judge.content import Bytes
from judge.errors import JudgeError
from judge.files import write_atomically
from judge.judging.job import Job
from judge.judging.session import TOOL_POLICY, Session
from judge.model.problem import Case, Solution, Source
from judge.programs.language import Language

_HELLO_CASE = Case("hello", Bytes(b"21\n"), {None: Bytes(b"42\n")})
_SHOWN = 1000
_NODE_FAMILIES = ("javascript", "typescript")


def hello_job(session: Session, language: Language) -> Job:
    """Make the job that judges a language's test program the way any solution would be."""
    return Job(Solution("hello", _hello_source(session, language)), _HELLO_CASE)


def _hello_source(session: Session, language: Language) -> Source:
    name = key_of(language.name, language.hello) + "".join(language.extensions[:1])
    text = f"{language.hello}\n".encode()
    if not (path := session.state / "hello" / name).exists() or path.read_bytes() != text:
        try:
            write_atomically(path, text)
        except JudgeError:
            write_atomically(path := session.builder.fallback_folder() / name, text)
    # Node reads the nearest package.json, and the user's own may be broken.
    if language.family in _NODE_FAMILIES and not path.with_name("package.json").exists():
        with suppress(JudgeError):
            write_atomically(path.with_name("package.json"), b"{}\n")
    return Source(path, language.name)


def toolchain_fault(session: Session, toolchain: Toolchain, untrusted: bool) -> JudgeError | None:
    """Why no program in this language can run, if that is so. It is asked after a failure."""
    if (key := (toolchain, untrusted)) not in session.toolchain_faults:
        session.toolchain_faults[key] = _find_fault(session, toolchain, untrusted)
    return session.toolchain_faults[key]


def _find_fault(session: Session, toolchain: Toolchain, untrusted: bool) -> JudgeError | None:
    language = toolchain.language
    if not language.hello:
        return None
    source = replace(_hello_source(session, language), untrusted=untrusted)
    if (failure := _failure_of_hello(session, source)) is None:
        return None
    if untrusted:
        return toolchain_fault(session, toolchain, False) or JudgeError(
            f"the tools for {language.title} do not work in isolation. If they need more files,"
            f" add those to `toolchain_files` in languages.yaml. A tiny test program {failure}"
        )
    try:
        _ = toolchain.version
    except MissingToolchain as missing:  # Such as macOS's `java`, when there is no JDK.
        return missing
    cause = f"the tools for {language.title} do not work here: even a tiny test program {failure}"
    return JudgeError(cause)


def _failure_of_hello(session: Session, source: Source) -> str | None:
    try:
        program = session.program(source, TOOL_POLICY)
    except BuildFailure as failure:
        return f"does not build\n{failure.cause[:_SHOWN]}"
    with session.run_tool(program, stdin=_HELLO_CASE.input) as run:
        return None if run.succeeded else f"{run.ending()}\n{run.last_words()[-_SHOWN:]}"
