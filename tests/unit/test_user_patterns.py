"""Patterns that users wrote give a result or an error, and never hang."""

import re
import signal

import pytest

from judge import user_patterns
from judge.user_patterns import BadPattern, SlowPattern, UserPattern

HOPELESS = "a" * 200 + "b"


def test_flags_mean_what_they_do_in_re():
    found = UserPattern(r"^(\d+)$", re.MULTILINE | re.ASCII).finditer("1\n\u0663\n22\n")
    assert [match[1] for match in found] == ["1", "22"]


@pytest.mark.parametrize("method", ["search", "fullmatch", "finditer"])
def test_a_search_with_no_end_is_an_error(method, monkeypatch):
    monkeypatch.setattr(user_patterns, "_SECONDS", 0.05)
    with pytest.raises(SlowPattern, match="takes too long on a text of 201 characters"):
        getattr(UserPattern("(a|aa)+$"), method)(HOPELESS)


def test_a_signal_stops_a_search():
    before = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            signal.setitimer(signal.ITIMER_VIRTUAL, 0.1)
            UserPattern("(a|aa)+$").search(HOPELESS)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


def test_a_bad_pattern_is_named():
    with pytest.raises(BadPattern, match=r"`\(a` is not a regular expression"):
        UserPattern("(a")
