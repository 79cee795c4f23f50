"""The names that course systems give to the files and folders in an export."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import datetime
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from judge.content import TextFile
from judge.errors import JudgeError

GRADESCOPE_LIST = "submission_metadata.yml"
_MOODLE = re.compile(r"(?P<author>.+?)(?:_(?P<id>\d+))?_+assignsubmission_[a-z]+_?(?P<file>.*)")
_BLACKBOARD = re.compile(
    r"(?P<author>.*_.+?)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<author>.+?) ?- (?P<time>(?=\w+\.? \d|\d)(?:(?! - ).)*\d{4}.*?)"
    r"(?: - (?P<file>.+))?"
)
_CANVAS_QUIZ = re.compile(r"(?P<author>\D*)(?P<id>\d+)_question_\d+_\d+_(?P<file>.+)")
_CANVAS_LAYOUT = (
    r"(?:(?P<author>[^\W\d_][^ ]*?)(?P<late>_LATE|_late)?_|_?(?=\d{4}))(?P<id>\d+)"
    r"_(?:(?P<upload>%s)_(?P<file>.+)|(?:text|link)\.html)"
)
_CANVAS = re.compile(_CANVAS_LAYOUT % r"\d{3,}")
_NEW_CANVAS = re.compile(
    _CANVAS_LAYOUT % r"\d+"
)  # A new server's first uploads have short numbers.
# Canvas turns Main.java into Main-1.java.
_RESUBMITTED = re.compile(r"(?<=\w)-\d{1,2}(?=\.\w+$)")
_TIME_FORMATS = ("%Y-%m-%d-%H-%M-%S", "%b %d, %Y %I%M %p", "%b %d, %Y %I-%M %p", "%d %B %Y %I%M %p")


class Exported(NamedTuple):
    """What the name of one file or folder says."""

    author: str
    identifier: str = ""
    file: str = ""  # The name that its author gave it.
    attempt: str = ""  # When it was sent, if the export may hold several attempts.
    is_late: bool = False

    @property
    def time(self) -> datetime | None:
        # Without a zero, 1159 PM could also be read as 1:159.
        text = re.sub(r" (\d{3} [AP]M)$", r" 0\1", self.attempt).replace("Sept ", "Sep ")
        for layout in _TIME_FORMATS:
            try:
                return datetime.strptime(text, layout)
            except ValueError:
                continue
        return None


def exported(name: str) -> Exported | None:
    """Read a name from Moodle, Blackboard, Brightspace or Canvas."""
    for pattern in (_MOODLE, _BLACKBOARD, _BRIGHTSPACE, _CANVAS_QUIZ, _CANVAS):
        if found := pattern.fullmatch(name):
            return _read(found)
    return None


def _read(found: re.Match[str]) -> Exported:
    fields = {key: value or "" for key, value in found.groupdict().items()}
    is_canvas = found.re in (_CANVAS, _NEW_CANVAS, _CANVAS_QUIZ)
    return Exported(
        fields["author"].strip(" _") or fields.get("id") or found.string,
        fields.get("id", ""),
        _RESUBMITTED.sub("", fields["file"]) if is_canvas else fields["file"],
        fields.get("time", ""),
        bool(fields.get("late")),
    )


def _with_short_numbers(names: Sequence[str]) -> dict[str, Exported]:
    """Read names such as ann_3_52_a.py, if their numbers can be those of authors and uploads."""
    found = list(filter(None, map(_NEW_CANVAS.fullmatch, names)))
    uploads = [one["upload"] for one in found if one["upload"]]
    authors, identifiers = ({one[field] for one in found} for field in ("author", "id"))
    pairs = {(one["author"], one["id"]) for one in found}
    fits = len(set(uploads)) == len(uploads) and len(pairs) == len(identifiers) and len(authors) > 1
    return {one.string: _read(one) for one in found} if fits else {}


def exported_among(names: Sequence[str]) -> dict[str, Exported]:
    """Read the names in one export. Some of what a name says shows only beside the others."""
    found = _with_short_numbers(names) | {name: one for name in names if (one := exported(name))}
    # Blackboard starts each name with the assignment's title. Both may have a _ in them.
    titled = {name: one for name, one in found.items() if _BLACKBOARD.fullmatch(name)}
    columns = zip(*(one.author.split("_")[:-1] for one in titled.values()), strict=False)
    title = "_".join(words[0] for words in takewhile(lambda words: len(set(words)) == 1, columns))
    found |= {
        n: one._replace(author=one.author.removeprefix(f"{title}_")) for n, one in titled.items()
    }
    # In lab_1_2041_a.py and lab_1_2042_a.py, it is the last number that tells authors apart.
    if len(found) > 1 and len({one[:2] for one in found.values()}) == 1:
        return {name: one for name, one in found.items() if not _CANVAS.fullmatch(name)}
    return found


def gradescope_authors(folder: Path) -> dict[str, Exported]:
    """Read who sent each of Gradescope's numbered folders. Without its list, nobody is known."""
    if not (folder / GRADESCOPE_LIST).is_file():
        return {}
    import yaml

    try:
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        listed = yaml.load(TextFile(folder / GRADESCOPE_LIST).read(), loader)
        teams = {name: entry[":submitters"] for name, entry in listed.items()}
        return {
            name: Exported(
                " & ".join(one[":name"] for one in team) or name,
                " ".join(one.get(":sid") or one.get(":email", "") for one in team),
            )
            for name, team in teams.items()
        }
    except (yaml.YAMLError, JudgeError, AttributeError, KeyError, TypeError):
        return {}
