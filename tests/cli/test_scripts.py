"""People's scripts, as they are."""

from driver import ONE_CASE, need

PARTS = "cases: [{name: a, input: 3, expected: {part1: 6, part2: 9}}]\n"
BOTH = "\nprint('Part 1:', 2 * n); print('Part 2:', 3 * n)"
SPIN = "\nimport time\nwhile time.process_time() < 20: pass"
OPENERS = {
    "n = int(open('input.txt').read())": "input.txt",
    "with open('./day12.input') as f: n = int(f.read())": "day12.input",
    "PATH = 'data/day12.txt'\nn = int(open(PATH).read())": "data/day12.txt",
    "DAY = 12\nn = int(open(f'../input/{DAY}.txt').read())": "../input/12.txt",
    "from pathlib import Path\nn = int((Path(__file__).resolve().parent.parent / 'in' / '12').read_text())": "../in/12",
    "import os\nn = int(open(os.path.join(os.path.dirname(__file__), 'input')).read())": "input",
    "from pathlib import Path\nn = int(Path(__file__).with_suffix('.txt').read_text())": "a.txt",
    "import sys; sys.stdin = open('input.txt'); n = int(input())": "input.txt",
    "import aoc\nn = aoc.number('input.txt')": "input.txt",
    "assert open('example.txt').read() == '1'\nn = int(open('input.txt').read())": "input.txt",
}


def test_a_plain_path_is_found_and_the_real_file_is_left_alone(space):
    helper = "import os\ndef number(name): return int(open(os.path.join(os.path.dirname(__file__), name)).read())"
    real = {f"solutions/p{n}/{path}": "100" for n, path in enumerate(OPENERS.values())}
    for n, source in enumerate(OPENERS):
        own = {
            "a.py": source + BOTH,
            "example.txt": "1",
            **({"aoc.py": helper} if "aoc" in source else {}),
        }
        space.write({f"solutions/p{n}/{name}": text for name, text in own.items()})
        space.write({f"cases/p{n}.yaml": PARTS})
    space.write(real)
    right = {"a": " ".join(["AC"] * 2 * len(OPENERS))}
    assert space.run("--no-sandbox").verdicts == space.run().verdicts == right
    problems = space.judge("list", "--format", "json").json["problems"]
    found = [problem["solutions"][0]["input_files"] for problem in problems]
    assert found == [[path] for path in OPENERS.values()]
    assert "reads a.txt (found in its source)" in space.judge("list", "p6").out
    assert {name: space.read(name) for name in real} == real


def test_paths_in_other_languages(space):
    need("node", "gcc")
    space.problem(
        a_js="console.log(require('fs').readFileSync(require('path').join(__dirname, '..', 'input.txt'), 'utf8'))",
        b_c='#include <stdio.h>\nint main() { putchar(fgetc(fopen("day1.txt", "r"))); }',
        c_sh="cat input.txt",
        cases="cases: [{input: 5, expected: 5}]",
    )
    assert space.run().verdicts == {"a": "AC", "b": "AC", "c": "AC"}


def test_a_computed_path_fails_with_the_setting_that_mends_it(space):
    source = (
        "import os\nn = int(open(os.path.dirname(__file__) + '/../days/%02d' % 7).read())" + BOTH
    )
    space.problem(PARTS, a_py=source).write({"solutions/days/07": "3"})
    result = space.run("--part", "2").only
    setting = result["message"].split("`")[1]
    assert (result["verdict"], setting) == ("RE", 'solutions: {a: {input_file: "../days/07"}}')
    space.write({"solutions/days/07": "100"})
    assert space.run("--input-file", "../days/07").verdicts == {"a": "AC AC"}
    assert space.problem(PARTS + setting).run().verdicts == {"a": "AC AC"}


def test_a_contestants_local_switch_is_left_off(space):
    switch = (
        "import os, sys\nif os.path.exists('input.txt'): sys.stdout = open('output.txt', 'w')\n"
    )
    assert space.problem(a_py=switch + "input(); print(5)").run().verdicts == {"a": "AC"}


def test_a_script_that_prefers_its_real_input_gets_the_cases(space):
    source = "import os\np = os.path.dirname(__file__) + '/input.txt'\nprint(open(p).read() if os.path.exists(p) else input()[2])"
    assert space.problem(a_py=source, input_txt="5").run().only["output"] == "3\n"


def test_arguments_one_part_and_a_pattern(space):
    settings = r"""solutions:
  argued: {args: "{input} --part={part}"}
  second: {part: 2}
  odd: {answer: 'r{part}<(\d+)>'}
  commanded: {command: [awk, "{print $1 * (1 + {part})}", "{input}"]}
"""
    space.problem(
        PARTS + settings,
        argued_py="import sys; print(int(open(sys.argv[1]).read()) * (1 + int(sys.argv[2][-1])))",
        second_py="print('working...'); print('The answer is', 9)",
        odd_py="print('r2<9> 77 r1<6> 78')",
    )
    right = dict.fromkeys(("argued", "commanded", "odd"), "AC AC")
    assert space.run().verdicts == right | {"second": "SKIP AC"}


def test_file_io(space):
    space.problem(
        "input_file: sum.in\noutput_file: sum.out\n" + ONE_CASE,
        a_py="print(sum(map(int, open('sum' + '.in').read().split())), file=open('sum.out', 'w'))",
        printer_sh="echo 5",
        linker_sh=f"ln -s {space.root}/five sum.out",
    )
    assert space.write({"five": "5"}).run().verdicts == {"a": "AC", "linker": "WA", "printer": "WA"}


def test_aocd(space):
    space.problem(
        PARTS,
        data_py="from aocd import data, submit\nassert data == '3'; submit(6, part='a'); submit(9, part='b')",
        model_py="from aocd.models import Puzzle\np = Puzzle(2018, 12); p.answer_a = 6; p.answer_b = 3 * int(p.input_data)",
    )
    real = space.write({"site/aocd.py": "raise SystemExit('the real one')"}).root / "site"
    assert space.run(PYTHONPATH=str(real)).verdicts == {"data": "AC AC", "model": "AC AC"}


def test_aocd_behaves_as_the_real_library(space):
    space.problem(
        PARTS,
        floats_py="from aocd import data, submit; submit(2.0 * int(data)); submit(9 + 0j, part=2)",
        both_py="from aocd import puzzle; puzzle.answers = 6, 3 * int(puzzle.input_data)",
        examples_py="""
            from aocd import get_puzzle
            p = get_puzzle(year=2018, day=12)
            for example in p.examples: assert int(example.answer_a) == 325
            assert str(2 * int(p.examples[0].input_data)) == p.examples[0].answer_a
            assert not p.answered_a and not hasattr(p, "answer_a")
            p.answer_a = 6
            assert p.answered_a and p.answer_a == "6" and not p.answered("b")
            p.answer_b = 9
            """,
        transforms_py="import aocd; from aocd.transforms import lines, numbers; print(2 * numbers(aocd.data), 3 * int(lines(aocd.data)[0]))",
    )
    assert space.run("--strict").verdicts == dict.fromkeys(
        ("both", "examples", "floats", "transforms"), "AC AC"
    )


def test_an_output_file_is_found_without_a_setting(space):
    need("g++")
    usaco = """
        #include <iostream>
        void setIO(std::string s) { freopen((s + ".in").c_str(), "r", stdin); freopen((s + ".out").c_str(), "w", stdout); }
        int main() { setIO("cow"); int a, b; std::cin >> a >> b; std::cout << a + b; }
        """
    space.problem(
        usaco_cpp=usaco,
        plain_py="input(); print(5, file=open('cow.out', 'w'))",
        two_py="open('cow.in').read(); print(5); print(6, file=open('cow.out', 'w'))",
        printer_py="input(); print(6); print(5, file=open('cow.out', 'w'))",
        unusual_py="input(); print(5, file=open('result', 'w'))",
    )
    outcome = space.run()
    assert outcome.verdicts == {
        "plain": "AC",
        "printer": "WA",
        "two": "WA",
        "unusual": "WA",
        "usaco": "AC",
    }
    assert "--output-file cow.out" in outcome.results[1]["message"]
    assert "--output-file result" in outcome.results[3]["message"]
    assert "taken from cow.out" in space.judge("run", "-s", "plain").out
    assert "writes cow.out (found in its source)" in space.judge("list").out
    assert space.run("-s", "unusual", "--output-file", "result").verdicts == {"unusual": "AC"}


def test_an_empty_output_file_does_not_hide_what_was_printed(space):
    space.problem(a_py="open('cow.in').read(); open('cow.out', 'w'); print(5)")
    outcome = space.run()
    assert outcome.verdicts == {"a": "AC"} and "it left cow.out empty" in outcome.err


def test_a_script_finds_the_examples_whose_names_it_computes(space):
    script = """
        def solve(path): return sum(map(int, open(path).read().split()))
        for name in "ab": assert solve(f"test_{name}.txt") == 2
        print(solve("input.txt"))
        """
    files = {"s/test_a.txt": "1 1", "s/test_b.txt": "2 0", "s/input.txt": "9 9", "s/ab.py": script}
    space.write({**files, "t/1.in": "2 3", "t/1.out": "5"})
    assert space.run("s/ab.py", "--cases", "t", "--strict").verdicts == {"ab": "AC"}


def test_a_program_that_printed_nothing_is_told_why(space):
    space.problem(
        a_py="class Solution:\n    def add(self, a, b): return a + b",
        b_py="def solve(): return sum(map(int, input().split()))\nsolve()",
        c_py="def main(): print(5)",
    )
    reasons = (
        "only defines `class Solution`",
        "does not print what that returns",
        "nothing calls it",
    )
    for reason, result in zip(reasons, space.run().results, strict=True):
        assert result["message"].startswith("it printed nothing\n") and reason in result["message"]


def test_codingame_javascript(space):
    need("node")
    space.problem(a_js="const [a, b] = readline().split(' '); printErr('x'); print(+a + +b)")
    assert space.run().verdicts == {"a": "AC"}


def test_part_1_survives_a_slow_or_broken_part_2(space):
    space.problem(
        "time_limit: 300ms\n" + PARTS,
        crash_py="print('Part 1: 6'); 1 / 0",
        slow_py="print(6)" + SPIN,
        wrong_py="print(7)" + SPIN,
        silent_py=SPIN,
        torn_py="print(6, end='', flush=True)" + SPIN,
    )
    verdicts = {
        "crash": "AC RE",
        "slow": "AC TLE",
        "wrong": "WA TLE",
        "silent": "TLE TLE",
        "torn": "TLE TLE",
    }
    assert space.run().verdicts == verdicts


def test_a_program_that_starts_through_a_class_or_another_name_is_not_a_file_of_functions(space):
    solve, start = "def solve(a, b): return a + b\n", "print(solve(*map(int, input().split())))"
    space.problem(
        wrong_py="def solve(text): return 5\nclass M:\n def __init__(self): print(999)\nM()",
        method_py=f"{solve}class M:\n def run(self): {start}\nM().run()",
        lambda_py=f"{solve}main = lambda: {start}\nmain()",
        alias_py=f"{solve}def go(): {start}\nrun = go\nrun()",
    )
    assert space.run().verdicts == {"alias": "AC", "lambda": "AC", "method": "AC", "wrong": "WA"}


def test_a_folder_that_prefers_a_local_file_to_standard_input_is_not_given_it(space):
    source = "import os, sys\nf = open('local.txt') if os.path.exists('local.txt') else sys.stdin\nprint(sum(map(int, f.read().split())))"
    space.problem().write({"solutions/p/a/main.py": source, "solutions/p/a/local.txt": "9 9"})
    assert space.run().verdicts == {"a": "AC"}
