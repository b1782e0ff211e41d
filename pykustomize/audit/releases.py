"""The releases in a finished build."""

from __future__ import annotations

from pykustomize.engine.run import Built
from pykustomize.kube.resource import DEFAULT_NAMESPACE, Resource
from pykustomize.reports import Release
from pykustomize.yaml import text_at

_FLUX_HELM, _FLUX_SOURCES = "helm.toolkit.fluxcd.io", "source.toolkit.fluxcd.io"

_Sources = dict[tuple[str, str, str], Resource]


def list_releases(built: Built) -> list[Release]:
    sources = {
        (r.id.kind, r.key.namespace, r.id.name): r
        for r in built.resources
        if r.id.group == _FLUX_SOURCES
    }
    return built.notes.releases + [
        _flux_release(resource, sources)
        for resource in built.resources
        if (resource.id.group, resource.id.kind) == (_FLUX_HELM, "HelmRelease")
    ]


def _flux_release(resource: Resource, sources: _Sources) -> Release:
    namespace = resource.id.namespace or None
    target_namespace = text_at(resource.body, "spec", "targetNamespace") or namespace
    chart, version = _flux_chart(resource, sources)
    name = resource.id.name
    return Release("HelmRelease", name, chart or None, version or None, namespace, target_namespace)


def _flux_chart(release: Resource, sources: _Sources) -> tuple[str, str]:
    """A HelmRelease names its chart, or refers to an OCIRepository or a HelmChart that does."""
    spec = release.body.get("spec")
    if chart := text_at(spec, "chart", "spec", "chart"):
        return chart, text_at(spec, "chart", "spec", "version")
    kind, namespace, name = (text_at(spec, "chartRef", k) for k in ("kind", "namespace", "name"))
    source = sources.get((kind, namespace or release.id.namespace or DEFAULT_NAMESPACE, name))
    if source is None:
        return name, ""
    spec = source.body.get("spec")
    if kind == "HelmChart":
        return text_at(spec, "chart"), text_at(spec, "version")
    # In Flux's order of precedence.
    references = (text_at(spec, "ref", key) for key in ("digest", "semver", "tag"))
    return text_at(spec, "url").rstrip("/").rpartition("/")[2], next(filter(None, references), "")
