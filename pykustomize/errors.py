"""Every way in which a build can fail."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Self


class BuildError(Exception):
    """A build failed. Every error of the library is one, and its subclass gives the kind of cause.

    Attributes:
        message: What is wrong, without the place.
        file: The file that is at fault, or None where that is not known.
        line: The line in that file, or None.
    """

    _files_read: Sequence[str] = ()
    """What the build had read when it failed. The output of other roots must not replace that."""

    def __init__(self, message: str, file: str | None = None, line: int | None = None) -> None:
        super().__init__(message, file, line)
        self.message = message
        self.file = file
        self.line = line

    def __str__(self) -> str:
        if self.file is None:
            return self.message
        place = self.file if self.line is None else f"{self.file}:{self.line}"
        return f"{place}: {self.message}"

    def _at(self, file: str | None, line: int | None = None) -> Self:
        """Give the error a place, unless code nearer to the cause already has."""
        if self.file is None:
            self.file, self.line = file, line
        return self


class InputError(BuildError):
    """A file or an option is missing, malformed, or asks for something unsupported."""


class ResourceError(BuildError):
    """The files are well formed but do not fit together, as when a patch has no target."""


class ChartError(BuildError):
    """A chart cannot be loaded or rendered, or it rejects its values."""


class DownloadError(BuildError):
    """Something remote cannot be had: the network, credentials, a digest, or offline mode."""


class NotAllowedError(BuildError):
    """The input needs a permission that was not given, or reaches outside its bounds."""

    _lifted_by = ""
    """The option that gives the permission, for code that words other advice."""

    def _unless(self, option: str) -> Self:
        self._lifted_by = option
        return self


class LimitError(BuildError):
    """The input is past one of the stated limits of size or depth."""
