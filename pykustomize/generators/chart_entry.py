"""The fields that describe a release: `helmCharts`, `helmGlobals`, and their older forms."""

from typing import Any

from pykustomize.records import Record


class HelmGlobals(Record):
    chart_home: str
    config_home: str


class NamespaceMetadata(Record):
    labels: dict[str, str]
    annotations: dict[str, str]


class HelmChart(Record):
    name: str
    version: str
    repo: str
    release_name: str
    name_template: str
    namespace: str
    create_namespace: bool
    namespace_metadata: NamespaceMetadata | None
    values_file: str
    values_inline: dict[str, Any]
    values_merge: str
    additional_values_files: list[str]
    include_CRDs: bool
    skip_hooks: bool
    skip_tests: bool
    api_versions: list[str]
    kube_version: str
    debug: bool
    devel: bool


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
        return HelmChart(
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
