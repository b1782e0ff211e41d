"""Runs commands and measures them, from a process of its own.

A child's peak memory starts at its parent's size, and pytest is larger than what is measured.
"""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple


class Run(NamedTuple):
    """`status` is None if the run was stopped at its time cap."""

    status: int | None
    seconds: float
    megabytes: float
    output: str
    errors: str


def on_one_core(command):
    """It needs Linux."""
    return [shutil.which("taskset"), "--cpu-list", str(min(os.sched_getaffinity(0))), *command]


class Launcher:
    def __init__(self):
        environment = {k: v for k, v in os.environ.items() if not k.startswith("PYTHON")}
        self._folder = tempfile.TemporaryDirectory()
        self._process = subprocess.Popen(
            [sys.executable, "-S", __file__],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=environment,
            text=True,
        )

    def run(self, command, cap=0):
        paths = [Path(self._folder.name, name) for name in ("output", "errors")]
        print(
            json.dumps([command, list(map(str, paths)), cap]), file=self._process.stdin, flush=True
        )
        measures = json.loads(self._process.stdout.readline())
        return Run(*measures, *(path.read_text("utf-8") for path in paths))

    def seconds(self, *commands, rounds=9):
        """Return the median time of each command. They run in turn, as a machine's speed drifts."""
        times = [[self.run(command).seconds for command in commands] for _ in range(rounds)]
        return [median(each) for each in zip(*times, strict=True)]

    def close(self):
        self._process.communicate()
        self._folder.cleanup()


def _measure(command, paths, cap):
    flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC
    streams = [(os.POSIX_SPAWN_OPEN, n, path, flags, 0o600) for n, path in enumerate(paths, 1)]
    start = time.perf_counter()
    child = os.posix_spawn(command[0], command, os.environ, file_actions=streams)
    signal.signal(signal.SIGALRM, lambda *_: os.kill(child, signal.SIGKILL))
    signal.alarm(cap)
    _, status, usage = os.wait4(child, 0)
    seconds = time.perf_counter() - start
    signal.alarm(0)
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    was_stopped = cap and seconds >= cap
    return None if was_stopped else os.waitstatus_to_exitcode(status), seconds, peak_bytes / 1e6


if __name__ == "__main__":
    for request in sys.stdin:
        print(json.dumps(_measure(*json.loads(request))), flush=True)
