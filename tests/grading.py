"""Making a class of submissions, and seeing how it is read and graded."""

import csv
import io
import tarfile
import zipfile
from contextlib import chdir

from driver import ONE_CASE, SUM

from judge.formats.project import ProjectFiles
from judge.planning.choosing import Criteria, select

WRONG = "input(); print(0)\n"
TWO_CASES = ONE_CASE + "  - {name: b, input: 0 0, expected: 0}\n"
GRADESCOPE_LIST = """
submission_11:
  :submitters:
  - {":name": Ann Lee, ":sid": "007"}
submission_12:
  :submitters:
  - {":name": Bo Kim, ":email": bo@example.org}
"""


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def tarred(name, text):
    buffer, entry = io.BytesIO(), tarfile.TarInfo(name)
    entry.size = len(text)
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.addfile(entry, io.BytesIO(text.encode()))
    return buffer.getvalue()


def graded(space, files, *arguments, cases=TWO_CASES):
    space.problem(cases).write({"class.zip": zipped(files)})
    outcome = space.run("-s", "class.zip", "--grade-sheet", "g.csv", *arguments)
    return outcome, sheet_of(space)


def sheet_of(space):
    with open(space.root / "g.csv", encoding="utf-8-sig", newline="") as file:
        return {row["solution"]: row for row in csv.DictReader(file)}


def selected(space, files, *names, problems=("p",), authors=(), path="class.zip", targets=()):
    """Plan a run of a class, as a zip or a folder, and run nothing."""
    space.write({f"cases/{problem}.yaml": ONE_CASE for problem in problems})
    if path.endswith(".zip"):
        space.write({path: files if isinstance(files, bytes) else zipped(files)})
    else:
        space.write({f"{path}/{name}": content for name, content in files.items()})
    with chdir(space.root):
        criteria = Criteria(tuple(targets), (path, *names), authors=tuple(authors))
        return select(ProjectFiles(space.root), criteria)


def program_of(solution):
    return solution.path / (solution.source.entry or "")


def rows_of(selection):
    """Say of each row which program is judged. A ? marks one whose failure would get no score."""
    rows = {}
    for solution in selection.solutions:
        if not solution.submission:
            rows[solution.name] = "one solution"
        elif solution.obstacle:
            rows[solution.name] = "nothing"
        else:
            text = program_of(solution).read_text()
            program = "sum" if SUM in text else "wrong" if WRONG in text else "other"
            rows[solution.name] = program + "?" * bool(solution.submission.doubt)
    return rows


def rows(space, files, *names, **options):
    return rows_of(selected(space, files, *names, **options)[0])
