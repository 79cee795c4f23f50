"""Guessing from its code how a day's solution is told its day, its part and its input."""

from __future__ import annotations

import re
from collections.abc import Iterator

TAKES_ARGUMENTS = re.compile(
    r"\bargv\b|argparse|\bARGV\b|OptionParser|\bos\.Args|\bflag\.|env::args|\bargs\(\)|\bclap\b|structopt"
    r"|(?:Deno|Bun)\.arg|\bargs ?\[|args\.[lL]ength|getArgs"
    r"|\bclick\.|\byargs\b|commander|minimist|\btyper\b|\$\{?1\b"
)
# A run alone proves little: a script may catch the error of a missing file, and print 0.
MAY_READ = re.compile(
    r"(?:\b|_)(?:f?open|f?read|f?scan|load|fetch|f?gets\b|cin\b|argv|args\b|aocd|embed)"
    r"|(?-i:[a-z](?:Read|Open|Load|File))|stdin|System\.in|include_|input\w*\(|\.txt|\bARGF\b",
    re.IGNORECASE,
)
_FOR_A_DAY = ("", "{input}", "{part}", "{input} {part}", "{part} {input}")
# A source that has one of these in quotes may want it as an argument.
_WORDS = {
    "input": "input",
    "real": "real",
    "b": "{part:a}",
    "two": "{part:one}",
    "part2": "part{part}",
}
_DAYS = ("{day:d}", "{day:02}", "day{day:02}", "day{day:d}", "{year} {day:d}", "{year} {day:02}")
_AFTER_THE_DAY = ("", " {part}", " {input}", " {part} {input}", " part{part}")
_JOINED = ("{day:d}{part:a}", "{day:d}.{part}", "{day:d}-{part}", "day{day:d}-{part}")
_SUBCOMMAND = re.compile(r"""["'](day|run|solve)["' ]""")
_OPTIONS = {"year": "{year}", "day": "{day:d}", "part": "{part}"}
_OPTIONS |= dict.fromkeys(("input", "file"), "{input}")


def likely_arguments(code: str, runs_all_days: bool) -> Iterator[str]:
    """Yield the values of `args` that are worth trying, the likeliest first."""
    options = {}
    for name, value in _OPTIONS.items():
        go_flag = re.search(rf'flag\.\w+\((?:&[\w.]+, *)?"({name}|{name[0]})"', code)
        long_option = re.search(rf"""["' ](--{name}[\w-]*)""", code)
        if long_option:
            options[name] = f"{long_option[1]} {value}"
        elif go_flag:
            options[name] = f"-{go_flag[1]} {value}"
    if real := re.search(r"""flag\.Bool\w*\((?:&[\w.]+, *)?"(r|real)"|["'](--real)["']""", code):
        options["real"] = real[2] or f"-{real[1]}"
    without_part = " ".join(text for name, text in options.items() if name != "part")
    named = [text for text in (without_part, " ".join(options.values())) if text]
    words = [text for word, text in _WORDS.items() if re.search(rf"[\"']{word}[\"']", code)]
    if not runs_all_days:
        named = [text for text in named if "{day" not in text]
        # Without these options, it may solve only one part, or only the example.
        first = named[-1:] if options.keys() & {"part", "real"} else []
        yield from (*first, *_FOR_A_DAY[:2], *words, *named, *_FOR_A_DAY[2:])
        return
    yield from (text for text in named if "{day" in text)
    rests = (*_AFTER_THE_DAY[:2], *(f" {word}" for word in words), *_AFTER_THE_DAY[2:])
    yield from (day + rest for rest in rests for day in _DAYS)
    yield from _JOINED
    for command in dict.fromkeys(_SUBCOMMAND.findall(code)):
        yield from (f"{command} {{day:d}}{rest}" for rest in _AFTER_THE_DAY[:2])
