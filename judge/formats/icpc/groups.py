"""How a scoring package's folders of cases add up to a score."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable
from dataclasses import replace

from judge.errors import JudgeError
from judge.formats.icpc.data import LEGACY_SCORING, SCORING, Folder
from judge.formats.icpc.folder import Package
from judge.model.problem import Case
from judge.model.scoring import TOTAL, Group, Member, ScorePolicy

_ACCEPTS = {
    "worst_error": "all",
    "no_errors": "all",
    "first_error": "all",
    "always_accept": "always",
}
_AGGREGATIONS = ("sum", "avg", "min", "max")
Scoring = tuple[list[Group], list[Case]]


def read_groups(package: Package, data: Folder, minimises: bool) -> Scoring:
    """The groups, and the cases with what each is worth."""
    folders = list(data.folders())
    # Packages from the time of the draft keep the legacy keys.
    if package.legacy or any(LEGACY_SCORING.keys() & folder.own.keys() for folder in folders):
        cases = [replace(case, score_policy=ScorePolicy("any")) for case in data.cases()]
        _note_unused(package, folders, SCORING, "other groups have the legacy format's keys")
        return [] if has_custom_grader(data) else graded_groups(data, minimises), cases
    if any("static_validation_score" in folder.own for folder in folders):
        return [], list(data.cases())
    return _groups(package, data)


def has_custom_grader(data: Folder) -> bool:
    return any(folder.own.get("grading") == "custom" for folder in data.folders())


def graded_groups(data: Folder, minimises: bool) -> list[Group]:
    """Give every folder as the legacy format's default grader sees it."""
    return [_legacy_group(folder, minimises) for folder in data.folders()]


def note_unused_scores(package: Package, data: Folder) -> None:
    """Note the settings of a pass-fail problem that only a scoring problem can have."""
    keys = (
        "accept_score",
        "reject_score",
        "range",
        "max_score",
        "score_aggregation",
        "require_pass",
    )
    _note_unused(package, data.folders(), keys, "problem.yaml does not say `type: scoring`")


def _note_unused(
    package: Package, folders: Iterable[Folder], keys: Collection[str], reason: str
) -> None:
    for folder in folders:
        if key := next((key for key in folder.own if key in keys), None):
            what = f"'{key}' is not used, because {reason}"
            package.doubt(folder.place, what, "Correct that, or remove the key.")


def _legacy_group(folder: Folder, minimises: bool) -> Group:
    settings = folder.inherited
    flags = () if settings.get("grading") == "custom" else settings.get("grader_flags", ())
    if strange := set(flags) - {
        *_ACCEPTS,
        *_AGGREGATIONS,
        "ignore_sample",
        "accept_if_any_accepted",
    }:
        raise JudgeError(f"the default grader has no flag '{min(strange)}'", folder.place)
    try:
        low, high = map(float, settings.get("range", ("-inf", "inf")))
    except ValueError:
        raise JudgeError("'range' must be two numbers", folder.place) from None
    members = [Member(member.name, isinstance(member, Folder)) for member in folder.members]
    if "ignore_sample" in flags and not folder.name:
        members = [member for member in members if member.name != "sample"]
    mode = ["worst_error", *(flag for flag in flags if flag in _ACCEPTS)][-1]
    accepts = _ACCEPTS[mode]
    best = low if minimises else high
    return Group(
        name=folder.name or TOTAL,
        members=tuple(members),
        aggregation=["sum", *(flag for flag in flags if flag in _AGGREGATIONS)][-1],
        best=best if math.isfinite(best) else None,
        accept_score=settings.get("accept_score", 1),
        reject_score=settings.get("reject_score", 0),
        stops_at_reject=settings.get("on_reject", "break") == "break",
        accepts="any" if accepts == "all" and "accept_if_any_accepted" in flags else accepts,
        takes_first_error=mode == "first_error",
        least=low if math.isfinite(low) else None,
        most=high if math.isfinite(high) else None,
    )


def _groups(package: Package, data: Folder) -> Scoring:
    top = {member.name: member for member in data.members if isinstance(member, Folder)}
    if "secret" not in top:
        raise JudgeError("a scoring problem needs cases in data/secret", data.place)
    cases = list(top["sample"].cases()) if "sample" in top else []
    groups = [Group("sample", tuple(Member(case.name) for case in cases))]
    secret = top["secret"]
    inner = [
        member for member in secret.members if isinstance(member, Folder) and member.configured
    ]
    if inner and len(inner) < len(secret.members):
        raise JudgeError("data/secret holds groups or cases, not both", secret.place)
    scored = {folder.name for folder in (*inner, secret)}
    others = (folder for folder in data.folders() if folder.name not in scored)
    _note_unused(package, others, SCORING, "only data/secret and the groups in it have scores")
    for folder in (*inner, secret):
        is_secret = folder is secret
        best = folder.own.get("max_score", 100 if is_secret else None)
        aggregation = folder.own.get("score_aggregation", "sum" if is_secret else "pass-fail")
        if best is None and (
            aggregation == "pass-fail" or secret.own.get("max_score", 100) is not None
        ):
            raise JudgeError("this group needs a max_score", folder.place)
        requires = folder.own.get("require_pass", ())
        if unknown := set(requires) - {group.name for group in groups}:
            raise JudgeError(
                f"require_pass names '{min(unknown)}', which is no earlier group", folder.place
            )
        own = [] if is_secret and inner else list(folder.cases())
        each = None if best is None else best / len(own) if aggregation == "sum" and own else best
        worth = ScorePolicy(
            "forbidden"
            if aggregation == "pass-fail"
            else "unbounded"
            if each is None
            else "bounded",
            each,
        )
        cases += [replace(case, group=folder.name, score_policy=worth) for case in own]
        members = [Member(case.name) for case in own] or [
            Member(folder.name, True) for folder in inner
        ]
        groups.append(
            Group(
                folder.name,
                tuple(members),
                aggregation,
                best,
                each or 0,
                requires=requires,
                most=best,
            )
        )
    whole = groups[-1]
    if (
        whole.aggregation == "sum"
        and whole.best is not None
        and sum(g.best or 0 for g in groups[1:-1]) > whole.best
    ):
        raise JudgeError("its groups' scores add up to more than its max_score", secret.place)
    return [*groups, Group(TOTAL, (Member("secret", True),), "sum", whole.best)], cases
