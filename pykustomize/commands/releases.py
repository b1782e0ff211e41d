"""The releases in a finished build."""

from __future__ import annotations

from typing import NamedTuple

from pykustomize.kube.resource import DEFAULT_NAMESPACE, Resource
from pykustomize.kustomize.context import RenderedRelease
from pykustomize.kustomize.run import Built
from pykustomize.sources.urls import display_url
from pykustomize.yaml import text_at

_FLUX_HELM, _FLUX_SOURCES = "helm.toolkit.fluxcd.io", "source.toolkit.fluxcd.io"

_Sources = dict[tuple[str, str, str], Resource]


class Release(NamedTuple):
    """A chart that the build rendered, or a Flux HelmRelease in it.

    Read the fields by name, since later versions may add more. What is not known is None.

    Attributes:
        kind: `helmChart` or `HelmRelease`.
        name: The release's name, or the HelmRelease object's.
        chart: The chart's name.
        version: The version that was rendered, or that the HelmRelease asks for.
        namespace: The release namespace, or that of the HelmRelease object.
        target_namespace: The namespace that the chart is rendered for.
        file: The file that declares the release.
        line: The line of its entry in that file.
        repository: The URL that the chart comes from, without a login. None for a local chart.
    """

    kind: str
    name: str
    chart: str | None
    version: str | None
    namespace: str | None
    target_namespace: str | None
    file: str | None = None
    line: int | None = None
    repository: str | None = None


def list_releases(built: Built) -> list[Release]:
    """A HelmRelease that was followed comes once, with the chart and version that were rendered."""
    sources = {
        (r.id.kind, r.key.namespace, r.id.name): r
        for r in built.resources
        if r.id.group == _FLUX_SOURCES
    }
    followed = {
        part.owner: part.rendered[0] for part in built.parts if _is_flux_release(part.owner)
    }
    charts = [_chart_release(each) for each in built.rendered if each not in followed.values()]
    # Two Kustomizations may apply one HelmRelease.
    known = {owner.id for owner in followed}
    objects = (
        r for r in built.resources if _is_flux_release(r) and (r in followed or r.id not in known)
    )
    return charts + [_flux_release(each, sources, followed.get(each)) for each in objects]


def _is_flux_release(resource: Resource) -> bool:
    return (resource.id.group, resource.id.kind) == (_FLUX_HELM, "HelmRelease")


def _chart_release(release: RenderedRelease) -> Release:
    namespace, place = release.namespace or DEFAULT_NAMESPACE, release.place
    return Release(
        kind="helmChart",
        name=release.name,
        chart=release.chart,
        version=release.version,
        namespace=namespace,
        target_namespace=namespace,
        file=place.file,
        line=place.line,
        repository=display_url(release.repository) or None,
    )


def _flux_release(
    resource: Resource, sources: _Sources, rendered: RenderedRelease | None
) -> Release:
    namespace = resource.id.namespace or None
    target_namespace = text_at(resource.body, "spec", "targetNamespace") or namespace
    chart, version, repository = (text or None for text in _flux_chart(resource, sources))
    if rendered:
        chart, version, target_namespace = rendered.chart, rendered.version, rendered.namespace
        repository = rendered.repository or repository
    return Release(
        kind="HelmRelease",
        name=resource.id.name,
        chart=chart,
        version=version,
        namespace=namespace,
        target_namespace=target_namespace,
        file=resource.place.file,
        line=resource.place.line,
        repository=repository and display_url(repository),
    )


def _flux_chart(release: Resource, sources: _Sources) -> tuple[str, str, str]:
    """Return the chart, its version and its repository, as far as the build has them.

    A HelmRelease names its chart, or refers to an OCIRepository or a HelmChart that does.
    """
    if text_at(release.body, "spec", "chart", "spec", "chart"):
        return _named_chart(release, ("spec", "chart", "spec"), sources)
    source = _referent(release, ("spec", "chartRef"), sources)
    if source is None:
        return "", "", ""
    if source.id.kind == "HelmChart":
        return _named_chart(source, ("spec",), sources)
    repository, _, chart = text_at(source.body, "spec", "url").rstrip("/").rpartition("/")
    # In Flux's order of precedence.
    references = (text_at(source.body, "spec", "ref", key) for key in ("digest", "semver", "tag"))
    return chart, next(filter(None, references), ""), repository


def _named_chart(owner: Resource, path: tuple[str, ...], sources: _Sources) -> tuple[str, str, str]:
    source = _referent(owner, (*path, "sourceRef"), sources)
    repository = text_at(source.body, "spec", "url") if source else ""
    return text_at(owner.body, *path, "chart"), text_at(owner.body, *path, "version"), repository


def _referent(owner: Resource, path: tuple[str, ...], sources: _Sources) -> Resource | None:
    kind, namespace, name = (text_at(owner.body, *path, k) for k in ("kind", "namespace", "name"))
    return sources.get((kind, namespace or owner.id.namespace or DEFAULT_NAMESPACE, name))
