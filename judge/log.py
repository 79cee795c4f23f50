"""The judge's log, under the name `judge` in Python's `logging`.

Nobody can be listening unless `logging` is loaded, so this module never loads it. That keeps it out
of the start-up time.
"""

from __future__ import annotations

import sys

LOGGER = "judge"


def info(template: str, *values: object) -> None:
    if logging := sys.modules.get("logging"):
        logging.getLogger(LOGGER).info(template, *values)


def debug(template: str, *values: object) -> None:
    if logging := sys.modules.get("logging"):
        logging.getLogger(LOGGER).debug(template, *values)
