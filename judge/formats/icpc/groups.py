"""How a scoring package's folders of cases add up to a score."""

from __future__ import annotations

import math
from dataclasses import replace

from judge.errors import JudgeError
from judge.formats.icpc.data import LEGACY_SCORING, Folder
from judge.formats.icpc.folder import Package
from judge.model.problem import Case
from judge.model.scoring import TOTAL, Group, Member, ScorePolicy

_ACCEPTS = {"worst_error": "all", "first_error": "all", "always_accept": "always"}
_AGGREGATIONS = ("sum", "avg", "min", "max")
Scoring = tuple[list[Group], list[Case]]


def read_groups(package: Package, data: Folder, minimises: bool) -> Scoring:
    """The groups, and the cases with what each is worth."""
    folders = list(data.folders())
    # Packages from the time of the draft keep the legacy keys.
    if package.legacy or any(LEGACY_SCORING.keys() & folder.own.keys() for folder in folders):
        cases = [replace(case, score_policy=ScorePolicy("any")) for case in data.cases()]
        if custom := next((f for f in folders if f.inherited.get("grading") == "custom"), None):
            package.warn(custom.place, "custom graders are not supported, so there are no scores")
            return [], cases
        return [_legacy_group(folder, minimises) for folder in folders], cases
    return _groups(package, data)


def _legacy_group(folder: Folder, minimises: bool) -> Group:
    settings = folder.inherited
    flags = settings.get("grader_flags", ())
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
    accepts = ["all", *(_ACCEPTS[flag] for flag in flags if flag in _ACCEPTS)][-1]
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
        if "static_validation_score" in folder.own:
            package.warn(folder.place, "static validation is not supported, so there are no scores")
            return [], list(data.cases())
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
        members = [Member(case.name) for case in own] or [Member(one.name, True) for one in inner]
        groups.append(
            Group(folder.name, tuple(members), aggregation, best, each or 0, requires=requires)
        )
    whole = groups[-1]
    if (
        whole.aggregation == "sum"
        and whole.best is not None
        and sum(g.best or 0 for g in groups[1:-1]) > whole.best
    ):
        raise JudgeError("its groups' scores add up to more than its max_score", secret.place)
    return [*groups, Group(TOTAL, (Member("secret", True),), "sum", whole.best)], cases
