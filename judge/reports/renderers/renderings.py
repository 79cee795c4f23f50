"""One report, ready to be rendered in any of its formats."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping

from judge.data_class import DataClass
from judge.reports.blocks import Block
from judge.reports.renderers import markdown

GRADE_SHEET = "grade sheet"  # A format that no extension chooses.


class Renderings(DataClass, frozen=True):
    blocks: Callable[[int], list[Block]]  # For a width.
    others: Mapping[str, Callable[[], Iterable[str]]]  # By extension. They give pieces of text.

    def as_file(self, extension: str) -> Iterable[str]:
        if extension == ".md" and extension not in self.others:
            return [markdown.render(self.blocks(markdown.WIDTH))]
        return self.others[extension]()
