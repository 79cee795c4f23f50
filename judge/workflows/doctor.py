"""`judge doctor`: judge a tiny program in each language, the way any solution would be."""

from __future__ import annotations

from judge.building.table import Languages
from judge.building.toolchain import MissingToolchain
from judge.execution.executor import Executor
from judge.execution.threads import in_parallel
from judge.judging.session import TOOL_POLICY, Session
from judge.judging.toolchain_check import hello_job
from judge.model.health import Guard, Health, LanguageHealth
from judge.model.verdict import Verdict
from judge.programs.language import Language
from judge.sandbox.guards import GUARDS, ISOLATION_GUARDS, unenforced_in_isolation


def examine(session: Session, languages: Languages) -> Health:
    found: dict[str, LanguageHealth] = {}

    def try_one(language: Language) -> None:
        found[language.name] = _try(session, language)
        session.observer.progress("trying languages", len(found), len(languages.by_name))

    in_parallel(session, try_one, languages.by_name.values())
    with session.pool.sandbox(TOOL_POLICY) as sandbox:
        unenforced = sandbox.unenforced()
    guards = tuple(Guard(text, name not in unenforced) for name, text in GUARDS.items())
    lacking = unenforced_in_isolation(session.pool)
    isolation = tuple(Guard(text, name not in lacking) for name, text in ISOLATION_GUARDS.items())
    return Health(tuple(found[name] for name in languages.by_name), guards, isolation)


def _try(session: Session, language: Language) -> LanguageHealth:
    try:
        version = session.builder.toolchain(language).version
    except MissingToolchain as missing:
        return LanguageHealth(language.name, "missing", message=missing.cause)
    if not language.hello:
        return LanguageHealth(language.name, "untested", version, "it has no `hello` program")
    result = Executor(session).run(hello_job(session, language)).outcome
    if result.verdict is Verdict.AC:
        return LanguageHealth(language.name, "works", version)
    message = f"{result.verdict}: {result.message}\n{result.stderr}".strip()
    return LanguageHealth(language.name, "broken", version, message)
