"""What Flux adds to some charts' versions, as in `1.2.3+0a1b2c3d4e5f`."""

import copy
from contextlib import suppress
from typing import NamedTuple

from pykustomize import helm
from pykustomize.base.reports import Report
from pykustomize.errors import DownloadError
from pykustomize.gitops.flux.sources import SourceSpec
from pykustomize.gitops.following import Following
from pykustomize.kube.resource import Resource
from pykustomize.sources.loader import Loader

_HASH_CHARACTERS = 12


class PackedChart(NamedTuple):
    """A fetched chart. Flux adds either `added` to its version, or what `lacking` names."""

    source: helm.ChartSource
    added: str = ""
    lacking: str = ""

    @property
    def version(self) -> str:
        """The one in its Chart.yaml."""
        return loaded(self.source).version

    def as_rendered(self) -> helm.ChartSource:
        if not self.added:
            return self.source
        chart = copy.copy(loaded(self.source))  # other releases share it
        chart.metadata = copy.copy(chart.metadata)
        chart.metadata["Version"] = f"{self._core}+{self.added[:_HASH_CHARACTERS]}"
        return self.source._replace(loaded=chart)

    def warn_if_printed(self, resources: list[Resource], report: Report) -> None:
        if self.lacking and any(self._core in str(each.body) for each in resources):
            name, added = loaded(self.source).name, f"+{self.lacking.upper()}"
            effect = (
                f"the {self.lacking} is not known here, so labels such as helm.sh/chart lack it"
            )
            report.warn_alike(
                f"in the cluster, the chart {name} has the version {self._core}{added}; {effect}",
                name,
                f"are charts whose versions end in {added} in the cluster; {effect}",
            )

    @property
    def _core(self) -> str:
        return self.version.partition("+")[0]


def loaded(source: helm.ChartSource) -> helm.Chart:
    assert source.loaded is not None
    return source.loaded


def with_digest(source: helm.ChartSource, spec: SourceSpec, following: Following) -> PackedChart:
    """For a chart from an OCIRepository."""
    ref, downloads = spec.ref, following.workspace.downloads
    digest = ref.digest
    if not (digest or following.workspace.stand_in_path(spec.url)):
        # Offline, the cache may have the chart and not its digest.
        with suppress(DownloadError):
            digest = downloads.oci_digest(spec.url, ref.tag, ref.semver, spec.insecure, ref.tags)
    return PackedChart(source, digest.partition(":")[2], "" if digest else "digest")


def with_revision(source: helm.ChartSource, top: Loader) -> PackedChart:
    """For `reconcileStrategy: Revision`. The working tree's files are in no commit yet."""
    if top.location and top.location.names_commit:
        return PackedChart(source, top.location.ref)
    return PackedChart(source, lacking="revision")
