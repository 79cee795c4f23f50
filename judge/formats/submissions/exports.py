"""The names that course systems give to the files and folders in an export."""

from __future__ import annotations

import re
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from judge.content import TextFile
from judge.errors import JudgeError

GRADESCOPE_LIST = "submission_metadata.yml"
_MOODLE = re.compile(r"(?P<author>.+?)(?:_(?P<id>\d+))?_+assignsubmission_[a-z]+_?(?P<file>.*)")
_BLACKBOARD = re.compile(
    r".*_(?P<author>[^_]+)_attempt_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<file>.+)|\.txt)"
)
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ - (?P<author>.+?) ?- (?P<time>(?:(?! - ).)*\d{4}.*?)(?: - (?P<file>.+))?"
)
_CANVAS = re.compile(
    r"(?P<author>[^\W\d][^ ]*?)(?P<late>_LATE|_late)?_(?P<id>\d{2,})"
    r"_(?:\d{3,}_(?P<file>.+)|(?:text|link)\.html)"
)
# Canvas turns Main.java into Main-1.java.
_RESUBMITTED = re.compile(r"(?<=\w\w)-\d{1,2}(?=\.\w+$)")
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
        text = re.sub(r" (\d{3} [AP]M)$", r" 0\1", self.attempt)
        for layout in _TIME_FORMATS:
            try:
                return datetime.strptime(text, layout)
            except ValueError:
                continue
        return None


def exported(name: str) -> Exported | None:
    """Read a name from Moodle, Blackboard, Brightspace or Canvas."""
    for pattern in (_MOODLE, _BLACKBOARD, _BRIGHTSPACE, _CANVAS):
        if found := pattern.fullmatch(name):
            fields = {key: value or "" for key, value in found.groupdict().items()}
            file = _RESUBMITTED.sub("", fields["file"]) if pattern is _CANVAS else fields["file"]
            return Exported(
                fields["author"].strip(" _") or name,
                fields.get("id", ""),
                file,
                fields.get("time", ""),
                bool(fields.get("late")),
            )
    return None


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
