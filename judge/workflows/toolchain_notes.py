"""Saying which Python a package's submissions get, since contests differ in that."""

from __future__ import annotations

from judge.errors import JudgeError
from judge.judging.session import Session
from judge.model.problem import Problem


def python_notes(session: Session, problem: Problem) -> list[str]:
    sources = (solution.source for solution in problem.solutions if problem.read_only_folder)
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
