"""Finds a chart in the index.yaml of a chart repository."""

from __future__ import annotations

import contextlib
import json
import re
from typing import Any, NamedTuple

from pykustomize import yaml
from pykustomize.base.wording import nearest
from pykustomize.errors import DownloadError, InputError
from pykustomize.sources.charts.versions import choose_version
from pykustomize.sources.digests import read_index_digest


class IndexEntry(NamedTuple):
    version: str
    # As the index has it: absolute, relative or oci://.
    url: str
    # Empty if the index gives none that can be checked.
    digest: str


class ChartIndex:
    def __init__(self, data: bytes, file: str) -> None:
        self._file = file
        self._text = yaml.decode(data, file)
        self._sections = _find_sections(self._text)
        self._all_charts: dict[str, Any] | None = None

    def find(self, name: str, wanted: str) -> IndexEntry:
        entries: dict[str, dict[str, Any]] = {}
        for entry in self._entries_of(name):
            if isinstance(entry, dict):
                entries.setdefault(yaml.text_at(entry, "version"), entry)
        chart = f"chart {name} in {self._file}"
        version = choose_version(entries, wanted, chart)
        urls = entries[version].get("urls")
        url = yaml.text_at(urls[0]) if urls and isinstance(urls, list) else ""
        if not url:
            raise DownloadError(f"{chart} has no URL for version {version}")
        digest = read_index_digest(yaml.text_at(entries[version], "digest"))
        return IndexEntry(version, url, digest)

    def names(self) -> list[str]:
        """Return the names of the charts, or raise if this is no index."""
        return list(self._sections or self._read_all_charts())

    def _entries_of(self, name: str) -> list[Any]:
        names = self.names()
        if name not in names:
            similar = nearest(name, names, likeness=0.6)
            advice = f"; did you mean {similar[0]}?" if similar else ""
            raise DownloadError(f"{self._file} lists no chart named {name}{advice}")
        entries = (self._read_section(name) or self._read_all_charts()).get(name)
        return entries if isinstance(entries, list) else []

    def _read_section(self, name: str) -> dict[str, Any] | None:
        if name in self._sections:
            # These lines alone may lack an anchor that they refer to.
            with contextlib.suppress(InputError):
                lines = self._text[self._sections[name]]
                chart: dict[str, Any] = yaml.read(lines, yaml.RESOURCE, self._file)
                return chart
        return None

    def _read_all_charts(self) -> dict[str, Any]:
        if self._all_charts is None:
            index = self._parse()
            if not isinstance(index, dict) or not index.get("apiVersion"):
                raise DownloadError(f"{self._file} is not the index of a chart repository")
            charts = index.get("entries")
            self._all_charts = charts if isinstance(charts, dict) else {}
        return self._all_charts

    def _parse(self) -> Any:
        # `helm repo index --json` writes JSON under the same name.
        with contextlib.suppress(ValueError, RecursionError):
            return json.loads(self._text)
        try:
            return yaml.read(self._text, yaml.RESOURCE, self._file)
        except InputError as error:
            message = f"is not the index of a chart repository: {error.message}"
            raise DownloadError(message, error.file, error.line) from None


def _find_sections(text: str) -> dict[str, slice]:
    """Say where each chart's lines are, if the index is laid out as Helm writes it.

    Indexes run to tens of megabytes, of which one chart is a small part.
    """
    start = re.search(r"^entries:\r?(?=\n( +)[\w\"'])", text, re.MULTILINE)
    if start is None or not (text.startswith("apiVersion: ") or "\napiVersion: " in text):
        return {}
    after = re.compile(r"\n[^\s#]").search(text, start.end())
    end = after.start() + 1 if after else len(text)
    # Charts start at one indentation, which their list items may share.
    heading = re.compile(rf"\n{start[1]}(?![\s#]|-\s)(?:([\"']?)([\w.-]+)\1:(?=\s))?")
    sections = {}
    for found in reversed(list(heading.finditer(text, start.end(), end))):
        if found[2] is None:
            return {}
        sections[found[2]] = slice(found.start() + 1, end)
        end = found.start() + 1
    return sections
