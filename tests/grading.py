"""Making a zip of submissions, and reading its grade sheet."""

import csv
import io
import zipfile

from driver import ONE_CASE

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


def graded(space, files, *arguments, cases=TWO_CASES):
    space.problem(cases).write({"class.zip": zipped(files)})
    outcome = space.run("-s", "class.zip", "--grade-sheet", "g.csv", *arguments)
    return outcome, sheet_of(space)


def sheet_of(space):
    with open(space.root / "g.csv", encoding="utf-8-sig", newline="") as file:
        return {row["solution"]: row for row in csv.DictReader(file)}
