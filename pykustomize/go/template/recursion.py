"""Room on Python's stack for templates and schemas that are nested a thousand deep."""

from __future__ import annotations

import os
import sys
from _thread import allocate_lock, get_ident

_DEEP_RECURSION_LIMIT = 100_000


class _Headroom:
    """Lifts Python's recursion limit for as long as any thread needs that.

    The limit guards the C stack, which calls from Python to Python do not use. It belongs to the
    whole interpreter, so the last thread to leave puts it back.
    """

    __slots__ = ("_holders", "_lock", "_usual_limit")

    def __init__(self) -> None:
        self._lock = allocate_lock()
        self._holders: list[int] = []
        self._usual_limit = 0

    def acquire(self) -> None:
        with self._lock:
            if not self._usual_limit:
                self._usual_limit = sys.getrecursionlimit()
            self._holders.append(get_ident())
            sys.setrecursionlimit(max(self._usual_limit, _DEEP_RECURSION_LIMIT))

    def release(self) -> None:
        with self._lock:
            self._holders.remove(get_ident())
            self._restore_if_unused()

    def forget_other_threads(self) -> None:
        """A forked child has only the thread that forked, and another may have held the lock."""
        self._lock = allocate_lock()
        self._holders = [holder for holder in self._holders if holder == get_ident()]
        self._restore_if_unused()

    def _restore_if_unused(self) -> None:
        if self._usual_limit and not self._holders:
            sys.setrecursionlimit(self._usual_limit)
            self._usual_limit = 0


HEADROOM = _Headroom()

if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=HEADROOM.forget_other_threads)
