"""The public functions. Each makes a `Builder` for one call."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Unpack

from pykustomize.builder import AnyTarget, for_one_call
from pykustomize.options import (
    BuildOptions,
    FilePath,
    LoadRestrictor,
    NamespacePolicy,
    Order,
    Tool,
    TransformerFunction,
)
from pykustomize.result import Result

if TYPE_CHECKING:
    from pykustomize.base.findings import Finding
    from pykustomize.commands.diff.results import Diff
    from pykustomize.history.results import FieldHistory


def build(
    target: AnyTarget = ".",
    *,
    enable_helm: bool = False,
    namespace: str | None = None,
    helm_namespace_policy: NamespacePolicy | None = None,
    load_restrictor: LoadRestrictor = "LoadRestrictionsRootOnly",
    kube_version: str | None = None,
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
    plugin: Mapping[str, Tool] | None = None,
    skip: Sequence[str] = (),
    only: Sequence[str] = (),
    keep_going: bool = False,
    source: Mapping[str, FilePath] | None = None,
    cache_dir: FilePath | None = None,
    offline: bool = False,
    plain_http: bool = False,
    ignore_index_digest: bool = False,
    config: FilePath | None = None,
    output: FilePath | None = None,
    files: Mapping[Any, str | bytes] | None = None,
    transformers: Iterable[TransformerFunction] = (),
    progress: Callable[[str], None] | None = None,
    on_warning: Callable[[str], None] | None = None,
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
        kube_version: The cluster's version. Charts see it, and `check` and `diff` judge by it.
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
        supply: Files or folders of objects that exist only in the cluster. Without `follow`, only
            `check` takes them, for their CRDs.
        substitute: With `follow`, more variables for Flux's `postBuild`.
        plugin: With `follow`, the tool that each Argo CD plugin stands for, by name or `"*"`.
        skip: With `follow`, leave out what these objects deploy. Each is `KIND`, `KIND/NAME` or
            `KIND/NAMESPACE/NAME`, and may hold `*`.
        only: With `follow`, leave out what all but these objects deploy.
        keep_going: With `follow`, leave out what an object that fails would deploy, and put its
            error in `Result.failures`.
        source: Local paths that stand for git repositories, charts or files, by URL. A chart's URL
            is that of its repository, a slash, and its name.
        cache_dir: Where downloads are kept, in place of the user's cache folder.
        offline: Use the cache, and never the network.
        plain_http: Reach OCI registries without TLS.
        ignore_index_digest: Take a chart whose digest in the repository's index is stale.
        config: A settings file, which gives the keywords that are left at their defaults.
        output: Also write the result to this file or, a file for each resource, into this folder.
        files: Text or bytes, by path, that lie over the disk. Nothing is written.
        transformers: Functions that take the list of resources, and change it or return a new
            one. They run after the root's own transformers.
        progress: Called with a line of text for each download.
        on_warning: Called with each warning. `check` and `explain` have no other way to give them.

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
    values, defaults = dict(locals()), build.__kwdefaults__ or {}
    given: Any = {name: values[name] for name in defaults if values[name] is not defaults[name]}
    return for_one_call(given).build(target)


def check(
    *targets: AnyTarget | Iterable[AnyTarget],
    select: Sequence[str] = (),
    ignore: Sequence[str] = (),
    all: bool = False,
    recursive: bool = False,
    base: str | None = None,
    **options: Unpack[BuildOptions],
) -> list[Finding]:
    """Build each target, and return the likely mistakes in them.

    Args:
        *targets: Folders, git URLs or mappings, as `build` takes them, charts' folders, or lists
            of those. The default is the working directory.
        select: The names of the only rules to run. The default is all but the hints.
        ignore: The names of rules to leave out.
        all: Run the hints too: rules that find what is often meant.
        recursive: Check the roots below each folder, as `Builder.build_all` finds them.
        base: A git ref. Only the findings that its merge base with HEAD lacks are returned.
        **options: The keywords of `build`. With `follow`, each target is a cluster of its own.
            With `keep_going`, a root or a followed object that fails is a finding.

    Returns:
        The findings, each once, by file and line.

    Raises:
        BuildError: A build failed, or there is no such rule.
        TypeError: There is no such keyword.

    Example:
        >>> pykustomize.check("overlay", enable_helm=True)
        []
    """
    return for_one_call(options).check(
        *targets, select=select, ignore=ignore, all=all, recursive=recursive, base=base
    )


def diff(
    *folders: FilePath,
    base: str | None = None,
    head: str | None = None,
    recursive: bool = False,
    ignore_fields: Sequence[str] = (),
    ignore_labels: Sequence[str] = (),
    show_secrets: bool = False,
    patch: bool = False,
    **options: Unpack[BuildOptions],
) -> Diff:
    """Build two folders, or some folders at two commits, and return what differs.

    Both sides get the same random text, keys and time, so those are no change.

    Args:
        *folders: Without `base`, the old and the new folder or git URL. With it, folders of one
            git repository. The default is then the working directory.
        base: A git ref. The old side is its merge base with the new side.
        head: A git ref for the new side. The default is the working tree.
        recursive: Compare the roots below each folder, as `Builder.build_all` finds them.
        ignore_fields: Paths, as in replacements, whose changes are only counted.
        ignore_labels: Keys of labels whose changes are only counted.
        show_secrets: Give secrets in place of `(hidden)`.
        patch: Also make the `patches` list that turns the old objects into the new.
        **options: The keywords of `build`. With `keep_going`, a root that fails is listed in the
            result's `failures`, and the others are compared.

    Returns:
        The changes, by object and field, with a summary of images and charts.

    Raises:
        BuildError: A build failed, or git does not know a ref.
        TypeError: There is no such keyword.

    Example:
        >>> pykustomize.diff("overlay", "overlay", enable_helm=True).changes
        []
    """
    return for_one_call(options).diff(
        *folders,
        base=base,
        head=head,
        recursive=recursive,
        ignore_fields=ignore_fields,
        ignore_labels=ignore_labels,
        show_secrets=show_secrets,
        patch=patch,
    )


def explain(
    target: AnyTarget,
    name: str | Mapping[str, Any],
    field: str | None = None,
    *,
    values: bool = False,
    show_secrets: bool = False,
    **options: Unpack[BuildOptions],
) -> list[FieldHistory]:
    """Build a target, and return the steps that gave the fields of one object their values.

    Args:
        target: A folder, a git URL or a mapping, as `build` takes it.
        name: One of a result's resources, or a name as `check` and `diff` give it, or `KIND/NAME`
            or `NAMESPACE/KIND/NAME`. An earlier name of the object will do.
        field: A path as in replacements, `check` and `diff`. A mapping or a list stands for each
            field in it, and the default is the whole object.
        values: Explain the merged values of a release. `name` is then `RELEASE` or
            `NAMESPACE/RELEASE`, and `field` is a key.
        show_secrets: Return secrets in place of `(hidden)`.
        **options: The keywords of `build`.

    Raises:
        BuildError: The build failed, or it has no such object, release or field.
        TypeError: There is no such keyword.

    Example:
        >>> (port,) = pykustomize.explain("overlay", "Service/shop-db", "spec", enable_helm=True)
        >>> port.value, port.steps[0].file
        (5432, 'base/charts/shop/templates/service.yaml')
    """
    builder = for_one_call(options)
    return builder.explain(target, name, field, values=values, show_secrets=show_secrets)
