"""Keeps a child from hanging when it is forked while another thread builds.

A build imports most modules when it first needs them. Python holds a lock on a module while it
imports it, and in a forked child no thread is left to release that lock.
"""

from __future__ import annotations

import os
import sys
import time
from _thread import get_ident
from types import FrameType

_LONGEST_WAIT_SECONDS = 10


def guard_forks() -> None:
    if hasattr(os, "register_at_fork"):
        os.register_at_fork(before=_wait_for_our_imports)


def _wait_for_our_imports() -> None:
    deadline = time.monotonic() + _LONGEST_WAIT_SECONDS
    while time.monotonic() < deadline and any(
        _is_importing_for_us(frame)
        for thread, frame in sys._current_frames().items()
        if thread != get_ident()
    ):
        time.sleep(0.001)


def _is_importing_for_us(frame: FrameType | None) -> bool:
    is_importing = False
    while frame is not None:
        is_importing |= frame.f_code.co_filename.startswith("<frozen importlib.")
        if is_importing and str(frame.f_globals.get("__name__")).startswith("pykustomize"):
            return True
        frame = frame.f_back
    return False
