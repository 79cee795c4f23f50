"""Runs the real command on a pseudo-terminal, and reads its screen."""

import fcntl
import os
import pty
import select
import struct
import termios
from contextlib import contextmanager

import pyte
from driver import wait_for


class Terminal:
    def __init__(self, space, *arguments, rows=24):
        self.master, self.slave = pty.openpty()
        fcntl.ioctl(self.slave, termios.TIOCSWINSZ, struct.pack("4H", rows, 100, 0, 0))
        self.modes = termios.tcgetattr(self.slave)
        self.screen, self.written = pyte.Screen(100, rows), b""
        self.stream = pyte.ByteStream(self.screen)
        self.judge = space.start(*arguments, stdin=self.slave, stdout=self.slave, stderr=self.slave)

    def text(self):
        while select.select([self.master], [], [], 0)[0]:
            self.written += (data := os.read(self.master, 65536))
            self.stream.feed(data)
        return "\n".join(self.screen.display)

    def press(self, keys, then):
        for start in range(0, len(keys), 1000):
            os.write(self.master, keys[start : start + 1000])
            self.text()
        wait_for(lambda: then in self.text())

    def status(self):
        wait_for(lambda: self.text() and self.judge.poll() is not None)
        return self.judge.returncode


@contextmanager
def in_terminal(space, *arguments, rows=60):
    terminal = Terminal(space, *arguments, rows=rows)
    try:
        yield terminal
    finally:
        terminal.judge.kill()
        terminal.judge.wait()
        os.close(terminal.master)
        os.close(terminal.slave)
