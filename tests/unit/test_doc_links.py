"""Every link between the Markdown files leads somewhere, and the README's index has every page."""

import re

import pytest
from driver import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def prose(page):
    return re.sub(r"^```.*?^```", "", page.read_text(), flags=re.DOTALL | re.MULTILINE)


def anchors(page):
    """The anchors that GitHub gives to a page's headings."""
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """Each relative link, as a file and an anchor."""
    for target in re.findall(r"\]\((?!https?:)([^)\s]+)\)", prose(page)):
        path, _, anchor = target.partition("#")
        yield ((page.parent / path).resolve() if path else page), anchor


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    broken = [
        f"{file.name}#{anchor}"
        for file, anchor in links(page)
        if not file.exists() or (anchor and anchor not in anchors(file))
    ]
    assert broken == []


def test_the_index_has_every_page():
    linked = {file for file, _ in links(ROOT / "README.md")}
    assert set(PAGES) - linked == {ROOT / "README.md"}


def test_pages_that_the_source_names_exist():
    sources = [*ROOT.glob("judge/**/*.py"), *ROOT.glob("judge/**/*.yaml")]
    named = {name for file in sources for name in re.findall(r"docs/[\w-]+\.md", file.read_text())}
    assert named and {name for name in named if not (ROOT / name).exists()} == set()


def test_paths_that_the_contributors_guide_names_exist():
    named = re.findall(r"`((?:judge|tests|\.ci)/[^` ]*)`", prose(ROOT / "CONTRIBUTING.md"))
    assert named and [name for name in named if not (ROOT / name).exists()] == []
