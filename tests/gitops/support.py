"""Small Flux repositories, in memory."""

import json

import pykustomize
from tests.support import obj

APIS = {
    "Kustomization": "kustomize.toolkit.fluxcd.io/v1",
    "HelmRelease": "helm.toolkit.fluxcd.io/v2",
}
OWN_SOURCE = {"kind": "GitRepository", "name": "flux-system"}


def flux(kind, name, namespace="flux-system", **spec):
    api = APIS.get(kind, "source.toolkit.fluxcd.io/v1")
    return obj(kind, name, namespace, api, f"spec: {json.dumps(spec)}")


def kustomization(name, path=None, **spec):
    return flux("Kustomization", name, **{"path": path or name, "sourceRef": OWN_SOURCE} | spec)


def config_map(name, namespace="flux-system", kind="ConfigMap", field="data", **data):
    return obj(kind, name, namespace, rest=f"{field}: {json.dumps(data)}")


def secret(name, namespace="flux-system", **data):
    return config_map(name, namespace, "Secret", "stringData", **data)


def release(name="web", namespace="apps", **spec):
    """Return a HelmRelease, by default of the chart in charts/app."""
    source = OWN_SOURCE | {"namespace": "flux-system"}
    if "chartRef" not in spec:
        spec = {"chart": {"spec": {"chart": "charts/app", "sourceRef": source}}} | spec
    return flux("HelmRelease", name, namespace, **spec)


def encrypted(name, namespace="flux-system", field="stringData", **data):
    """Return a Secret as SOPS writes it. The given texts stand for the ciphertexts."""
    values = {key: f"ENC[AES256_GCM,data:{text},iv:x,tag:y,type:str]" for key, text in data.items()}
    return config_map(name, namespace, "Secret", field, **values) + "sops: {mac: m}\n"


def follow(cluster, files=None, **options):
    """Follow the folder `cluster`, which holds one file with this text."""
    tree = {"cluster/all.yaml": cluster} | (files or {})
    return pykustomize.build("cluster", follow=True, files=tree, **options)


def named(result, name):
    (resource,) = (each for each in result.resources if each["metadata"]["name"] == name)
    return resource


def names(result):
    return [resource["metadata"]["name"] for resource in result.resources]
