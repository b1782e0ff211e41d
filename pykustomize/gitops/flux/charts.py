"""Gets a HelmRelease's chart, and packs it anew as source-controller does."""

import copy
import posixpath

from pykustomize import helm
from pykustomize.base.records import Record
from pykustomize.errors import DownloadError
from pykustomize.gitops.flux.sources import SourceReference, SourceSpec, find_source, open_source
from pykustomize.gitops.flux.versions import PackedChart, loaded, with_digest, with_revision
from pykustomize.gitops.following import Following
from pykustomize.gitops.specs import read_spec
from pykustomize.helm.values import layer
from pykustomize.kube.resource import Resource
from pykustomize.sources.charts.request import Access, ChartRequest
from pykustomize.sources.charts.versions import is_exact
from pykustomize.sources.loader import Loader


class ChartSpec(Record):
    """The spec of a HelmChart, or `chart.spec` in a HelmRelease."""

    chart: str
    version: str
    source_ref: SourceReference
    values_files: list[str]
    values_file: str
    ignore_missing_values_files: bool
    reconcile_strategy: str

    @property
    def values_paths(self) -> list[str]:
        return [*filter(None, [self.values_file]), *self.values_files]


def chart_of_reference(
    reference: SourceReference, owner: Resource, following: Following
) -> PackedChart:
    """Return the chart that `chartRef` names."""
    if reference.kind == "HelmChart":
        found = find_source(reference, owner, following)
        return chart_of_spec(read_spec(ChartSpec, found), found, following)

    def from_files() -> helm.ChartSource:
        return _in_folder(open_source(reference, owner, following), None)

    is_given = following.workspace.stand_in(reference.address(owner))
    if reference.kind != "OCIRepository" or is_given:
        return PackedChart(from_files(), lacking="digest")
    spec = read_spec(SourceSpec, find_source(reference, owner, following))
    try:
        chart = _from_registry(spec, following)
    except DownloadError as error:
        # Flux also takes a chart that Helm would not, such as one that `flux push` packed.
        try:
            chart = from_files()
        except DownloadError:
            raise error from None
    return with_digest(chart or from_files(), spec, following)


def _from_registry(spec: SourceSpec, following: Following) -> helm.ChartSource | None:
    """Get a pinned chart as Helm does, which needs no network once it is in the cache."""
    repository, _, name = spec.url.rstrip("/").rpartition("/")
    digest, tag = spec.ref.digest, "" if spec.ref.semver else spec.ref.tag.replace("_", "+")
    if following.workspace.stand_in_path(spec.url):
        return _download(repository, name, "", spec, following)
    if digest:
        return _download(repository, f"{name}@{digest}", "", spec, following)
    return _download(repository, name, tag, spec, following) if is_exact(tag) else None


def chart_of_spec(spec: ChartSpec, owner: Resource, following: Following) -> PackedChart:
    """Return a chart by its name in a Helm repository, or by its path in another source."""
    if not spec.chart:
        raise spec.place.error("it needs either chart.spec.chart or chartRef")
    if spec.source_ref.kind == "HelmRepository":
        repository = read_spec(SourceSpec, find_source(spec.source_ref, owner, following))
        top, version = None, "" if spec.version == "*" else spec.version
        with spec.place.child("chart"):
            source = _download(repository.url, spec.chart, version, repository, following)
    else:
        top = open_source(spec.source_ref, owner, following, spec.chart)
        with spec.place.child("chart"):
            source = _in_folder(top, spec.chart)
    if spec.values_paths:
        return PackedChart(_with_values_files(source, spec, top), lacking="generation")
    if top and spec.reconcile_strategy == "Revision":
        return with_revision(source, top)
    return PackedChart(source)


def _download(
    repository: str, name: str, version: str, spec: SourceSpec, following: Following
) -> helm.ChartSource:
    request = ChartRequest(repository, name, version, access=Access(plain_http=spec.insecure))
    source, workspace = helm.ChartSource(download=request), following.workspace
    following.lookups.wait_for_chart(source)
    # A folder that stands for a packed chart may lack the dependencies that packing adds.
    source = source._replace(build_dependencies=bool(helm.stand_in_for(source, workspace)))
    return source._replace(loaded=helm.fetch_chart(source, workspace))


def _in_folder(top: Loader, path: str | None) -> helm.ChartSource:
    """With no `path`, the chart is at the top, or in a folder there as in a chart's archive."""
    if path is None:
        folders = top.files.names_in(top.root)
        path = next((name for name in (".", *folders) if top.is_file(f"{name}/Chart.yaml")), ".")
    source = helm.ChartSource(top.folder(f"./{path}"), None, top.checkout, build_dependencies=True)
    chart = helm.fetch_chart(source, top.workspace)
    return source._replace(loaded=_with_real_names(chart, top.at(source.path)))


def _with_real_names(chart: helm.Chart, folder: Loader) -> helm.Chart:
    """An artifact may put a chart together from several places, and merge its values.yaml."""
    copies = folder.workspace.copies
    paths = ["values.yaml", "values.schema.json", *chart.templates, *chart.files]
    if not any(folder.path_of(path) in copies for path in paths):
        return chart
    chart = copy.copy(chart)  # other releases share it
    names = {path: folder.display(path) for path in paths if folder.path_of(path) in copies}
    chart.real_names = {path: name for path, name in names.items() if name != chart.display(path)}
    if not chart.real_names.keys().isdisjoint(chart.templates):
        chart.compiled = {}
    if chart.default_files and "values.yaml" in names:
        chart.default_files = _read_from_source(folder, "values.yaml")
    return chart


def _with_values_files(
    source: helm.ChartSource, spec: ChartSpec, top: Loader | None
) -> helm.ChartSource:
    """The files take the place of values.yaml. They are in the source `top`, or in the chart."""
    chart = copy.copy(loaded(source))  # other releases share it
    files: list[tuple[str, bytes]] = []
    for path in (posixpath.normpath(f"./{path}") for path in spec.values_paths):
        with spec.place.child("valuesFiles"):
            found = _read_from_source(top, path) if top else _read_from_chart(chart, path)
        files += found
        if not (found or spec.ignore_missing_values_files):
            raise spec.place.child("valuesFiles").error(f"there is no values file {path}")
    if files:
        chart.default_files = files
        chart.values = layer([helm.read_values(data, file) for file, data in files])
    return source._replace(loaded=chart)


def _read_from_chart(chart: helm.Chart, path: str) -> list[tuple[str, bytes]]:
    data = chart.values_data if path == "values.yaml" else chart.files.get(path)
    return [] if data is None else [(chart.display(path), data)]


def _read_from_source(top: Loader, path: str) -> list[tuple[str, bytes]]:
    return [(each.name, each.read()) for each in top.originals(path)] if top.is_file(path) else []
