"""The public functions that build once."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from typing import Any

from pykustomize.builder import build_one
from pykustomize.commands import building
from pykustomize.kustomize.run import build_release
from pykustomize.kustomize.session import Session
from pykustomize.options import (
    FilePath,
    LoadRestrictor,
    NamespacePolicy,
    Order,
    TransformerFunction,
    checked_options,
    spelling_options,
)
from pykustomize.result import Result


def build(
    target: FilePath | Mapping[str, Any] = ".",
    *,
    enable_helm: bool = False,
    namespace: str | None = None,
    helm_namespace_policy: NamespacePolicy | None = None,
    load_restrictor: LoadRestrictor = "LoadRestrictionsRootOnly",
    helm_kube_version: str | None = None,
    helm_api_versions: Sequence[str] = (),
    helm_dependency_build: bool = False,
    helm_debug: bool = False,
    helm_command: str | None = None,
    enable_alpha_plugins: bool = False,
    enable_exec: bool = False,
    env: Sequence[str] = (),
    reorder: Order | None = None,
    enable_managedby_label: bool = False,
    follow: bool = False,
    supply: Sequence[FilePath] = (),
    substitute: Mapping[str, str] | None = None,
    keep_going: bool = False,
    source: Mapping[str, FilePath] | None = None,
    cache_dir: FilePath | None = None,
    offline: bool = False,
    plain_http: bool = False,
    ignore_index_digest: bool = False,
    output: FilePath | None = None,
    files: Mapping[Any, str | bytes] | None = None,
    transformers: Iterable[TransformerFunction] = (),
    progress: Callable[[str], None] | None = None,
) -> Result:
    """Build a kustomization, as `kustomize build` does. To build many, use a `Builder`.

    Args:
        target: A folder, a git URL, or a mapping that is the kustomization itself. Paths in a
            mapping start from the working directory.
        enable_helm: Render Helm charts. Without it, a chart is an error.
        namespace: Act as if the root kustomization said `namespace:` with this.
        helm_namespace_policy: `"consistent"`, the default, renders each chart for the namespace
            that it ends up in. `"upstream"` does what kustomize 5.8.1 does.
        load_restrictor: `"LoadRestrictionsNone"` lets a kustomization read files outside its
            folder. The default is `"LoadRestrictionsRootOnly"`.
        helm_kube_version: The Kubernetes version that charts see, unless their entry gives one.
        helm_api_versions: More APIs that charts see, unless their entry gives some.
        helm_dependency_build: Fetch the dependencies that a chart's `charts/` folder lacks.
        helm_debug: Say in `Result.debug` how each chart is rendered.
        helm_command: Accepted with a warning, since no helm program is run.
        enable_alpha_plugins: Allow KRM functions. It implies `enable_helm`.
        enable_exec: Let KRM functions run programs. Use it only for trees that you trust.
        env: Variables for KRM functions, each as `NAME=VALUE`.
        reorder: `"none"` keeps the order of the input, and `"legacy"`, the default, sorts by kind.
        enable_managedby_label: Add the label `app.kubernetes.io/managed-by`.
        follow: Also build what the Flux and Argo CD objects in the result would deploy.
        supply: With `follow`, files of objects that exist only in the cluster.
        substitute: With `follow`, more variables for Flux's `postBuild`.
        keep_going: With `follow`, leave out what an object that fails would deploy, and put its
            error in `Result.failures`.
        source: Local folders that stand for git repositories or for charts, by URL. A chart's URL
            is that of its repository, a slash, and its name.
        cache_dir: Where downloads are kept, in place of the user's cache folder.
        offline: Use the cache, and never the network.
        plain_http: Reach OCI registries without TLS.
        ignore_index_digest: Take a chart whose digest in the repository's index is stale.
        output: Also write the result to this file or, a file for each resource, into this folder.
        files: Text or bytes, by path, that lie over the disk. Nothing is written.
        transformers: Functions that take the list of resources, and change it or return a new
            one. They run after the root's own transformers.
        progress: Called with a line of text for each download.

    Returns:
        The resources, with their origins, the releases and the warnings.

    Raises:
        BuildError: The build failed. Its subclass gives the kind of cause.
        TypeError: There is no such keyword.

    Example:
        >>> result = pykustomize.build("overlay", enable_helm=True)
        >>> [resource["kind"] for resource in result.resources]
        ['ConfigMap', 'Service']
    """
    keywords = dict(locals())
    return build_one(keywords.pop("target"), checked_options(keywords))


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
    keywords = dict(locals())
    from pykustomize.kustomize.generators.chart_call import SHARED_OPTIONS, planned_release

    options = checked_options({name: keywords.pop(name) for name in SHARED_OPTIONS})
    own_names = {"helm_kube_version": "kube_version", "helm_dependency_build": "dependency_build"}
    with (
        closing(Session.start(options)) as session,
        spelling_options(as_flags=False, **own_names),
        session.new_build(session.new_loader()) as context,
    ):
        built = build_release(planned_release(keywords, context.loader), context)
    return Result(built, building.Remarks.of(built))
