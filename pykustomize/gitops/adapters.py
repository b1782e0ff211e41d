"""The kinds of object that are followed, by group and kind."""

from pykustomize.gitops.argo.application import follow_application
from pykustomize.gitops.argo.application_set import follow_application_set
from pykustomize.gitops.flux.kustomization import follow_kustomization
from pykustomize.gitops.flux.release import follow_release
from pykustomize.gitops.following import Adapter

ADAPTERS: dict[tuple[str, str], Adapter] = {
    ("kustomize.toolkit.fluxcd.io", "Kustomization"): follow_kustomization,
    ("helm.toolkit.fluxcd.io", "HelmRelease"): follow_release,
    ("argoproj.io", "Application"): follow_application,
    ("argoproj.io", "ApplicationSet"): follow_application_set,
}
