"""Reports as JSON. A later release reads every earlier format."""

from __future__ import annotations

import dataclasses
import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
from msgspec.structs import replace

from judge.assessment.assess import assess, in_order
from judge.assessment.report import ProblemResult, Report
from judge.content import TextFile
from judge.errors import JudgeError, Place
from judge.model.changes import Changes
from judge.model.gaps import GapKind, counted_gap
from judge.model.objective import Standing
from judge.model.result import Reason, Result
from judge.model.scoring import TOTAL
from judge.model.summary import RunSummary
from judge.model.verdict import Verdict
from judge.reports.views.gaps import gap_fields

FORMAT = 1
_dump = json.JSONEncoder(allow_nan=False).encode
_ALWAYS = (
    *("problem", "solution", "case", "part", "verdict", "cpu_ms", "wall_ms", "memory_kib"),
    *("output", "message", "basis", "reused"),
)
# The first release gave these reasons only in the words of a message.
_OLD_REASONS = {
    (Verdict.SKIP, "its settings"): Reason.SETTINGS,
    (Verdict.SKIP, "it does not define"): Reason.NO_FUNCTION,
    (Verdict.SKIP, "it kept timing out"): Reason.GAVE_UP,
    (Verdict.SKIP, ""): Reason.NO_TOOLCHAIN,
    (Verdict.RAN, "the run stopped before"): Reason.NOT_COMPARED,
}


def encode(value: object) -> Any:
    """Turn a part of a report into lists, dictionaries, strings and numbers."""
    return msgspec.to_builtins(value, order="deterministic")


def document(kind: str, ok: bool, fields: dict[str, Any]) -> Iterator[str]:
    """Write a report in pieces. Each item of a list or an iterator has a line of its own."""
    yield from _members({"format": FORMAT, "kind": kind, "ok": ok, **fields}, depth=1)
    yield "\n"


def _members(fields: dict[str, Any], depth: int) -> Iterator[str]:
    margin = "\n" + " " * depth
    for number, (name, value) in enumerate(fields.items()):
        yield f'{"," if number else "{"}{margin}"{name}": '
        if isinstance(value, list | tuple | Iterator):
            yield from _items(iter(value), depth + 1)
        else:
            yield _dump(value)
    yield margin[:-1] + "}"


def _items(values: Iterator[Any], depth: int) -> Iterator[str]:
    margin, lead = "\n" + " " * depth, "["
    for value in values:
        if isinstance(value, _LongObject):
            yield lead + margin
            yield from _members(value, depth + 1)
        else:
            yield lead + margin + _dump(value)
        lead = ","
    yield "[]" if lead == "[" else margin[:-1] + "]"


class _LongObject(dict[str, Any]):
    """An item of a list that is too long for one line."""


def _encode_problem(problem: ProblemResult) -> _LongObject:
    fields = encode(replace(problem.summary, notes=problem.notes, cases=()))
    return _LongObject(fields, cases=map(encode, problem.summary.cases))


def encode_result(result: Result, report: Report) -> dict[str, Any]:
    fields = {name: getattr(result, name) for name in _ALWAYS} | dict(msgspec.to_builtins(result))
    if result.problem in report.problems_with_objective:
        fields["score"] = result.score
    fields["explanation"] = report.explanations.get(result.key)
    return fields


def _encode_standing(standing: Standing) -> dict[str, Any]:
    return {"score": standing.total, "relative": standing.relative, "wins": standing.wins}


def _comparisons(problem: ProblemResult) -> Iterator[dict[str, Any]]:
    for (a, b), lead in problem.standings.leads.items() if problem.standings else ():
        yield {"problem": problem.summary.name, "a": a, "b": b, **encode(lead)}


def run_json(report: Report) -> Iterator[str]:
    run = report.run
    solutions = [
        {
            "problem": solution.problem,
            "solution": solution.solution,
            "ok": report.is_sure_of(solution),
        }
        | ({"score": solution.scores[TOTAL].points} if solution.scores else {})
        | (_encode_standing(problem.standings.of(solution.solution)) if problem.standings else {})
        for problem in report.problems
        for solution in problem.solutions
    ]
    fields = {
        "solutions": solutions,
        "comparisons": [
            comparison for problem in report.problems for comparison in _comparisons(problem)
        ],
        "results": (encode_result(result, report) for result in report.results),
        "warnings": report.warnings,
        "errors": report.errors,
        **gap_fields(report.gaps),
        "not_run": encode(run.not_run),
        "stopped": run.stopped,
        "seconds": run.seconds,
        "shard": encode(run.shard),
        "changes": encode(report.changes),
        # The other warnings, errors and notes follow from the results, so they are found again.
        "recorded": {
            "warnings": run.warnings,
            "errors": run.errors,
            "gaps": encode(run.gaps),
            "strict": run.strict,
            "reuse": run.reuse,
            "notes": {problem.name: problem.notes for problem in run.problems},
        },
        "problems": map(_encode_problem, report.problems),
    }
    return document("run", report.ok, fields)


def read_run(path: Path) -> Report:
    try:
        data = _read_document(path)
        recorded = msgspec.convert(data.get("recorded", {}), dict[str, Any])
        run = msgspec.convert(data | recorded, RunSummary)
        notes = msgspec.convert(recorded.get("notes", {}), dict[str, tuple[str, ...]])
        problems = (
            replace(problem, notes=notes.get(problem.name, problem.notes))
            for problem in run.problems
        )
        run = replace(run, problems=tuple(problems))
        # Earlier releases saved only the names of the files that they ignored.
        if ignored := msgspec.convert(data.get("ignored", []), list[str]):
            kind, number = GapKind.IGNORED_FILE, len(ignored)
            gap = counted_gap(kind, number, "item", "ignored", ignored, label="ignored")
            run = replace(run, gaps=(*run.gaps, gap))
        results = msgspec.convert(data["results"], list[Result])
        explanations = {
            result.key: msgspec.convert(fields["explanation"], str)
            for result, fields in zip(results, data["results"], strict=True)
            if fields.get("explanation")
        }
        changes = msgspec.convert(data.get("changes"), Changes | None)
        report = assess(run, in_order(run.problems, map(_with_reason, results)))
    except KeyError as error:
        raise JudgeError(f"the report is corrupt: it lacks {error}", Place(path)) from None
    except (ValueError, LookupError, RecursionError, msgspec.ValidationError) as error:
        raise JudgeError(f"the report is corrupt: {error}", Place(path)) from None
    except MemoryError:
        cause = "it is too large to read in the memory that is free"
        raise JudgeError(cause, Place(path)) from None
    return dataclasses.replace(report, changes=changes, explanations=explanations)


def _read_document(path: Path) -> dict[str, Any]:
    place = Place(path)
    if TextFile(path).head(100).lstrip()[:1] == b"[":  # It could be large, so do not parse it.
        raise JudgeError("it is not one of the judge's reports", place)
    data = json.loads(TextFile(path).read(), parse_constant=_refuse_constant)
    version = data.get("format") if isinstance(data, dict) else None
    if type(version) is not int or version < 1:
        raise JudgeError("it is not one of the judge's reports", place)
    if version > FORMAT:
        cause = f"it is in format {version}, from a newer judge; this one reads up to {FORMAT}"
        raise JudgeError(cause, place, "Upgrade the judge.")
    if data.get("kind", "run") != "run":
        raise JudgeError(f"it is a report of `judge {data['kind']}`, not of a run", place)
    return dict(data)


def _with_reason(result: Result) -> Result:
    for (verdict, start), reason in _OLD_REASONS.items():
        if result.verdict is verdict and not result.reason and result.message.startswith(start):
            return replace(result, reason=reason)
    return result


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a number")
