"""The settings in Argo CD's own ConfigMap that change what it renders."""

from typing import NamedTuple

from pykustomize.gitops.following import Following
from pykustomize.gitops.placeholders import data_of
from pykustomize.kube.resource import Resource

_USUAL_NAMESPACE = "argocd"


class Settings(NamedTuple):
    namespace: str
    """The one that Argo CD runs in."""
    data: dict[str, str] | None
    """That of `argocd-cm`, if it is at hand."""
    tracking_method: str
    tracking_label: str
    installation_id: str

    def build_options(self, version: str) -> list[str]:
        """Return the flags for kustomize, with those for one of its versions."""
        keys = "kustomize.buildOptions", f"kustomize.buildOptions.{version}"
        return [flag for key in keys for flag in (self.data or {}).get(key, "").split()]


def settings_for(owner: Resource, following: Following) -> Settings:
    """Without an `argocd-cm` at hand, Argo CD has its defaults and runs beside the Application."""
    own_namespace = owner.id.namespace or _USUAL_NAMESPACE
    by_namespace = following.lookups.summary_of("", "ConfigMap", _settings_by_namespace)
    found = {namespace or own_namespace: data for namespace, data in by_namespace.items()}
    is_elsewhere = len(found) == 1 and owner.id.namespace not in found
    namespace = next(iter(found)) if is_elsewhere else own_namespace
    data = found.get(namespace, {})
    method = data.get("application.resourceTrackingMethod") or "annotation"
    label = data.get("application.instanceLabelKey") or "app.kubernetes.io/instance"
    return Settings(
        namespace,
        found.get(namespace),
        method,
        label if "label" in method else "",
        data.get("installationID", ""),
    )


def _settings_by_namespace(config_maps: list[Resource]) -> dict[str, dict[str, str]]:
    return {each.id.namespace: data_of(each) for each in config_maps if each.id.name == "argocd-cm"}
