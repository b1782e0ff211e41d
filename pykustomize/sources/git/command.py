"""How git is always started: with which settings, and in which environment."""

import os
from collections.abc import Sequence

from pykustomize.errors import InputError
from pykustomize.sources.programs import has_terminal

# A build inside a git hook inherits these, and they would turn our commands on that repository.
_REPOSITORY_VARIABLES = {
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_QUARANTINE_PATH",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
}
_SETTINGS = (
    # A relative hooksPath in the user's configuration would run the fetched repository's scripts.
    f"core.hooksPath={os.devnull}",
    "core.fsmonitor=false",
    "protocol.ext.allow=never",
    # Nothing may go on working in the folder after the command ends.
    "gc.auto=0",
    "maintenance.auto=false",
)


def git_command(arguments: Sequence[str], settings: Sequence[str] = ()) -> list[str]:
    return ["git", *(word for each in (*_SETTINGS, *settings) for word in ("-c", each)), *arguments]


def git_environment() -> dict[str, str]:
    environment = {k: v for k, v in os.environ.items() if k not in _REPOSITORY_VARIABLES}
    # Passing faults and redirects are known by their English wording.
    environment["LANGUAGE"] = "en"
    if not has_terminal():
        environment |= {"GIT_TERMINAL_PROMPT": "0", "GCM_INTERACTIVE": "never"}
    return environment


def check_ref(ref: str) -> None:
    # git passes a ref on to other commands, not always after a "--".
    if ref.startswith("-") or not ref.isprintable():
        raise InputError(f"{ref!r} is not the name of a branch, a tag or a commit")
