"""One direction of a conversation: from the program that writes to the program that reads.

On both kinds of link the writer never dies of a closed pipe, and the judge chooses the moment at
which the reader sees the end of its input.
"""

from __future__ import annotations

import fcntl
import os
import select
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from contextlib import suppress

_CHUNK = 1 << 16
_LARGEST_BACKLOG = 64 << 20
_DIRECT_PIPE_SIZE = 1 << 20  # The most that Linux gives an ordinary user.


class Link(ABC):
    writers_end: int  # These two are for the programs.
    readers_end: int

    def __init__(self) -> None:
        self.bytes_seen = 0
        self.writer_closed = False  # It is known to have closed its output.
        self._source: int | None = None  # Where the judge reads what the writer sent,
        self._sink: int | None = None  # and what keeps the reader's input open.

    @abstractmethod
    def handed_over(self) -> None:
        """Close what the judge no longer needs, now that the programs have their ends."""

    @abstractmethod
    def register(self, poller: select.poll) -> None: ...

    @abstractmethod
    def serve(self, ready: Collection[int]) -> None: ...

    @abstractmethod
    def send_end_of_file(self) -> None:
        """Let the reader see the end of its input, after all that was written."""

    @abstractmethod
    def discard_the_rest(self) -> None:
        """The reader has ended. Keep the writer from blocking."""

    def close(self) -> None:
        self._close_sink()
        if self._source is not None:
            os.close(self._source)
        self._source = None

    def _close_sink(self) -> None:
        if self._sink is not None:
            os.close(self._sink)
        self._sink = None

    def _read(self) -> bytes:
        assert self._source is not None
        try:
            data = os.read(self._source, _CHUNK)
        except BlockingIOError:
            return b""
        self.bytes_seen += len(data)
        self.writer_closed = not data
        return data


class RelayedLink(Link):
    """A link on which the judge copies the bytes. It can record them, and a writer never blocks."""

    def __init__(self, record: Callable[[bytes], None]) -> None:
        super().__init__()
        self._record = record
        self._backlog = bytearray()
        self._ending = False
        self._source, self.writers_end = os.pipe()
        self.readers_end, self._sink = os.pipe()
        os.set_blocking(self._source, False)
        os.set_blocking(self._sink, False)

    def handed_over(self) -> None:
        os.close(self.writers_end)
        os.close(self.readers_end)

    def register(self, poller: select.poll) -> None:
        has_room = len(self._backlog) < _LARGEST_BACKLOG
        if self._source is not None and not self.writer_closed and has_room:
            poller.register(self._source, select.POLLIN)
        if self._sink is not None and self._backlog:
            poller.register(self._sink, select.POLLOUT)

    def serve(self, ready: Collection[int]) -> None:
        if self._source in ready:
            self._take()
        self._deliver()

    def send_end_of_file(self) -> None:
        while not self._ending and self._take():
            pass
        self._ending = True
        self._deliver()

    def discard_the_rest(self) -> None:
        self._close_sink()
        self._backlog.clear()

    def _take(self) -> bool:
        if data := self._read():
            self._record(data)
            if self._sink is not None:
                self._backlog += data
        return bool(data)

    def _deliver(self) -> None:
        try:
            if self._sink is not None and self._backlog:
                del self._backlog[: os.write(self._sink, self._backlog[:_CHUNK])]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self.discard_the_rest()
        if self._ending and not self._backlog:
            self._close_sink()


class DirectLink(Link):
    """One pipe from writer to reader. The judge adds no delay, and sees nothing of what is said."""

    def __init__(self, holds_end_of_file: bool) -> None:
        super().__init__()
        self._holds_end_of_file = holds_end_of_file
        self._discarding = False
        self._source, self._sink = self.readers_end, self.writers_end = os.pipe()
        with suppress(AttributeError, OSError):
            fcntl.fcntl(self.writers_end, fcntl.F_SETPIPE_SZ, _DIRECT_PIPE_SIZE)

    def handed_over(self) -> None:
        if not self._holds_end_of_file:
            self._close_sink()

    def register(self, poller: select.poll) -> None:
        if self._discarding and not self.writer_closed:
            poller.register(self.readers_end, select.POLLIN)

    def serve(self, ready: Collection[int]) -> None:
        if self.readers_end in ready:
            self._read()

    def send_end_of_file(self) -> None:
        self._close_sink()

    def discard_the_rest(self) -> None:
        self._discarding = True
