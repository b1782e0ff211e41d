"""Comparing paths, and spelling them for the system and for people."""

from __future__ import annotations

import os
import sys
from functools import lru_cache

from pykustomize.errors import InputError


def is_within(path: str, folder: str) -> bool:
    """Say whether a path is a folder or lies below it. Both are absolute and normalised."""
    if os.name == "nt":
        path, folder = os.path.normcase(path), os.path.normcase(folder)
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)


def system_path(path: str) -> str:
    """Spell a path so that it can be opened. The C locale takes it only as escaped UTF-8 bytes."""
    if sys.getfilesystemencoding() != "ascii":
        return path
    return os.fsdecode(path.encode(errors="surrogateescape"))


def absolute_path(path: str) -> str:
    try:
        return os.path.abspath(path)
    except OSError:
        raise InputError("the working directory no longer exists") from None


def path_below(path: str, folder: str) -> str:
    """Return the way from a folder to a path that is within it, with `/` on every system."""
    return path[len(folder) :].lstrip(os.sep).replace(os.sep, "/") or os.curdir


def display_path(path: str) -> str:
    """Return a path as all output shows it: with `/`, and from the working directory.

    It stays absolute only if the two have no folder in common but the root.
    """
    try:
        here = os.getcwd()
    except OSError:
        here = ""
    return _seen_from(here, path)


@lru_cache(4096)
def _seen_from(here: str, path: str) -> str:
    if here and is_within(path, here):
        return path_below(path, here)
    up = ""
    while os.path.basename(here := os.path.dirname(here)):
        up += "../"
        if is_within(path, here):
            return (up + path_below(path, here)).removesuffix("/.")
    return path.replace(os.sep, "/")
