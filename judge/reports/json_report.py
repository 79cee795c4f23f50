"""Reports as JSON. A later release reads every earlier format."""

from __future__ import annotations

import json
from dataclasses import replace
from pathlib import Path
from typing import Any

from judge.content import TextFile
from judge.errors import JudgeError, Place
from judge.model.gaps import gaps_of
from judge.model.report import Report
from judge.model.result import Reason, Result
from judge.model.scoring import TOTAL
from judge.model.verdict import Verdict
from judge.reports.codec import decoder, encode

FORMAT = 1
_dump = json.JSONEncoder(allow_nan=False).encode
_ALWAYS = {"part", "cpu_ms", "wall_ms", "memory_kib", "output", "message"}
_OLD_SKIPS = {
    "its settings": Reason.SETTINGS,
    "it does not define": Reason.NO_FUNCTION,
    "it kept timing out": Reason.GAVE_UP,
}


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
    return {k: v for k, v in fields.items() if k in _ALWAYS or not _is_empty(v)}


def _is_empty(value: object) -> bool:
    return value is False or value in (None, "", [])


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
        "not_checked": list(map(str, gaps_of(report))),
        "not_run": encode(report.not_run),
        "ignored": list(report.ignored),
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
        report: Report = decoder(Report)(data)
        _check_references(report)
        _ = report.solutions  # Scoring follows names too.
    except (ValueError, LookupError, RecursionError) as error:
        raise JudgeError(f"the report is corrupt: {error}", place) from None
    except MemoryError:
        raise JudgeError("it is too large to read in the memory that is free", place) from None
    return replace(report, results=tuple(map(_with_reason, report.results)))


def _with_reason(result: Result) -> Result:
    """The first release gave the reason for a SKIP only in the words of its message."""
    if result.verdict is not Verdict.SKIP or result.reason:
        return result
    reasons = (why for start, why in _OLD_SKIPS.items() if result.message.startswith(start))
    return replace(result, reason=next(reasons, Reason.NO_TOOLCHAIN))


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not a number")


def _check_references(report: Report) -> None:
    cases = {(one.name, case.name) for one in report.problems for case in one.cases}
    solutions = {(one.name, own.name) for one in report.problems for own in one.solutions}
    for result in report.results:
        if (result.problem, result.case) not in cases or result.key[:2] not in solutions:
            raise ValueError(f"the result of {result.solution} on {result.case} belongs nowhere")
