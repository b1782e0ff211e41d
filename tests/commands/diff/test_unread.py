"""A changed file that no build reads is named, so that "No changes." is true."""

import json
import os

import pytest

import pykustomize
from tests.commands.diff.support import below, config, plain
from tests.support import write

APP = below("app", plain(config(k=1)))
AS_JSON = json.dumps({"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "V0"}})
COMPONENT = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\nnamePrefix: V0"


def unread(*folders, **keywords):
    return pykustomize.diff(*folders, base="main", **keywords).unread


@pytest.mark.parametrize(
    "name, text, is_listed",
    [
        ("db/claim.yaml", config(k="V0"), True),
        ("db/claim.YML", "\ufeff" + config(k="V0").replace("\n", "\r\n"), True),
        ("db/claim.json", AS_JSON, True),
        ("db/broken.yaml", config(k="[V0"), True),
        ("app/unlisted.yaml", config(k="V0"), True),
        ("part/kustomization.yaml", COMPONENT, True),
        ("chart/kustomization.yaml", "namePrefix: V0", True),
        ("chart/templates/_helpers.tpl", "V0", True),
        ("chart/values-prod.yaml", "a: V0", True),
        ("chart/README.md", "V0", False),
        ("ci.yaml", "steps: V0", False),
        ("kind.yaml", "apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster\nname: V0", False),
        ("guide.md", config(k="V0"), False),
    ],
)
def test_what_counts(repository, name, text, is_listed):
    repository.commit(APP | {"chart/Chart.yaml": "name: chart", name: text})
    expected = [name] if is_listed else []
    write({name: text.replace("V0", "V1")})
    assert unread(recursive=True) == expected
    os.remove(name)
    assert unread(recursive=True) == expected


def test_a_file_that_one_side_reads_is_read(repository):
    repository.commit(APP)
    write({"app/kustomization.yaml": "resources: [new.yaml]", "app/new.yaml": config(k=2)})
    write({"app/all.yaml": config(k=3)})
    assert unread("app") == []


def test_a_file_that_is_read_through_a_link_is_read(repository):
    write({"app/kustomization.yaml": "resources: [link.yaml]", "app/all.yaml": config(k=1)})
    os.symlink("all.yaml", "app/link.yaml")
    repository.commit()
    write({"app/all.yaml": config(k=2)})
    assert unread("app") == []


def test_only_follow_looks_beyond_the_named_folders(repository):
    repository.commit(APP)
    write({"db/claim.yaml": config(k=1)})
    assert (unread("app"), unread("app", follow=True)) == ([], ["db/claim.yaml"])


def test_two_folders(empty_folder):
    for side in "ab":
        write(below(side, APP | {"same.yaml": config(k=1), "other.yaml": config(k=side)}))
    assert pykustomize.diff("a", "b", recursive=True).unread == ["b/other.yaml"]


@pytest.mark.parametrize("format_name", ["text", "markdown", "json", "patch"])
def test_every_format_names_them(repository, command, format_name):
    repository.commit(APP)
    write({"db/claim.yaml": config(k=1)})
    status, output, _ = command("diff", "--base=main", "-r", f"--format={format_name}")
    assert status == 0 and "db/claim.yaml" in output and "No changes." not in output
