"""What the rounds of a search really checked."""

from __future__ import annotations

import threading
from collections import Counter
from collections.abc import Iterator

from judge.formats.loaded import IntendedAs
from judge.model.account import SHORTFALLS
from judge.model.gaps import Gap, counted_gap
from judge.model.result import Caveat, Result, uncompared
from judge.model.verdict import Verdict
from judge.planning.selection import Selection
from judge.reports.assess import rows_of
from judge.reports.doubts import doubt_warnings
from judge.workflows.trial import Trial


class Coverage:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._runs: Counter[str] = Counter()
        self._skipped: Counter[str] = Counter()
        self._uncompared: Counter[str] = Counter()
        self._doubted: dict[tuple[str, bool], Result] = {}
        self._answers: set[tuple[str, ...]] = set()

    def note(self, trial: Trial) -> None:
        with self._lock:
            for result in trial.results:
                counter = self._skipped if result.verdict is Verdict.SKIP else self._runs
                counter[result.solution] += 1
                if result.is_suspect:
                    self._doubted.setdefault((result.solution, bool(result.doubt)), result)
            alone = filter(None, map(uncompared, rows_of(trial.results)))
            self._uncompared.update(result.solution for result in alone)
            if len(self._answers) < 2:
                self._answers.add(tuple(result.digest for result in trial.results))

    @property
    def has_one_answer(self) -> bool:
        return len(self._answers) == 1 and any(next(iter(self._answers)))

    def doubts(self, selection: Selection) -> Iterator[str]:
        return doubt_warnings(selection.solutions, self._doubted.values(), several_cases=True)

    def gaps(self, chosen: Selection) -> list[Gap]:
        absent = tuple(one.name for one in chosen.solutions if one.name not in self._runs)
        skipped = Counter({name: n for name, n in self._skipped.items() if name not in absent})
        alone = self._uncompared
        ignored = tuple(
            one.path.name for one in chosen.ignored if one.intended_as is IntendedAs.SOLUTION
        )
        gaps = [
            counted_gap(None, len(absent), "solution", "left out", absent, label="left out"),
            counted_gap(None, skipped.total(), "run", "skipped", tuple(skipped), label="skipped"),
            counted_gap(
                None,
                alone.total(),
                "run",
                SHORTFALLS[Caveat.UNCOMPARED].fate,
                tuple(alone),
                label="not compared",
            ),
            counted_gap(None, len(ignored), "item", "ignored", ignored, label="ignored"),
        ]
        return [gap for gap in gaps if gap.number]
