"""The digest that guards an output in which no line is plainly the answer."""

import pytest

from judge.answers.whole_output import output_digest
from judge.content import Bytes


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
