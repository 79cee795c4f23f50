"""Doing work on several threads, so that an error or Ctrl-C ends all of it."""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterable
from typing import TypeVar

from judge.judging.session import Session
from judge.sandbox.execution import Aborted

Item = TypeVar("Item")


def in_parallel(session: Session, work: Callable[[Item], object], items: Iterable[Item]) -> None:
    """Call `work` for each item. An error or Ctrl-C ends every run, and is then raised."""
    pending, lock = iter(items), threading.Lock()
    errors: list[BaseException] = []

    def serve(done: threading.Event) -> None:
        try:
            while not session.pool.aborted:
                with lock:
                    item = next(pending)
                work(item)
        except (StopIteration, Aborted):
            pass
        except BaseException as error:
            errors.append(error)
            session.pool.abort()
        finally:
            done.set()

    started = []
    try:
        for number in range(1, 1 + session.settings.jobs):
            done = threading.Event()
            threading.Thread(target=serve, args=[done], name=f"job {number}", daemon=True).start()
            started.append(done)
        for done in started:
            done.wait()
    except KeyboardInterrupt as interrupt:
        errors.insert(0, interrupt)
        session.pool.abort()
        for done in started:
            done.wait()
    if errors and not isinstance(errors[0], KeyboardInterrupt):
        session.pool.resume()  # The caller may go on to other work, as pytest does.
    if errors:
        raise errors[0]
