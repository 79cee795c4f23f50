"""Commands in a new Python, as a user starts them.

Most tests get a fork that has imported everything, in which a missing or circular import is hidden.
"""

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
