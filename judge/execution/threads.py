"""Doing work on several threads, so that an error or Ctrl-C ends all of it."""

from __future__ import annotations

import threading
import time
from collections.abc import Callable, Iterable, Sequence
from itertools import count
from typing import TypeVar

from judge.judging.session import Session
from judge.sandbox import turns
from judge.sandbox.execution import Aborted

Item = TypeVar("Item")
_IDLE_SECONDS = 0.02
_WIND_UP_SECONDS = 2  # After Ctrl-C, a thread that is still busy then is left behind.


def in_parallel(
    session: Session,
    work: Callable[[Item], object],
    items: Iterable[Item],
    wants_extra_thread: Callable[[], bool] | None = None,
) -> None:
    """Call `work` for each item. An error or Ctrl-C ends every run, and is then raised.

    There is a thread for each job. One more works for as long as `wants_extra_thread` is true.
    """
    pending, lock = iter(items), threading.Lock()
    errors: list[BaseException] = []
    started: list[threading.Event] = []

    def serve(done: threading.Event, is_wanted: Callable[[], bool]) -> None:
        try:
            while not session.pool.aborted:
                if not is_wanted():
                    turns.leave()
                    if started[0].wait(_IDLE_SECONDS):
                        break
                    continue
                turns.join()
                with lock:
                    item = next(pending)
                work(item)
        except (StopIteration, Aborted):
            pass
        except BaseException as error:
            errors.append(error)
            session.pool.abort()
        finally:
            turns.leave()
            done.set()

    conditions = [_always] * session.settings.jobs
    try:
        for is_wanted in [*conditions, wants_extra_thread] if wants_extra_thread else conditions:
            done, name = threading.Event(), f"job {len(started) + 1}"
            threading.Thread(target=serve, args=[done, is_wanted], name=name, daemon=True).start()
            started.append(done)
        for done in started:
            done.wait()
    except KeyboardInterrupt as interrupt:
        errors.insert(0, interrupt)
        session.pool.abort()
        deadline = time.monotonic() + _WIND_UP_SECONDS
        for done in started:
            done.wait(max(deadline - time.monotonic(), 0))
    if errors and not isinstance(errors[0], KeyboardInterrupt):
        session.pool.resume()  # The caller may go on to other work, as pytest does.
    if errors:
        raise errors[0]


def with_progress(
    session: Session, activity: str, work: Callable[[Item], object], items: Sequence[Item]
) -> None:
    """Work as `in_parallel` does, and report how many items are done."""
    done = count(1)

    def step(item: Item) -> None:
        work(item)
        session.observer.progress(activity, next(done), len(items))

    if items:
        session.observer.progress(activity, 0, len(items))
        in_parallel(session, step, items)


def _always() -> bool:
    return True
