"""Turns a chart entry, as its overrides left it, into a release spec."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence

from pykustomize import helm
from pykustomize.base.places import Place
from pykustomize.kustomize.generators.chart_entry import HelmChart, HelmGlobals, NamespaceMetadata
from pykustomize.options import BuildOptions, version_for_charts
from pykustomize.sources.files.paths import is_within
from pykustomize.sources.loader import Loader

_DEFAULT_HOME = "charts"


def chart_source(
    entry: HelmChart, globals_: HelmGlobals, loader: Loader, options: BuildOptions
) -> helm.ChartSource:
    """As in kustomize, the chart is under `chartHome`, or else is downloaded as if to there."""
    if not entry.name:
        raise entry.place.error("the chart needs a name")
    home = globals_.chart_home or _DEFAULT_HOME
    versioned = f"{entry.name}-{entry.version}" if entry.repo and entry.version else ""
    folder = loader.folder(os.path.join(home, versioned, entry.name.lstrip("/")))
    # A remote base does not choose whose credentials are used.
    own_config = globals_.config_home if loader.checkout is None else ""
    config_home = own_config and os.path.abspath(own_config)
    download = None
    if entry.repo:
        from pykustomize.sources.charts.request import ChartRequest

        download = ChartRequest(entry.repo, entry.name, entry.version, entry.devel, config_home)
    return helm.ChartSource(
        folder,
        download,
        link_boundary(folder, home, loader),
        options["helm_dependency_build"],
        entry.version,
        entry.place.child("version"),
        config_home,
        label=loader.display(folder),
    )


def link_boundary(chart: str, home: str, loader: Loader) -> str | None:
    """Links stay in the chart's git repository or, without one, in the folder that holds `home`."""
    if loader.checkout or not loader.restricted:
        return loader.checkout
    above_home = loader.folder(os.path.join(home, os.pardir))
    fallback = above_home if is_within(chart, above_home) else chart
    return loader.files.enclosing_repository(chart) or fallback


def release_spec(
    entry: HelmChart,
    source: helm.ChartSource,
    namespace: str,
    layers: Sequence[helm.ValueLayer],
    options: BuildOptions,
) -> helm.ReleaseSpec:
    release = helm.ReleaseOptions(
        name=entry.release_name,
        name_template=entry.name_template,
        namespace=namespace,
        kube_version=entry.kube_version or version_for_charts(options),
        api_versions=tuple(entry.api_versions) or options["helm_api_versions"],
        include_crds=entry.include_CRDs,
        skip_hooks=entry.skip_hooks,
        skip_tests=entry.skip_tests,
    )
    return helm.ReleaseSpec(source, release, tuple(layers), entry.place)


def namespace_to_create(
    entry: HelmChart, namespace: str, place_of: Callable[[str], Place]
) -> NamespaceMetadata | None:
    """`place_of` finds a field, which may be in the entry or in an override."""
    if not entry.create_namespace:
        if entry.namespace_metadata is not None:
            message = "namespaceMetadata needs `createNamespace: true`"
            raise place_of("namespaceMetadata").error(message)
        return None
    place = place_of("createNamespace")
    if not namespace:
        raise place.error("createNamespace is set, but nothing gives the release a namespace")
    return (entry.namespace_metadata or NamespaceMetadata(place)).replace(place=place)
