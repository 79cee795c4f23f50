import os
import signal
import tempfile

import pytest
from driver import Workspace
from hypothesis import HealthCheck, settings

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
