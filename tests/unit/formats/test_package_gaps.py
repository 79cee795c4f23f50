"""What a package holds or declares is either checked, or left open as a gap."""

import pytest
from driver import SUM

from judge.formats.project import ProjectFiles
from judge.planning.choosing import Criteria, select

NEW = "problem_format_version: 2025-09\n"
SCORING = "type: scoring\n"
HEALTHY = {
    "data/sample/1.in": "1 1",
    "data/sample/1.ans": "2",
    "data/secret/a/1.in": "2 1",
    "data/secret/a/1.ans": "3",
    "submissions/accepted/sum.py": SUM,
}
RULES = "submissions/submissions.yaml"


@pytest.fixture
def gaps(space, monkeypatch):
    monkeypatch.chdir(space.root)

    def load(metadata, files, *solutions):
        everything = {"problem.yaml": metadata, **HEALTHY, **files}
        space.write({f"p/{name}": text for name, text in everything.items()} | {"mine.py": SUM})
        (selection,) = select(ProjectFiles.find(), Criteria(("p",), solutions))
        return [f"{gap.kind} {gap.text}" for gap in selection.gaps if gap.is_open]

    return load


@pytest.mark.parametrize(
    ("metadata", "files", "kind", "words"),
    [
        (SCORING, {"data/testdata.yaml": "grading: custom"}, "unsupported", "custom grader"),
        ("", {"data/testdata.yaml": "{grading: custom, grader_flags: x}"}, "unsupported", "grader"),
        (NEW, {"static_validator/v.py": ""}, "unsupported", "static validators"),
        (NEW, {"data/sample/test_group.yaml": "static_validation_score: pass-fail"}, "unsupported", "static validation"),
        ("", {"input_validators/v.viva": ""}, "unsupported", "v.viva"),
        ("", {"answer_validators/v.viva": ""}, "unsupported", "v.viva"),
        ("", {"data/bad/1.in": "", "data/bad/1.ans": ""}, "unsupported", "no validator"),
        ("", {"domjudge-problem.ini": "special_compare='float'"}, "unsupported", "special_compare"),
        ("limits: {compilation_time: 600}", {}, "unsupported", "compilation_time"),
        ("limits: {code: 0.01}", {}, "unsupported", "limit on code"),
        (NEW + "languages: [cpp]", {}, "unsupported", "allows only cpp"),
        (NEW, {RULES: "accepted: {score: 5}"}, "unsupported", "score is not checked"),
        (NEW + SCORING, {RULES: "accepted: {secret/a/1: {score: 5}}"}, "unsupported", "no group"),
        ("", {"submissions/partially_accepted/a.py": SUM}, "unsupported", "score is not checked"),
        ("validaton: custom", {}, "doubtful-file", "'validaton' is not known"),
        ("", {"output_validators/v.py": ""}, "doubtful-file", "`validation: custom`"),
        ("validation: custom score", {"output_validators/v.py": ""}, "doubtful-file", "scores are not used"),
        ("", {"data/testdata.yaml": "accept_score: 5"}, "doubtful-file", "`type: scoring`"),
        (NEW + SCORING, {"data/sample/test_group.yaml": "max_score: 5"}, "doubtful-file", "'max_score' is not used"),
        (NEW + SCORING, {"data/secret/test_group.yaml": "{max_score: 5, on_reject: break}"}, "doubtful-file", "legacy"),
        (NEW, {"data/secret/test_group.yaml": "input_validator_args: {v: [1]}"}, "doubtful-file", "'v'"),
        (NEW, {RULES: "accepted/gone.py: {required: [AC]}"}, "doubtful-file", "matches nothing"),
        (NEW, {"submissions/other/a.py": SUM, RULES: "other: {authors: A}"}, "doubtful-file", "any verdict"),
        ("", {"submissions/accepted/a.py": "# @EXPECTED_GRADES@ AC AC"}, "doubtful-file", "1 groups"),
        ("", {"submissions/mixed/a.py": "# @EXPECTED_RESULTS@: CHECK-MANUALLY"}, "doubtful-file", "MANUALLY"),
        ("", {RULES: "accepted: {}"}, "ignored-file", "submissions.yaml"),
        ("", {"data/secret/test_group.yaml": "args: [x]"}, "ignored-file", "test_group.yaml"),
        ("", {"data/secret/a/1.files/x": ""}, "ignored-file", "1.files"),
        (NEW, {"data/secret/a/1.yml": "args: [x]"}, "ignored-file", "1.yml"),
        (NEW, {"data/secret/a/2.out": ""}, "ignored-file", "2.out"),
        (NEW, {"data/secret/a/2.in.txt": ""}, "ignored-file", "2.in.txt"),
        (NEW, {"data/secret/b/test_group.yaml": "args: [x]"}, "ignored-file", "no cases"),
        (NEW, {"input_validator/v.py": ""}, "ignored-file", "no such folder"),
        (NEW, {"input_validators/my check.py": ""}, "ignored-file", "my check.py"),
        (NEW, {"include/python/lib.py": ""}, "ignored-file", "include/python"),
        (NEW, {"submissions/wrong answer/a.py": ""}, "ignored-file", "wrong answer"),
        (NEW, {"output_validator/v.py": "", "output_validators/v.py": ""}, "ignored-file", "in its place"),
    ],
)  # fmt: skip
def test_what_is_not_checked_is_a_gap(gaps, metadata, files, kind, words):
    (gap,) = gaps(metadata, files)
    assert gap.startswith(kind) and words in gap


@pytest.mark.parametrize(
    ("metadata", "names"),
    [
        ("validation: default", "output_validators/v.py graders/unused.py"),
        ("limits: {code: 128, compilation_time: 60}", "data/secret/a/1.desc data/sample/2.interaction"),
        (NEW + "languages: python3", "answer_validators/v.py input_validators/v.py input_validators/v.h"),
        (NEW, "data/invalid_input/1.in data/sample/1.out data/sample/2.in.statement data/secret/a/1.yaml"),
        (NEW, "generators/g.py solution/s.tex attachments/t.py output_visualizer/v.py include/default/x"),
    ],
)  # fmt: skip
def test_a_healthy_package_has_no_gap(gaps, metadata, names):
    assert gaps(metadata, dict.fromkeys(names.split(), "")) == []


def test_only_the_gaps_that_bear_on_a_chosen_solution_count(gaps):
    files = {"submissions/other/a.py": SUM, "answer_validators/v.viva": "", RULES: "gone: {}"}
    assert gaps(NEW, files, "mine.py") == []
    assert (
        len(gaps(NEW, files, "other/a.py")) == len(gaps(NEW + "languages: c", {}, "mine.py")) == 1
    )
