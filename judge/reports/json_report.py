"""Reports as JSON. A later release reads every earlier format."""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any

from judge.content import TextFile
from judge.errors import JudgeError, Place
from judge.model.report import Report
from judge.model.result import Result
from judge.model.scoring import TOTAL
from judge.reports.codec import decoder, encode

FORMAT = 1
_dump = json.JSONEncoder(allow_nan=False).encode
_ALWAYS = {"part", "cpu_ms", "wall_ms", "memory_kib", "output", "message"}


def document(kind: str, ok: bool, fields: dict[str, Any]) -> str:
    """Each item of a long list has a line of its own, which is compact and greps well."""
    members = []
    whole: dict[str, Any] = {"format": FORMAT, "kind": kind, "ok": ok, **fields}
    for name, value in whole.items():
        if value and isinstance(value, list):
            text = "[\n  " + ",\n  ".join(map(_dump, value)) + "\n ]"
        else:
            text = _dump(value)
        members.append(f' "{name}": {text}')
    return "{\n" + ",\n".join(members) + "\n}\n"


def encode_result(result: Result) -> dict[str, Any]:
    fields: dict[str, Any] = encode(result)
    return {k: v for k, v in fields.items() if k in _ALWAYS or v not in (None, "", [])}


def run_json(report: Report) -> str:
    solutions = [
        {"problem": one.problem, "solution": one.solution, "ok": one.ok}
        | ({"score": one.scores[TOTAL].points} if one.scores else {})
        for one in report.solutions
    ]
    fields = {
        "solutions": solutions,
        "results": list(map(encode_result, report.results)),
        "warnings": list(report.warnings),
        "errors": list(report.errors),
        "stopped": report.stopped,
        "seconds": report.seconds,
        "shard": encode(report.shard),
        "changes": encode(report.changes),
        "problems": encode(report.problems),
    }
    return document("run", report.ok, fields)


def read_run(path: Path) -> Report:
    place = Place(path)
    try:
        data = json.loads(TextFile(path).read(), parse_constant=_refuse_constant)
        version = data.get("format") if isinstance(data, dict) else None
        if type(version) is not int or version < 1:
            raise JudgeError("it is not one of the judge's reports", place)
        if version > FORMAT:
            cause = f"it is in format {version}, from a newer judge; this one reads up to {FORMAT}"
            raise JudgeError(cause, place, "Upgrade the judge.")
        if data.get("kind", "run") != "run":
            raise JudgeError(f"it is a report of `judge {data['kind']}`, not of a run", place)
        report: Report = decoder(Report)(data)
        _check_references(report)
        _ = report.solutions  # Scoring follows names too.
    except (ValueError, LookupError, RecursionError) as error:
        raise JudgeError(f"the report is corrupt: {error}", place) from None
    return report


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a number")


def _check_references(report: Report) -> None:
    cases = {(one.name, case.name) for one in report.problems for case in one.cases}
    solutions = {(one.name, own.name) for one in report.problems for own in one.solutions}
    for result in report.results:
        if (result.problem, result.case) not in cases or result.key[:2] not in solutions:
            raise ValueError(f"the result of {result.solution} on {result.case} belongs nowhere")
