"""How to install an optional part of the judge."""

from __future__ import annotations

import re
import shlex
import shutil
import sys
from importlib import metadata, util

_DISTRIBUTION = "puzzle-judge"
_OF_AN_EXTRA = re.compile(r"""([^;]+);\s*extra\s*==\s*["']([\w-]+)["']""")


def install_hint(extra: str) -> str:
    """Give a command that adds an extra's libraries to the environment that the judge runs in.

    It never names the judge itself, since a package of that name on an index is someone else's.
    """
    try:
        found = map(_OF_AN_EXTRA.fullmatch, metadata.requires(_DISTRIBUTION) or ())
    except metadata.PackageNotFoundError:  # It runs from a folder of sources.
        return f"In the judge's folder, run: {_install_command([f'.[{extra}]'])}"
    libraries = [match[1].strip() for match in found if match and match[2] == extra]
    return f"Install it with: {_install_command(libraries)}"


def _install_command(libraries: list[str]) -> str:
    python = sys.executable
    with_own_pip = shlex.join([python, "-m", "pip", "install", *libraries])
    if util.find_spec("pip"):  # Also under pipx, whose environments share one pip.
        return with_own_pip
    if shutil.which("uv"):
        return shlex.join(["uv", "pip", "install", "--python", python, *libraries])
    # Debian leaves `ensurepip` out, but any pip can install into another environment.
    if not util.find_spec("ensurepip") and (pip := shutil.which("pip3") or shutil.which("pip")):
        return shlex.join([pip, "--python", python, "install", *libraries])
    return f"{shlex.join([python, '-m', 'ensurepip'])} && {with_own_pip}"
