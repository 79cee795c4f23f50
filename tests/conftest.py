import os
import shutil
import signal
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest
from driver import ROOT, SYSTEM_PYTHON, Workspace, need
from hypothesis import HealthCheck, settings
from ordinary_user import NOBODY, AsNobody

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")
# A shell's background job ignores Ctrl-C, and the judges that the tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session", autouse=True)
def _own_cache():
    """Keep the tests out of the user's cache and settings."""
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        os.chmod(folder, 0o755)
        patch.setenv("XDG_CACHE_HOME", folder)
        patch.setenv("XDG_CONFIG_HOME", f"{folder}/config")
        yield


@pytest.fixture
def space(tmp_path):
    return Workspace(tmp_path)


@pytest.fixture(scope="session")
def readable_site():
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "judge", f"{folder}/judge")
        large = shutil.ignore_patterns(
            "judge", "numpy*", "mypy*", "selenium*", "dask*", "distributed*", "pip", "*mypyc*"
        )
        shutil.copytree(sysconfig.get_path("purelib"), folder, ignore=large, dirs_exist_ok=True)
        os.chmod(folder, 0o755)
        os.mkdir(f"{folder}/cache")
        os.chown(f"{folder}/cache", NOBODY, NOBODY)
        yield folder


@pytest.fixture(params=["as is", "as an ordinary user"])
def any_user(request, tmp_path):
    """A workspace, once as the user who runs the tests, and once as an ordinary user."""
    if request.param == "as is":
        yield Workspace(tmp_path)
        return
    if os.geteuid() != 0:
        pytest.skip("the tests already run as an ordinary user")
    need("setpriv", SYSTEM_PYTHON)
    if Path(SYSTEM_PYTHON).resolve().name != f"python3.{sys.version_info.minor}":
        pytest.skip("the system's Python cannot load this one's packages")
    with tempfile.TemporaryDirectory() as folder:
        yield AsNobody(Path(folder), request.getfixturevalue("readable_site"))
