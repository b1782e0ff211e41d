"""Finds a chart in the index.yaml of a chart repository."""

from __future__ import annotations

import contextlib
import difflib
import json
import re
from dataclasses import dataclass
from typing import Any

from pykustomize import yaml
from pykustomize.errors import DownloadError, InputError
from pykustomize.sources.chart_versions import choose_version
from pykustomize.sources.digests import is_digest
from pykustomize.sources.fields import scalar_text, text_at


@dataclass(frozen=True)
class IndexEntry:
    version: str
    # As the index has it: absolute, relative or oci://.
    url: str
    # Empty if the index gives none.
    digest: str


class ChartIndex:
    def __init__(self, data: bytes, file: str) -> None:
        self._file = file
        self._text = yaml.decode(data, file)
        self._all_charts: dict[str, Any] | None = None

    def find(self, name: str, wanted: str) -> IndexEntry:
        entries: dict[str, dict[str, Any]] = {}
        for entry in self._entries_of(name):
            if isinstance(entry, dict):
                entries.setdefault(text_at(entry, "version"), entry)
        chart = f"chart {name} in {self._file}"
        version = choose_version(entries, wanted, chart)
        urls = entries[version].get("urls")
        url = scalar_text(urls[0]) if urls and isinstance(urls, list) else ""
        if not url:
            raise DownloadError(f"{chart} has no URL for version {version}")
        digest = text_at(entries[version], "digest").lower()
        if digest and ":" not in digest:
            digest = f"sha256:{digest}"
        if digest and not is_digest(digest):
            raise DownloadError(f"{chart} has a malformed digest for version {version}")
        return IndexEntry(version, url, digest)

    def _entries_of(self, name: str) -> list[Any]:
        charts = self._read_one_chart(name) or self._read_all_charts()
        if name not in charts:
            similar = difflib.get_close_matches(name, charts, n=1)
            advice = f"; did you mean {similar[0]}?" if similar else ""
            raise DownloadError(f"{self._file} lists no chart named {name}{advice}")
        return charts[name] if isinstance(charts[name], list) else []

    def _read_one_chart(self, name: str) -> dict[str, Any] | None:
        """Parse only a chart's own lines, if the index is laid out as Helm writes it.

        Indexes run to tens of megabytes, of which one chart is a small part.
        """
        text = "\n" + self._text
        start = re.search(r"\nentries:\r?(?=\n( +)\w)", text)
        if start is None or "\napiVersion: " not in text:
            return None
        indent = start[1]
        end = re.compile(r"\n[^\s#]|\Z").search(text, start.end())
        assert end is not None
        heading = re.compile(rf"\n{indent}{re.escape(name)}:\r?(?=\n)")
        first = heading.search(text, start.end(), end.start())
        if first is None:
            return None
        # The next chart starts at the same indentation, which this one's list items may share.
        following = re.compile(rf"\n{indent}(?![\s#]|-\s)|\Z").search(
            text, first.end(), end.start()
        )
        assert following is not None
        # These lines alone may lack an anchor that they refer to.
        with contextlib.suppress(InputError):
            chart: dict[str, Any] = yaml.read(
                text[first.start() : following.start()], yaml.RESOURCE, self._file
            )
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
