"""The names that course systems give to the files and folders in an export."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from judge.content import TextFile
from judge.discovery.submissions.entry_names import mentions, names_work, numbers_another_problem
from judge.errors import JudgeError
from judge.files import names_in
from judge.lazy_pattern import lazy_pattern

GRADESCOPE_LIST = "submission_metadata.yml"
_MOODLE = lazy_pattern(r"(?P<author>.+?)(?:_(?P<id>\d+))?_+assignsubmission_[a-z]+_?(?P<file>.*)")
_TIME = r"\d{4}(?:-\d\d){5}"
# The first time in a name is Blackboard's, since an author may write one in a file's name too.
_BLACKBOARD_NAME = r"(?P<author>.*?_.+?)_(?P<word>{})_(?P<time>{})(?:_(?P<file>.+)|\.txt)"
_BLACKBOARD = lazy_pattern(_BLACKBOARD_NAME.format("attempt", _TIME))
_TRANSLATED_BLACKBOARD = lazy_pattern(_BLACKBOARD_NAME.format(r"[^\d_]+", _TIME))
_VPL_AUTHOR = lazy_pattern(r"(?P<author>.+) (?P<id>\d+) \S*")  # The last word is the user name.
_VPL_PART = lazy_pattern(rf"{_TIME}(\.ceg)?")  # An attempt, or what VPL said about it.
_BRIGHTSPACE = lazy_pattern(
    r"(?P<id>\d+)-\d+ - (?P<author>.+?) ?- (?P<time>(?=\w+\.? \d|\d)(?:(?! - ).)*\d{4}.*?)"
    r"(?: - (?P<file>.+))?"
)
_CANVAS_QUIZ = lazy_pattern(r"(?P<author>\D*)(?P<id>\d+)_question_\d+_\d+_(?P<file>.+)")
_CANVAS_UPLOAD = r"(?:(?P<upload>\d+)_(?P<file>.+)|(?:text|link)\.html)"
_CANVAS = lazy_pattern(  # It writes the name of an author or a group in small letters.
    r"(?:(?P<author>\d*[^\W\d_A-Z][^ A-Z]*?|\d{1,3}(?=(?:_LATE)?_\d{3,}_\d{4,}_))"
    rf"(?P<late>_LATE|_late)?_|_?(?=\d{{4}}))(?P<id>\d+)_{_CANVAS_UPLOAD}"
)
_ANONYMOUS_CANVAS = lazy_pattern(
    rf"(?P<late>LATE_)?(?P<author>anon_(?P<id>[A-Za-z0-9]{{5}}))_{_CANVAS_UPLOAD}"
)
# Canvas turns Main.java into Main-1.java, and after many uploads it adds a UUID.
_RESUBMITTED = lazy_pattern(r"(?<=\w)-(?:\d{1,2}|[0-9a-f]{8}-[0-9a-f-]{27})(?=\.\w+$)")
_TIME_FORMATS = ("%Y-%m-%d-%H-%M-%S", "%b %d, %Y %I%M %p", "%b %d, %Y %I-%M %p", "%d %B %Y %I%M %p")


class Upload(NamedTuple):
    """What the name of one file or folder says."""

    author: str
    identifier: str = ""
    file: str = ""  # The name that its author gave it.
    attempt: str = ""  # When it was sent, if the export may hold several attempts.
    is_late: bool = False

    @property
    def rank(self) -> tuple[int, ...]:
        """Give its attempt's time or number, to sort by. It is empty if neither can be read."""
        # Without a zero, 1159 PM could also be read as 1:159.
        text = re.sub(r" (\d{3} [AP]M)$", r" 0\1", self.attempt).replace("Sept ", "Sep ")
        for time_format in _TIME_FORMATS:
            with suppress(ValueError):
                return datetime.strptime(text, time_format).timetuple()[:6]
        numbers = re.findall(r"\d+", text)
        return (int(numbers[0]),) if len(numbers) == 1 else ()


def upload_named(name: str, problems: Collection[str] = ()) -> Upload | None:
    """Read a name that can only be from a course system."""
    for pattern in (_MOODLE, _BLACKBOARD, _BRIGHTSPACE, _CANVAS_QUIZ, _ANONYMOUS_CANVAS):
        if found := pattern.fullmatch(name):
            return _read(found, problems)
    return None


def may_be_exported(name: str) -> bool:
    """Whether a name is like one from a course system, even if no other name confirms that."""
    if not re.search(r"[\d_]", name):  # Each pattern needs one, and is slow to compile.
        return False
    canvas = _CANVAS.fullmatch(name)
    return bool(upload_named(name) or (canvas and len(canvas["upload"] or "") >= 3))


def _read(found: re.Match[str], problems: Collection[str] = ()) -> Upload:
    fields = {key: value or "" for key, value in found.groupdict().items()}
    is_canvas = found.re.pattern in (
        _CANVAS.pattern,
        _CANVAS_QUIZ.pattern,
        _ANONYMOUS_CANVAS.pattern,
    )
    return Upload(
        fields["author"].strip(" _") or fields.get("id") or found.string,
        fields.get("id", ""),
        _as_uploaded(fields["file"], problems) if is_canvas else fields["file"],
        fields.get("time", ""),
        bool(fields.get("late")),
    )


def _as_uploaded(file: str, problems: Collection[str]) -> str:
    """Take off the number that Canvas added, unless it tells the problem, as in task-1.py."""
    shorter = _RESUBMITTED.sub("", file)

    def is_numbered_like(name: str, problem: str) -> bool:
        return mentions(name, problem) or numbers_another_problem(name, problem)

    is_needed = shorter != file and any(
        is_numbered_like(file, problem)
        and not is_numbered_like(shorter, problem)
        and (not problem.isdigit() or names_work(Path(shorter).stem))
        for problem in problems
    )
    return file if is_needed else shorter


def _from_translated_blackboard(names: Sequence[str]) -> dict[str, Upload]:
    """Read names with another word for "attempt". It may be a surname, unless all have it."""
    found = list(filter(None, map(_TRANSLATED_BLACKBOARD.fullmatch, names)))
    has_receipt = any(match["file"] is None for match in found)
    has_authors = len({match["author"] for match in found}) > 1
    is_export = len({match["word"] for match in found}) == 1 and (has_receipt or has_authors)
    return {match.string: _read(match) for match in found} if is_export else {}


def vpl_attempts(folder: Path) -> list[tuple[Upload, Path]]:
    """List the attempts in an author's folder from Moodle's VPL. Any other path has none."""
    names = [name for name in names_in(folder) if not name.startswith(".")]
    if folder.is_symlink() or not all(map(_VPL_PART.fullmatch, names)):
        return []
    found = _VPL_AUTHOR.fullmatch(folder.name)
    author, identifier = found.groups() if found else (folder.name, "")
    times = (name for name in names if not name.endswith(".ceg"))
    return [(Upload(author, identifier, attempt=time), folder / time) for time in times]


def _from_canvas(names: Sequence[str], problems: Collection[str]) -> dict[str, Upload]:
    """Read names such as ann_3_52_a.py. People write such names too, so the numbers must fit."""
    found = [match for match in map(_CANVAS.fullmatch, names) if match]
    short = Counter(match["upload"] for match in found if len(match["upload"] or "---") < 3)
    if any(uses > 1 for uses in short.values()):  # Each upload has its own number.
        found = [match for match in found if match["upload"] not in short]
    for field in ("upload", "file"):  # One author has neither of these twice.
        uses = Counter(match.group("author", "id", field) for match in found if match[field])
        found = [match for match in found if uses[match.group("author", "id", field)] < 2]
    # In lab_1_2041_a.py and lab_1_2042_b.py, it is the last number that tells authors apart.
    found = [match for match in found if not names_work(match["author"] or "")]
    has_authors = len({match["author"] or match["id"] for match in found}) > 1
    return {match.string: _read(match, problems) for match in found} if has_authors else {}


def uploads_among(names: Sequence[str], problems: Collection[str] = ()) -> dict[str, Upload]:
    """Read the names in one export. Some of what a name says shows only beside the others."""
    found = _from_canvas(names, problems) | _from_translated_blackboard(names)
    found |= {name: upload for name in names if (upload := upload_named(name, problems))}
    # Blackboard starts each name with the assignment's title. Both may have a _ in them.
    titled = {name: found[name] for name in found if _TRANSLATED_BLACKBOARD.fullmatch(name)}
    columns = zip(*(upload.author.split("_")[:-1] for upload in titled.values()), strict=False)
    title = "_".join(words[0] for words in takewhile(lambda words: len(set(words)) == 1, columns))
    return found | {
        name: upload._replace(author=upload.author.removeprefix(f"{title}_"))
        for name, upload in titled.items()
    }


def gradescope_authors(folder: Path) -> dict[str, Upload]:
    """Read who sent each of Gradescope's numbered folders. Without its list, nobody is known."""
    if not (folder / GRADESCOPE_LIST).is_file():
        return {}
    import yaml

    try:
        loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
        listed = yaml.load(TextFile(folder / GRADESCOPE_LIST).read(), loader)
        teams = {name: entry[":submitters"] for name, entry in listed.items()}
        return {
            name: Upload(
                " & ".join(member[":name"] for member in team) or name,
                " ".join(member.get(":sid") or member.get(":email", "") for member in team),
            )
            for name, team in teams.items()
        }
    except (yaml.YAMLError, JudgeError, AttributeError, KeyError, TypeError):
        return {}
