"""What a submission declares in its own source, as DOMjudge and Kodsport's tools spell it."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from judge.content import RawFile, decode
from judge.model.verdict import Expectation, Verdict

# The format knows four verdicts.
MEANS = {
    "AC": (Verdict.AC,),
    "WA": (Verdict.WA,),
    "TLE": (Verdict.TLE,),
    "RTE": (Verdict.RE, Verdict.MLE, Verdict.OLE),
}
GRADES, RESULTS = "@EXPECTED_GRADES@", "@EXPECTED_RESULTS@"
_TAG = re.compile(f"({GRADES}|{RESULTS})[: \t]*([\\w \t,-]*)".encode(), re.IGNORECASE)
_GRADES = MEANS | {"MLE": (Verdict.MLE,)}
_RESULTS = {
    **dict.fromkeys(("ACCEPTED", "CORRECT"), MEANS["AC"]),
    **dict.fromkeys(("WRONG_ANSWER", "WRONG-ANSWER", "NO-OUTPUT"), MEANS["WA"]),
    **dict.fromkeys(("TIME_LIMIT_EXCEEDED", "TIMELIMIT"), MEANS["TLE"]),
    **dict.fromkeys(("RUN_TIME_ERROR", "RUN-ERROR"), MEANS["RTE"]),
    "OUTPUT-LIMIT": (Verdict.OLE,),
    "COMPILER-ERROR": (Verdict.CE,),
}


def tags_in(files: Iterable[Path]) -> dict[str, list[str]]:
    """Find the words after each tag."""
    found = (tag for file in files for tag in _TAG.findall(RawFile(file).read()))
    return {
        decode(tag).upper(): re.findall(r"\w[\w-]*", decode(words).upper()) for tag, words in found
    }


def rules_of(tag: str, words: Sequence[str], groups: Sequence[str]) -> list[Expectation]:
    """Read a tag, or raise ValueError. `groups` are the folders in data/secret."""
    known = _GRADES if tag == GRADES else _RESULTS
    if not words:
        raise ValueError("it names no verdict")
    if strange := [word for word in words if word not in known]:
        raise ValueError(f"'{strange[0]}' is not one of {', '.join(known)}")
    if tag == RESULTS:
        return [Expectation.declaring(tuple(verdict for word in words for verdict in known[word]))]
    if len(words) != len(groups):
        raise ValueError(
            f"it needs one verdict for each of the {len(groups)} groups in data/secret"
        )
    return [
        Expectation(group=group, grade=known[word])
        for group, word in zip(groups, words, strict=True)
    ]
