"""A chart that is loaded once and rendered many times, with Helm's own result."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import partial
from typing import Any

from pykustomize import helm, yaml
from pykustomize.base.lazy import lazy
from pykustomize.base.option_kinds import checked_text, checked_texts
from pykustomize.base.parses import ParseCache
from pykustomize.base.places import Place
from pykustomize.base.records import plain_tree
from pykustomize.errors import InputError
from pykustomize.go.template import Int64
from pykustomize.helm.assignments import Assignments
from pykustomize.helm.metadata import as_written
from pykustomize.helm.printout import Printout, printout
from pykustomize.helm.references import ChartReference
from pykustomize.helm.spec import user_values
from pykustomize.kustomize.generators.chart_spec import link_boundary
from pykustomize.kustomize.session import Session
from pykustomize.options import (
    BuildOptions,
    FilePath,
    LoadRestrictor,
    checked_options,
    spelling_options,
)
from pykustomize.sources.loader import Loader
from pykustomize.sources.workspace import Workspace

_CALL = Place("<template>")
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
        options = helm.ReleaseOptions(
            name=checked_text("release_name", release_name or ""),
            namespace=checked_text("namespace", namespace or ""),
            kube_version=checked_text("kube_version", kube_version or ""),
            api_versions=checked_texts("api_versions", api_versions),
            include_crds=include_crds,
            skip_hooks=skip_hooks,
            skip_tests=skip_tests,
            is_upgrade=is_upgrade,
            skip_schema_validation=skip_schema_validation,
        )
        warnings: list[str] = []
        with _opened(self._options, self._parses) as loader:
            layers = _layers(values_files, values, loader)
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
    options = checked_options(
        {
            "load_restrictor": load_restrictor,
            "cache_dir": cache_dir,
            "offline": offline,
            "plain_http": plain_http,
            "ignore_index_digest": ignore_index_digest,
            "files": files,
        }
    )
    reference = ChartReference(
        checked_text("the chart", chart),
        checked_text("repo", repo or ""),
        checked_text("version", version or ""),
        devel,
    )
    with _opened(options, ParseCache()) as loader:
        return Chart(_load(reference, dependency_build, loader), options)


@contextmanager
def _opened(options: BuildOptions, parses: ParseCache) -> Iterator[Loader]:
    with closing(Session.start(options, parses)) as session:
        loader = session.new_loader()
        with spelling_options(as_flags=False, **_OWN_NAMES), session.new_build(loader):
            yield loader


def _load(reference: ChartReference, dependency_build: bool, loader: Loader) -> helm.Chart:
    workspace = loader.workspace
    if given := reference.local_path(workspace):
        path = loader.folder(given)
        boundary = link_boundary(path, os.path.dirname(given), loader)
        source = helm.ChartSource(path, None, boundary, dependency_build)
        return helm.fetch_chart(source, workspace)
    chart = reference.download(workspace)
    if not dependency_build:
        return chart
    from pykustomize.helm.dependency_build import DependencyBuild

    return DependencyBuild(workspace).completed(chart, None)


def _layers(files: object, values: object, loader: Loader) -> list[helm.ValueLayer]:
    # The caller named these files, so they may be anywhere.
    anywhere = Loader(loader.workspace, loader.root, restricted=False)
    place = _CALL.child("values")
    table = plain_tree({} if values is None else values, place)
    if type(table) is not dict:
        raise InputError(f"values must be a mapping, not {type(values).__name__}")
    paths = checked_texts("values_files", files)
    return [*(helm.ValuesFile(p, anywhere, _CALL) for p in paths), helm.InlineValues(table, place)]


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
