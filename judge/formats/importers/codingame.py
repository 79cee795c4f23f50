"""A CodinGame contribution, as its API exports one."""

from __future__ import annotations

from judge.formats.importers.draft import Draft, Sample, one_line, slug
from judge.formats.importers.json_values import Value

_ENGLISH = "2"


def read_codingame(export: Value) -> Draft:
    data = export.field("lastVersion").field("data")
    samples = [
        Sample(
            slug(_title(test)) or f"test-{number}",
            test.field("testIn").content(),
            test.field("testOut").optional_content(),
        )
        for number, test in enumerate(data.field("testCases").items(), start=1)
    ]
    return Draft(_title(export) or _title(data), samples)


def _title(holder: Value) -> str:
    title = holder.field("title")
    if isinstance(title.data, dict):  # Old ones have a title for each language, by number.
        title = title.field(_ENGLISH if _ENGLISH in title.data else next(iter(title.data), ""))
    return one_line(title.text(""))
