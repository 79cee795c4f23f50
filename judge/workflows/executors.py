"""Choosing where jobs run."""

from __future__ import annotations

from contextlib import AbstractContextManager, nullcontext

from judge.execution.executor import Executor
from judge.execution.reuse import ResultCache
from judge.judging.session import Session


def executor_for(
    cluster: str | None, session: Session, cache: ResultCache | None = None
) -> AbstractContextManager[Executor]:
    if cluster is None:
        return nullcontext(Executor(session, cache))
    from judge.execution.cluster.executor import on_cluster

    return on_cluster(cluster, session, cache)
