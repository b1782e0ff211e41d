"""The layers of values that kustomize hands to Helm for a chart entry."""

from pykustomize import helm
from pykustomize.base.tuples import NamedTuple
from pykustomize.helm.spec import Warn
from pykustomize.kube.fields import Tree
from pykustomize.kustomize.generators.chart_entry import ChartOverride, HelmChart
from pykustomize.sources.loader import Loader

_MERGE_MODES = ("override", "merge", "replace")


class EntryValues(NamedTuple):
    """`valuesFile` and `valuesInline` as one layer, which kustomize itself puts together.

    The chart's own values.yaml stands in for a `valuesFile` that is not given.
    """

    entry: HelmChart
    loader: Loader

    def read(self, chart: helm.Chart, below: Tree, warn: Warn) -> Tree:
        entry = self.entry
        if entry.values_inline and entry.values_merge == "replace":
            return entry.values_inline
        if entry.values_inline:
            return self._merged_with_inline(chart, warn)
        if entry.values_file:
            return self._file().read(chart, below, warn)
        return chart.values or helm.read_values(chart.values_data or b"", chart.values_file)

    def written(self, chart: helm.Chart) -> list[helm.WrittenValues]:
        entry = self.entry
        place = entry.inline_place
        inline = [helm.WrittenValues(entry.values_inline, place)] if entry.values_inline else []
        if not entry.values_file or (inline and entry.values_merge == "replace"):
            return inline
        in_file = self._file().written(chart)
        return inline + in_file if entry.values_merge == "merge" else in_file + inline

    def _file(self) -> helm.ValuesFile:
        place = self.entry.place.child("valuesFile")
        return helm.ValuesFile(self.entry.values_file, self.loader, place)

    def _merged_with_inline(self, chart: helm.Chart, warn: Warn) -> Tree:
        from pykustomize.kustomize.generators.inline_values import merge_inline

        data, file = chart.values_data or b"", chart.values_file
        if path := self.entry.values_file:
            with self._file().place:
                data, file = self.loader.read_bytes(path), self.loader.display(path)
        return merge_inline(self.entry, data, file, self.loader.workspace.parses, warn)


def layers_of_entry(entry: HelmChart, loader: Loader) -> list[helm.ValueLayer]:
    if entry.values_merge not in ("", *_MERGE_MODES):
        message = f"valuesMerge must be one of {', '.join(_MERGE_MODES)}"
        raise entry.place.child("valuesMerge").error(message)
    files = [
        helm.ValuesFile(path, loader, entry.place.child("additionalValuesFiles", number))
        for number, path in enumerate(entry.additional_values_files)
    ]
    return [EntryValues(entry, loader), *files]


def layers_of_override(override: ChartOverride, loader: Loader) -> list[helm.ValueLayer]:
    layers: list[helm.ValueLayer] = [
        helm.ValuesFile(path, loader, override.place.child("valuesFiles", number))
        for number, path in enumerate(override.values_files)
    ]
    if override.values_inline:
        place = override.place.child("valuesInline")
        layers.append(helm.InlineValues(override.values_inline, place))
    return layers
