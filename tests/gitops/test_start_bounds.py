"""What the folder that `--follow` starts from may read."""

import pytest

import pykustomize
from tests.gitops.support import kustomization
from tests.support import obj, write

pytestmark = pytest.mark.usefixtures("empty_folder")

FILES = {
    "top/.git/config": "",
    "top/shared/flux.yaml": kustomization("apps"),
    "top/shared/plain.yaml": obj("Secret", "plain"),
    "top/apps/a.yaml": obj("Secret", "a", "a"),
    "outside.yaml": obj("Secret", "outside"),
}


def follow(text):
    write(FILES | {"top/cluster/kustomization.yaml": text})
    return pykustomize.build("top/cluster", follow=True)


def test_a_cluster_of_flux_reads_all_of_its_source():
    result = follow("resources: [../shared/flux.yaml]")
    assert list(map(result.origin, result.resources)) == ["top/shared/flux.yaml", "top/apps/a.yaml"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("resources: [../shared/plain.yaml]", "lies outside"),
        ("resources: [../shared/flux.yaml, ../../outside.yaml]", "outside.yaml lies outside"),
        (
            "resources: [../shared/flux.yaml]\n"
            "configMapGenerator: [{name: a, files: [../.git/config]}]",
            "config does not exist",
        ),
    ],
)
def test_nothing_else_gets_past_the_load_restrictor(text, message):
    with pytest.raises(pykustomize.BuildError, match=message):
        follow(text)
