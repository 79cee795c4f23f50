"""Reports as JSON. A later release reads every earlier format."""

from __future__ import annotations

import json
from typing import Any

from judge.model.report import Report
from judge.model.result import Result
from judge.reports.codec import encode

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
        {"problem": one.problem, "solution": one.solution, "ok": one.ok} for one in report.solutions
    ]
    fields = {
        "solutions": solutions,
        "results": list(map(encode_result, report.results)),
        "warnings": list(report.warnings),
        "errors": list(report.errors),
        "stopped": report.stopped,
        "seconds": report.seconds,
        "problems": encode(report.problems),
    }
    return document("run", report.ok, fields)
