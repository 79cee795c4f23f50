"""Connecting to a Dask scheduler, or starting one. Only this module imports `distributed`."""

from __future__ import annotations

import logging
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from judge import log
from judge.errors import JudgeError
from judge.extras import install_hint

LOCAL = "local"
_CONNECT_SECONDS = 4
_CLOSE_SECONDS = 2
_LOGGERS = ("distributed", "distributed.client", "distributed.gc")
_LOOPBACK = "127.0.0.1"
_TLS_HINT = "For TLS, set Dask's `distributed.comm.tls`, and start the address with tls://."
Client = Any


@contextmanager
def connected(address: str, jobs: int) -> Iterator[Client]:
    """Connect to a scheduler. For `local`, start one, with a worker that has `jobs` threads."""
    is_callers_too = "distributed" in sys.modules
    try:
        import distributed

        if address == LOCAL:
            import cryptography  # noqa: F401  Dask makes the keys with it.
    except ImportError:
        cause = "a cluster needs Dask and cryptography, which are not both installed"
        raise JudgeError(cause, hint=install_hint("cluster")) from None
    dask: Any = distributed
    with ExitStack() as stack:
        stack.enter_context(_quiet(restore=is_callers_too))
        target = stack.enter_context(_local(dask, jobs)) if address == LOCAL else address
        try:
            client = dask.Client(target, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            log.info("connecting failed: %r", error.__cause__ or error)
            cause = f"no Dask scheduler answers at {address}"
            if isinstance(error, ValueError):
                cause = f"'{address}' is not an address like tcp://10.0.0.1:8786"
            hint = f"Start one with `dask scheduler`, or try `--cluster {LOCAL}`. {_TLS_HINT}"
            raise JudgeError(cause, hint=hint) from None
        try:
            yield client
        finally:
            with suppress(OSError):  # The scheduler may be gone.
                client.close(timeout=_CLOSE_SECONDS)


@contextmanager
def _local(dask: Any, jobs: int) -> Iterator[object]:
    """Start a cluster in this process. Its keys are new, so no other user here can connect."""
    with (
        tempfile.TemporaryDirectory(prefix="judge-dask-") as folder,
        dask.LocalCluster(
            n_workers=0,
            threads_per_worker=jobs,
            processes=False,
            host=_LOOPBACK,
            protocol="tls://",
            security=True,
            scheduler_port=0,
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": f"{_LOOPBACK}:0"},
            worker_dashboard_address=f"{_LOOPBACK}:0",
            memory_limit=0,
            local_directory=folder,
            silence_logs=False,
        ) as cluster,
    ):
        cluster.worker_spec[LOCAL] = cluster.new_spec
        cluster.scale(1)
        yield cluster


@contextmanager
def _quiet(restore: bool) -> Iterator[None]:
    """Keep Dask's own log out of the way. The judge says what has gone wrong."""
    levels = {logger: logger.level for logger in map(logging.getLogger, _LOGGERS)}
    if not logging.getLogger(log.LOGGER).isEnabledFor(logging.DEBUG):
        for logger in levels:
            logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for logger, level in levels.items() if restore else ():  # Else Dask logs as Python exits.
            logger.setLevel(level)
