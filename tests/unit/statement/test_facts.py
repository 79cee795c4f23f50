import pytest

from judge.statement.reader import parse_statement


def with_output(words):
    return parse_statement(f"## Input\nThe line has $n$.\n## Output\n{words}")


@pytest.mark.parametrize(
    ("words", "tolerance"),
    [
        ("Keep the absolute or relative error below $10^{-6}$.", (1e-6, 1e-6)),
        ("A relative error of 1e-9 is fine.", (None, 1e-9)),
        ("Keep the error below 0.001.", (1e-3, None)),
        (r"Stay within $5 \cdot 10^{-3}$ of the exact area.", (5e-3, None)),
        ("An absolute error of $10^{-2}$ or a relative one of $10^{-7}$ is fine.", (1e-2, 1e-7)),
        ("絶対誤差は $10^{-4}$ まで。", (1e-4, None)),
        ("Keep the relative error below 10-610-6.", (None, 1e-6)),
        ("Keep the error below 10**-5.", (1e-5, None)),
        ("Keep the error below .001.", (1e-3, None)),
        ("Any area within $10^{-4}$ is accepted.", (1e-4, None)),
        (
            "It counts as correct if the absolute or relative difference is below 1e-7.",
            (1e-7, 1e-7),
        ),
        (r"It is accepted if $\frac{|x-y|}{\max(1, |y|)} \le 10^{-9}$.", (1e-9, 1e-9)),
        ("Svaret godkänns om det ligger högst $10^{-3}$ från det rätta.", (1e-3, None)),
        ("Give the area with at least 4 digits after the decimal point.", (1e-4, None)),
        ("Give it to at least six decimal places.", (1e-6, None)),
        ("Give at least 9 decimal places. Keep the error below 0.01.", (1e-2, None)),
        ("Give it with exactly 4 digits after the decimal point.", None),
        ("Count the pairs whose absolute difference is below 0.01.", None),
        ("Round to 2 decimals.", None),
        ("Round to the nearest 0.01, to avoid errors.", None),
        ("Print `error` if the weight is below 0.01.", None),
        ("An error of 0.1% is fine.", None),
        ("The error of $x$ may be $10^{-3}$. The error of $y$ may be $10^{-5}$.", None),
    ],
)
def test_tolerance(words, tolerance):
    fact = with_output(words).tolerance
    assert (fact and fact.value) == tolerance
    assert fact is None or fact.words in words


@pytest.mark.parametrize(
    ("words", "are_several"),
    [
        ("When several routes are shortest, print any.", True),
        ("Output any valid colouring.", True),
        ("Any such answer is accepted.", True),
        ("Print the names in any order.", True),
        ("Finns det flera vägar, skriv ut vilken som helst.", True),
        ("Output any balanced seating of the guests.", True),
        ("Print any $k$ for which the lamp is lit.", True),
        ("Your task is to find any seating that works.", True),
        ("Help Ola construct any tower of that height.", True),
        ("Then print an example of a seating.", True),
        ("You don't have to minimize the number of swaps.", True),
        ("If there are several seatings, you may use any of them.", True),
        ("If there are multiple words, any will suffice.", True),
        ("If there are several routes, print just one of them.", True),
        ("The order of the names does not matter.", True),
        ("If Ola cannot find any boat, print 0.", False),
        ("Print the day on which Ola will find any boat.", False),
        ("Find any matching, and print its size.", False),
        ("Do not print any empty lines.", False),
        ("If there are several routes, print the one with the fewest stops.", False),
        ("If there are several routes, print one of them that is alphabetically first.", False),
        ("Count the pairs, where the order of the two does not matter.", False),
        ("When several routes are shortest, print the smallest.", False),
        ("If there are multiple routes, print any one that is lexicographically first.", False),
        ("With several decimals, print any number of digits.", False),
        ("You can print the word in any case.", False),
        ("Do not print any of them twice.", False),
        ("Print the best sum after you put the cards in any order.", False),
        ("Print whether the cards can be played in any order.", False),
    ],
)
def test_several_answers(words, are_several):
    assert with_output(words).several_answers == (words if are_several else "")


@pytest.mark.parametrize(
    ("words", "seconds", "megabytes"),
    [
        ("Time limit: 500 ms, memory limit: 1 GB", 0.5, 1024),
        ("CPU Time limit\n\n3 seconds", 3, None),
        ("実行時間制限: 2 sec / メモリ制限: 256 MB", 2, 256),
        ("ограничение по памяти 64 мегабайта", None, 64),
        ("Time limit: 1 s. For Java, time limit: 3 s.", None, None),
        ("The race has a time limit of 5 seconds.", None, None),
        ("In the quiz, the time limit is 5 seconds.", None, None),
        ("Time limit: 0 s", None, None),
        ("Time limit: 0.2s-3s", None, None),
        ("Time limit: 1 second (Java: 4 seconds)", None, None),
        ("Memory limit: 64 MB for C and 256 MB for Java", None, None),
        ("Time limit: 1 s, memory limit: 64 MB, source limit: 50 KB", 1, 64),
        ("Stack memory limit: 8 MB\n\nCompilation time limit: 30 s", None, None),
    ],
)
def test_limits(words, seconds, megabytes):
    statement = with_output(words)
    assert (statement.time_limit and statement.time_limit.value) == seconds
    assert (statement.memory_limit and statement.memory_limit.value >> 20) == megabytes


@pytest.mark.parametrize(
    ("words", "interaction"),
    [
        ("Guess it. This is an interactive problem.", "This is an interactive problem."),
        ("## Interaction\nAsk.", "Interaction"),
        ("Ola plays an interactive game.", ""),
    ],
)
def test_interaction(words, interaction):
    assert with_output(words).interaction == interaction


@pytest.mark.parametrize(
    "words", ["Raden har ett heltal $n$, antalet lyktor.", "整数 $n$ が与えられる。"]
)
def test_english_headings_do_not_make_it_english(words):
    assert not parse_statement(f"## Input\n{words}").is_english
