"""Reading case files: what is refused, what gets a warning, and what is read as typed."""

import codecs

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from judge.errors import JudgeError
from judge.formats.odd_files import with_files_checked
from judge.formats.project import ProjectFiles
from judge.yaml_io.writing import entry, word


def load(space, text, **files):
    space.write({"cases/p.yaml": text.encode() if isinstance(text, str) else text})
    space.write({f"cases/{name}": content for name, content in files.items()})
    return loaded(space).problem


def loaded(space):
    return ProjectFiles(space.root).load("p")


@pytest.mark.parametrize("value", ["001100000", "NO", "1.10", "12:30", "null", "~", "0x1F", "1e3"])
def test_a_value_is_the_text_that_was_typed(space, value):
    (case,) = load(space, f"cases:\n- input: {value}\n  expected: {value}  # from the site").cases
    assert case.input.read() == case.expected[None].read() == value.encode() + b"\n"


@pytest.mark.parametrize(
    ("text", "line", "phrase"),
    [
        ("cases:\n- input: #..#\n", 2, "comment"),
        ("title:\xa0Sum\ncases:\n- input: a\n", 1, "no-break space"),
        ("cases:\n-\xa0input: a\n  expected: b\n", 2, "no-break space"),
        ("cases:\n- input: a\n  expected:\u202fb\n", 3, "no-break space"),
        ("cases:\n- input: |\xa0\n    a\n", 2, "no-break space"),
        ("```yaml\ncases:\n- input: a\n```\n", 1, "Markdown"),
        ("Here it is:\n\n~~~\ncases:\n- input: a\n~~~\n", 3, "Markdown"),
        ("cases:\n- input: |\n    ```\n```\n", 4, "Markdown"),
        ("cases:\n- input: a\n".encode("utf-16-le"), 1, "UTF-16"),
        ("cases:\n- input:\n  expected: 1\n", 2, 'write ""'),
        ("cases:\n- input: a\n  expected:\n", 3, "has no value"),
        ("cases:\n- input:\n    1 2\n    3 4\n", 2, "input: |"),
        ("cases:\n- input: >\n    1 2\n    3 4\n", 2, "join the lines"),
        ("cases:\n- input: '1 2\n    3 4'\n", 2, "join the lines"),
        ("cases:\n- input: |\n      #\n    ###\n", 4, "|2"),
        ("cases:\n- input: |\n      #\n    ###\n  expected: 1\n", 4, "|2"),
        ("cases:\n- input: |\n      1\n    2 3\n", 4, "|2"),
        ("cases:\n- input: |\n    ..#\n  #..\n", 4, "drops '#..'"),
        ("cases:\n- input:\n    #..#\n    .##.\n", 3, "drops '#..#'"),
        ("cases:\n- input:\n    .##.\n    #..#\n", 4, "drops '#..#'"),
        ("cases:\n- input: | #..#\n    .##.\n", 2, "drops '#..#'"),
        ("cases:\n- input: ..#.. => #\n", 2, "drops '#'"),
        ("cases:\n- input: a\n  expected: Case #1\n", 3, "drops '#1'"),
        ("cases:\n- input: a\n  expected: Case # one\n", 3, "drops '# one'"),
        ("cases:\n- input: |\n    #.#\n  ###\n", 4, "drops '###'"),
        ("cases:\n- input: a\n  expected: [1, 2]\n", 3, "Quote it"),
        ("cases:\n- input: a\n  expected: {a: 1}\n", 3, "not a part"),
        ("cases:\n- input: a\n  expected: {part1: 1,000}\n", 3, "not a part"),
        ("cases:\n- input: !a b\n", 2, "tag"),
        ("cases:\n- input: &a b\n", 2, "anchor"),
        ("cases:\n- input: *a\n", 2, "alias"),
        ("cases:\n- input: a\n  input: b\n", 3, "line 2"),
        ("cases:\n- {name: a, input: x}\n- {name: a, input: y}\n", 3, "p.yaml:2"),
        ("cases:\n- input: a\n  expcted: 1\n", 3, "Did you mean 'expected'?"),
        ("cases:\n- input: a\n  output: 1\n", 3, "Did you mean 'expected'?"),
        ("cases:\n- input: a\n\texpected: 1\n", 3, "tab"),
        ("cases:\n- input_from: gone.txt\n", 2, "does not exist"),
        ("cases:\n- expected: 1\n", 2, "no input"),
        ("cases:\n- {input: a, input_from: p.yaml}\n", 2, "not both"),
        ("solutions:\n  nobody: {expect: WA}\n", 2, "no solution 'nobody'"),
        ("reference: nobody\n", 1, "not a solution"),
        ("time_limit: fast\n", 1, "like 2s"),
        ("memory_limit: 0\n", 1, "out of range"),
        ("checker: token\n", 1, "Did you mean 'tokens'?"),
        ("checker: float nan\n", 1, "not a tolerance"),
        ("parts: 2\ncases:\n- {input: a, expected: 1}\n", 3, "part1"),
        ("parts: 2\ncases:\n- {input: a, expected: {part3: 1}}\n", 3, "no part 3"),
        ("cases:\n- input: a\n---\ncases:\n- input: b\n", 3, "second YAML document"),
        ("- input: a\n", 1, "cases:"),
        ("cases:\n- input: |\n    a\u2028b\n", 3, "U+2028"),
        ("cases:\n- input: a\x01\n", 2, "U+0001"),
        (b"cases:\n- input: caf\xe9\n", 2, "UTF-8"),
        pytest.param("cases: " + "[" * 100_000, 1, "deeper than the limit of 32", id="deep"),
        pytest.param(
            "a0: &a0 [x, x]\n"
            + "".join(f"a{n + 1}: &a{n + 1} [*a{n}, *a{n}]\n" for n in range(60)),
            1,
            "unknown key 'a0'",
            id="laughs",
        ),
        pytest.param(
            f"solutions:\n  a: {{skip: &s [{'x, ' * 10_000}]}}\n  b: {{<<: [{'*s, ' * 200}]}}",
            3,
            "aliases expand",
            id="aliases",
        ),
        ("cases:\n  - input: 1\n    expected: |\n    ####\n    #..#\n", 4, "'expected' is empty"),
        ("cases:\n  - expected: 1\n    input: |\n#..#\n####\n", 4, "'input' is empty"),
        ("cases:\n  - input: 1\n    expected: |\n\n...\n", 5, "'expected' is empty"),
        pytest.param(
            "cases:\n" + "- input: &a b\n" + "- input: c\n" * 3000, 2, "anchor", id="long"
        ),
    ],
)
def test_a_file_that_would_be_misread_is_refused(space, text, line, phrase):
    with pytest.raises(JudgeError) as refusal:
        load(space, text)
    assert refusal.value.place == (space.root / "cases/p.yaml", line)
    assert phrase in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "line", "phrase"),
    [
        ("- input: |\n    2 2\n#.\n  expected: 1", 4, "skips '#.'"),
        ("- input: |\n    1 4\n\n#..#\n- input: b", 5, "skips '#..#'"),
        ("- input: |\n    a\n#include <x>", 4, "skips '#include <x>'"),
        ("- input: ....\n  ####", 3, "skips '####'"),
        ("- input: |\n    .O.\n...", 4, "skips '...'"),
        ("- input: |\n    1 1\n    expected: 2", 4, "takes 'expected:' for a row of 'input'"),
        ("- input: |\n    1 1\n      time_limit: 2\n  expected: 2", 4, "'time_limit:'"),
        ("- input: a\n  expected: |\n    1\n    - input: b\n      expected: 2", 5, "'- input:'"),
        ("- input: a\n  expected:\n    part1: |\n      1\n      part2: 2", 6, "'part2:'"),
        ("- input: |\n    2 3\n# S .\n# . E\n  expected: 0", 4, "skips '# S .'"),
        ("- input: |\n    3 3\n...\n#.#", 4, "skips '...'"),
        ("- input: |\n    1\n    Expected:5", 4, "'Expected:'"),
        ("- input: |\n    1\n    output: 5", 4, "'output:'"),
        ('- input: "/\\_/"', 2, "backslash"),
        ("- input: a\n  expected: |\n  # A title", 3, "is empty"),
        ('- input: "/\\/"', 2, "backslash"),
        ("- input: |\n    1\n    2\xa03", 4, "no-break space"),
    ],
)
def test_a_file_that_may_be_misread_is_a_gap(space, text, line, phrase):
    load(space, f"cases:\n{text}\n")
    (gap,) = loaded(space).gaps
    assert gap.kind == "doubtful-file" and f"p.yaml:{line}: " in gap.text and phrase in gap.text


@pytest.mark.parametrize("text", ["- input: a\n  expected: |\n", "- input: |\n    3 1\n...\n"])
def test_a_file_that_is_odd_but_loses_nothing_gets_only_a_warning(space, text):
    load(space, f"cases:\n{text}")
    assert len(loaded(space).warnings) == 1 and not loaded(space).gaps


@pytest.mark.parametrize(
    "text",
    [
        "- input: |\n    name: Ann\n    expected: yes\n  expected: 1\n# the end\n",
        "- input: |\n    a\n#- input: b\n#  expected: 2\n",
        "- input: |\n    a\n# ------\n- input: 1\n#########\n- input: b\n...\n",
        '- {input: "a/b\\\\/", expected: ""}\n',
        '- input: "2\\u00a03"\n',
        "- input: |\n    seeds: 79 14\n    size: 3\n  expected: 35\n",
    ],
)
def test_ordinary_files_get_no_warning(space, text):
    load(space, f"cases:\n{text}")
    assert loaded(space).warnings == loaded(space).gaps == ()


def test_a_long_file_is_read_whole_although_it_is_checked_in_parts(space):
    cases = "".join(
        f"- {{name: c{n}, <<: *a, expected: {{part1: {n}}}, input: {n}}}\n" for n in range(3000)
    )
    problem = load(space, f"cases:\n- &a {{input: &x x, time_limit: 3}}\n{cases}- input: *x")
    read = [(c.input.read(), c.expected[1].read(), c.limits.time) for c in problem.cases[1:-1]]
    assert read == [(b"%d\n" % n, b"%d\n" % n, 3) for n in range(3000)]


def test_real_comments_anchors_and_merges_are_read(space):
    text = """\
cases:
  - &base
    input: &grid |  # a small maze
      #.#
      ###
    # the answer is from the site
    expected: 1
  # - input: disabled
  ########
  - {<<: *base, expected: "2"}
  - input: *grid
"""
    cases = load(space, text).cases
    assert [case.input.read() for case in cases] == [b"#.#\n###\n"] * 3
    assert [(c.name, c.expected[None].read()) for c in cases[:2]] == [("1", b"1\n"), ("2", b"2")]


CLEAN = "cases:\n  - input: |\n      é 1\n\n      2\n    expected: |\n      3\n"


@pytest.mark.parametrize(
    "data",
    [
        codecs.BOM_UTF8 + CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        codecs.BOM_UTF16_BE + CLEAN.encode("utf-16-be"),
        CLEAN.rstrip().encode(),
    ],
)
def test_other_encodings_give_the_same_case(space, data):
    (case,) = load(space, data).cases
    assert case.input.read() == "é 1\n\n2\n".encode()
    assert case.expected[None].read().rstrip() == b"3"


def test_a_large_bare_time_limit_is_seconds_and_a_gap(space):
    problem = load(
        space, "time_limit: 2000\nmemory_limit: 256\ncases: [{input: a, time_limit: 5ms}]"
    )
    assert (problem.limits.time, problem.limits.memory) == (2000, 256 << 20)
    assert problem.cases[0].limits.time == 0.005
    assert "2000ms" in loaded(space).gaps[0].text


def test_a_large_bare_time_limit_in_judge_yaml_is_a_gap(space):
    space.write({"judge.yaml": "time_limit: 2000\nproblems: [{name: p, solution: a.py}]", "a.py": ""})  # fmt: skip
    assert "judge.yaml:1: a time limit of 2000" in loaded(space).gaps[0].text


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"1\r2\r", "CR alone"),
        (b"1\r2\n", "CR alone"),
        ("1\r2\r".encode("utf-16"), "CR alone"),
        ("1 2\r\n".encode("utf-16-le"), "UTF-16"),
        ("5".encode("utf-16-be"), "UTF-16"),
        (b"1\r\r\n", None),
        (b"a\rb\nc\n", None),
        (b"a\0b\n", None),
        ("2\xa03\n".encode(), "no-break"),
        ("é\xa0!\n".encode(), None),
        (bytes(range(256)), None),
        (bytes(64), None),
    ],
)
@pytest.mark.parametrize("name", ["1.in", "1.out"])
def test_a_file_that_no_program_would_read_as_meant_is_a_gap(space, data, cause, name):
    space.write({"cases/p/1.in": "1\n", "cases/p/1.out": "1\n"} | {f"cases/p/{name}": data})
    _, gaps = with_files_checked(loaded(space).problem.cases)
    assert [cause in gap.text and name in gap.text for gap in gaps] == [True] * bool(cause)


def test_the_seeds_of_all_cases_have_one_limit(space):
    with pytest.raises(JudgeError, match="100,000 seeds in all") as refusal:
        load(space, "generator: g.py {seed}\ncases:\n" + "- seeds: 1..99999\n" * 100, **{"g.py": ""})  # fmt: skip
    assert refusal.value.place.line == 4


def test_pairs_and_yaml_files_at_any_depth_in_natural_order(space):
    files = {f"p/{n}.in": "x" for n in (10, 2, "big/1", "_old")}
    files |= {
        "p/10.out": "a",
        "p/2.ans": "b",
        "p/big/1.OUT": "c",
        "p/more.yml": "cases: [input: y]",
    }
    problem = load(space, "cases: [{name: first, input: z}]", **files)
    assert [case.name for case in problem.cases] == ["first", "case-2", "2", "10", "big/1"]
    assert [case.expected[None].read() for case in problem.cases[2:]] == [b"b", b"a", b"c"]


def test_an_answer_file_that_would_go_unread_is_pointed_out(space):
    load(space, "", **{"p/1.in": "x", "p/1.right": "y", "p/2.out": "z", "p/notes.md": ""})
    assert [one.path.name for one in loaded(space).ignored if one.intended_as] == [
        "1.right",
        "2.out",
    ]
    with pytest.raises(JudgeError, match="differs from"):
        load(space, "", **{"p/1.out": "y", "p/1.ans": "n"})


def test_an_answer_file_has_a_line_for_each_part(space):
    (case,) = load(space, "parts: 2", **{"p/1.in": "x", "p/1.out": "3\r\n4\r\n"}).cases
    assert {part: text.read() for part, text in case.expected.items()} == {1: b"3\n", 2: b"4\n"}
    with pytest.raises(JudgeError, match="one line for each"):
        load(space, "parts: 2", **{"p/1.out": "3\n"})


def test_a_setting_belongs_in_one_place(space):
    with pytest.raises(JudgeError, match="set twice"):
        load(space, "checker: exact", **{"p/problem.yaml": "checker: lines"})
    with pytest.raises(JudgeError, match="whole problem"):
        load(space, "", **{"p/more.yaml": "time_limit: 1"})


TRICKY = st.text(st.sampled_from(" \n\t\r#:-|>'\"\\a1.\x85\u2028\ufeff\0é")) | st.text()
TEXTS = TRICKY | TRICKY.map("{}\n".format) | st.text("#. \n").map("{}#\n".format)


@example("- input: x\n", "part2: 3\n", "a")
@example("\xa0\\_ \\/", "", "a")
@given(TEXTS, TEXTS, st.text(min_size=1).filter(lambda name: name.strip() and name.isprintable()))
def test_any_text_written_reads_back_the_same(space, text, answer, name):
    text = text.replace("\r\n", "\n").rstrip("\r") + "\n"
    case = f"  - name: {word(name)}\n{entry('input', text, 4)}{entry('expected', answer, 4)}"
    problem = load(space, f'cases:\n{case}  - {{name: "\\tlast", input: x}}\n')
    (read, _) = problem.cases
    assert loaded(space).warnings == ()
    assert (read.name, read.expected[None].read()) == (name, answer.encode())
    assert read.input.read() == text.replace("\r\n", "\n").encode()
