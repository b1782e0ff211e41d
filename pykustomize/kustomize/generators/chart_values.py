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
    is_upstream: bool
    """Whether to alter the values as kustomize does when it merges the two."""

    @property
    def is_merged(self) -> bool:
        return bool(self.entry.values_inline) and self.entry.values_merge != "replace"

    def read(self, chart: helm.Chart, below: Tree, warn: Warn) -> Tree:
        if self.is_merged:
            return self._merged(chart, warn)
        return self.entry.values_inline or self._in_file(chart, warn)

    def _in_file(self, chart: helm.Chart, warn: Warn) -> Tree:
        if self.entry.values_file:
            return self._file().read(chart, {}, warn)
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

    def _merged(self, chart: helm.Chart, warn: Warn) -> Tree:
        from pykustomize.kustomize.generators import inline_values

        entry, parses = self.entry, self.loader.workspace.parses
        data, file = chart.values_data or b"", chart.values_file
        if not self.is_upstream:
            in_file = self._in_file(chart, warn)
            if entry.values_file:
                return inline_values.merged_as_written(entry, in_file)
            return inline_values.merged_with_defaults(entry, in_file, data, parses)
        if path := entry.values_file:
            with self._file().place:
                data, file = self.loader.read_bytes(path), self.loader.display(path)
        return inline_values.merged_as_kustomize_does(entry, data, file, parses, warn)


def merged_layer(spec: helm.ReleaseSpec) -> EntryValues | None:
    """Return the layer of a release whose values depend on the policy, if it has one."""
    first = spec.layers[0] if spec.layers else None
    return first if isinstance(first, EntryValues) and first.is_merged else None


def layers_of_entry(entry: HelmChart, loader: Loader, is_upstream: bool) -> list[helm.ValueLayer]:
    if entry.values_merge not in ("", *_MERGE_MODES):
        message = f"valuesMerge must be one of {', '.join(_MERGE_MODES)}"
        raise entry.place.child("valuesMerge").error(message)
    files = [
        helm.ValuesFile(path, loader, entry.place.child("additionalValuesFiles", number))
        for number, path in enumerate(entry.additional_values_files)
    ]
    return [EntryValues(entry, loader, is_upstream), *files]


def layers_of_override(override: ChartOverride, loader: Loader) -> list[helm.ValueLayer]:
    layers: list[helm.ValueLayer] = [
        helm.ValuesFile(path, loader, override.place.child("valuesFiles", number))
        for number, path in enumerate(override.values_files)
    ]
    if override.values_inline:
        place = override.place.child("valuesInline")
        layers.append(helm.InlineValues(override.values_inline, place))
    return layers
