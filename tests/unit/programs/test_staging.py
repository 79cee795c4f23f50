"""Writing a program's files into a folder."""

import os

import pytest

from judge.content import Bytes, RawFile
from judge.errors import JudgeError
from judge.programs.staging import restage, stage, staged_in_cache


def listing(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*"))


def test_files_folders_and_links(tmp_path):
    (tool := tmp_path / "tool").write_text("x")
    tool.chmod(0o700)
    tree = {"a/tool": RawFile(tool), "script": Bytes(b"#!/bin/sh"), "text": Bytes(b"1")}
    stage(tree | {"empty": None, "link": tool}, top := tmp_path / "top")
    assert [os.access(top / name, os.X_OK) for name in tree] == [True, True, False]
    assert (top / "empty").is_dir() and (top / "link").readlink() == tool


def test_nothing_is_written_through_a_link(tmp_path):
    (own := tmp_path / "own").mkdir()
    stage({"data": own, "data/input.txt": Bytes(b"1")}, tmp_path / "top")
    assert listing(own) == [] and (tmp_path / "top/data/input.txt").read_text() == "1"


@pytest.mark.parametrize("name", ["../a", "a/../../b", "/a"])
def test_nothing_is_written_outside(tmp_path, name):
    with pytest.raises(JudgeError, match="outside"):
        stage({name: Bytes()}, tmp_path / "top")


def test_restaging_touches_only_what_differs(tmp_path):
    (own := tmp_path / "own").mkdir()
    same, top = {"src/same": Bytes(b"1")}, tmp_path / "top"
    stage(same | {"src/new": Bytes(), "old/a": Bytes(), "lock": Bytes(), "data": own}, top)
    os.utime(top / "src/same", (1, 1))
    restage(same | {"src/new": Bytes(b"2"), "data/input": Bytes()}, top, kept_names={"lock"})
    assert listing(top) == ["data", "data/input", "lock", "src", "src/new", "src/same"]
    assert (top / "src/same").stat().st_mtime == 1 and (top / "src/new").read_text() == "2"
    assert listing(own) == []


def test_the_same_files_keep_their_place_in_a_cache(tmp_path):
    first, again, other = (staged_in_cache({"a": Bytes(t)}, tmp_path) for t in (b"1", b"1", b"2"))
    assert first == again != other and (other / "a").read_text() == "2"
