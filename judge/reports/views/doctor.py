"""The languages that work here, and what the sandbox enforces."""

from __future__ import annotations

from collections.abc import Sequence

from judge.model.health import Guard, Health
from judge.reports.blocks import Block, Listing, Style, Table, plain, say
from judge.reports.renderers.json_report import document, encode
from judge.reports.renderers.renderings import Renderings
from judge.reports.views.failure import quoted

_STYLES: dict[str, Style] = {"works": "good", "missing": "note", "broken": "bad"}


def of_health(health: Health) -> Renderings:
    return Renderings(
        lambda width: _blocks(health, width),
        {".json": lambda: document("doctor", health.ok, encode(health))},
    )


def _blocks(health: Health, width: int) -> list[Block]:
    languages = [
        [
            plain(language.name),
            plain(language.state, _STYLES.get(language.state, "")),
            plain(language.version),
        ]
        for language in health.languages
    ]
    blocks: list[Block] = [Table(["language", "state", "version"], languages)]
    for language_health in health.languages:
        if language_health.state == "broken":
            said = quoted("its test program got", language_health.message, width - 2, 12, wrap=True)
            blocks += [say(f"{language_health.name} is broken", "bad"), Listing(said)]
        elif language_health.message:
            blocks.append(say(f"{language_health.name}: {language_health.message}"))
    blocks.append(_guards_table("the sandbox keeps solutions from", health.guards))
    return [*blocks, _guards_table("isolation keeps submissions from", health.isolation)]


def _guards_table(title: str, guards: Sequence[Guard]) -> Table:
    rows = [
        [plain(guard.against), plain("yes", "good") if guard.enforced else plain("no", "bad")]
        for guard in guards
    ]
    return Table([title, "here"], rows)
