"""A package's submissions, and what their folders and submissions.yaml declare of them."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from judge.documents import fields
from judge.documents.fields import NUMBER, TEXT
from judge.documents.nodes import Mapping as MappingNode
from judge.documents.nodes import Node
from judge.errors import suggest
from judge.formats.icpc.folder import Package
from judge.formats.icpc.metadata import Metadata
from judge.formats.icpc.programs import Programs
from judge.formats.loaded import IntendedAs
from judge.languages.entry_points import looks_like_code
from judge.model.problem import Bound, Case, Solution
from judge.model.scoring import TOTAL, Group
from judge.model.verdict import Expectation, Verdict

# The format knows four verdicts.
_MEANS = {
    "AC": (Verdict.AC,),
    "WA": (Verdict.WA,),
    "TLE": (Verdict.TLE,),
    "RTE": (Verdict.RE, Verdict.MLE, Verdict.OLE),
}
_ANY = tuple(_MEANS)
_FOLDERS: dict[str, dict[str, Any]] = {
    "accepted": {"permitted": ("AC",)},
    "wrong_answer": {"permitted": ("AC", "WA"), "required": ("WA",)},
    "time_limit_exceeded": {"permitted": ("AC", "TLE"), "required": ("TLE",)},
    "run_time_error": {"permitted": ("AC", "RTE"), "required": ("RTE",)},
    "rejected": {"required": ("WA", "TLE", "RTE")},
    "brute_force": {"permitted": ("AC", "TLE", "RTE"), "required": ("TLE", "RTE")},
}
_LEGACY_FOLDERS: dict[str, dict[str, Any]] = {
    "accepted": _FOLDERS["accepted"],
    "wrong_answer": _FOLDERS["wrong_answer"] | {"use_for_time_limit": "false"},
    "time_limit_exceeded": {"permitted": ("AC", "WA", "TLE"), "required": ("TLE",)},
    "run_time_error": {"required": ("RTE",)},
    "partially_accepted": {},
}
_VERDICTS = fields.one_or_more(fields.choice(*_MEANS))
_RULE = {
    "permitted": _VERDICTS,
    "required": _VERDICTS,
    "score": fields.one_or_more(NUMBER),
    "message": TEXT,
    "use_for_time_limit": fields.choice("true", "false", "lower", "upper"),
}
_DESCRIPTIVE = ("authors", "model_solution")


def glob_matches(pattern: str, path: str) -> bool:
    """Match a path against one of the format's globs.

    `*` stays within a name, braces expand, and a match on a folder matches all in it.
    """
    if braces := re.search(r"\{([^{}]*)\}", pattern):
        before, after = pattern[: braces.start()], pattern[braces.end() :]
        return any(glob_matches(before + one.strip() + after, path) for one in braces[1].split(","))
    return bool(
        re.fullmatch("[^/]*".join(map(re.escape, pattern.rstrip("/").split("*"))) + "(/.*)?", path)
    )


@dataclass
class Submissions:
    solutions: list[Solution] = field(default_factory=list)
    lower: list[Bound] = field(default_factory=list)
    upper: list[Bound] = field(default_factory=list)


@dataclass(frozen=True)
class _Entry:
    values: Mapping[str, Any]
    scoped: Mapping[str, Mapping[str, Any]]  # By a glob of cases.


def read_submissions(
    package: Package,
    metadata: Metadata,
    programs: Programs,
    cases: Sequence[Case],
    groups: Sequence[Group],
) -> Submissions:
    entries = _entries(package, cases)
    found = Submissions()
    for folder in package.entries(package.root / "submissions"):
        if not folder.is_dir():
            if programs.language_code({folder.name: folder}):
                package.miss(
                    folder, "it belongs in a folder such as accepted/", IntendedAs.SOLUTION
                )
            continue
        if package.legacy and folder.name not in _LEGACY_FOLDERS:
            package.miss(folder, "the legacy format has no such folder", IntendedAs.SOLUTION)
            continue
        for path in package.entries(folder):
            name = f"{folder.name}/{path.name}"
            own = [entry for pattern, entry in entries.items() if glob_matches(pattern, name)]
            merged = {key: value for entry in own for key, value in entry.values.items()}
            if "language" not in merged and not programs.language_code(package.files(path)):
                missed = IntendedAs.SOLUTION if path.is_dir() or looks_like_code(path) else None
                package.miss(path, "it is not source code in any known language", missed)
                continue
            solution = programs.submission(
                name, path, merged.get("entrypoint"), merged.get("language")
            )
            rules = list(_rules(own, cases, groups))
            if not rules:
                advice = suggest(folder.name, _FOLDERS)
                package.warn(path, f"nothing is declared for it, so any verdict passes. {advice}")
            expectations = [_expectation(values, scope, group) for values, scope, group in rules]
            if package.legacy and folder.name == "partially_accepted":
                expectations = [replace(expectations[0], partial=True)]
            if not groups and any(rule.score or rule.partial for rule in expectations):
                package.warn(path, "its declared score is not checked, since there are no scores")
            bounds = [(_bound_kind(values), scope) for values, scope, _ in rules]
            overrun = metadata.too_slow_factor if any(kind == "upper" for kind, _ in bounds) else 1
            anything = [_expectation({}, None, None)]
            solution = replace(
                solution,
                expectations=tuple(expectations or anything),
                exhaustive=True,
                overrun=overrun,
            )
            found.solutions.append(solution)
            found.lower += [Bound(name, scope) for kind, scope in bounds if kind == "lower"]
            found.upper += [Bound(name, scope) for kind, scope in bounds if kind == "upper"]
    return found


def _entries(package: Package, cases: Sequence[Case]) -> dict[str, _Entry]:
    defaults = _LEGACY_FOLDERS if package.legacy else _FOLDERS
    entries = {name: _Entry(values, {}) for name, values in defaults.items()}
    root = None if package.legacy else package.tree(package.root / "submissions/submissions.yaml")
    names = list(package.files(package.root / "submissions")) if root else []
    for pattern, node in fields.entries_of(root).items() if root else ():
        nested = {
            key: inner
            for key, inner in fields.entries_of(node).items()
            if isinstance(inner, MappingNode) and key not in _DESCRIPTIVE
        }
        _check_glob(package, node, pattern, names)
        for key, inner in nested.items():
            _check_glob(package, inner, key, [case.name for case in cases])
        shapes = _RULE | {"language": TEXT, "entrypoint": TEXT}
        values = package.settings(node, shapes, [*_DESCRIPTIVE, *nested])
        scoped = {key: package.settings(inner, _RULE) for key, inner in nested.items()}
        entries[pattern] = _Entry(defaults.get(pattern, {}) | values, scoped)
    return entries


def _check_glob(package: Package, node: Node, pattern: str, names: list[str]) -> None:
    if "**" in pattern or "[" in pattern:
        raise node.error(f"the format's globs have no ** and no [...], as in '{pattern}'")
    if not any(glob_matches(pattern, name) for name in names):
        package.warn(node.place, f"'{pattern}' matches nothing")


def _rules(
    entries: Sequence[_Entry], cases: Sequence[Case], groups: Sequence[Group]
) -> Iterator[tuple[Mapping[str, Any], frozenset[str] | None, str | None]]:
    """Each rule's values, its cases, and the group whose score it speaks of."""
    for entry in entries:
        yield entry.values, None, TOTAL if groups else None
        for pattern, values in entry.scoped.items():
            scope = frozenset(case.name for case in cases if glob_matches(pattern, case.name))
            matching = [group.name for group in groups if glob_matches(pattern, group.name)]
            outermost = [name for name in matching if name.rpartition("/")[0] not in matching]
            for group in outermost if "score" in values and outermost else [None]:
                yield values, scope, group


def _expectation(
    values: Mapping[str, Any], scope: frozenset[str] | None, group: str | None
) -> Expectation:
    def verdicts(names: Sequence[str]) -> tuple[Verdict, ...]:
        return tuple(verdict for name in names for verdict in _MEANS[name])

    permitted, required = set(values.get("permitted", _ANY)), values.get("required", ())
    if values.get("use_for_time_limit") == "lower":
        permitted.discard("TLE")
    if values.get("use_for_time_limit") == "upper":
        required = required or ("TLE",)
    score = values.get("score") if group else None
    return Expectation(
        permitted=verdicts(sorted(permitted)),
        required=verdicts(required),
        cases=scope,
        message=values.get("message"),
        score=(min(score), max(score)) if score else None,
        group=group if score else None,
    )


def _bound_kind(values: Mapping[str, Any]) -> str | None:
    if (use := values.get("use_for_time_limit", "true")) != "true":
        return str(use)
    if tuple(values.get("required", ())) == ("TLE",):
        return "upper"
    return None if "TLE" in values.get("permitted", _ANY) else "lower"
