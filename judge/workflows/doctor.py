"""`judge doctor`: judge a tiny program in each language, the way any solution would be."""

from __future__ import annotations

import tempfile
from pathlib import Path

from judge.content import Bytes
from judge.engine.examiner import Examiner
from judge.engine.session import TOOL_VIEW, Session
from judge.languages.table import Language, Languages
from judge.languages.toolchain import MissingToolchain
from judge.model.health import Guard, Health, LanguageHealth
from judge.model.problem import Case, Problem, Solution, Source
from judge.model.verdict import Verdict
from judge.process.guards import GUARDS

_DOUBLING = Case("hello", Bytes(b"21\n"), {None: Bytes(b"42\n")})


def examine(session: Session, languages: Languages) -> Health:
    found: dict[str, LanguageHealth] = {}
    with tempfile.TemporaryDirectory() as folder:

        def try_one(language: Language) -> None:
            found[language.name] = _try(session, language, Path(folder))
            session.observer.progress("trying languages", len(found), len(languages.by_name))

        # The sources exist before any cell does, which Landlock needs in order to allow them.
        for language in languages.by_name.values():
            _hello_path(language, Path(folder)).write_text(language.hello + "\n")
        session.each(try_one, languages.by_name.values())
    with session.pool.cell(TOOL_VIEW) as cell:
        unenforced = cell.unenforced()
    guards = tuple(Guard(text, name not in unenforced) for name, text in GUARDS.items())
    return Health(tuple(found[name] for name in languages.by_name), guards)


def _hello_path(language: Language, folder: Path) -> Path:
    return folder / f"hello_{language.name.replace('/', '_')}{''.join(language.extensions[:1])}"


def _try(session: Session, language: Language, folder: Path) -> LanguageHealth:
    try:
        version = session.builder.toolchain(language).version
    except MissingToolchain as missing:
        return LanguageHealth(language.name, "missing", message=missing.cause)
    if not language.hello:
        return LanguageHealth(language.name, "untested", version, "it has no `hello` program")
    solution = Solution("hello", Source(_hello_path(language, folder), language.name))
    examiner = Examiner(session, Problem("doctor", solutions=(solution,)))
    result = examiner.attempt(solution, _DOUBLING, None).result
    if result.verdict is Verdict.AC:
        return LanguageHealth(language.name, "works", version)
    message = f"{result.verdict}: {result.message}\n{result.stderr}".strip()
    return LanguageHealth(language.name, "broken", version, message)
