"""What one followed object makes and copies is bounded as a whole."""

import json

import pytest

from pykustomize import LimitError, limits
from tests.gitops.support import config_map, follow, kustomization, release
from tests.support import obj

LARGE = config_map("large", k="x" * 10_000)
REFERENCES = [{"kind": "ConfigMap", "name": "large", "valuesKey": "k"}] * 10
MANY_OBJECTS = (
    "<< range until 50 >>\n---\n{apiVersion: v1, kind: Pod, metadata: {name: p}}<< end >>"
)


def resource_set(**spec):
    api = "fluxcd.controlplane.io/v1"
    return obj("ResourceSet", "set", "flux-system", api, f"spec: {json.dumps(spec)}")


def borrowing(annotation, text):
    metadata = {
        "name": "c<< inputs.n >>",
        "annotations": {f"fluxcd.controlplane.io/{annotation}": text},
    }
    resources = [{"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata}]
    return resource_set(inputs=[{"n": n} for n in range(10)], resources=resources)


@pytest.mark.parametrize(
    "followed",
    [
        release(namespace="flux-system", valuesFrom=REFERENCES),
        kustomization("app", postBuild={"substituteFrom": REFERENCES}),
        borrowing("copyFrom", "flux-system/large"),
        borrowing("checksumFrom", "ConfigMap/flux-system/large"),
        resource_set(resourcesTemplate=MANY_OBJECTS + "\n" * 1000),
    ],
    ids=["valuesFrom", "substituteFrom", "copyFrom", "checksumFrom", "resourcesTemplate"],
)
def test_repeated_copies_meet_a_limit(monkeypatch, followed):
    monkeypatch.setattr(limits, "GENERATED_CHARACTERS", 50_000)
    with pytest.raises(LimitError, match="add up past the limit of 50,000 characters"):
        follow(LARGE + followed)
