"""Notes for a report on how the solutions were run."""

from __future__ import annotations

from collections import defaultdict

from judge.errors import JudgeError
from judge.execution.reuse import ResultCache
from judge.judging.session import Session
from judge.planning.selection import Selection

_CONVERTED = "Converted to UTF-8 from a guessed encoding, which may change letters outside ASCII"


def python_notes(session: Session, selection: Selection) -> list[str]:
    """Say which Python a package's submissions get, since contests differ in that."""
    sources = (solution.source for solution in selection.solutions if selection.read_only_folder)
    source = next((source for source in sources if source.language == "python"), None)
    if source is None:
        return []
    try:
        toolchain = session.builder.toolchain_of(source)
        version, tool = toolchain.version, toolchain.tools.get("interpreter", "")
    except JudgeError:  # The submissions are skipped, which says why.
        return []
    note = f"Python submissions run on {' '.join(version.split()[:2])} ({tool})."
    if "pypy" in tool:
        return [note]
    return [
        f"{note} Only those with pypy in their #! line get PyPy; languages.yaml can change that."
    ]


def build_notes(session: Session, selection: Selection) -> list[str]:
    """Say which solutions were built in another way than their language usually is."""
    builder, names = session.builder, defaultdict(list)
    for solution in selection.solutions:
        if standard := builder.older_standards.get(solution.source.path):
            names[f"Built with {standard}, because newer standards refuse it"].append(solution.name)
        if solution.source.path in builder.converted:
            names[_CONVERTED].append(solution.name)
    return [f"{note}: {', '.join(alike)}." for note, alike in names.items()]


def reuse_notes(cache: ResultCache, selection: Selection) -> list[str]:
    """Say which programs `--reuse` can never skip, and why."""
    names = {tool: tool.path.name for tool in selection.problem.tools()} if cache.reuses else {}
    names |= {one.source: one.name for one in selection.solutions if cache.reuses}
    known = cache.fingerprints.by_source
    return [
        f"{name} is always run again, because {known[source].dependencies.doubt}."
        for source, name in names.items()
        if source in known and known[source].dependencies.doubt
    ]
