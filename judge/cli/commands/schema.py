"""The options of `judge schema`, and what it prints."""

import json

from judge.cli.console import write
from judge.formats.native.case_format import json_schema


def command() -> None:
    """Print the JSON Schema of case files, for an editor."""
    write(json.dumps(json_schema(), indent=2) + "\n")
