"""Each Application and ApplicationSet in testdata/argo gives what Argo CD 3.4.3 printed for it.

To record one, commit `repository`, serve its chart `probe`, put those addresses in place of ours,
and apply `clusters.yaml`. Then run `argocd app manifests NAME` or `argocd appset generate FILE`.
"""

import pytest

import pykustomize
from pykustomize import yaml
from tests.support import TESTDATA

ARGO = TESTDATA / "argo"
SOURCES = {
    "https://git.example.com/shop.git": ARGO / "repository",
    "https://charts.example.com/probe": ARGO / "repository" / "charts" / "probe",
}


def cases(file):
    texts = (ARGO / file).read_text("utf-8").split("---\n")
    names = (yaml.read(text, yaml.CONFIG)["metadata"]["name"] for text in texts)
    return [pytest.param(name, text, id=name) for name, text in zip(names, texts, strict=True)]


def deployed_by(text):
    options = {"source": SOURCES, "supply": [ARGO / "clusters.yaml"], "keep_going": True}
    result = pykustomize.build("cluster", follow=True, files={"cluster/a.yaml": text}, **options)
    assert result.failures == []
    return objects_in(result.to_yaml())[1:]


def objects_in(text):
    return [document.value for document in yaml.read_documents(text, yaml.CONFIG, "")]


def in_order(objects):
    return sorted(map(yaml.write, objects))


@pytest.mark.parametrize(("name", "text"), cases("applications.yaml"))
def test_application(name, text):
    expected = objects_in((ARGO / "manifests" / f"{name}.yaml").read_text("utf-8"))
    assert in_order(deployed_by(text)) == in_order(expected)


@pytest.mark.parametrize(("name", "text"), cases("application-sets.yaml"))
def test_application_set(name, text):
    (expected,) = objects_in((ARGO / "generated" / f"{name}.yaml").read_text("utf-8"))
    generated = [each for each in deployed_by(text) if each["kind"] == "Application"]
    # The command leaves out the namespace, which the controller sets.
    assert {each["metadata"].pop("namespace") for each in generated} == {"argocd"}
    assert in_order(generated) == in_order(expected if type(expected) is list else [expected])
