"""Runs the program of a KRM exec function."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Mapping, Sequence

from pykustomize.errors import InputError
from pykustomize.sources.files import system_path


def run_function(
    path: str, arguments: Sequence[str], folder: str, variables: Mapping[str, str], stdin: bytes
) -> subprocess.CompletedProcess[bytes]:
    """A bare name is looked for on PATH, and any other path is relative to `folder`."""
    program = os.path.join(folder, system_path(path)) if os.path.dirname(path) else path
    try:
        return subprocess.run(
            [program, *arguments],
            input=stdin,
            capture_output=True,
            cwd=folder,
            env={**os.environ, **variables},
            check=False,
        )
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise InputError(f"cannot run the function {path}: {cause}") from None
