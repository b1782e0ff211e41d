"""One chart, given by keywords: with Helm's own result, or as a kustomization would render it."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

from pykustomize import helm, yaml
from pykustomize.base.lazy import lazy
from pykustomize.base.option_kinds import checked_text, checked_texts
from pykustomize.base.parses import ParseCache
from pykustomize.base.places import Place
from pykustomize.base.records import plain_tree
from pykustomize.commands.building import Remarks
from pykustomize.errors import InputError
from pykustomize.go.template import Int64
from pykustomize.helm.assignments import Assignments
from pykustomize.helm.metadata import as_written
from pykustomize.helm.printout import Printout, printout
from pykustomize.helm.references import ChartReference
from pykustomize.helm.spec import user_values
from pykustomize.kustomize.context import Context
from pykustomize.kustomize.generators.chart_entry import NamespaceMetadata, PlannedRelease
from pykustomize.kustomize.generators.chart_spec import link_boundary
from pykustomize.kustomize.run import build_release
from pykustomize.kustomize.session import Session
from pykustomize.options import (
    BuildOptions,
    FilePath,
    LoadRestrictor,
    TransformerFunction,
    checked_options,
    spelling_options,
)
from pykustomize.result import Result
from pykustomize.sources.charts.request import ChartRequest
from pykustomize.sources.files.reads import Reads
from pykustomize.sources.loader import Loader
from pykustomize.sources.workspace import Workspace

_CALL = Place("<template>")
_AS_IN_BUILD = (
    *("load_restrictor", "cache_dir", "offline", "plain_http", "ignore_index_digest"),
    *("files", "transformers"),
)
_OWN_NAMES = {"helm_kube_version": "kube_version", "helm_dependency_build": "dependency_build"}


class RenderedChart:
    """What `helm template` gives. It belongs to the caller, who may change it.

    Attributes:
        text: Helm's output, byte for byte.
        notes: The chart's NOTES.txt, rendered. It is empty if there is none.
        warnings: What Helm would warn of, such as a hook that it leaves out.
    """

    def __init__(self, printed: Printout, notes: str, warnings: list[str]) -> None:
        self.text = printed.text
        self.notes = notes
        self.warnings = warnings
        self._manifests = printed.manifests

    @lazy
    def resources(self) -> list[dict[str, Any]]:
        """The documents of `text` as plain dicts, in Helm's order, read as Kubernetes does."""
        return [yaml.copy_tree(d.value) for each in self._manifests for d in each.documents]

    @lazy
    def templates(self) -> list[str]:
        """The template of each of `resources`, such as `shop/templates/service.yaml`."""
        return [manifest.name for manifest in self._manifests for _ in manifest.documents]

    def __repr__(self) -> str:
        return f"<RenderedChart of {len(self._manifests)} manifests>"


class Chart:
    """A chart as `load_chart` returns it. Threads may share it, and nothing changes it."""

    def __init__(self, chart: helm.Chart, options: BuildOptions) -> None:
        self._chart = chart
        self._options = options
        self._parses = ParseCache()
        self._schemas: dict[str, bytes] = {}

    @property
    def metadata(self) -> dict[str, Any]:
        """A copy of Chart.yaml, as `helm show chart` prints it."""
        return as_written(self._chart.metadata)

    @property
    def values(self) -> dict[str, Any]:
        """A copy of the chart's own values.yaml."""
        values: dict[str, Any] = _with_whole_numbers(self._chart.values, int)
        return values

    def template(
        self,
        release_name: str | None = None,
        *,
        namespace: str | None = None,
        values: Mapping[str, Any] | None = None,
        values_files: Sequence[FilePath] = (),
        set: Mapping[str, Any] | Sequence[str] = (),
        show_only: Sequence[FilePath] = (),
        include_crds: bool = False,
        skip_hooks: bool = False,
        skip_tests: bool = False,
        is_upgrade: bool = False,
        kube_version: str | None = None,
        api_versions: Sequence[str] = (),
        skip_schema_validation: bool = False,
    ) -> RenderedChart:
        """Render the chart, as `helm template` does. Where a list is wanted, one item will do.

        Args:
            release_name: `.Release.Name`. The default is `release-name`.
            namespace: `.Release.Namespace`. The default is `default`.
            values_files: Paths or URLs of values files, each laid over those before it.
            values: Values that lie over `values_files`, as one more file would. None removes a
                default.
            set: What lies over `values`: texts as for `--set`, such as `"ports[0]=80"`, or a
                mapping from such paths to values, in which text stays text.
            show_only: Give only these templates, such as `"templates/service.yaml"`. `*`, `?`
                and `[a-z]` work as in a shell.
            include_crds: Add the files in `crds/`.
            skip_hooks: Leave out every hook.
            skip_tests: Leave out test hooks.
            is_upgrade: Set `.Release.IsUpgrade` in place of `.Release.IsInstall`.
            kube_version: The Kubernetes version that the chart sees.
            api_versions: More APIs that the chart sees.
            skip_schema_validation: Do not hold the values to `values.schema.json`.

        Returns:
            Helm's text, its resources with their templates, and the notes.

        Raises:
            ChartError: The chart cannot be rendered, or rejects the values. The message holds the
                text of its `fail` or `required`.
            InputError: An argument is malformed, or one of `show_only` printed nothing.

        Example:
            >>> chart = pykustomize.load_chart("base/charts/shop")
            >>> chart.template("r", namespace="db").resources[0]["data"]
            {'database': 'r-db.db.svc:5432'}
        """
        options = _release_options(
            release_name,
            None,
            namespace,
            kube_version,
            api_versions,
            include_crds=include_crds,
            skip_hooks=skip_hooks,
            skip_tests=skip_tests,
            is_upgrade=is_upgrade,
            skip_schema_validation=skip_schema_validation,
        )
        warnings: list[str] = []
        with _opened(self._options, self._parses) as (context, _):
            loader, files = context.loader, checked_texts("values_files", values_files)
            layers = _layers(files, values, (), loader, _CALL)
            given = _with_set(user_values(layers, self._chart, warnings.append), set)
            fetch = partial(self._fetch_schema, loader.workspace)
            rendering = helm.render(
                self._chart, [given], options, fetch, warnings.append, dialect=yaml.CONFIG
            )
        printed = printout(rendering, checked_texts("show_only", show_only))
        return RenderedChart(printed, rendering.notes, warnings)

    def _fetch_schema(self, workspace: Workspace, url: str) -> bytes:
        """What a schema refers to is part of the chart, so it too is loaded once."""
        if url not in self._schemas:
            self._schemas[url] = workspace.fetch(url)
        return self._schemas[url]

    def __repr__(self) -> str:
        return f"<Chart {self._chart.name} {self._chart.version}>"


def load_chart(
    chart: FilePath,
    *,
    repo: str | None = None,
    version: str | None = None,
    devel: bool = False,
    dependency_build: bool = False,
    load_restrictor: LoadRestrictor = "LoadRestrictionsRootOnly",
    cache_dir: FilePath | None = None,
    offline: bool = False,
    plain_http: bool = False,
    ignore_index_digest: bool = False,
    files: Mapping[Any, str | bytes] | None = None,
) -> Chart:
    """Load a chart, to render it any number of times. Later changes to its files are not seen.

    Args:
        chart: A folder, a `.tgz` file or its URL, an `oci://` URL, `REPO/NAME` for a repository
            that was given to `helm repo add`, or, with `repo`, a name.
        repo: The URL of a chart repository or an OCI registry.
        version: The version, or range of versions, to download.
        devel: Also consider versions that are not released.
        dependency_build: Fetch the dependencies that the chart's `charts/` folder lacks.
        load_restrictor: As in `build`. It bounds only the chart's links and `file://` paths.
        cache_dir: As in `build`, like `offline`, `plain_http`, `ignore_index_digest` and `files`.

    Returns:
        The chart, with `metadata`, `values` and `template()`.

    Raises:
        BuildError: The chart cannot be had or loaded.

    Example:
        >>> pykustomize.load_chart("base/charts/shop").metadata["name"]
        'shop'
    """
    options = _options_among(locals())
    reference = _reference(chart, repo, version, devel)
    with _opened(options, ParseCache()) as (context, _):
        return Chart(_load(reference, dependency_build, context.loader), options)


def render_chart(
    chart: FilePath,
    *,
    repo: str | None = None,
    version: str | None = None,
    devel: bool = False,
    release_name: str | None = None,
    name_template: str | None = None,
    namespace: str | None = None,
    create_namespace: bool = False,
    namespace_metadata: Mapping[str, Mapping[str, str]] | None = None,
    values: Mapping[str, Any] | None = None,
    values_file: FilePath | None = None,
    additional_values_files: Sequence[FilePath] = (),
    include_crds: bool = False,
    skip_hooks: bool = False,
    skip_tests: bool = False,
    kube_version: str | None = None,
    api_versions: Sequence[str] = (),
    debug: bool = False,
    dependency_build: bool = False,
    load_restrictor: LoadRestrictor = "LoadRestrictionsRootOnly",
    cache_dir: FilePath | None = None,
    offline: bool = False,
    plain_http: bool = False,
    ignore_index_digest: bool = False,
    files: Mapping[Any, str | bytes] | None = None,
    transformers: Iterable[TransformerFunction] = (),
) -> Result:
    """Render one chart, as a kustomization that lists nothing else would.

    So the resources are sorted by kind, missing namespaces are filled in, annotations become text,
    and local-config objects are dropped. For Helm's own result, use `load_chart`.

    Args:
        chart: A folder or a `.tgz` file or, with `repo`, the name of a chart to download.
        repo: The URL of a chart repository or an OCI registry.
        version: The version, or range of versions, to download.
        devel: Also consider versions that are not released.
        release_name: `.Release.Name`. The default is `release-name`.
        name_template: A template that gives the release name.
        namespace: `.Release.Namespace`, which is also given to resources that have none.
        create_namespace: Add the Namespace object.
        namespace_metadata: The `labels` and `annotations` of that object.
        values_file: A values file that lies over the chart's defaults.
        values: Values that lie over `values_file`. None removes a default.
        additional_values_files: Values files that lie over `values`, in order.
        include_crds: Add the files in the chart's `crds/`.
        skip_hooks: Leave out every hook.
        skip_tests: Leave out test hooks.
        kube_version: The Kubernetes version that the chart sees.
        api_versions: More APIs that the chart sees.
        debug: Say in `Result.debug` how the chart is rendered.
        dependency_build: Fetch the dependencies that the chart's `charts/` folder lacks.
        load_restrictor: As in `build`. It bounds only the links in the chart.
        cache_dir: As in `build`, like `offline`, `plain_http`, `ignore_index_digest`, `files`
            and `transformers`.

    Raises:
        BuildError: The chart cannot be had, loaded or rendered.

    Example:
        >>> result = pykustomize.render_chart("base/charts/shop", release_name="r", namespace="db")
        >>> result.resources[0]["data"]
        {'database': 'r-db.db.svc:5432'}
    """
    options = _options_among(locals())
    release = _release_options(
        release_name,
        name_template,
        namespace,
        kube_version,
        api_versions,
        include_crds=include_crds,
        skip_hooks=skip_hooks,
        skip_tests=skip_tests,
    )
    new_namespace = _new_namespace(create_namespace, release.namespace, namespace_metadata)
    with _opened(options, ParseCache()) as (context, reads):
        loader, call = context.loader, Place("<render_chart>")
        source = _source(_reference(chart, repo, version, devel), dependency_build, loader)
        below = [checked_text("values_file", values_file)] if values_file else []
        above = checked_texts("additional_values_files", additional_values_files)
        spec = helm.ReleaseSpec(source, release, _layers(below, values, above, loader, call), call)
        built = build_release(PlannedRelease(spec, (), new_namespace, debug), context)
    return Result(built._replace(reads=reads), Remarks.of(built))


def _options_among(arguments: Mapping[str, Any]) -> BuildOptions:
    options: Any = {name: arguments[name] for name in _AS_IN_BUILD if name in arguments}
    return checked_options(options)


def _reference(
    chart: FilePath, repo: str | None, version: str | None, devel: bool
) -> ChartReference:
    return ChartReference(
        checked_text("the chart", chart),
        checked_text("repo", repo or ""),
        checked_text("version", version or ""),
        devel,
    )


def _release_options(
    release_name: str | None,
    name_template: str | None,
    namespace: str | None,
    kube_version: str | None,
    api_versions: Sequence[str],
    **switches: bool,
) -> helm.ReleaseOptions:
    return helm.ReleaseOptions(
        name=checked_text("release_name", release_name or ""),
        name_template=checked_text("name_template", name_template or ""),
        namespace=checked_text("namespace", namespace or ""),
        kube_version=checked_text("kube_version", kube_version or ""),
        api_versions=checked_texts("api_versions", api_versions),
        **switches,
    )


def _new_namespace(is_wanted: bool, name: str, metadata: object) -> NamespaceMetadata | None:
    if not is_wanted:
        if metadata is not None:
            raise InputError("namespace_metadata needs create_namespace=True")
        return None
    if not name:
        raise InputError("create_namespace=True needs a namespace")
    place = Place("<render_chart>").child("namespace_metadata")
    return NamespaceMetadata.read(plain_tree(metadata, place), place)


@contextmanager
def _opened(options: BuildOptions, parses: ParseCache) -> Iterator[tuple[Context, Reads]]:
    with closing(Session.start(options, parses)) as session:
        recording, reads = session.recording()
        with (
            spelling_options(as_flags=False, **_OWN_NAMES),
            recording.new_build(recording.new_loader()) as context,
        ):
            yield context, reads


def _source(reference: ChartReference, dependency_build: bool, loader: Loader) -> helm.ChartSource:
    """Take the name for that of a chart in `repo`, or else for a path."""
    name, repo, version, devel, *_ = reference
    if repo:
        request = ChartRequest(repo, name, version, devel)
        return helm.ChartSource(download=request, build_dependencies=dependency_build)
    path = loader.folder(name)
    boundary = link_boundary(path, os.path.dirname(loader.path_of(name)), loader)
    return helm.ChartSource(path, None, boundary, dependency_build)


def _load(reference: ChartReference, dependency_build: bool, loader: Loader) -> helm.Chart:
    workspace = loader.workspace
    if path := reference.local_path(workspace):
        source = _source(reference._replace(name=path), dependency_build, loader)
        return helm.fetch_chart(source, workspace)
    chart = reference.download(workspace)
    if not dependency_build:
        return chart
    from pykustomize.helm.dependency_build import DependencyBuild

    return DependencyBuild(workspace).completed(chart, None)


def _layers(
    files_below: Sequence[str],
    values: object,
    files_above: Sequence[str],
    loader: Loader,
    call: Place,
) -> tuple[helm.ValueLayer, ...]:
    # The caller named these files, so they may be anywhere.
    anywhere = Loader(loader.workspace, loader.root, restricted=False)
    place = call.child("values")
    table = plain_tree({} if values is None else values, place)
    if type(table) is not dict:
        raise InputError(f"values must be a mapping, not {type(values).__name__}")
    return (
        *(helm.ValuesFile(path, anywhere, call) for path in files_below),
        *([helm.InlineValues(table, place)] if table else []),
        *(helm.ValuesFile(path, anywhere, call) for path in files_above),
    )


def _with_set(values: dict[str, Any], settings: object) -> dict[str, Any]:
    values, assignments = yaml.copy_tree(values) if settings else values, Assignments()
    if not isinstance(settings, Mapping):
        for text in checked_texts("set", settings):
            assignments.apply_flag(values, "set", text)
        return values
    for path, value in plain_tree(settings, _CALL.child("set")).items():
        assignments.put(values, path, _with_whole_numbers(value, Int64))
    return values


def _with_whole_numbers(node: Any, kind: type[int]) -> Any:
    """Copy a tree, making each whole number a `kind`. In a values file Helm has only floats."""
    if type(node) is dict:
        return {key: _with_whole_numbers(value, kind) for key, value in node.items()}
    if type(node) is list:
        return [_with_whole_numbers(item, kind) for item in node]
    is_whole = type(node) in (int, float) and abs(node) < 2**63 and node == int(node)
    return kind(node) if is_whole else node
