"""The advice for a solution that crashed on opening its input."""

from pathlib import Path

from judge.judging.scratch_folder import input_advice
from judge.model.problem import Solution, Source


def test_a_long_word_in_a_crash_is_searched_quickly():
    """A search that is quadratic in the word's length would take many minutes."""
    solution = Solution("a", Source(Path("a.py")))
    for word in ("x" * 1_000_000, "ENOENT" * 200_000):
        stderr = f"KeyError: {word}\ncat: in.txt: No such file or directory"
        assert "--input-file in.txt" in input_advice(solution, stderr, Path("/scratch"), "")
