"""Remembers what was written to an output folder, so that a later run can remove what is outdated.

The record lies in that folder, where anyone may have changed it. So a file is removed only if it
also is below the folder, has a name that we give, and holds just what the record says.
"""

from __future__ import annotations

import hashlib
import json
import os
import posixpath
from collections.abc import Callable, Container, Mapping
from contextlib import suppress
from typing import NamedTuple, Self

from pykustomize.errors import BuildError, InputError
from pykustomize.kustomize.output import OWN_FILE
from pykustomize.kustomize.run import Target
from pykustomize.options import BuildOptions
from pykustomize.sources.files.output import locked_folder, writable_path, write_below
from pykustomize.sources.files.paths import absolute_path, display_path
from pykustomize.sources.files.view import Files
from pykustomize.sources.loader import git_location
from pykustomize.sources.urls import display_url

# With no suffix, it is passed over by Flux, Argo CD and kubectl.
RECORD = ".pykustomize-output"
_FORMAT = 1


class OutputCommand(NamedTuple):
    """Tells apart the commands that write into one folder."""

    targets: str
    selection: str
    """What `skip` and `only` say, if they are given."""

    @classmethod
    def of(cls, targets: list[Target], recursive: bool, output: str, options: BuildOptions) -> Self:
        names = sorted({_name_of(target, output) for target in targets})
        patterns = [f"--skip={each}" for each in options["skip"]]
        patterns += [f"--only={each}" for each in options["only"]]
        return cls(" ".join(["-r", *names] if recursive else names), " ".join(sorted(patterns)))

    def succeeds(self, earlier: OutputCommand) -> bool:
        """Say whether this run writes all that the earlier one would write today."""
        return self.targets == earlier.targets and self.selection in ("", earlier.selection)


class _Entry(NamedTuple):
    sha256: str
    writer: OutputCommand


class OutputRecord:
    def __init__(self, folder: str, writer: OutputCommand) -> None:
        """Refuses a record of a later format, so make this before anything is written."""
        self._folder = folder
        self._writer = writer
        self._path = os.path.join(folder, RECORD)
        self._read()

    def update(
        self,
        written: Mapping[str, str],
        unfinished: Container[str],
        is_in_use: Callable[[str], bool],
    ) -> list[str]:
        """Note this run's files and remove outdated ones, but not in the `unfinished` folders.

        Return warnings.
        """
        with locked_folder(self._folder):
            entries, warnings = self._read()
            for name, entry in list(entries.items()):
                is_outdated = name not in written and self._writer.succeeds(entry.writer)
                if is_outdated and (posixpath.dirname(name) or os.curdir) not in unfinished:
                    warnings += self._remove(name, entries.pop(name).sha256, is_in_use)
            for name, text in written.items():
                entries[name] = _Entry(_digest(text.encode()), self._writer)
            files = {
                name: {"sha256": e.sha256, **e.writer._asdict()} for name, e in entries.items()
            }
            text = json.dumps({"format": _FORMAT, "files": dict(sorted(files.items()))}, indent=1)
            if files or os.path.lexists(self._path):
                write_below(self._folder, RECORD, f"{text}\n".encode())
        return warnings

    def _read(self) -> tuple[dict[str, _Entry], list[str]]:
        if not os.path.lexists(self._path):
            return {}, []
        shown = display_path(self._path)
        try:
            record = json.loads(_content(self._path) or b"")
            if record["format"] > _FORMAT:
                raise InputError("a later pykustomize wrote this; upgrade, or delete it", shown)
            return {
                name: _Entry(each["sha256"], OutputCommand(each["targets"], each["selection"]))
                for name, each in record["files"].items()
            }, []
        except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
            return {}, [f"{shown} is damaged, so no file of an earlier run is removed"]

    def _remove(self, name: str, sha256: str, is_in_use: Callable[[str], bool]) -> list[str]:
        try:
            path = writable_path(self._folder, name)
        except (BuildError, ValueError):
            return []
        if not (_is_our_name(name) and os.path.lexists(path)) or is_in_use(path):
            return []
        content = _content(path)
        if content is None or _digest(content) != sha256:
            return [f"{display_path(path)} is no longer built, but stays, since it was changed"]
        try:
            os.remove(path)
        except OSError as error:
            raise BuildError(f"cannot remove it: {error.strerror}", display_path(path)) from None
        with suppress(OSError):  # The first folder that is not empty stays, as do those above it.
            while name := posixpath.dirname(name):
                os.rmdir(os.path.join(self._folder, name))
        return []


def _name_of(target: Target, output: str) -> str:
    """A folder goes by the way to it from the output, so the name holds in every clone."""
    if not isinstance(target, str):
        return f"<kustomization {_digest(ascii(target).encode())}>"
    if git_location(target) is not None:
        return display_url(target)
    path = os.path.realpath(absolute_path(target))
    with suppress(ValueError):  # There is no way from one of Windows' drives to another.
        path = os.path.relpath(path, os.path.realpath(output))
    return path.replace(os.sep, "/")


def _is_our_name(name: str) -> bool:
    if posixpath.basename(name) == OWN_FILE:
        return True
    from pykustomize.gitops.adapters import ADAPTERS

    stems = tuple(f"{kind.lower()}_" for _, kind in ADAPTERS)
    return posixpath.basename(name).startswith(stems) and name.endswith(".yaml")


def _content(path: str) -> bytes | None:
    """Return None for anything but a plain file that can be read."""
    with suppress(BuildError):
        if os.path.isfile(path) and not os.path.islink(path):
            return Files().read_bytes(absolute_path(path))
    return None


def _digest(content: bytes) -> str:
    """git may have checked the file out with other line ends."""
    return hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()
