"""The HTML report, opened as a file in Chromium and in Firefox."""

import math
import random
import re
import shlex
from urllib.parse import urlencode

import browsers
import pytest
from driver import ECHO, ONE_CASE, ROOT, SUM, Workspace, need
from msgspec.structs import replace
from selenium.webdriver import Keys

from judge.assessment.assess import assess
from judge.model.measurement import BenchReport, Timing
from judge.reports.by_format import of_bench, of_run
from judge.reports.renderers.json_report import read_run

RUNS = "[aria-label=runs]"
PHONE = {"width": 390, "height": 760}


@pytest.fixture(scope="module", params=browsers.PROGRAMS)
def browser(request):
    need(*browsers.PROGRAMS[request.param])
    driver = browsers.start(request.param)
    yield browsers.Page(driver)
    driver.quit()


@pytest.fixture
def page(browser):
    browser.errors.clear()
    yield browser
    assert browser.errors == []


def at(**view):
    return "#" + urlencode(view)


def run_of(solution, case, **view):
    return at(run=solution, runCase=case, **view)


def judged(space, *arguments):
    space.run(*arguments, "--report", "r.html")
    return space.root / "r.html"


def saved(space, renderings):
    space.write({"r.html": "".join(renderings.as_file(".html")).encode()})
    return space.root / "r.html"


@pytest.fixture(scope="module")
def bundled(tmp_path_factory):
    space = Workspace(tmp_path_factory.mktemp("bundled"))
    report = space.run(
        "-C",
        ROOT,
        "-s",
        "naive",
        "-s",
        "hashlife",
        "-s",
        "annealing",
        "-s",
        "beam_search",
        "--report",
        "r.html",
    ).json
    return space.root / "r.html", report


@pytest.fixture(scope="module")
def forty(tmp_path_factory):
    """40 solutions on 30 cases of 2 KB. s33 gets only c25 wrong, and s07 gets c03 and c04 wrong."""
    space, rng = Workspace(tmp_path_factory.mktemp("forty")), random.Random(0)
    texts = {n: f"c{n:02} {rng.randbytes(1000).hex()}" for n in range(30)}
    cases = "".join(f"- {{name: c{n:02}, input: {t}, expected: {t}}}\n" for n, t in texts.items())
    solutions = {f"s{n:02}_sh": "exec cat" for n in range(40)}
    solutions |= {"s33_sh": "exec sed s/^c25/oops/", "s07_sh": "exec sed s/^c0[34]/oops/"}
    return judged(space.problem("cases:\n" + cases, **solutions))


@pytest.fixture(scope="module")
def six_hundred(tmp_path_factory):
    space = Workspace(tmp_path_factory.mktemp("six_hundred"))
    cases = "".join(f"- {{name: c{n}, input: {n}, expected: {n}}}\n" for n in range(600))
    late = "n = int(input()); sum(range(10**7 * (n == 550))); print(n + (n in (400, 590)))"
    early = "read n; [ $n = 1 ] || echo $n"
    return judged(space.problem("cases:\n" + cases, late_py=late, early_sh=early))


def test_every_bundled_case_has_its_player(page, bundled):
    path, report = bundled
    rows = {
        (result["problem"], result["case"]): result["part"] or "" for result in report["results"]
    }
    assert len(rows) > 40
    page.open(path)
    for (problem, case), part in rows.items():
        view = at(problem=problem, case=case, part=part)
        page.script(
            "document.querySelector('.player')?.remove(); location.hash = arguments[0]", view
        )
        page.one(".problem h2", case)
        assert page.one(".player pre").text.strip()


def test_scores_are_marked_and_plotted_by_case(page, bundled):
    path, report = bundled
    scores = [result["score"] for result in report["results"] if result["case"] == "heart"]
    page.open(path, at(problem="picture", cases="heart"))
    page.shows(f"{RUNS} strong", [f" {min(scores):g}*"])
    page.open(path, at(problem="picture")).one("figure", "Score on each case")
    marks = page.until(lambda: [one.get_attribute("d") for one in page.all("path.scores")])
    heights = {height for height in re.findall(r"M\S+ (\d+)l6", marks[1])}
    assert marks[0].count("M") == 14
    assert len(heights) == 2  # beam_search is best on every case but one.
    page.open(path, run_of("annealing", "heart", problem="picture"))
    page.one("dialog", f"score {scores[0]:g}, best known {min(scores):g}")


def test_the_player_steps_and_plays(page, bundled):
    page.open(bundled[0], run_of("naive", "blinker-odd-turns", problem="life"))
    page.click("[aria-label='Next frame']")
    page.one(".caption", "turn 1 of 3")
    page.click(".player button", "Play")
    page.one(".caption", "turn 3 of 3")


def test_a_late_failure_among_many_has_its_diff_and_its_command(page, forty):
    assert forty.stat().st_size < 150_000  # The 1,200 outputs are 2.4 MB, but only 33 differ.
    page.open(forty, run_of("s33", "c25")).shows("dialog .got mark", ["oops"])
    assert page.copied("run it again") == "judge run p -s s33 -k c25"


def test_reload_keeps_the_view_and_back_closes_the_dialog(page, forty):
    page.open(forty).one("[name=cases]").send_keys("c25")
    page.click("label", "Failures only")
    page.click(f"{RUNS} a", "WA")
    page.one("dialog h2", "s33 on c25")
    page.driver.back()
    page.shows("dialog", [])
    page.shows(f"{RUNS} [role=rowheader]", ["c25"])
    page.driver.forward()
    page.driver.refresh()
    page.one("dialog h2", "s33 on c25")
    page.click("dialog button", "Close")
    page.shows("dialog", [])
    page.shows("[role=status]", ["1 of 40 solutions, 1 of 30 cases: 1 WA"])
    assert page.one("[name=cases]").get_property("value") == "c25"
    page.until(lambda: "run=" not in page.driver.current_url)


def test_the_medians_of_a_plot_are_the_tables_and_no_tick_is_clipped(page, space):
    samples = {"a": (15.0, 16.0, 20.0, 21.0), "b": (30.0, 31.0, 41.0, 50.0)}
    timings = tuple(Timing(name, ms, ms, 1024, 0.1) for name, ms in samples.items())
    page.open(saved(space, of_bench(BenchReport("p", timings=timings), True)), **PHONE)
    page.one("svg text", "a, median 18ms")
    page.one("svg text", "b, median 36ms")
    page.shows("td[aria-colindex='2']", ["18ms", "36ms"])
    for width in (390, 1280):
        page.open(space.root / "r.html", width=width).one("svg text", "20ms")
        frame = page.one("svg").rect
        for box in (label.rect for label in page.all("svg text")):
            assert frame["x"] - 1 <= box["x"] <= frame["x"] + frame["width"] - box["width"] + 1
    page.one("svg text", "15ms")


@pytest.fixture(scope="module")
def growth(tmp_path_factory):
    space = Workspace(tmp_path_factory.mktemp("growth"))
    burn = (
        "import time\nn = int(input())\nwhile time.process_time() < 0.02 + n / {}: pass\nprint(n)"
    )
    space.problem("generator: ../gen.py\ncases: [{input: 1, expected: 1}]")
    space.write({"gen.py": "import sys; print(sys.argv[2])"})
    space.write({f"solutions/p/{n}.py": burn.format(k) for n, k in (("quick", 4e3), ("slow", 1e3))})
    options = "--sizes", "80,160,320", "--time", "1ms", "--report", "r.html", "--format", "json"
    return space.root / "r.html", space.judge("bench", *options).json


def test_the_slope_of_a_growth_plot_is_the_exponent_and_the_winner_is_named(page, growth):
    path, report = growth
    page.open(path).one(".outcome", "at size 320, ")
    page.one(".outcome", "quick")
    ticks = {one.text: one.rect for one in page.until(lambda: page.all("figure > svg text"))}
    across, up = ticks["200"]["x"] - ticks["100"]["x"], ticks["50ms"]["y"] - ticks["100ms"]["y"]
    for line, marks, fit in zip(page.all(".fitted"), page.all(".measured"), report["growth"], strict=True):  # fmt: skip
        x1, y1, x2, y2 = map(float, re.findall(r"[\d.]+", line.get_attribute("d")))
        assert math.isclose((y1 - y2) / up / ((x2 - x1) / across), fit["exponent"], abs_tol=0.03)
        heights = [float(y) for y in re.findall(r"M[\d.]+ ([\d.]+)", marks.get_attribute("d"))]
        assert math.isclose(heights[0] - heights[-1], y1 - y2, rel_tol=0.15)


def test_a_stress_input_and_its_output_are_copied_exactly(page, space):
    text = "a\tb é\n| " + "x" * 5000 + "\n\n"
    space.write({"gen.py": f"print({text!r}, end='')"})
    cases = "generator: ../gen.py\nreference: good\ncases: [{input: a, expected: a}]"
    space.problem(cases, good_py=ECHO, bad_py=ECHO + "print('more')")
    space.judge("stress", "--no-save", "--shrink-time", "0.001ms", "--report", "r.html")
    page.open(space.root / "r.html")
    assert page.copied("input") == text
    assert page.copied("output") == text + "more\n"
    assert page.copied("reference") == text


def test_the_texts_of_a_run_are_copied_exactly(page, space):
    text = "".join(f"{n}\t{n} \n" for n in range(3000))
    space.write({"1.in": text, "1.out": "0\n", "a.py": f"{ECHO}open('/dev/stderr', 'w').write('a\\tb')"})  # fmt: skip
    page.open(judged(space, "a.py")).click(f"{RUNS} a", "WA")
    assert page.copied("input") == page.copied("output") == text
    assert page.copied("standard error") == "a\tb"
    page.one("[aria-label=input]", "Only the start is shown")


def test_bytes_that_are_not_text_are_not_offered_for_copying(page, space):
    page.open(judged(space.problem(a_sh=r"read a; printf '5\377\r\n'")), run_of("a", "a"))
    page.shows("[aria-label=output] button", ["Save"])
    page.one("[aria-label=output] pre", r"\r")


def test_one_click_opens_a_slowest_case_or_a_first_failure(page, six_hundred):
    for text, case in ("ms on c550", "c550"), ("WA on c400", "c400"):
        page.open(six_hundred).click("[aria-label=solutions] a", text)
        page.one("dialog pre", f"judge run p -s late -k {case}")
    page.open(six_hundred, at(solution="late")).click("a", "Slowest case")
    page.one("dialog h2", "late on c550")


def test_failures_only_goes_by_solution_and_counts_right(page, six_hundred):
    page.open(six_hundred).click("label", "Failures only")
    page.shows("[role=status]", ["2 solutions, 3 of 600 cases: 3 WA"])
    page.click(f"{RUNS} [role=columnheader] a", "late")
    page.shows("[role=status]", ["2 of 600 cases: 2 WA"])
    page.shows(f"{RUNS} [role=rowheader]", ["c400", "c590"])


def test_the_runs_of_a_solution_can_be_sorted(page, six_hundred):
    page.open(six_hundred, at(solution="late")).click(f"{RUNS} [role=columnheader] a", "time")
    page.until(lambda: page.texts(f"{RUNS} [role=rowheader]")[0] == "c550")
    assert page.focused == "time"


def test_a_solution_is_found_by_its_name_and_the_headers_stay_in_view(page, forty):
    page.open(forty).script(
        "const grid = arguments[0].parentNode; grid.scrollIntoView(); grid.scrollTo(1e5, 1e5)",
        page.one(RUNS),
    )
    page.sees(f"{RUNS} [role=columnheader]", "s39")
    page.sees(f"{RUNS} [role=rowheader]", "c29")
    page.one("[name=solutions]").send_keys("S33")
    page.shows(f"{RUNS} [role=columnheader]", ["case", "s33"])
    page.click("[aria-label=solutions] a", "s33")
    page.shows("[role=status]", ["30 cases: 29 AC, 1 WA"])
    page.click(f"{RUNS} a", "c03")
    page.shows("[role=status]", ["40 solutions: 39 AC, 1 WA"])


GRID = ["." * 20] * 20
TALL = ["..#.."] * 50
FLOATS = "1.0000001 2.5\n3.0000001 4.1\n"
WRONG = {  # The checker, the expected output, the output, and what is wrong in that.
    "one-row": ("lines", "..#..#..\n", "..#.O#..\n", ["O"]),
    "blank-line": ("lines", "...\n.#.\n", "...\n.#O\n\n", ["O"]),
    "tall": ("lines", "\n".join(TALL), "\n".join([*TALL[:44], ".O#..", *TALL[45:]]), ["O"]),
    "floats": ("float", "1 2\n3 4\n", FLOATS, ["2.5", "4.1"]),
    "tokens": ("tokens", "a b c d e\n", "a\nx c\nd\ne\n", ["x"]),
    "fifty": ("lines", " ".join(map(str, range(100, 150))), " ".join(map(str, range(100, 150))).replace("145", "999"), ["999"]),
    "grid": ("lines", "\n".join(GRID), "\n".join([*GRID[1:], "." * 19 + "O"]), ["O"]),
}  # fmt: skip


@pytest.fixture(scope="module")
def wrong(tmp_path_factory):
    space = Workspace(tmp_path_factory.mktemp("wrong"))
    cases = [
        {"name": name, "checker": checker, "input": output, "expected": expected}
        for name, (checker, expected, output, _) in WRONG.items()
    ]
    crash = "import sys\nfor n in range(300): print('debugging line', n, file=sys.stderr)\n1 / 0"
    cases_text = "cases: " + repr(cases).replace("'", '"')
    return judged(space.problem(cases_text, echo_py=ECHO, crash_py=crash))


@pytest.mark.parametrize("case", WRONG)
def test_only_what_the_checker_rejects_is_marked_and_it_is_in_view(page, wrong, case):
    for size in {}, PHONE:
        page.open(wrong, run_of("echo", case), **size).shows("dialog .got mark", WRONG[case][-1])
        page.sees("dialog .got mark")
        page.sees("dialog .wanted mark")


def test_the_exception_after_many_lines_is_in_view_and_the_cut_is_announced(page, wrong):
    page.open(wrong, run_of("crash", "grid")).sees("dialog h3", "the end of standard error")
    box = page.one("dialog pre", "ZeroDivisionError")
    left = "const box = arguments[0]; return box.scrollHeight - box.scrollTop - box.clientHeight"
    page.until(lambda: page.script(left, box) < 2 < box.get_property("scrollTop"))
    page.sees("dialog pre", "ZeroDivisionError")
    page.open(wrong, run_of("echo", "tall")).one("dialog .got h3", "7 lines of 50")


def test_on_a_phone_the_glider_a_whole_diff_and_close_are_visible(page, bundled, wrong):
    overflow = "return arguments[0].scrollWidth - arguments[0].clientWidth"
    page.open(bundled[0], run_of("naive", "glider", problem="patterns"), **PHONE)
    page.until(lambda: page.script(overflow, page.one(".player pre", "O")) == 0)
    page.open(wrong, run_of("echo", "grid"), **PHONE).one("dialog .got")
    assert [page.script(overflow, one) for one in page.all("html, dialog, .diff .scroll")] == [
        0
    ] * 4
    page.script("arguments[0].scrollTo(0, 1e5)", page.one("dialog"))
    assert page.one("dialog").get_property("scrollTop") > 100
    page.sees("dialog button", "Close")


def test_on_a_phone_the_parts_of_a_long_name_differ(page, space):
    name = "a-case-with-a-very-long-name-that-does-not-fit"
    cases = f"parts: 2\ncases: [{{name: {name}, input: 1, expected: {{part1: 1, part2: 2}}}}]"
    page.open(judged(space.problem(cases, a_sh="read a; echo $JUDGE_PART")), **PHONE)
    page.script("arguments[0].scrollIntoView()", page.one(RUNS))
    page.sees(f"{RUNS} [role=rowheader] small", "part 1")
    page.sees(f"{RUNS} [role=rowheader] small", "part 2")


def test_the_matrix_is_one_tab_stop_and_keys_move_in_it(page, six_hundred):
    page.open(six_hundred).one("input[type=checkbox]").send_keys(Keys.TAB, Keys.TAB)
    page.until(lambda: page.focused == "c0")
    page.press(Keys.DOWN, Keys.RIGHT, Keys.ENTER)
    page.one("dialog h2", "WA early on c1")
    page.press(Keys.ESCAPE)
    page.until(lambda: not page.all("dialog") and "run=" not in page.driver.current_url)
    page.press(Keys.END, holding=Keys.CONTROL)
    page.press(Keys.HOME, *[Keys.UP] * 9)
    assert page.focused == "c590"
    page.sees(":focus", "c590")
    page.script("arguments[0].parentNode.scrollTo(0, 0)", page.one(RUNS))
    page.one(f"{RUNS} th", "c3")
    assert page.focused == "c590"
    page.press(Keys.TAB, holding=Keys.SHIFT)
    assert page.script("return document.activeElement.closest('table').ariaLabel") == "solutions"


def test_what_users_wrote_stays_text(page, space):
    text = "</script><!--<img src=x onerror=console.log(1)>&a=#%"
    cases = f"title: '{text}'\ncases: [{{name: '{text}', input: '{text}', expected: a b}}]"
    page.open(judged(space.problem(cases, **{"<b>_sh": "cat; cat /dev/stdin >&2"})))
    page.click(f"{RUNS} a", "WA")
    page.one("dialog h2", f"<b> on {text}")
    assert page.all("img, b") == []
    assert shlex.split(page.copied("run it again")) == [
        "judge",
        "run",
        "p",
        "-s",
        "<b>",
        "-k",
        text,
    ]


def test_failures_get_room_first_and_what_is_left_out_is_named(page, space):
    space.problem(a_py=SUM, b_sh="read a; echo 0").run("--report", "r.json")
    one, rng = read_run(space.root / "r.json"), random.Random(0)
    (summary,), names = one.run.problems, [f"c{n}" for n in range(4000)]
    problem = replace(summary, cases=tuple(replace(summary.cases[0], name=n) for n in names))
    passed, failed = one.results
    results = (
        replace(result, case=name, stderr=rng.randbytes(1000).hex())
        for name in names
        for result in (passed, failed if name == "c3999" else replace(passed, solution="b"))
    )
    path = saved(space, of_run(assess(replace(one.run, problems=(problem,)), results)))
    assert path.stat().st_size < 5_000_000
    page.open(path, run_of("b", "c3999")).shows("dialog .got mark", ["0"])
    page.open(path, run_of("a", "c3990")).one("dialog", "no room for the details")
    page.one("dialog pre", "judge run p -s a -k c3990 --report one.html")


def test_a_page_from_a_saved_run_says_what_it_lacks(page, space):
    space.write({"v.py": "def frames(text): yield '', text"})
    cases = f"visualizer: ../v.py\ncases: [{{name: a, input: {'x' * 5000}, expected: y}}]"
    space.problem(cases, a_py=ECHO).run("--report", "r.json")
    space.judge("report", "r.json", "--report", "r.html")
    page.open(space.root / "r.html", run_of("a", "a"))
    page.shows("[aria-label=output] button, [aria-label=input] button", ["Copy this part"] * 2)
    page.one("[aria-label=frames]", "left out")
    page.one("[aria-label=expected]", "left out")
    command = page.one("dialog pre", "--report").text
    space.judge(*shlex.split(command)[1:])
    assert (
        page.open(space.root / "one.html", run_of("a", "a")).copied("output") == "x" * 5000 + "\n"
    )
    page.one(".player pre", "xxx")


def test_failures_only_keeps_a_solution_that_should_have_failed(page, space):
    space.problem("solutions: {b: {expect: WA}}\n" + ONE_CASE, a_py=SUM, b_py=SUM)
    page.open(judged(space), at(failures=1)).shows("[aria-label=solutions] [role=rowheader]", ["b"])


def test_a_link_opens_in_view_and_a_stale_one_says_so(page, bundled):
    page.open(bundled[0], at(problem="pots", solution="naive"), width=390, height=300)
    page.sees(".problem h2", "naive")
    assert not page.one("[role=alert]").is_displayed()
    page.open(bundled[0], at(solution="gone")).sees("[role=alert]", "does not have")


def test_among_many_problems_the_failing_one_is_shown_and_any_can_be_found(page, space):
    for number in range(12):
        files = {f"solutions/p{number}/a.sh": f"read a; echo {int(number == 7)}"}
        space.write(files | {f"cases/p{number}.yaml": "cases: [{input: 0, expected: 0}]"})
    page.open(judged(space)).shows(".problem h2", ["p7"])
    page.one("[name=problems]").send_keys("p11")
    page.shows("[aria-label=problems] [role=rowheader]", ["p11"])
    page.click("[aria-label=problems] a")
    page.shows(".problem h2", ["p11"])
