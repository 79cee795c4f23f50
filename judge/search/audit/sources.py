"""The files that hold a solution's code, and the changes to each."""

from __future__ import annotations

import re
import time
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from judge.building.toolchain import SUPPORT
from judge.content import decode
from judge.execution.fingerprints import Fingerprints
from judge.files import user_cache
from judge.judging.session import Session
from judge.model.problem import Solution
from judge.names.folders import is_installed
from judge.search.audit.subject import Subject
from judge.search.mutants.change import Change
from judge.search.mutants.operators import TooLarge, changes_in
from judge.search.mutants.syntax import GRAMMARS, Syntax

_LEAST_SECONDS = 10  # To find the changes, however short the audit is.

_C_FAMILY = {"c", "cpp"}
_HEADERS = {".h", ".hh", ".hpp", ".hxx", ".inc", ".inl", ".ipp", ".tpp"}


class CodeFiles(NamedTuple):
    own_language: list[Path]  # The main file is first.
    other_language: list[Path]


def used_files(session: Session, subject: Subject, solution: Solution) -> set[Path]:
    """Find the user's files that a program is built from, loads or names."""
    case, policy = subject.quickest.case, subject.plan.rules.policy
    return set(Fingerprints(session).of_solution(solution, case, policy).manifest.files)


def code_files(session: Session, subject: Subject, used: Iterable[Path]) -> CodeFiles:
    """Pick out the code. Installed libraries are not the solution's own."""
    manifest = session.languages.manifest(subject.solution.source)
    main, known = manifest.entry.resolve(), {path.resolve() for path in manifest.helpers}
    same = _C_FAMILY if subject.grammar in _C_FAMILY else {subject.grammar}
    files = CodeFiles([main], [])
    for path in sorted({path.resolve() for path in used if path.is_file()} - {main}):
        is_the_judges = any(map(path.is_relative_to, (session.state, user_cache(), SUPPORT)))
        own_parts = set(path.parts) - set(main.parts)
        is_library = is_installed(own_parts) or "vendor" in own_parts
        if is_library or (is_the_judges and path not in known and path not in manifest.sources):
            continue
        language = session.languages.of_file(path)
        is_header = same is _C_FAMILY and (path in known or path.suffix in _HEADERS)
        if is_header or (language and GRAMMARS.get(language.family) in same):
            files.own_language.append(path)
        elif language:
            files.other_language.append(path)
    return files


def changes_by_file(
    subject: Subject, texts: Mapping[Path, bytes], seconds: float
) -> dict[Path, list[Change]]:
    """Find each file's changes. A file that is too large for that is left out."""
    words = {path: set(re.findall(r"\w+", decode(text))) for path, text in texts.items()}
    changes, deadline = {}, time.monotonic() + max(seconds, _LEAST_SECONDS)
    for path, text in texts.items():
        others = (words[path] & words[other] for other in texts if other != path)
        entries = set(subject.solution.functions).union(*others)
        try:
            changes[path] = changes_in(Syntax(subject.grammar, text), entries, deadline)
        except TooLarge:
            continue
    return changes
