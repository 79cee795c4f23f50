"""The answers that `judge record` saved, in `judge-answers.yaml`.

An input is known by its path and its digest, and is never copied: many inputs are private.
"""

from __future__ import annotations

import os
import shlex
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from judge.content import Bytes, Content, RawFile, digest_of
from judge.data_class import DataClass
from judge.errors import JudgeError, Place, short_path
from judge.formats.loaded import RECORDED_FILE
from judge.formats.native.case_format import EXPECTED
from judge.model.gaps import Gap, GapKind
from judge.model.problem import Case, Part, Problem, Solution
from judge.model.result import Reason
from judge.names.folders import natural_key
from judge.yaml_io import fields
from judge.yaml_io.fields import TEXT
from judge.yaml_io.tree import read_tree
from judge.yaml_io.writing import entry, quoted, word

_FORMAT = 1
_HEADER = "# Answers saved by `judge record`, which rewrites this file. It holds no input.\n"
_OUTPUT = fields.record({"solution": TEXT, "part": fields.whole_number(1, 99), "digest": TEXT})
_RECORDING = fields.record(
    {"input": TEXT, "case": TEXT, "digest": TEXT}
    | {"expected": EXPECTED, "outputs": fields.list_of(_OUTPUT)}
)
_FILE = fields.record(
    {"format": fields.whole_number(1, 999), "problems": fields.by_name(fields.list_of(_RECORDING))}
)

Key = tuple[str, str]  # "input" and a path from the project's root, or "case" and a name.
OutputKey = tuple[int, str]  # A part, and a solution's path from the project's root.


class Recording(DataClass, frozen=True):
    digest: str
    answers: Mapping[Part, Content]
    outputs: Mapping[OutputKey, str]  # Digests of whole outputs, for parts with no sure answer.
    place: Place | None = None


Recordings = dict[str, dict[Key, Recording]]  # By problem.


def missing_input(path: Path) -> tuple[Reason, str]:
    return Reason.MISSING_INPUT, f"its input file, {short_path(path)}, is missing"


def key_of_case(case: Case, root: Path) -> Key:
    if case.place is None or case.place.line:  # It is written in a case file.
        return "case", case.name
    path, home = case.place.path, os.path.expanduser("~/")
    if not path.is_relative_to(root) and str(path).startswith(f"{home}."):
        return "input", f"~/{str(path).removeprefix(home)}"
    return "input", os.path.relpath(path, root)


def path_of_solution(solution: Solution, root: Path) -> str:
    """Give what identifies a solution in the file. Its name may change when another is added."""
    return os.path.relpath(solution.path, root)


def digest_of_case(case: Case) -> str:
    """Digest all that a solution is given."""
    if not case.arguments and not case.environment:
        return case.input.digest()
    return digest_of([ascii((case.input.digest(), case.arguments, case.environment)).encode()])


def read_recordings(root: Path) -> Recordings:
    path = root / RECORDED_FILE
    if not path.exists() or (tree := read_tree(path, _FILE.read)) is None:
        return {}
    record = _FILE.read(tree)
    if record.get("format", _FORMAT) > _FORMAT:
        raise JudgeError("it is from a newer judge", Place(path), "Upgrade the judge.")
    recordings: Recordings = {}
    for name, entries in record.get("problems", {}).items():
        own = recordings.setdefault(name, {})
        for saved in entries:
            kind = "input" if "input" in saved else "case"
            if kind not in saved or "digest" not in saved:
                raise saved.node.error("this entry needs `input` or `case`, and `digest`")
            if (key := (kind, saved[kind])) in own:
                raise saved.node.error(f"{saved[kind]} is recorded twice", "Keep one entry.")
            outputs = dict(map(_read_output, saved.get("outputs", ())))
            own[key] = Recording(
                saved["digest"], saved.get("expected", {}), outputs, saved.node.place
            )
    return recordings


def _read_output(record: fields.Record) -> tuple[OutputKey, str]:
    if len(record) < 3:
        raise record.node.error("this entry needs `solution`, `part` and `digest`")
    return (record["part"], record["solution"]), record["digest"]


def recordings_text(recordings: Recordings) -> str:
    text = f"{_HEADER}format: {_FORMAT}\nproblems:\n"
    for name in sorted(recordings, key=natural_key):
        text += f"  {word(name)}:\n" if recordings[name] else ""
        for (kind, value), recording in recordings[name].items():
            text += f"    - {kind}: {word(value)}\n      digest: {recording.digest}\n"
            has_parts = recording.answers and None not in recording.answers
            text += "      expected:\n" if has_parts else ""
            for part, answer in sorted(recording.answers.items()):
                key, indent = (f"part{part}", 8) if part else ("expected", 6)
                value = answer.read().decode()
                is_bare = value.endswith("\n") and word(value[:-1]) == value[:-1]
                text += f"{' ' * indent}{key}: {value}" if is_bare else entry(key, value, indent)
            text += "      outputs:\n" if recording.outputs else ""
            for (part, path), digest in sorted(recording.outputs.items()):
                text += f"        - {{solution: {quoted(path)}, part: {part}, digest: {digest}}}\n"
    return text


def keys_by_case(problem: Problem, own: Mapping[Key, Recording], root: Path) -> dict[str, Key]:
    """Find each case's recording: under its own key, or else by its digest, if it was moved."""
    found = {case.name: key for case in problem.cases if (key := key_of_case(case, root)) in own}
    unused = {recording.digest: key for key, recording in own.items() if key not in found.values()}
    for case in problem.cases if unused else ():
        is_unknown = case.name not in found and not case.recipe
        if is_unknown and (moved := unused.pop(digest_of_case(case), None)):
            found[case.name] = moved
    return found


def with_recordings(
    problem: Problem, own: Mapping[Key, Recording], root: Path
) -> tuple[Problem, list[Gap]]:
    """Give cases their recorded answers. It also returns a gap for each that is not used."""
    keys = keys_by_case(problem, own, root)
    cases = [
        _with_answers(case, own[keys[case.name]], problem, root) if case.name in keys else case
        for case in problem.cases
    ]
    in_use = {own[key].digest for key in keys.values()}
    gaps = [
        gap for key in keys.values() for gap in _outputs_without_solution(own[key], problem, root)
    ]
    for (kind, value), recording in own.items():
        if recording.digest in in_use:
            continue
        path = Path(os.path.normpath(root / os.path.expanduser(value)))
        if kind == "input" and not path.exists():
            case = problem.new_case(value, Bytes(), Place(path))
            case = replace(case, obstacle=missing_input(path))
            cases.append(_with_answers(case, recording, problem, root))
        else:
            gaps.append(unused_record(recording, f"{value} is not a case of {problem.name}"))
    return replace(problem, cases=tuple(cases)), gaps


def unused_record(recording: Recording, cause: str) -> Gap:
    text = f"{recording.place}: these answers are not checked, because {cause}"
    step = f"Put back what is missing, or remove that entry from {RECORDED_FILE}."
    return Gap(GapKind.UNUSED_RECORD, text, step)


def _outputs_without_solution(recording: Recording, problem: Problem, root: Path) -> list[Gap]:
    owners = _owners_of_outputs(recording, problem, root)
    lost = dict.fromkeys(path for part, path in recording.outputs if (part, path) not in owners)
    return [unused_record(recording, f"there is no solution {path}") for path in lost]


def _with_answers(case: Case, recording: Recording, problem: Problem, root: Path) -> Case:
    if not {*recording.answers, *(part for part, _ in recording.outputs)} <= set(problem.parts):
        hint = "The problem's `parts` has changed. Remove this entry, and record it again."
        raise JudgeError("these answers do not fit the problem's parts", recording.place, hint)
    expected = {**recording.answers, **case.expected}
    digests = _output_digests(recording, problem, root) if recording.outputs else {}
    digests = {part: own for part, own in digests.items() if part not in expected}
    case = replace(
        case, expected=expected, output_digests=digests, recorded_digest=recording.digest
    )
    return with_input_checked(problem, case) if case.has_input else case


def with_input_checked(problem: Problem, case: Case) -> Case:
    """Give a case an obstacle, if its answers were recorded for another input."""
    change = None if case.obstacle else changed_input(problem, case)
    return replace(case, obstacle=(Reason.CHANGED_INPUT, change)) if change else case


def changed_input(problem: Problem, case: Case) -> str | None:
    if not case.recorded_digest or case.recorded_digest == digest_of_case(case):
        return None
    what = short_path(case.input.path) if isinstance(case.input, RawFile) else case.name
    command = shlex.join(["judge", "record", "--update", problem.name])
    message = f"the input {what} has changed since its answers were recorded"
    return f"{message}\nIf that is meant, run: {command}"


def _output_digests(
    recording: Recording, problem: Problem, root: Path
) -> dict[Part, dict[str, str]]:
    digests: dict[Part, dict[str, str]] = {part: {} for part, _ in recording.outputs}
    for key, owner in _owners_of_outputs(recording, problem, root).items():
        digests[key[0]][owner] = recording.outputs[key]
    return digests


def _owners_of_outputs(recording: Recording, problem: Problem, root: Path) -> dict[OutputKey, str]:
    """Name the solution that each recorded output belongs to, if it is still there."""
    solutions = {path_of_solution(solution, root): solution for solution in problem.solutions}
    owners, recorded_paths = {}, {path for _, path in recording.outputs}
    for part, path in recording.outputs:
        lacking = [
            solution.name
            for other, solution in solutions.items()
            if solution.has_result_for(part) and other not in recorded_paths
        ]
        if path in solutions:
            owners[part, path] = solutions[path].name
        elif len(lacking) == 1:  # The solution was renamed.
            owners[part, path] = lacking[0]
    return owners
