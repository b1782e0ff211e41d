"""Why an object is not in a build: a template or a subchart is off, or nothing lists its file."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

from pykustomize.base.field_paths import spelled
from pykustomize.base.lazy import lazy
from pykustomize.base.trees import KeyPath, is_leaf, value_at
from pykustomize.base.wording import few_of, first_few
from pykustomize.commands.check.unlisted import Folder, UnlistedFile, unlisted_files
from pykustomize.commands.explain.names import ObjectName
from pykustomize.history.recorder import Recorder
from pykustomize.kustomize.kustomization import Kustomization
from pykustomize.sources.loader import Loader

if TYPE_CHECKING:
    from pykustomize.helm import Chart
    from pykustomize.history.charts import TracedRelease

_MOST_REASONS = 3
_ACTION = re.compile(r"\{\{.*?\}\}", re.DOTALL)


class FolderRecorder(Recorder):
    """Also keeps the build's folders, to look for the files that they do not list."""

    def __init__(self) -> None:
        super().__init__()
        self._folders: dict[str, Folder] = {}

    def entered(self, folder: Loader, kustomization: Kustomization) -> None:
        self._folders.setdefault(folder.root, Folder(folder, kustomization))

    @lazy
    def unlisted(self) -> list[UnlistedFile]:
        """The search reads those files, so a second one would take them for listed."""
        return unlisted_files(list(self._folders.values()), list(self.versions))


class _Reason(NamedTuple):
    fit: int
    """How many characters of the object's name are known to match."""
    text: str


def why_absent(name: ObjectName, recorder: FolderRecorder) -> list[str]:
    """Return the likeliest reasons, as sentences."""
    reasons = list(_unlisted(name, recorder))
    for release in recorder.releases:
        reasons += _turned_off(name, release)
    best = max((each.fit for each in reasons), default=0)
    likeliest = dict.fromkeys(each.text for each in reasons if each.fit == best)
    return first_few(list(likeliest), _MOST_REASONS)


def _unlisted(name: ObjectName, recorder: FolderRecorder) -> Iterator[_Reason]:
    for file in recorder.unlisted:
        for each in file.objects:
            # An overlay may give the object a prefix, a suffix and a namespace.
            if each.id.kind.lower() == name.kind.lower() and each.id.name in name.name:
                yield _Reason(
                    len(each.id.name),
                    f"{each.place} has {each.id}, but {file.folder.place.file} does not list "
                    f"{file.entry}.",
                )


def _turned_off(name: ObjectName, release: TracedRelease) -> Iterator[_Reason]:
    from pykustomize.helm.finished import charts_in
    from pykustomize.helm.tracing.branches import BranchTrace

    charts = dict(charts_in(release.chart))
    texts = {path: _templates_of(chart) for path, chart in charts.items()}
    if not any(_kind_line(name).search(text) for text in texts.values()):
        return
    trace = BranchTrace()
    release.render_into(trace)
    for block in trace.skipped:
        if (fit := _fit(name, block.text, release, block.file.rpartition("/")[2])) is not None:
            yield _Reason(
                fit,
                f"The release {release.name} prints no {name.kind} at {block.file}:{block.line}, "
                f"because of `{block.condition}`{_values(release, block.keys)}.",
            )
    for path, text in texts.items():
        switch = _switch_of_subchart(release, charts, path)
        if switch and (fit := _fit(name, text, release, path[-1])) is not None:
            yield _Reason(fit, f"The release {release.name} leaves out {switch}.")


def _templates_of(chart: Chart) -> str:
    text = b"\n---\n".join(chart.templates.values()).decode(errors="replace")
    return _ACTION.sub("{{}}", text)


def _kind_line(name: ObjectName) -> re.Pattern[str]:
    return re.compile(rf"""(?im)^(?:\{{\{{\}}\}})*kind: *["']?{re.escape(name.kind)}["']?(?!\w)""")


def _fit(name: ObjectName, text: str, release: TracedRelease, title: str) -> int | None:
    """Say how well the objects in a template's text fit a name. None if it has no such object.

    `title` is the name of the template's file, or of its subchart.
    """
    fits = []
    for kind in _kind_line(name).finditer(text):
        written = re.compile(r"\bname:(.*)").search(text, kind.end())
        parts = [part.strip(" \"'\r") for part in (written[1] if written else "").split("{{}}")]
        if re.search(".*".join(map(re.escape, parts)), name.name):
            # What an action prints is not known, but is mostly made of these names.
            guesses = re.findall(r"\w+", f"{release.name} {release.chart.name} {title}")
            words = {*guesses} & {*name.name.split("-")} if len(parts) > 1 else ()
            known = [*parts, *words]
            fits.append(min(sum(map(len, known)), len(name.name)))
    return max(fits, default=None)


def _switch_of_subchart(
    release: TracedRelease, charts: dict[tuple[str, ...], Chart], path: tuple[str, ...]
) -> str:
    """Describe the dependency that is off, if the chart at a path or one above it is."""
    from pykustomize.helm.dependencies import conditions_of

    depth = release.values.enabled_depth(path)
    if depth == len(path):
        return ""
    above, subchart = path[:depth], path[depth]
    parent = charts[above]
    for each in parent.metadata["Dependencies"] or ():
        if (each["Alias"] or each["Name"]) == subchart:
            conditions = [(*above, *text.split(".")) for text in conditions_of(each)]
            tags: list[KeyPath] = [("tags", tag) for tag in each["Tags"] or ()]
            off = [
                key for key in [*conditions, *tags] if value_at(release.values.merged, key) is False
            ]
            field = "tags" if not conditions or (off and off[0] in tags) else "condition"
            file, values = parent.display("Chart.yaml"), _values(release, off or conditions)
            return f"the subchart {subchart}, because of its `{field}` in {file}{values}"
    return ""


def _values(release: TracedRelease, keys: Sequence[KeyPath]) -> str:
    described = [_value(release, key) for key in keys if key]
    return f": {few_of(described)}" if described else ""


def _value(release: TracedRelease, key: KeyPath) -> str:
    """Only a boolean or an empty value is quoted, since any other may be a secret."""
    value = value_at(release.values.merged, key, None)
    source = next(release.values.sources(key), None) if is_leaf(value) else None
    said = f"is {json.dumps(value)}" if value is True or not value else "is set"
    if source is None or source.place is None:
        return f"{spelled(key)} {said}" if value is not None else f"{spelled(key)} is not on"
    return f"{spelled(key)} {said} at {source.place}"
