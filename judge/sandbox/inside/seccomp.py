"""Filtering system calls with seccomp."""

from __future__ import annotations

import errno
import os
import struct

from . import linux
from .system_calls import AUDIT_NUMBER, NEWEST_KNOWN, NUMBERS

ALLOW, ASK, _KILL = 0x7FFF0000, 0x7FC00000, 0x80000000  # ASK waits for the broker's answer.
PRETEND = 0x50000  # The call does nothing, and succeeds.
REFUSE, UNKNOWN = PRETEND | errno.EACCES, PRETEND | errno.ENOSYS
WHOLE = 0xFFFFFFFF

Condition = tuple[int, int, int]  # An argument's place, a mask, and what the masked value must be.
Rule = list[tuple[tuple[Condition, ...], int]]  # The first entry whose conditions hold decides.
_Step = tuple[int, int, int, int]  # An operation, the steps to skip if true and false, an operand.
_LOAD, _AND, _EQUAL, _ABOVE, _ANSWER = 0x20, 0x54, 0x15, 0x25, 0x06
_CALL, _MACHINE, _ARGUMENTS = 0, 4, 16
_LAST_64_BIT_CALL = 0x3FFFFFFF
_SET_FILTER, _NEW_LISTENER, _WAIT_KILLABLE = 1, 1 << 3, 1 << 5


def always(action: int, names: str) -> dict[str, Rule]:
    return {name: [((), action)] for name in names.split()}


def only_if(*conditions: Condition) -> Rule:
    return [(conditions, ALLOW), ((), REFUSE)]


class Filter:
    def __init__(self, rules: dict[str, Rule], only_known_calls: bool = False) -> None:
        """A call that has no rule, or that no entry of its rule fits, is allowed."""
        # Another machine's calls have other numbers, so a 32-bit program cannot be filtered.
        steps = [(_LOAD, 0, 0, _MACHINE), (_EQUAL, 1, 0, AUDIT_NUMBER), (_ANSWER, 0, 0, _KILL)]
        newest = NEWEST_KNOWN if only_known_calls else _LAST_64_BIT_CALL
        steps += [(_LOAD, 0, 0, _CALL), (_ABOVE, 0, 1, newest), (_ANSWER, 0, 0, UNKNOWN)]
        for name, rule in rules.items():
            if name in NUMBERS:
                body = [step for entry in (*rule, ((), ALLOW)) for step in _steps(*entry)]
                steps += [(_EQUAL, 0, len(body), NUMBERS[name]), *body]
        steps.append((_ANSWER, 0, 0, ALLOW))
        self._code = b"".join(struct.pack("HBBI", *step) for step in steps)
        self._program = struct.pack("HP", len(steps), linux.address_of(self._code))

    def install(self) -> None:
        linux.call("prctl", linux.PR_SET_SECCOMP, 2, self._program, 0, 0)

    def install_with_listener(self) -> int:
        """Give the descriptor on which the calls that ASK arrive."""
        call = "syscall", NUMBERS["seccomp"], _SET_FILTER
        try:  # Since Linux 5.19, a signal need not interrupt a call that is being answered.
            return linux.call(*call, _NEW_LISTENER | _WAIT_KILLABLE, self._program)
        except OSError:
            return linux.call(*call, _NEW_LISTENER, self._program)


def _steps(conditions: tuple[Condition, ...], action: int) -> list[_Step]:
    steps = [(_ANSWER, 0, 0, action)]
    for place, mask, value in conditions:
        load = _LOAD, 0, 0, _ARGUMENTS + 8 * place
        steps = [load, (_AND, 0, 0, mask), (_EQUAL, 0, len(steps), value), *steps]
    return steps


def works(with_listener: bool = False) -> bool:
    """Try a filter in a child. There can be no listener if the container has one of its own."""
    if not NUMBERS:
        return False
    child = os.fork()
    if child == 0:
        try:
            linux.prctl(linux.PR_SET_NO_NEW_PRIVS, 1)
            (Filter.install_with_listener if with_listener else Filter.install)(Filter({}))
            os._exit(0)
        finally:
            os._exit(1)
    return os.waitpid(child, 0)[1] == 0
