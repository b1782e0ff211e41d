"""A rendered release, and the template lines that printed the fields of its resources."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from pykustomize import helm
from pykustomize.base.lazy import lazy
from pykustomize.base.places import Place
from pykustomize.base.trees import KeyPath, is_leaf
from pykustomize.helm.finished import FinishedRelease, charts_in
from pykustomize.helm.templates import LineSource
from pykustomize.history.chance import Draws
from pykustomize.history.copies import Past
from pykustomize.history.secrets.releases import SecretValues
from pykustomize.history.values import ReleaseValues
from pykustomize.history.versions import Blame, Copy, Edit
from pykustomize.kube.documents import objects_in
from pykustomize.yaml import text_of

_PARTLY_TRACED = "template (not all of its values can be traced)"


class TracedRelease:
    def __init__(
        self,
        past: Past,
        spec: helm.ReleaseSpec,
        chart: helm.Chart,
        rendering: helm.Rendering,
        draws: Draws,
    ) -> None:
        self.spec = spec
        self.chart = chart
        self.name = rendering.release_name
        self.crd_files = rendering.crd_files
        self._past = past
        self._draws = draws
        self._rendering = rendering
        self._lines: dict[str, list[str]] = {}
        manifests = {(each.name, each.text): each for each in rendering.manifests}
        documents = (
            (document.value, Place(manifest.name, manifest.text, document.line))
            for manifest in rendering.manifests
            for document in manifest.documents
        )
        self.objects = [
            Printed(self, manifests[place.file, place.text], place)
            for _, place in objects_in(documents, allow_generate_name=True)
        ]
        """One for each of the release's resources, in their order."""

    @lazy
    def values(self) -> ReleaseValues:
        return ReleaseValues(self._past, self.spec, self.chart)

    @lazy
    def secrets(self) -> SecretValues:
        return SecretValues(self)

    @lazy
    def trace(self) -> helm.Trace:
        """Tracing is slow, so it is a second render, with the same random text as the first."""
        trace: helm.Trace = {}
        self.render_into(trace)
        return trace

    def render_into(self, trace: helm.Trace) -> None:
        release = FinishedRelease(self.spec, self.chart, self._rendering)
        release.render_again(release.user_values, self._draws.chance_for(self.spec), trace)

    def place_of(self, source: LineSource) -> Place:
        text = self._templates.get(source.file, b"").decode(errors="replace")
        return Place(source.file, text, source.line)

    @lazy
    def _templates(self) -> dict[str, bytes]:
        charts = (chart for _, chart in charts_in(self.chart))
        return {
            each.display(path): data for each in charts for path, data in each.templates.items()
        }

    def lines_of(self, text: str) -> list[str]:
        if text not in self._lines:
            self._lines[text] = text.split("\n")
        return self._lines[text]


class Printed(Copy):
    """An object in the output of a template. `place` is within the manifest's text."""

    def __init__(self, release: TracedRelease, manifest: helm.Manifest, place: Place) -> None:
        self.release = release
        self.manifest = manifest
        self.place = place
        self.body: Any = None
        """The object as it was printed. The recorder fills it in."""

    def copies_secret(self, edit: Edit) -> bool:
        secrets = self.release.secrets
        if self.manifest.is_crd_file or not (is_leaf(edit.new) and secrets.exist):
            return False
        sources = self.line_sources(edit.path)
        may_be = not sources or any(map(secrets.may_be_in, sources))
        return may_be and not secrets.is_public(text_of(edit.new))

    def public_lines(self, edit: Edit) -> Callable[[str], bool]:
        secrets = self.release.secrets
        lines = zip(self._lines_from(edit.path), self.line_sources(edit.path), strict=False)
        clean = {line.strip() for line, source in lines if not secrets.may_be_in(source)}
        return lambda text: text in clean or secrets.is_public(text)

    def _lines_from(self, path: KeyPath) -> list[str]:
        return self.release.lines_of(self.manifest.text)[(self.place.child(*path).line or 1) - 1 :]

    def blame(self, edit: Edit) -> Blame:
        if self.manifest.is_crd_file:
            place = Place(self.manifest.template, self.place.text, self.place.start_line)
            return Blame(place.child(*self.place.path, *edit.path), "CRD file")
        sources = self.line_sources(edit.path, whole=is_leaf(edit.new))
        if not sources:
            return Blame(None, f"{_PARTLY_TRACED}, in {self.manifest.template}")
        keys = dict.fromkeys(key for source in sources for key in source.values)
        values = {each.key: each for key in keys for each in self.release.values.sources(key)}
        by = "template" if all(source.complete for source in sources) else _PARTLY_TRACED
        return Blame(self.release.place_of(sources[0]), by, tuple(values.values()))

    def line_sources(self, path: KeyPath, whole: bool = True) -> list[LineSource]:
        """Return the source of a field's first line or, if `whole`, of each of its lines."""
        first = self.place.child(*path).line or 1
        lines = self.release.lines_of(self.manifest.text)
        count = 1
        if whole and path:
            count = _length_of_entry(lines, first - 1, is_item=isinstance(path[-1], int))
        start = self.manifest.line_in_output(first) - 1
        return self.release.trace.get(self.manifest.name, [])[start : start + count]


def _length_of_entry(lines: list[str], row: int, is_item: bool) -> int:
    """Count the lines of the key or list item that starts in a row: those indented further."""
    column = len(lines[row]) - len(lines[row].lstrip(" " if is_item else " -"))
    last = row
    for below in range(row + 1, len(lines)):
        content = lines[below].lstrip()
        if len(lines[below]) - len(content) > column and content:
            last = below
        elif content and not content.startswith("#"):
            break
    return last - row + 1
