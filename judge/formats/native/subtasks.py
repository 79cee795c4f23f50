"""A YAML problem's `subtasks:`, as the groups that packages have too."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from judge.errors import suggest
from judge.model.problem import Case, matches
from judge.model.scoring import TOTAL, Group, Member, ScorePolicy
from judge.yaml_io.fields import Record


def with_subtasks(
    subtasks: Mapping[str, Record], cases: Sequence[Case]
) -> tuple[tuple[Group, ...], tuple[Case, ...]]:
    """Make the groups, and put each case in its group.

    A case may be in several subtasks. The first one that takes scores sets what its checker may
    give.
    """
    groups: dict[str, Group] = {}
    owners: dict[str, str] = {}
    worths: dict[str, float] = {}
    for name, entry in subtasks.items():
        if "score" not in entry or name == TOTAL:
            raise entry.node.error(f"a subtask needs a `score`, and a name other than '{TOTAL}'")
        for required in entry.get("requires", ()):
            if required not in groups:
                cause = f"'{required}' is not an earlier subtask"
                raise entry.nodes["requires"].error(cause, suggest(required, groups))
        patterns = entry.get("cases", (f"{name}/*",))
        for pattern in patterns:
            if not any(matches(case.name, pattern) for case in cases):
                raise entry.node.error(f"no case matches '{pattern}', in the subtask '{name}'")
        names = [case.name for case in cases if any(matches(case.name, p) for p in patterns)]
        aggregation, best = entry.get("aggregation", "pass-fail"), entry["score"]
        each = best / len(names) if aggregation == "sum" else best
        if aggregation != "pass-fail" and each > 0:
            worths = dict.fromkeys(names, each) | worths
        members = tuple(Member(case, scale=each / worths.get(case, 1)) for case in names)
        groups[name] = Group(
            name, members, aggregation, best, each, requires=entry.get("requires", ())
        )
        owners = dict.fromkeys(names, name) | owners
    best = sum(group.best or 0 for group in groups.values())
    total = Group(TOTAL, tuple(Member(name, True) for name in groups), "sum", best)
    placed = (
        replace(
            case,
            group=owners.get(case.name),
            score_policy=ScorePolicy("bounded", worths[case.name])
            if case.name in worths
            else ScorePolicy(),
        )
        for case in cases
    )
    return (*groups.values(), total), tuple(placed)
