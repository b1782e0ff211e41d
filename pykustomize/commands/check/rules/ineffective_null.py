"""`ineffective-null`."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from pykustomize.base.field_paths import spelled
from pykustomize.base.reports import Rule
from pykustomize.base.trees import node_at
from pykustomize.commands.check.finder import Finder

if TYPE_CHECKING:
    from pykustomize.base.trees import KeyPath
    from pykustomize.commands.check.values.draws import ReleaseDraws
    from pykustomize.helm.finished import FinishedRelease, Layer

INEFFECTIVE_NULL = Rule(
    "ineffective-null",
    "A null leaves a chart's default standing",
    """
    A null leaves the chart's default standing.

    ```yaml
    valuesInline: {resources: {limits: null}}
    ```

    - In `valuesInline`, where kustomize drops it before Helm sees it. Put it in a file under
      `additionalValuesFiles`, or use `valuesMerge: replace`.
    - In a parent chart's values.yaml, for a subchart's default. Helm 4.2.0 heeds it only in a
      values file that it is given. Repeat it in a values file of your own.
    - Under `global`, where a subchart has the same default. Give the key an empty value.
    """,
)


class IneffectiveNull(Finder):
    rules = (INEFFECTIVE_NULL,)

    def released(self, release: FinishedRelease, draws: ReleaseDraws) -> None:
        defaults, own = release.default_layers, release.user_layers
        for number, layer in enumerate(defaults):
            for path in _ineffective_nulls(layer, defaults[number + 1 :] + own, release):
                message = (
                    f"the chart's null at {spelled(path)} ({layer.place_of(path)}) "
                    "leaves its subchart's default standing"
                )
                advice = _advice(path, release, "repeat the null in a values file of your own")
                self.report(release.subject, release.spec.place, message, advice, path)
        for number, layer in enumerate(own):
            for path in _ineffective_nulls(layer, own[number + 1 :], release):
                message = f"the null at {spelled(path)} leaves the chart's default standing"
                remedy = "put the null in a file under additionalValuesFiles"
                if "valuesInline" in layer.place.path:
                    remedy += ", or use `valuesMerge: replace`"
                advice = _advice(path, release, remedy)
                self.report(release.subject, layer.place_of(path), message, advice, path)


def _ineffective_nulls(
    layer: Layer, stronger: list[Layer], release: FinishedRelease
) -> Iterator[KeyPath]:
    """A null that a stronger layer overrules is meant to have no effect."""
    charts = [each.root for each in release.default_layers]
    # A subchart's name with nothing under it is a heading, not a wish to remove everything.
    nulls = (path for path, value in layer.entries.items() if value is None and path not in charts)
    for null in (path for path in nulls if isinstance(path[-1], str)):
        paths = _with_inherited(null, charts)
        is_overruled = any(_sets(each, path) for each in stronger for path in paths)
        values = (release.final_values.get(path) for path in paths)
        if not is_overruled and any(value not in (None, "", [], {}) for value in values):
            yield null


def _with_inherited(path: KeyPath, charts: list[KeyPath]) -> list[KeyPath]:
    """A key under `global` is also a key of each subchart below."""
    depth = path.index("global") if "global" in path[:-1] else None
    if depth is None or path[:depth] not in charts:
        return [path]
    return [(*chart, *path[depth:]) for chart in charts if chart[:depth] == path[:depth]]


def _sets(layer: Layer, path: KeyPath) -> bool:
    holders = (layer.entries.get(path[:depth], {}) for depth in range(1, len(path)))
    return path in layer.entries or not all(isinstance(each, dict) for each in holders)


def _advice(path: KeyPath, release: FinishedRelease, if_lost: str) -> str:
    """`if_lost` is for a null that never got to Helm as one of the user's values."""
    holder = node_at(release.user_values, path[:-1])
    if isinstance(holder, dict) and holder.get(str(path[-1]), "") is None:
        return "Helm does not remove this default, so give it an empty value"
    return if_lost
