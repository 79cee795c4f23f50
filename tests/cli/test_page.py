"""The HTML report, in a real browser."""

import shutil

import pytest
from driver import ROOT, SUM, need
from msgspec.structs import replace
from playwright.sync_api import expect, sync_playwright

from judge.reports.assess import assess
from judge.reports.formats import of_run
from judge.reports.json_report import read_run

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]


@pytest.fixture(scope="module")
def browser():
    need("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


@pytest.fixture
def view(browser, space):
    """Opens r.html. The test fails on any console error, and on any request for something else."""
    page, troubles = browser.new_page(), []
    address = (space.root / "r.html").as_uri()
    page.on("console", lambda message: troubles.append(message.text))
    page.on("pageerror", lambda error: troubles.append(str(error)))
    page.on("request", lambda request: request.url == address or troubles.append(request.url))

    def open_report():
        page.goto(address)
        return page

    yield open_report
    page.close()
    assert troubles == []


def test_a_filter_a_failure_and_the_player(space, view):
    space.write({"mine.py": "import sys; print('oops', file=sys.stderr); print('.O.\\n.O.\\n.OO')"})
    space.run(
        "life",
        "-C",
        ROOT,
        "-s",
        "naive",
        "-s",
        "mine.py",
        "-k",
        "blinker-*",
        "-k",
        "example",
        "--report",
        "r.html",
    )
    page = view()
    expect(page.locator(".outcome")).to_contain_text("FAILED")
    expect(page.locator("figure")).to_contain_text("limit 10s")
    page.get_by_label("Find a case").fill("odd")
    expect(page.locator(".matrix tbody tr")).to_have_count(1)
    page.get_by_role("button", name="✗ WA").press("Enter")
    expect(page.locator("dialog .got mark")).to_have_text(["O"])
    expect(page.locator("dialog")).to_contain_text("oops")
    page.get_by_label("Next frame").click()
    expect(page.locator(".caption")).to_contain_text("turn 1 of 3")
    page.get_by_role("button", name="Play").click()
    expect(page.locator(".caption")).to_contain_text("turn 3 of 3")
    page.keyboard.press("Escape")
    expect(page.locator("dialog")).to_have_count(0)
    page.set_viewport_size({"width": 360, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


def test_failures_only_and_sorting(space, view):
    cases = "cases:\n" + "".join(f"- {{input: {n} 0, expected: {n}}}\n" for n in (5, 6, 5))
    space.problem(cases, a_py=SUM, b_sh="echo 5").run("--report", "r.html")
    page = view()
    page.get_by_role("button", name="b", exact=True).click()
    expect(page.locator(".matrix tbody th").first).to_have_text("2")
    page.get_by_label("Failures only").check()
    expect(page.locator(".matrix tbody th")).to_have_text(["2"])


def test_what_users_wrote_stays_text(space, view):
    text = "</script><!--<img src=x onerror=console.log(1)>"
    cases = f"title: '{text}'\ncases: [{{name: '{text}', input: '{text}', expected: a b}}]"
    space.problem(cases, **{"<b>_sh": "cat; cat /dev/stdin >&2"}).run("--report", "r.html")
    page = view()
    page.get_by_role("button", name="WA").click()
    expect(page.locator("dialog h2")).to_contain_text(f"<b> on {text}")
    expect(page.locator("img, b")).to_have_count(0)


def test_ten_thousand_large_failures_stay_under_5_mb(space, view):
    big = "<é" * 3000
    space.problem(f"cases: [{{input: {big}, expected: x}}]", a_sh="cat; cat /dev/stdin >&2").run(
        "--report", "r.json"
    )
    one = read_run(space.root / "r.json")
    names = [f"a-case-with-a-long-name-{n}" for n in range(10_000)]
    (summary,) = one.run.problems
    problem = replace(summary, cases=tuple(replace(summary.cases[0], name=n) for n in names))
    many = assess(
        replace(one.run, problems=(problem,)), (replace(one.results[0], case=n) for n in names)
    )
    space.write({"r.html": (data := "".join(of_run(many).as_file(".html")).encode())})
    assert len(data) < 5_000_000
    expect(view().get_by_role("status")).to_have_text("200 of 10,000 rows")


@pytest.mark.parametrize(
    ("arguments", "plot"),
    [
        (("bench", "life", "-k", "example", "--time", "1ms"), "in each round"),
        (("bench", "life", "-k", "example", "--time", "1ms", "--sizes", "100,400,900"), "log-log"),
        (
            (
                "stress",
                "pots",
                "-s",
                "extrapolate",
                "--seed",
                "1",
                "--no-save",
                "--shrink-time",
                "1ms",
            ),
            "each run",
        ),
    ],
)
def test_the_pages_of_bench_and_stress(space, view, arguments, plot):
    space.judge(*arguments, "-C", ROOT, "--report", "r.html")
    figure = view().locator("figure")
    expect(figure).to_contain_text(plot)
    expect(figure.locator("path.s0").first).to_be_visible()
