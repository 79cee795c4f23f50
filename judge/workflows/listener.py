"""Receiving problems from the Competitive Companion browser extension."""

from __future__ import annotations

import errno
import re
import socket
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from socketserver import ThreadingTCPServer

from judge.errors import JudgeError
from judge.formats.importers.draft import Draft
from judge.formats.importers.json_files import LARGEST_JSON, read_json
from judge.units import KB, show_bytes
from judge.workflows.importing import Imported, import_draft

DEFAULT_PORT = 27121
_LOOPBACK = "127.0.0.1"
_REQUEST_SECONDS = 10.0
_SAVING_SECONDS = 0.3  # The extension hangs up after 0.5.
_OWN_HOST = re.compile(r"(localhost|127\.0\.0\.1|\[::1\])(:[0-9]+)?", re.IGNORECASE)
_EXTENSION_ORIGIN = re.compile(r"[a-z-]+-extension://\S+")


class Listener(ThreadingTCPServer):
    """A thread reads each request, and one more saves the problems in the order they came."""

    allow_reuse_address = True
    daemon_threads = True
    request_queue_size = 128  # A contest's problems come all at once.

    def __init__(
        self, root: Path, port: int, report: Callable[[Imported], None], warn: Callable[[str], None]
    ) -> None:
        self._root, self._report, self.warn = root, report, warn
        self._saver = ThreadPoolExecutor(max_workers=1)
        try:
            super().__init__((_LOOPBACK, port), _Handler)
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                hint = "Stop what listens there (CPH, or another judge), or use --port 10043."
                raise JudgeError(f"port {port} is taken", hint=hint) from None
            raise JudgeError(f"cannot listen on port {port}: {error.strerror}") from None

    @property
    def url(self) -> str:
        return f"http://{_LOOPBACK}:{self.server_address[1]}"

    def accept(self, drafts: list[Draft]) -> HTTPStatus:
        try:
            saved = self._saver.submit(self._save, drafts).result(_SAVING_SECONDS)
        except TimeoutError:
            return HTTPStatus.ACCEPTED
        return HTTPStatus.OK if saved else HTTPStatus.INTERNAL_SERVER_ERROR

    def server_close(self) -> None:
        super().server_close()
        self._saver.shutdown()  # What was accepted is saved, even after Ctrl-C.

    def _save(self, drafts: list[Draft]) -> bool:
        saved = True
        for draft in drafts:
            try:
                self._report(import_draft(self._root, draft))
            except Exception as error:  # Nobody may be waiting for the result any more.
                self.warn(f"'{draft.title}' was not imported: {error}")
                saved = False
        return saved


class _Refusal(Exception):
    def __init__(self, status: HTTPStatus, reason: str) -> None:
        super().__init__(reason)
        self.status = status


class _Handler(BaseHTTPRequestHandler):
    server: Listener
    protocol_version = "HTTP/1.1"

    def handle(self) -> None:
        # A socket's timeout starts again with each byte, so it would not stop a trickle.
        deadline = threading.Timer(_REQUEST_SECONDS, self._hang_up)
        deadline.daemon = True
        deadline.start()
        try:
            with suppress(OSError):
                self.handle_one_request()
                # Closing with bytes unread would reset the connection, and lose the answer.
                self.connection.shutdown(socket.SHUT_WR)
                while self.connection.recv(64 * KB):
                    pass
        finally:
            deadline.cancel()

    def do_POST(self) -> None:
        try:
            self._check_sender()
            status = self.server.accept(read_json(self._body()))
        except (_Refusal, JudgeError) as error:
            self.server.warn(f"a request was refused: {error}")
            status = error.status if isinstance(error, _Refusal) else HTTPStatus.BAD_REQUEST
            self._answer(status, str(error))
        else:
            self._answer(status, status.phrase)

    def log_message(self, format: str, *args: object) -> None:
        """Log nothing, since only the command line prints."""

    def _check_sender(self) -> None:
        """Refuse requests from web pages.

        Any page can post to loopback, or point its own name at it.
        """
        for header, allowed, fault in (
            ("Origin", _EXTENSION_ORIGIN, "is not a browser extension"),
            ("Host", _OWN_HOST, "is not this machine"),
        ):
            for value in self.headers.get_all(header, ()):
                if not allowed.fullmatch(value.strip()):
                    raise _Refusal(HTTPStatus.FORBIDDEN, f"its {header} '{value[:80]}' {fault}")

    def _body(self) -> bytes:
        declared = self.headers.get("Content-Length", "").strip()
        if not re.fullmatch("[0-9]{1,20}", declared):
            raise _Refusal(HTTPStatus.LENGTH_REQUIRED, "it has no valid Content-Length")
        if (length := int(declared)) > LARGEST_JSON:
            reason = f"it is larger than the limit of {show_bytes(LARGEST_JSON)}"
            raise _Refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, reason)
        if len(body := self.rfile.read(length)) < length:
            reason = f"it broke off, or took more than {_REQUEST_SECONDS:g}s"
            raise _Refusal(HTTPStatus.BAD_REQUEST, reason)
        return body

    def _answer(self, status: HTTPStatus, text: str) -> None:
        body = f"{text}\n".encode(errors="backslashreplace")
        self.send_response(status)
        self.send_header("Content-Type", "text/plain; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(body)

    def _hang_up(self) -> None:
        with suppress(OSError):
            self.connection.shutdown(socket.SHUT_RDWR)
