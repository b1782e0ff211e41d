"""The fields that describe a release: `helmCharts`, its overrides, and its older forms."""

import os
from typing import TYPE_CHECKING, Any

from pykustomize.base.places import Place
from pykustomize.base.records import Record
from pykustomize.base.tuples import NamedTuple

if TYPE_CHECKING:
    from pykustomize.helm import ReleaseSpec

_UNNAMED_RELEASE = "release-name"


class HelmGlobals(Record):
    chart_home: str
    config_home: str


class NamespaceMetadata(Record):
    labels: dict[str, str]
    annotations: dict[str, str]


class _OverridableFields(Record):
    """The fields of a chart entry that an override replaces."""

    version: str
    repo: str
    namespace: str
    create_namespace: bool
    namespace_metadata: NamespaceMetadata | None
    include_CRDs: bool
    skip_hooks: bool
    skip_tests: bool
    api_versions: list[str]
    kube_version: str


class ChartOverride(_OverridableFields):
    """An entry of `helmChartOverrides`. `name` and `release_name` select the releases."""

    name: str
    release_name: str
    values_files: list[str]
    values_inline: dict[str, Any]

    def selects(self, entry: "HelmChart") -> bool:
        release_name = entry.release_name or _UNNAMED_RELEASE
        return self.name in ("", entry.name) and self.release_name in ("", release_name)

    def replaced_fields(self) -> dict[str, Any]:
        fields = {n: value for n, value in self.given().items() if n in _OverridableFields._names}
        if fields.get("create_namespace") is False:
            fields.setdefault("namespace_metadata", None)
        return fields


class HelmChart(_OverridableFields):
    name: str
    release_name: str
    name_template: str
    values_file: str
    values_inline: dict[str, Any]
    values_merge: str
    additional_values_files: list[str]
    debug: bool
    devel: bool

    @property
    def inline_place(self) -> Place:
        return self.place.child("valuesInline")


class _ConvertedChart(HelmChart):
    """What an entry of `helmChartInflationGenerator` becomes. Its place has the old names."""

    @property
    def inline_place(self) -> Place:
        return self.place.child("valuesLocal")


class HelmChartConfig(HelmChart):
    """A HelmChartInflationGenerator config, which holds the globals too."""

    chart_home: str
    config_home: str


class LegacyChart(Record):
    """An entry of `helmChartInflationGenerator`."""

    chart_name: str
    chart_version: str
    chart_repo_url: str
    chart_home: str
    chart_repo_name: str
    helm_bin: str
    helm_home: str
    values: str
    values_local: dict[str, Any]
    values_merge: str
    release_name: str
    release_namespace: str
    extra_args: list[str]

    def modern(self, keep_namespace: bool) -> HelmChart:
        return _ConvertedChart(
            self.place,
            name=self.chart_name,
            version=self.chart_version,
            repo=self.chart_repo_url,
            values_file=self.values,
            values_inline=self.values_local,
            values_merge=self.values_merge,
            release_name=self.release_name,
            namespace=self.release_namespace if keep_namespace else "",
        )


class PlannedRelease(NamedTuple):
    """A release spec, and how its resources join a build."""

    spec: "ReleaseSpec"
    aliases: tuple[str, ...] = ()
    """The other namespaces that its resources answer to, the likeliest first."""
    new_namespace: NamespaceMetadata | None = None
    """The Namespace object that is to be added, as for `createNamespace`."""
    debug: bool = False
    namespace_place: Place | None = None
    """The field that gave the release its namespace."""
    skips_kustomize: bool = False
    """Whether its output is read as kubectl reads it: `yes` is true, and `generateName` will do."""

    @property
    def name(self) -> str:
        """What an override selects it by: the release's name or, if it has none, the chart's."""
        chart = self.spec.chart
        return self.spec.options.name or os.path.basename(
            chart.download.name if chart.download else chart.path
        )
