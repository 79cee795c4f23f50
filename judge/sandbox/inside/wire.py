"""Messages between the judge and a sandbox. Both ends run the same Python."""

from __future__ import annotations

import _socket
import marshal
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

STOP = 0
IDLE = 1  # Asks for an event once the run has nothing to do.
_HEADER = 4
_INT = 4


def pack(message: Any) -> bytes:
    body = marshal.dumps(message)
    return len(body).to_bytes(_HEADER, "little") + body


def send(channel: _socket.socket, packet: bytes, descriptors: tuple[int, ...] = ()) -> None:
    if descriptors:
        rights = b"".join(number.to_bytes(_INT, sys.byteorder) for number in descriptors)
        sent = channel.sendmsg([packet], [(_socket.SOL_SOCKET, _socket.SCM_RIGHTS, rights)])
        packet = packet[sent:]
    if packet:
        channel.sendall(packet)


def receive(channel: _socket.socket) -> tuple[Any, list[int]]:
    """The next message and its descriptors. The message is None once the other end is gone."""
    try:
        header, extras, _, _ = channel.recvmsg(_HEADER, 64, _socket.MSG_WAITALL)
        size, body = int.from_bytes(header, "little"), b""
        while len(body) < size and (piece := channel.recv(size - len(body))):
            body += piece
        message = marshal.loads(body)
    except (OSError, EOFError):
        return None, []
    rights = b"".join(data for _, _, data in extras)
    return message, memoryview(rights).cast("i").tolist()
