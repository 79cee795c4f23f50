"""The patterns of `judge.yaml` end quickly, whatever they and the folders are like."""

import pytest

from judge.errors import JudgeError
from judge.formats.judge_yaml.patterns import Pattern
from judge.programs.repository import Repository

TEN_FIELDS = [f"{{{letter}}}" for letter in "abcdefghij"]


def found(root, text):
    return [str(path.relative_to(root)) for path, _ in Pattern(text).matches(Repository(root), {})]


def touch(path):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.touch()


def test_links_back_into_the_search_give_each_file_once(tmp_path):
    touch(tmp_path / "repository/year/1.py")
    touch(tmp_path / "elsewhere/2.py")
    links = {"a": ".", "b": ".", "latest": "year", "year/up": "..", "out": "../elsewhere"}
    for name, target in (links | {"out/again": "."}).items():
        (tmp_path / "repository" / name).symlink_to(target)
    assert found(tmp_path / "repository", "**/{day}.py") == ["out/2.py", "year/1.py"]


def test_many_double_stars_give_each_file_once(tmp_path):
    touch(tmp_path / ("d/" * 12 + "1.py"))
    assert found(tmp_path, "**/" * 10 + "{day}.py") == ["d/" * 12 + "1.py"]


def test_many_fields_in_one_name_give_a_result_or_a_refusal(tmp_path):
    touch(tmp_path / ("x" * 200 + ".py"))
    assert found(tmp_path, "".join(TEN_FIELDS) + "{day}.py") == []
    with pytest.raises(JudgeError, match="too many ways"):
        found(tmp_path, "".join(TEN_FIELDS * 2) + "{day}.py")


def test_a_path_that_fits_in_too_many_ways_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("judge.formats.judge_yaml.patterns._MOST_PATHS", 5000)
    for number in range(10):
        (tmp_path / f"link{number}").symlink_to(".")
    with pytest.raises(JudgeError, match="too many ways"):
        found(tmp_path, "/".join([*TEN_FIELDS, "{day}.py"]))
