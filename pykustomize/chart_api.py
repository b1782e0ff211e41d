"""One chart, given by keywords: with Helm's own result, or as a kustomization would render it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from typing import Any

from pykustomize import helm, yaml
from pykustomize.base.lazy import lazy
from pykustomize.base.option_kinds import checked_text, checked_texts
from pykustomize.base.parses import ParseCache
from pykustomize.base.places import Place
from pykustomize.commands.building import Remarks
from pykustomize.commands.chart_arguments import (
    TEMPLATE_CALL,
    chart_reference,
    loaded_chart,
    namespace_to_add,
    new_context,
    options_among,
    release_options,
    source_of,
    value_layers,
    with_set,
    with_whole_numbers,
)
from pykustomize.helm.metadata import as_written
from pykustomize.helm.printout import Printout, printout
from pykustomize.helm.spec import user_values
from pykustomize.kustomize.generators.chart_entry import PlannedRelease
from pykustomize.kustomize.run import build_release
from pykustomize.options import (
    BuildOptions,
    FilePath,
    LoadRestrictor,
    TransformerFunction,
)
from pykustomize.result import Result
from pykustomize.sources.workspace import Workspace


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
        values: dict[str, Any] = with_whole_numbers(self._chart.values, int)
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
        options = release_options(
            release_name=release_name,
            namespace=namespace,
            kube_version=kube_version,
            api_versions=api_versions,
            include_crds=include_crds,
            skip_hooks=skip_hooks,
            skip_tests=skip_tests,
            is_upgrade=is_upgrade,
            skip_schema_validation=skip_schema_validation,
        )
        warnings: list[str] = []
        with new_context(self._options, self._parses) as (context, _):
            loader, files = context.loader, checked_texts("values_files", values_files)
            layers = value_layers(files, values, (), loader, TEMPLATE_CALL)
            given = with_set(user_values(layers, self._chart, warnings.append), set)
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
    options = options_among(locals())
    reference = chart_reference(chart, repo, version, devel)
    with new_context(options, ParseCache()) as (context, _):
        return Chart(loaded_chart(reference, dependency_build, context.loader), options)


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
    options = options_among(locals())
    release = release_options(
        release_name=release_name,
        name_template=name_template,
        namespace=namespace,
        kube_version=kube_version,
        api_versions=api_versions,
        include_crds=include_crds,
        skip_hooks=skip_hooks,
        skip_tests=skip_tests,
    )
    new_namespace = namespace_to_add(create_namespace, release.namespace, namespace_metadata)
    with new_context(options, ParseCache()) as (context, reads):
        loader, call = context.loader, Place("<render_chart>")
        source = source_of(chart_reference(chart, repo, version, devel), dependency_build, loader)
        below = [checked_text("values_file", values_file)] if values_file else []
        above = checked_texts("additional_values_files", additional_values_files)
        spec = helm.ReleaseSpec(
            source, release, value_layers(below, values, above, loader, call), call
        )
        built = build_release(PlannedRelease(spec, (), new_namespace, debug), context)
    return Result(built._replace(reads=reads), Remarks.of(built))
