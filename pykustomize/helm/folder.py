"""Collects the files of a chart that lies in a folder."""

from __future__ import annotations

import os

from pykustomize import limits
from pykustomize.errors import ChartError, LimitError, NotAllowedError
from pykustomize.go.template import from_bytes, to_bytes
from pykustomize.helm.chart import ChartSize
from pykustomize.helm.ignore import IgnoreRules
from pykustomize.options import option_name
from pykustomize.sources.files.paths import display_path, is_within
from pykustomize.sources.files.view import Files


class ChartFolder:
    __slots__ = ("_boundary", "_contents", "_files", "_label", "_root", "_rules", "_size")

    def __init__(self, files: Files, folder: str, boundary: str | None, size: ChartSize) -> None:
        self._files = files
        self._label = display_path(folder)
        self._root = files.real_path(folder)
        self._boundary = boundary and files.real_path(boundary)
        self._size = size
        self._contents: dict[str, bytes] = {}
        rules = self.read_top_file(".helmignore") or b""
        self._rules = IgnoreRules(rules, self._display(".helmignore"))

    def read(self) -> dict[str, bytes]:
        """Return the files that .helmignore leaves, by "/"-separated path, in Helm's order."""
        self._walk([self._root], "")
        return self._contents

    def read_top_file(self, name: str) -> bytes | None:
        """Return a file at the top of the chart, whether or not it is ignored."""
        real = self._files.real_path(os.path.join(self._root, name))
        if not self._files.is_file(real):
            return None
        self._check_link(real, name)
        return self._files.read_bytes(real)

    def _walk(self, folders: list[str], prefix: str) -> None:
        """Read the last of `folders`, which are the real paths on the way down to it."""
        if len(folders) > limits.CHART_DEPTH:
            message = f"the chart's folders are nested past the limit of {limits.CHART_DEPTH}"
            raise LimitError(message, self._display(prefix))
        names = self._files.names_in(folders[-1])
        self._size.entries.spend(len(names))
        for name in names:
            # To templates a name is UTF-8, also where the locale gave it as escaped bytes.
            path = prefix + from_bytes(to_bytes(name))
            location = os.path.join(folders[-1], name)
            real = self._files.real_path(location)
            is_link, is_folder = real != location, self._files.is_folder(real)
            if is_link and not is_folder and not self._files.is_file(real):
                raise ChartError("is a link that leads to no file or folder", self._display(path))
            if self._rules.ignores(path, is_folder):
                continue
            if is_link:
                self._check_link(real, path)
            if not is_folder:
                self._read_file(real, path)
            elif real in folders:
                raise ChartError("is a link to a folder that holds it", self._display(path))
            else:
                self._walk([*folders, real], path + "/")

    def _check_link(self, real: str, path: str) -> None:
        if self._boundary and not (is_within(real, self._boundary) or is_within(real, self._root)):
            raise NotAllowedError(
                f"is a link that leads out of {display_path(self._boundary)}; "
                f"{option_name('load_restrictor', 'LoadRestrictionsNone')} allows that",
                self._display(path),
            )

    def _read_file(self, real: str, path: str) -> None:
        data = self._files.read_bytes(real)
        if len(data) > limits.ARCHIVE_FILE_BYTES:
            limit = limits.ARCHIVE_FILE_BYTES // limits.MIB
            raise LimitError(
                f"is larger than Helm's limit of {limit} MiB for a file in a chart; "
                "list it in .helmignore if the chart does not need it",
                self._display(path),
            )
        self._size.length.spend(len(data))
        self._contents[path] = data.removeprefix(b"\xef\xbb\xbf")

    def _display(self, path: str) -> str:
        return f"{self._label}/{path}"
