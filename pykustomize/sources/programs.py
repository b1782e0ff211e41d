"""Runs git and credential helpers, within a time limit and never waiting at an unseen prompt."""

from __future__ import annotations

import contextlib
import os
import re
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping, Sequence

from pykustomize.errors import DownloadError

_SUFFIXES = (".exe", ".com", ".bat", ".cmd", "") if sys.platform == "win32" else ("",)
_LINES_SHOWN = 6


def find_program(name: str) -> str | None:
    """Look on PATH, but like Go never in the working folder, which may be a stranger's tree.

    shutil.which looks there first on Windows, and anywhere if PATH has an empty or relative entry.
    """
    folders = filter(os.path.isabs, os.get_exec_path())
    paths = (os.path.join(folder, name + suffix) for folder in folders for suffix in _SUFFIXES)
    return next((path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), None)


def summary_of(output: str) -> str:
    """Return a program's first complaints on one line, without the logins of URLs."""
    lines = map(str.strip, re.sub(r"//[^/\s]*@", "//", output).splitlines())
    summary = "; ".join(list(filter(None, lines))[:_LINES_SHOWN])
    return "".join(filter(str.isprintable, summary))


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
    done = run_for_bytes(command, timeout, stdin, folder, environment)
    texts = [output.decode(errors="replace") for output in (done.stdout, done.stderr)]
    return subprocess.CompletedProcess(done.args, done.returncode, *texts)


def run_for_bytes(
    command: Sequence[str],
    timeout: float | None,
    stdin: bytes = b"",
    folder: str | None = None,
    environment: Mapping[str, str] | None = None,
) -> subprocess.CompletedProcess[bytes]:
    program = find_program(command[0])
    if program is None:
        raise DownloadError(f"the program {command[0]} is needed, but is not on PATH")
    # Windows hands a batch file's arguments to cmd.exe, which would run a part of them.
    if program.endswith((".bat", ".cmd")) and re.search(r'["%&|<>^!]', "".join(command)):
        raise DownloadError(f"{program} is a batch file, which cannot take these arguments safely")
    # This keeps a batch file, too, from finding its programs in the working folder.
    environment = {**(environment or os.environ), "NoDefaultCurrentDirectoryInExePath": "1"}
    # In a session of its own, nothing that it starts can open /dev/tty, as ssh does to prompt.
    detached = not has_terminal()
    try:
        # Files, not pipes: a child that it leaves behind would keep a pipe open.
        with (
            tempfile.TemporaryFile() as stdout,
            tempfile.TemporaryFile() as stderr,
            subprocess.Popen(
                [program, *command[1:]],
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
            outputs = stdout.read(), stderr.read()
    except subprocess.TimeoutExpired:
        raise TimeoutError from None
    except OSError as error:
        raise DownloadError(f"cannot run {command[0]}: {error.strerror}") from None
    return subprocess.CompletedProcess(command[0], process.returncode, *outputs)


def _kill(process: subprocess.Popen[bytes], with_children: bool) -> None:
    if with_children and sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.killpg(process.pid, signal.SIGKILL)
    process.kill()
