"""Commands in a new Python, as a user starts them.

Most tests get a fork that has imported everything, in which a missing or circular import is hidden.
"""

import json
import sys

import pytest
from driver import ONE_CASE, SUM

from judge.cli.app import COMMANDS

SETTINGS = """\
reference: a
visualizer: ../frames.py
input_format: a b
constraints: 0 <= a, b <= 9
"""
REPORTS = [f"--report=r.{kind}" for kind in ("json", "xml", "html", "md", "csv")]
CALLS = [
    ("run", "--explain", *REPORTS),
    ("report", "r.json"),
    ("list",),
    ("record",),
    ("stress", "--rounds", "2"),
    ("audit", "--time", "1ms"),
    ("describe", "p"),
    ("bench", "--time", "1ms"),
    ("play", "p"),
    ("export", "p", "exported"),
    ("import", "sent.json"),
    ("add", "p", "--input", "-"),
    ("schema",),
    ("doctor",),
    ("init", "new"),
]
SENT = '{"name": "q", "tests": [{"input": "1", "output": "1"}]}'


def test_every_command_loads_what_it_needs(space):
    assert {call[0] for call in CALLS} == set(COMMANDS)
    space.problem(
        SETTINGS + ONE_CASE, a_py="a, b = map(int, input().split())\nprint(a + b)", b_py=SUM
    )
    space.write({"frames.py": "def frames(text): yield text", "sent.json": SENT})
    for call in CALLS:
        no_tools = {"PATH": ""} if call == ("doctor",) else {}
        outcome = space.judge(*call, stdin=b"1 1\n", cold=True, **no_tools)
        assert outcome.status != 2 and "Traceback" not in outcome.err, (call, outcome.err)


# Prints each module that the command loaded, with the dataclasses that it defines.
LISTING_MODULES = """
import atexit, json, runpy, sys
def show():
    print(json.dumps({
        name: [c.__name__ for c in list(vars(module).values())
               if isinstance(c, type) and c.__module__ == name and "__dataclass_params__" in vars(c)]
        for name, module in list(sys.modules.items())
    }))
import judge.cli.app
run_app = judge.cli.app.run_app
judge.cli.app.run_app = lambda: (atexit.register(show), run_app())
del sys.argv[1 : sys.argv.index("run")]
runpy.run_module("judge", run_name="__main__")
"""
NOT_FOR_A_PLAIN_RUN = (
    *("charset_normalizer", "dask", "distributed", "logging", "lxml", "markdown_it", "numpy"),
    *("pylatexenc", "regex", "rich", "tabulate", "tree_sitter", "watchfiles", "wcwidth", "yaml"),
    *("judge.benchmarking", "judge.input_spec", "judge.recording", "judge.search"),
    *("judge.statement", "judge.discovery.adopt", "judge.discovery.submissions.files"),
    *("judge.execution.cluster", "judge.formats.icpc", "judge.formats.importers"),
    *("judge.formats.judge_yaml", "judge.judging.explain", "judge.judging.interactive"),
    *("judge.model.measurement", "judge.reports.attachments", "judge.reports.html"),
)


@pytest.mark.parametrize("chosen", [["a.py"], ["-s", "a.py", "--cases", "a.in"]])
def test_a_plain_run_loads_nothing_heavy(space, chosen):
    space.write({"a.py": SUM, "a.in": "2 3\n", "a.out": "5\n"})
    arguments = "run", *chosen, "-j", "1", "--time-limit", "5s"
    assert space.judge(*arguments).status == 0  # It fills the caches.
    done = space.judge(*arguments, prefix=[sys.executable, "-c", LISTING_MODULES])
    assert done.status == 0
    modules = json.loads(done.out.splitlines()[-1])
    heavy = tuple(f"{name}." for name in NOT_FOR_A_PLAIN_RUN)
    assert [name for name in modules if f"{name}.".startswith(heavy)] == []
    # Each takes a millisecond to make. Use `DataClass` in these modules.
    own = [name for module in modules if module.startswith("judge.") for name in modules[module]]
    assert own == ["Bytes"]
