"""A CodinGame contribution, as its API exports one."""

from __future__ import annotations

from msgspec import Struct

from judge.content import Bytes
from judge.formats.importers.draft import Draft, Sample, check_texts, one_line, slug

_ENGLISH = "2"


class _Titled(Struct, kw_only=True, rename="camel"):
    title: str | dict[str, str | None] | None = None  # Old ones have one for each language.

    @property
    def plain_title(self) -> str:
        titles = self.title if isinstance(self.title, dict) else {_ENGLISH: self.title}
        return one_line(titles.get(_ENGLISH, next(iter(titles.values()), "")) or "")


class _Test(_Titled):
    test_in: str
    test_out: str | None = None

    def __post_init__(self) -> None:
        check_texts(self.test_in, self.test_out)


class _Data(_Titled):
    test_cases: list[_Test]


class _Version(Struct):
    data: _Data


class CodinGameExport(_Titled):
    last_version: _Version

    def draft(self) -> Draft:
        data = self.last_version.data
        samples = [
            Sample(
                slug(test.plain_title) or f"test-{number}",
                Bytes(test.test_in.encode()),
                None if test.test_out is None else Bytes(test.test_out.encode()),
            )
            for number, test in enumerate(data.test_cases, start=1)
        ]
        return Draft(self.plain_title or data.plain_title, samples)
