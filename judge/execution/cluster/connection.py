"""Connecting to a Dask scheduler, or starting one. Dask is optional, so it is loaded late."""

from __future__ import annotations

import logging
import os
import ssl
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from judge import log
from judge.errors import JudgeError, Place
from judge.execution.executor import Executor
from judge.execution.reuse import ResultCache
from judge.extras import install_hint
from judge.judging.session import Session

LOCAL = "local"
_CONNECT_SECONDS = 4
_CLOSE_SECONDS = 2
_LOGGERS = ("distributed", "distributed.client", "distributed.gc")
_LOOPBACK = "127.0.0.1"
_TLS_HINT = "For TLS, set Dask's `distributed.comm.tls`, and start the address with tls://."
_TLS_FILES = {"ca_file": "ca-file", "cert": "client.cert", "key": "client.key"}  # Their settings.


@contextmanager
def on_cluster(address: str, session: Session, cache: ResultCache | None) -> Iterator[Executor]:
    """Connect, and wait for the workers. At the end, nothing of this judge's runs on them.

    For the address `local`, it starts a scheduler and a worker.
    """
    is_callers_too = "distributed" in sys.modules
    try:
        import distributed

        if address == LOCAL:
            import cryptography  # noqa: F401  Dask makes the keys with it.
    except ImportError:
        cause = "a cluster needs Dask and cryptography, which are not both installed"
        raise JudgeError(cause, hint=install_hint("cluster")) from None
    from judge.execution.cluster.executor import ClusterExecutor
    from judge.execution.cluster.membership import Membership

    with ExitStack() as stack:
        stack.enter_context(_quiet(restore=is_callers_too))
        jobs = session.settings.jobs
        target = stack.enter_context(_local(distributed, jobs)) if address == LOCAL else address
        client = stack.enter_context(_connected(distributed, target, address))
        membership = Membership(client, session)
        stack.callback(membership.close)
        membership.open()
        yield ClusterExecutor(client, membership, session, cache)


@contextmanager
def _connected(dask: Any, target: object, address: str) -> Iterator[Any]:
    if address != LOCAL:
        _check_certificates(dask.Security())
    try:
        client = dask.Client(target, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        log.info("connecting failed: %r", error.__cause__ or error)
        raise _explained(dask, error, address) from None
    try:
        yield client
    finally:
        with suppress(OSError):  # The scheduler may be gone.
            client.close(timeout=_CLOSE_SECONDS)


def _check_certificates(security: Any) -> None:
    """Name a TLS file that cannot be used. Dask's own errors name neither file nor setting."""
    settings = security.get_tls_config_for_role("client")
    # A setting may hold the certificate itself, in place of a path.
    paths = {
        key: settings[key] for key in _TLS_FILES if settings[key] and "\n" not in settings[key]
    }
    try:
        security.get_connection_args("client")
    except OSError as error:
        for key, path in paths.items():
            if not (os.path.isfile(path) and os.access(path, os.R_OK)):
                hint = f"Correct Dask's setting `distributed.comm.tls.{_TLS_FILES[key]}`."
                raise JudgeError("cannot read this file for TLS", Place(Path(path)), hint) from None
        cause = f"the certificates and the key for TLS cannot be used: {error}"
        hint = f"Check that these are PEM files, and belong together: {', '.join(paths.values())}"
        raise JudgeError(cause, hint=hint if paths else "") from None


def _explained(dask: Any, error: Exception, address: str) -> JudgeError:
    if isinstance(error, dask.comm.CommClosedError):  # Something is there, as it did not time out.
        if not address.startswith("tls://"):
            return JudgeError(f"the server at {address} closes the connection", hint=_TLS_HINT)
        detail = error.__cause__ if isinstance(error.__cause__, ssl.SSLError) else None
        cause = f"TLS fails with {address}: {detail or 'it may not accept your certificate'}"
        hint = "Use that cluster's certificate authority, and a certificate that it has signed."
        return JudgeError(cause, hint=hint)
    if isinstance(error, TypeError) and address.startswith("tls://"):
        return JudgeError(f"{address} needs a certificate, and none is set", hint=_TLS_HINT)
    cause = f"no Dask scheduler answers at {address}"
    if isinstance(error, ValueError):
        cause = f"'{address}' is not an address like tcp://10.0.0.1:8786"
    hint = f"Start one with `dask scheduler`, or try `--cluster {LOCAL}`. {_TLS_HINT}"
    return JudgeError(cause, hint=hint)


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
