"""A package's submissions, and what their folders, submissions.yaml and sources declare of them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from judge.content import RawFile, decode
from judge.errors import suggest
from judge.formats.icpc.data import Folder
from judge.formats.icpc.folder import Package, doubtful, unsupported
from judge.formats.icpc.groups import has_custom_grader
from judge.formats.icpc.metadata import Metadata
from judge.formats.icpc.programs import Programs
from judge.formats.listing import is_yaml
from judge.formats.loaded import IntendedAs
from judge.model.gaps import Gap
from judge.model.problem import Case, LimitBound, Solution
from judge.model.scoring import TOTAL, Group
from judge.model.verdict import Expectation, Verdict
from judge.names.folders import natural_key
from judge.programs.scan import looks_like_code
from judge.yaml_io import fields
from judge.yaml_io.fields import NUMBER, TEXT
from judge.yaml_io.nodes import Mapping as MappingNode
from judge.yaml_io.nodes import Node

# The format knows four verdicts.
MEANS = {
    "AC": (Verdict.AC,),
    "WA": (Verdict.WA,),
    "TLE": (Verdict.TLE,),
    "RTE": (Verdict.RE, Verdict.MLE, Verdict.OLE),
}
GRADES, RESULTS = "@EXPECTED_GRADES@", "@EXPECTED_RESULTS@"
_TAG = re.compile(f"({GRADES}|{RESULTS})[: \t]*([\\w \t,-]*)".encode(), re.IGNORECASE)
_GRADES = MEANS | {"MLE": (Verdict.MLE,)}
_RESULTS = {
    **dict.fromkeys(("ACCEPTED", "CORRECT"), MEANS["AC"]),
    **dict.fromkeys(("WRONG_ANSWER", "WRONG-ANSWER", "NO-OUTPUT"), MEANS["WA"]),
    **dict.fromkeys(("TIME_LIMIT_EXCEEDED", "TIMELIMIT"), MEANS["TLE"]),
    **dict.fromkeys(("RUN_TIME_ERROR", "RUN-ERROR"), MEANS["RTE"]),
    "OUTPUT-LIMIT": (Verdict.OLE,),
    "COMPILER-ERROR": (Verdict.CE,),
}


_ANY = tuple(MEANS)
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
_VERDICTS = fields.one_or_more(fields.choice(*MEANS))
_RULE = {
    "permitted": _VERDICTS,
    "required": _VERDICTS,
    "score": fields.one_or_more(NUMBER),
    "message": TEXT,
    "use_for_time_limit": fields.choice("true", "false", "lower", "upper"),
}
_DESCRIPTIVE = ("authors", "model_solution")
# A rule's values, its cases, and the group whose score it speaks of.
_Rule = tuple[Mapping[str, Any], frozenset[str] | None, str | None]


def glob_matches(pattern: str, path: str) -> bool:
    """Match a path against one of the format's globs.

    `*` stays within a name, braces expand, and a match on a folder matches all in it.
    """
    if braces := re.search(r"\{([^{}]*)\}", pattern):
        before, after = pattern[: braces.start()], pattern[braces.end() :]
        return any(
            glob_matches(before + choice.strip() + after, path) for choice in braces[1].split(",")
        )
    return bool(
        re.fullmatch("[^/]*".join(map(re.escape, pattern.rstrip("/").split("*"))) + "(/.*)?", path)
    )


@dataclass
class Submissions:
    solutions: list[Solution] = field(default_factory=list)
    lower: list[LimitBound] = field(default_factory=list)
    upper: list[LimitBound] = field(default_factory=list)


@dataclass(frozen=True)
class _Entry:
    values: Mapping[str, Any]
    scoped: Mapping[str, Mapping[str, Any]]  # By a glob of cases.


def read_submissions(
    package: Package,
    metadata: Metadata,
    programs: Programs,
    data: Folder,
    groups: Sequence[Group],
) -> Submissions:
    cases = list(data.cases())
    entries = _entries(package, cases)
    found = Submissions()
    for path in _candidates(package, programs):
        name, files = f"{path.parent.name}/{path.name}", package.files(path)
        own = [entry for pattern, entry in entries.items() if glob_matches(pattern, name)]
        merged = {key: value for entry in own for key, value in entry.values.items()}
        if "language" not in merged and not programs.language_code(files):
            missed = IntendedAs.SOLUTION if path.is_dir() or looks_like_code(path) else None
            package.miss(path, "it is not source code in any known language", missed)
            continue
        tags = _tags_in(files.values())
        if package.legacy and not own and RESULTS not in tags:
            reason = f"the legacy format has no folder {path.parent.name}"
            step = f"Rename the folder. {suggest(path.parent.name, _LEGACY_FOLDERS)}"
            package.miss(path, reason, IntendedAs.SOLUTION, step)
            continue
        solution = programs.submission(name, path, merged.get("entrypoint"), merged.get("language"))
        rules = list(_rules(own, cases, groups))
        expectations, gaps = _declared(package, path, rules, bool(groups))
        for tag, words in tags.items():
            try:
                expectations += _rules_of(tag, words, _secret_groups(data))
            except ValueError as error:
                gaps.append(doubtful(path, f"its {tag} is not checked: {error}", "Correct it."))
        if has_custom_grader(data):  # Only that can tell a group's verdict.
            expectations = [rule for rule in expectations if not rule.grade]
        if not (tags or gaps) and all(
            rule == _expectation({}, None, None) for rule in expectations
        ):
            step = f"Declare its verdicts. {suggest(path.parent.name, _FOLDERS)}"
            gaps.append(doubtful(path, "nothing is declared for it, so any verdict passes", step))
        bounds = [(_bound_kind(values), scope) for values, scope, _ in rules]
        overrun = metadata.too_slow_factor if any(kind == "upper" for kind, _ in bounds) else 1
        solution = replace(
            solution,
            expectations=tuple(expectations or [_expectation({}, None, None)]),
            exhaustive=True,
            overrun=overrun,
            gaps=(*solution.gaps, *gaps),
        )
        found.solutions.append(solution)
        found.lower += [LimitBound(name, scope) for kind, scope in bounds if kind == "lower"]
        found.upper += [LimitBound(name, scope) for kind, scope in bounds if kind == "upper"]
    return found


def _candidates(package: Package, programs: Programs) -> Iterator[Path]:
    for entry in package.entries(package.root / "submissions"):
        if entry.is_dir():
            yield from package.entries(entry)
        elif programs.language_code({entry.name: entry}):
            package.miss(entry, "it belongs in a folder such as accepted/", IntendedAs.SOLUTION)
        elif is_yaml(entry.name) and (package.legacy or entry.name != "submissions.yaml"):
            step = "Check its name, and problem_format_version in problem.yaml."
            reason = "this version of the format does not read it"
            package.miss(entry, reason, IntendedAs.SOLUTION, step)


def _declared(
    package: Package, path: Path, rules: Sequence[_Rule], has_scores: bool
) -> tuple[list[Expectation], list[Gap]]:
    """Give a submission's declarations, and a gap if a score among them cannot be checked."""
    expectations = [_expectation(*rule) for rule in rules]
    if package.legacy and path.parent.name == "partially_accepted":
        expectations = [replace(expectations[0], partial=True)]
    elif package.legacy and path.parent.name in ("wrong_answer", "time_limit_exceeded"):
        expectations = [replace(expectations[0], until_break=True)]
    is_lost = any("score" in values and not group for values, _, group in rules)
    if is_lost or (not has_scores and any(rule.partial for rule in expectations)):
        reason = "it is for no group that has one" if has_scores else "there are no scores"
        return expectations, [unsupported(path, f"its declared score is not checked: {reason}")]
    return expectations, []


def _secret_groups(data: Folder) -> list[str]:
    names = (folder.name for folder in data.folders())
    return sorted((name for name in names if name.rpartition("/")[0] == "secret"), key=natural_key)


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
        if pattern not in defaults:  # A project's template may redefine a folder that is empty.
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
        step = "Correct the pattern, or remove it."
        package.strays.append(doubtful(node.place, f"'{pattern}' matches nothing", step))


def _rules(
    entries: Sequence[_Entry], cases: Sequence[Case], groups: Sequence[Group]
) -> Iterator[_Rule]:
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
        return tuple(verdict for name in names for verdict in MEANS[name])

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


def _tags_in(files: Iterable[Path]) -> dict[str, list[str]]:
    """Find the words after each tag."""
    found = (tag for file in files for tag in _TAG.findall(RawFile(file).read()))
    return {
        decode(tag).upper(): re.findall(r"\w[\w-]*", decode(words).upper()) for tag, words in found
    }


def _rules_of(tag: str, words: Sequence[str], groups: Sequence[str]) -> list[Expectation]:
    """Read a tag, or raise ValueError. `groups` are the folders in data/secret."""
    known = _GRADES if tag == GRADES else _RESULTS
    if not words:
        raise ValueError("it names no verdict")
    if strange := [word for word in words if word not in known]:
        raise ValueError(f"'{strange[0]}' is not one of {', '.join(known)}")
    if tag == RESULTS:
        return [Expectation.declaring(tuple(verdict for word in words for verdict in known[word]))]
    if len(words) != len(groups):
        raise ValueError(
            f"it needs one verdict for each of the {len(groups)} groups in data/secret"
        )
    return [
        Expectation(group=group, grade=known[word])
        for group, word in zip(groups, words, strict=True)
    ]
