"""What each kind of report can be rendered as."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from judge.model.report import Report
from judge.reports import markdown
from judge.reports.blocks import Block
from judge.reports.json_report import run_json
from judge.reports.run_view import run_blocks

RUN_EXTENSIONS = (".json", ".md", ".csv", ".xml")


@dataclass(frozen=True)
class Renderings:
    blocks: Callable[[int], list[Block]]  # For a width.
    others: Mapping[str, Callable[[], str]]  # By extension.

    def as_file(self, extension: str) -> str:
        if extension == ".md":
            return markdown.render(self.blocks(markdown.WIDTH))
        return self.others[extension]()


def of_run(report: Report, everything: bool = False) -> Renderings:
    def as_csv() -> str:
        from judge.reports.spreadsheet import results_csv

        return results_csv(report)

    def as_junit() -> str:
        from judge.reports.junit import junit_xml

        return junit_xml(report)

    others = {".json": lambda: run_json(report), ".csv": as_csv, ".xml": as_junit}
    return Renderings(lambda width: run_blocks(report, width, everything), others)
