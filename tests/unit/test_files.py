"""What the user's cache keeps between commands."""

import pytest

from judge.files import cached_bytes, user_cache


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))


def test_cached_bytes_are_made_once_for_a_key():
    assert cached_bytes("table", "a", lambda: b"first") == b"first"
    assert cached_bytes("table", "a", lambda: b"second") == b"first"
    assert cached_bytes("table", "b", lambda: b"third") == b"third"


@pytest.mark.parametrize("damage", [lambda data: data[:-1] + b"?", lambda data: data[:9]])
def test_damaged_bytes_are_made_again(damage):
    cached_bytes("table", "a", lambda: b"first")
    file = user_cache() / "table"
    file.write_bytes(damage(file.read_bytes()))
    assert cached_bytes("table", "a", lambda: b"second") == b"second"


def test_a_cache_that_cannot_be_written_is_no_error():
    user_cache().write_text("not a folder")
    assert cached_bytes("table", "a", lambda: b"first") == b"first"
