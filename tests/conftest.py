import compileall
import os
import shutil
import signal
import sys
import tempfile
from pathlib import Path

import pytest
from driver import ROOT, SYSTEM_PYTHON, Workspace, need
from hypothesis import HealthCheck, settings
from ordinary_user import NOBODY, AsNobody

from judge.files import locked
from judge.sandbox.execution import usable_cores

_NOT_FOR_THE_JUDGE = (
    *("numpy*", "mypy*", "selenium*", "dask*", "distributed*", "pip", "*mypyc*"),
    *("cryptography*", "hypothesis*", "setuptools*", "tornado*", "trio*"),
)

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, suppress_health_check=[*HealthCheck]
)
settings.load_profile("seeded")
# A background job ignores Ctrl-C, and `nohup` a hang-up. The judges that the tests interrupt would
# inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)
# Else every worker, and every Dask process, would compile the judge and the tests again.
sys.dont_write_bytecode = False
os.environ.pop("PYTHONDONTWRITEBYTECODE", None)


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config):
    """Keep the tests out of the user's cache and settings.

    xdist's workers inherit these folders, so that they fill the compilers' caches only once.
    """
    if hasattr(config, "workerinput"):
        return
    folder = tempfile.TemporaryDirectory(prefix="judge-tests-")
    config.add_cleanup(folder.cleanup)
    os.chmod(folder.name, 0o755)
    os.environ["XDG_CACHE_HOME"] = f"{folder.name}/cache"
    os.environ["XDG_CONFIG_HOME"] = f"{folder.name}/config"
    os.mkdir(os.environ["XDG_CACHE_HOME"])


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_auto_num_workers():
    """One more than the cores, since many tests wait for a time limit, a browser or a cluster."""
    return usable_cores() + 1


@pytest.fixture
def space(tmp_path):
    return Workspace(tmp_path)


@pytest.fixture(scope="session")
def readable_site():
    """A copy of the judge and its libraries, and a cache, for an ordinary user."""
    folder = Path(os.environ["XDG_CACHE_HOME"]).with_name("site")
    with locked(folder):
        if not (folder / "cache").exists():
            shutil.copytree(ROOT / "judge", folder / "judge")
            compileall.compile_dir(folder / "judge", quiet=1)  # That user cannot write there.
            unused = shutil.ignore_patterns("judge", *_NOT_FOR_THE_JUDGE)
            libraries = Path(pytest.__file__).parent.parent
            shutil.copytree(libraries, folder, ignore=unused, dirs_exist_ok=True)
            os.chmod(folder, 0o755)
            os.mkdir(folder / "cache")
            os.chown(folder / "cache", NOBODY, NOBODY)
    return str(folder)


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
