"""The values files that kustomize hands to Helm for a chart entry."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from typing import Any

from pykustomize import helm
from pykustomize.generators.chart_entry import HelmChart
from pykustomize.kube.fields import Tree
from pykustomize.records import dotted
from pykustomize.reports import IdleSetting
from pykustomize.sources.loader import Loader

_MERGE_MODES = ("override", "merge", "replace")


def values_of(
    entry: HelmChart,
    chart: helm.Chart,
    loader: Loader,
    warn: Callable[[str], None],
) -> list[Tree]:
    if entry.values_merge not in ("", *_MERGE_MODES):
        message = f"valuesMerge must be one of {', '.join(_MERGE_MODES)}"
        raise entry.place.child("valuesMerge").error(message)
    if not entry.values_inline and entry.values_file:
        first = read_file(entry.values_file, loader)
    elif not entry.values_inline:
        first = chart.values or helm.read_values(chart.values_data or b"", chart.values_file)
    elif entry.values_merge == "replace":
        first = entry.values_inline
    else:
        first = _merged_with_inline(entry, chart, loader, warn)
    return [first, *(read_file(path, loader) for path in entry.additional_values_files)]


def read_file(reference: str, loader: Loader) -> Tree:
    return helm.read_values(loader.read_bytes(reference), loader.display(reference))


def _merged_with_inline(
    entry: HelmChart, chart: helm.Chart, loader: Loader, warn: Callable[[str], None]
) -> Tree:
    from pykustomize.generators.inline_values import merge_inline

    if path := entry.values_file:
        return merge_inline(entry, loader.read_bytes(path), loader.display(path), warn)
    return merge_inline(entry, chart.values_data or b"", chart.values_file, warn)


def idle_nulls(entry: HelmChart, rendering: helm.Rendering) -> Iterator[IdleSetting]:
    """Find each null in valuesInline that was meant to remove a value which still stands."""
    paths = list(_null_paths(entry.values_inline, ()))
    final_values = rendering.values if paths else {}
    for path in paths:
        value: Any = final_values
        for key in path:
            value = value.get(key) if isinstance(value, dict) else None
        if value not in (None, "", [], {}):
            yield IdleSetting(
                "ineffective-null",
                f"release {rendering.release_name}",
                entry.place.child("valuesInline", *path),
                f"the null at {dotted(path)} leaves the chart's default standing",
                "put the null in a file under additionalValuesFiles, or use `valuesMerge: replace`",
            )


def _null_paths(values: Tree, above: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    for key, value in values.items():
        if value is None:
            yield (*above, key)
        elif type(value) is dict:
            yield from _null_paths(value, (*above, key))
