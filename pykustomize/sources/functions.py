"""Runs the program of a KRM exec function."""

from __future__ import annotations

import os
import subprocess
from collections.abc import Mapping, Sequence

from pykustomize.errors import InputError
from pykustomize.sources.files.paths import system_path
from pykustomize.sources.programs import find_program


def run_function(
    path: str, arguments: Sequence[str], folder: str, variables: Mapping[str, str], stdin: bytes
) -> subprocess.CompletedProcess[bytes]:
    """A bare name is looked for on PATH, and any other path is relative to `folder`."""
    is_bare = not os.path.dirname(path)
    program = find_program(path) if is_bare else os.path.join(folder, system_path(path))
    if program is None:
        raise InputError(f"cannot run the function {path}: it is not on PATH")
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
