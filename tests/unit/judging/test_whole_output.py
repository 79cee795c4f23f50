"""The digest that guards an output in which no line is plainly the answer."""

import pytest

from judge.content import Bytes
from judge.judging.answers.lines import read_lines
from judge.judging.answers.whole_output import output_digest, steady_digest, still_holds


def digests(line):
    texts = (f"Read 3 lines\n{line.replace('N', number)}\n" for number in ("104", "205"))
    return [output_digest(Bytes(text.encode()), "/scratch") for text in texts]


@pytest.mark.parametrize(
    "line",
    [
        "Elapsed time (v2): N.131µs",
        "325 \x1b[32m(Nms)\x1b[0m",
        "0.0N1234567890",
        "12:00:01.N done",
        "reading /scratch/N/input.txt",
    ],
)
def test_what_varies_between_runs_is_left_out(line):
    first, second = digests(line)
    assert first and first == second


@pytest.mark.parametrize("line", ["N", "N (3ms)", "It took N seconds", "Time: N", "N steps"])
def test_what_may_be_an_answer_is_kept(line):
    assert len(set(filter(None, digests(line)))) == 2


def test_there_is_none_where_a_number_may_be_either():
    assert digests("Time taken: N") == [None, None]


def marked(text, above):
    return output_digest(Bytes(text.encode()), "/scratch", above)


def test_a_long_duration_is_guarded_only_if_two_runs_agree_on_it():
    first, second = (marked(f"7\nafter 4409s\ntook {n}s\nin 1ms", 2) for n in (50, 60))
    recorded = steady_digest(first, second)
    assert still_holds(recorded, marked("7\nafter 4409s\ntook 70s\nin 2ms", 0))
    assert not still_holds(recorded, marked("7\nafter 4410s\ntook 50s\nin 1ms", 0))
    assert steady_digest(first, marked("8\nafter 4409s\ntook 50s\nin 1ms", 2)) is None


def test_a_digest_of_the_first_release_still_holds():
    output = "7 (3ms)\nappeared after 4409s\n-- Elapsed time: 4409 s\n"
    assert still_holds("d272080eed6ca4816c0ed218b8418e6d", marked(output, 0))


@pytest.mark.parametrize("piece", [" ", "-", ".", "o", "1", "time ", "elapsed "])
def test_a_very_long_line_does_not_hang(piece):
    line = piece * (200_000 // len(piece))
    output = f"time {line}!\n{line}\n{line}"
    assert marked(output, 0)
    assert len(read_lines(output)) <= 3
