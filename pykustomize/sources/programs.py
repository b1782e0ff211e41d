"""Runs git and credential helpers, within a time limit and never waiting at an unseen prompt."""

from __future__ import annotations

import contextlib
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence

from pykustomize.errors import DownloadError


def has_terminal() -> bool:
    """Say whether someone could see a prompt and answer it."""
    return os.isatty(0) and os.isatty(2)


def run_program(
    command: Sequence[str],
    timeout: float,
    stdin: bytes = b"",
    folder: str | None = None,
    environment: Mapping[str, str] | None = None,
) -> subprocess.CompletedProcess[str]:
    """Run a program from PATH to its end, whatever its status. Raises TimeoutError."""
    program = shutil.which(command[0])
    if program is None:
        raise DownloadError(f"the program {command[0]} is needed, but is not on PATH")
    # In a session of its own, nothing that it starts can open /dev/tty, as ssh does to prompt.
    detached = not has_terminal()
    try:
        # Files, not pipes: a child that it leaves behind would keep a pipe open.
        with (
            tempfile.TemporaryFile() as stdout,
            tempfile.TemporaryFile() as stderr,
            subprocess.Popen(
                [os.path.abspath(program), *command[1:]],
                stdin=subprocess.PIPE,
                stdout=stdout,
                stderr=stderr,
                cwd=folder,
                env=environment,
                start_new_session=detached,
            ) as process,
        ):
            try:
                process.communicate(stdin, timeout)
            finally:
                if process.poll() is None:
                    _kill(process, detached)
            stdout.seek(0)
            stderr.seek(0)
            texts = [file.read().decode(errors="replace") for file in (stdout, stderr)]
    except subprocess.TimeoutExpired:
        raise TimeoutError from None
    except OSError as error:
        raise DownloadError(f"cannot run {command[0]}: {error.strerror}") from None
    return subprocess.CompletedProcess(command[0], process.returncode, *texts)


def _kill(process: subprocess.Popen[bytes], with_children: bool) -> None:
    if with_children and sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
