"""Reading format blocks. In these tables, ` / ` is a line break."""

from random import Random

import pytest

from judge.input_spec.from_statement.format_block import block_layouts
from judge.input_spec.from_statement.layout import Layout
from judge.input_spec.from_statement.sentences import Sentence


def lines(text: str) -> str:
    return text.replace(" / ", "\n")


def layout_of(parts: str | list[str], *samples: str) -> Layout | None:
    """A part that starts with `> ` is a sentence, one with `- ` an item, and any other a block."""
    sentences = [
        Sentence(part[2:], "input", at, is_item=part[0] == "-")
        if part[:2] in ("> ", "- ")
        else Sentence(lines(part), "input", at, is_verbatim=True)
        for at, part in enumerate([parts] if isinstance(parts, str) else parts)
    ]
    return next(block_layouts(sentences, [lines(text).encode() for text in samples]), None)


BLOCKS = [
    ("n m / u_1 v_1 / u_2 v_2 / : / u_m v_m", "n m / m lines: u v"),
    (r"n / z _ 0 \; z _ 1 \; \cdots \; z _ {n - 1}", "n / z[n]"),
    ("n / z_1, z_2, ..., z_{n-1}, z_n", "n / z[n]"),
    ("n / z_2 .. z_n / w_1 / . / . / . / w_{2n+1}", "n / z[n-1] / 2*n+1 lines: w"),
    ("k / z_0 ... z_{2^{k-1}-1}", "k / z[2^(k-1)]"),
    (r"r c / g_{11} \ldots g_{1c} / \vdots / g_{r1} \ldots g_{rc}", "r c / r lines: g[c]"),
    ("r c / g(1,1) ... g(c,1) / : / g(1,r) ... g(c,r)", "r c / r lines: g[c]"),
    ("n / g_{1,1} / g_{2,1} g_{2,2} / : / g_{n,1} ... g_{n,n}", "n / n lines: g[i]"),
    ("n / g_{1,2} ... g_{1,n} / : / g_{n-1,n}", "n / n-1 lines: g[n-i]"),
    ("n / k_1 z_{1,1} ... z_{1,k_1} / : / k_n z_{n,1} ... z_{n,k_n}", "n / n lines: k z[k]"),
    (
        "n / k_1 / z_{1,1} / : / z_{1,k_1} / : / k_n / z_{n,1} / : / z_{n,k_n}",
        "n / n lines: /   k /   k lines: z",
    ),
    ("x_1 y_1 / x_2 y_2", "x_1 y_1 / x_2 y_2"),
    ("x_1 y_1 / x_2 y_2 / x_3 y_3 / x_4 y_4", "4 lines: x y"),
    ("n_a n_b / z_1 ... z_{n_b}", "n_a n_b / z[n_b]"),
    ("|V| |E| / u_0 v_0 / : / u_{|E|-1} v_{|E|-1}", "V E / E lines: u v"),
    ("m / u_1 v_1 / u_2 v_2 / : / v_m v_m", "m / m lines: u v"),
    ("t / u v / : / u v", "t / t lines: u v"),
    ("u_1 v_1 / u_2 v_2 / : / 0 0", 'rows lines until "0 0": u v'),
    ("n / z_1 ... z_i ... z_n", "n / z[n]"),
    ("N / Z1 Z2 \u2026 ZN\u22121", "N / Z[N-1]"),
    ("N / K1 Z1,1 \u2026 Z1,K1 / \u22ee / KN ZN,1 \u2026 ZN,KN", "N / N lines: K Z[K]"),
    ("n / z\u2081 z\u2082 \u2026 z\u2099", "n / z[n]"),
]


@pytest.mark.parametrize(("block", "expected"), BLOCKS)
def test_a_block_is_read_without_samples(block: str, expected: str) -> None:
    layout = layout_of(block)
    assert layout and (layout.input_format, layout.unread) == (lines(expected), ())


@pytest.mark.parametrize(
    "block",
    [
        "r c / g_{1,1}g_{1,2}...g_{1,c} / : / g_{r,1}g_{r,2}...g_{r,c}",
        "r c / g1,1g1,2\u2026g1,c / \u22ee / gr,1gr,2\u2026gr,c",
        "r c / g_{1,1} ... g_{1,c} / : / g_{r,1} ... g_{r,c}",
    ],
)
def test_a_row_of_letters_has_its_length(block: str) -> None:
    layout = layout_of(block, "2 3 / .#. / ##.")
    assert layout and layout.input_format == "r c\nr lines: g"
    assert [rule.text for rule in layout.rules] == ["len(g) = c"]
    assert layout_of(block, "2 3 / .#. / ##") is None


QUERIES = r"q / \mathrm{query}_1 / : / \mathrm{query}_q"


@pytest.mark.parametrize(
    ("parts", "sample", "expected"),
    [
        (
            ["t / case_1 / : / case_t", "n / z_1 ... z_n"],
            "1 / 2 / 5 6",
            "t / t tests: /   n /   z[n]",
        ),
        (["t", "> Each test case is:", "u v"], "2 / 1 2 / 3 4", "t / t tests: /   u v"),
        ([QUERIES, "1 p_i", "2 p_i w_i"], "1 / 1 5", "q / q lines: 1 p | 2 p w"),
        ([QUERIES, "- `1 p`: drop it", "- `2`: look"], "1 / 2", "q / q lines: 1 p | 2"),
        ([QUERIES, "put p / take"], "1 / put 5", 'q / q lines: "put" p | "take"'),
        (
            ["> There are several datasets.", "u v"],
            "1 2 / 3 4 / 0 0",
            'datasets tests until "0 0": /   u v',
        ),
        (["> It speaks of $x_i$.", "x_1 / x_2"], "5 / 6", "2 lines: x"),
        (["n / z_1 ... z_n"], "2 / 5 / 6", "n / n lines: z"),
        (["n / z_1 / : / z_n"], "2 / 5 6", "n / z[n]"),
        (["N / Z1 \u2026 Z2N"], "3 / 1 2 3 4 5 6 7 8", "N / Z[2^N]"),
    ],
)
def test_the_text_and_the_samples_decide(parts: list[str], sample: str, expected: str) -> None:
    layout = layout_of(parts, sample)
    assert layout and (layout.input_format, layout.unread) == (lines(expected), ())


@pytest.mark.parametrize(
    ("parts", "sample", "expected"),
    [
        ([QUERIES], "2 / 1 5 / 2", "q / q lines: 1 query1_1 | 2"),
        (["u v"], "1 2 / 3 4 / 0 0", 'datasets tests until "0 0": /   u v'),
        (["n / x_1 y_1 ... x_n y_n"], "1 / 5 6", "n / x[2*n]"),
        (["z_1 ... z_n"], "5 6", "z[]"),
        (["z_1 / : / z_n"], "5 / 6", "n lines until end: z"),
        (["N / Z1 \u2026 Z2N"], "2 / 1 2 3 4", "N / Z[2*N]"),
        (["h:m"], "5:06", "h_m"),
        (["n", "z = z + 1"], "5", "n"),
    ],
)
def test_a_guess_is_shown(parts: list[str], sample: str, expected: str) -> None:
    layout = layout_of(parts, sample)
    assert layout and layout.input_format == lines(expected)
    assert layout.unread


@pytest.mark.parametrize(
    ("block", "sample"),
    [("n / z_1 ... z_n", "3 / 5 6"), ("u v", "1 2 / 3 4"), ("n / s", "1 / two words")],
)
def test_a_block_that_does_not_fit_gives_nothing(block: str, sample: str) -> None:
    assert layout_of(block, sample) is None


def test_symbols_lead_to_their_variables() -> None:
    layout = layout_of(r"\alpha c / c_0 ... c_{c-1} / x_s / u_2 / : / u_c / u_1 ... u_c")
    assert layout and layout.input_format == lines("alpha c / c2[c] / x_s / c-1 lines: u / u2[c]")
    assert {"alpha": "alpha", "c": "c", "c_i": "c2", "x_s": "x_s"}.items() <= layout.names.items()
    assert list(layout.local_names.values()) == [{"u": "u2"}]
    assert layout.first_index == {"c2": 0, "u": 2}
    assert list(layout.introduced.values()) == [("alpha", "c", "c2", "x_s", "u", "u2")]


@pytest.mark.parametrize("block", ["z_1 ... " * 500, "z_1 / " * 5000, "z_" + "{" * 3000, ": / n"])
def test_a_block_past_the_limits_gives_nothing(block: str) -> None:
    assert layout_of(block) is None


def test_no_damaged_block_breaks_the_reader() -> None:
    random, pieces = Random(1), [*"_{}^(),|-\\\"'1n \n", "...", " / : / ", "query_1", ""]
    read = 0
    for _ in range(300):
        text = random.choice(BLOCKS)[0]
        for _ in range(random.randint(1, 3)):
            at = random.randrange(len(text))
            text = text[:at] + random.choice(pieces) + text[at + random.randint(0, 2) :]
        read += layout_of(text) is not None
    assert read > 50
