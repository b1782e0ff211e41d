"""What is paired, what is reported, and what is left out."""

import pytest

import pykustomize
from pykustomize import VersionChange
from pykustomize.history.matching import paired
from tests.commands.diff.support import (
    below,
    charted,
    compare,
    config,
    deployment,
    fields,
    objects,
    plain,
)
from tests.support import obj

pytestmark = pytest.mark.usefixtures("empty_folder")

CONTAINERS = "spec.template.spec.containers"


def test_a_change_names_the_line_that_now_sets_it():
    overlay = "resources: [all.yaml]\nimages:\n- name: web\n  newTag: '2'\n"
    diff = compare(deployment(), plain(deployment()) | {"kustomization.yaml": overlay})
    assert objects(diff) == [("new", "Deployment web", "changed")]
    assert diff.changes[0].fields == (
        (
            f"{CONTAINERS}.[name=main].image",
            "web:1",
            "web:2",
            "new/kustomization.yaml",
            4,
            "changed",
        ),
    )
    assert diff.images == [VersionChange("web:1", "web:2")]


def test_items_are_matched_by_their_keys():
    main, side = "{name: main, image: 'web:1'}", "{name: side, image: 'proxy:1'}"
    diff = compare(deployment(containers=main), deployment(containers=f"{side}, {main}"))
    assert fields(diff) == {
        f"{CONTAINERS}.[name=side]": (None, {"name": "side", "image": "proxy:1"})
    }
    assert diff.images == [VersionChange(None, "proxy:1")]
    diff = compare(*(deployment(containers=c) for c in (f"{main}, {side}", f"{side}, {main}")))
    assert [(f.field, f.change) for f in diff.changes[0].fields] == [(CONTAINERS, "reordered")]


def test_objects_come_and_go():
    diff = compare(config("a", k=1) + config("b", k=1), config("b", k=1) + config("c", k=1))
    assert objects(diff) == [("new", "ConfigMap c", "added"), ("new", "ConfigMap a", "removed")]
    added, removed = (change.fields[0] for change in diff.changes)
    assert (added.new["data"], added.file, added.line) == ({"k": 1}, "new/all.yaml", 10)
    assert (removed.old["data"], removed.file) == ({"k": 1}, None)


@pytest.mark.parametrize("generator", ["configMapGenerator", "secretGenerator"])
def test_a_new_hash_is_one_changed_object(generator):
    old, new = (
        {"kustomization.yaml": f"{generator}:\n- {{name: a, literals: [k={n}]}}"} for n in "12"
    )
    diff = compare(old, new)
    assert [change.change for change in diff.changes] == ["changed"]
    assert list(fields(diff)) == ["data.k", "metadata.name"]


def test_stages_are_paired_across_namespaces_prefixes_and_releases():
    template = obj("Service", "{{ .Release.Name }}-db") + obj("Secret", "{{ .Release.Name }}")
    files = below("base", plain(deployment() + deployment("api") + obj("Namespace", "shop")))
    for stage in ("staging", "prod"):
        entry = (
            f"resources: [../base, own.yaml]\nnamespace: {stage}\nnamePrefix: {stage[0]}-\n"
            f"helmCharts:\n- {{name: app, releaseName: of-{stage[:3]}}}"
        )
        files |= below(stage, charted(template, entry) | {"own.yaml": config("own", k=1)})
    diff = pykustomize.diff("staging", "prod", files=files, enable_helm=True)
    assert [change.change for change in diff.changes] == ["changed"] * 6
    assert {change.fields[0][:3] for change in diff.changes if "Deployment" in change.object} == {
        ("metadata.name", "s-web", "p-web"),
        ("metadata.name", "s-api", "p-api"),
    }


def test_roots_of_two_folders_come_and_go():
    old = below("kept", plain(config(k=1))) | below("gone", plain(config(k=1)))
    new = below("kept", plain(config(k=2))) | below("came", plain(config(k=1)))
    assert objects(compare(old, new, recursive=True)) == [
        ("new/came", "ConfigMap settings", "added"),
        ("old/gone", "ConfigMap settings", "removed"),
        ("new/kept", "ConfigMap settings", "changed"),
    ]


def test_the_summary_has_the_versions_of_charts():
    new = charted(config(k=1)) | {
        "charts/app/Chart.yaml": "apiVersion: v2\nname: app\nversion: 1.1.0"
    }
    assert compare(charted(config(k=1)), new).charts == [VersionChange("app 1.0.0", "app 1.1.0")]


@pytest.mark.parametrize(
    "keywords, left",
    [
        ({"ignore_fields": ["spec.replicas"]}, ["label", "image"]),
        ({"ignore_fields": ["spec"]}, ["label"]),
        ({"ignore_fields": ["spec.replica"]}, ["label", "replicas", "image"]),
        ({"ignore_fields": [f"{CONTAINERS}.*.image"]}, ["label", "replicas"]),
        ({"ignore_fields": [f"{CONTAINERS}.0"]}, ["label", "replicas"]),
        ({"ignore_fields": [f"{CONTAINERS}.[name=main].image"]}, ["label", "replicas"]),
        ({"ignore_fields": [f"{CONTAINERS}.[name=mai].image"]}, ["label", "replicas", "image"]),
        ({"ignore_fields": ["metadata.labels.[a.io/label]"]}, ["replicas", "image"]),
        ({"ignore_labels": ["a.io/label"]}, ["replicas", "image"]),
        ({"ignore_labels": ["replicas"]}, ["label", "replicas", "image"]),
    ],
)
def test_ignored_changes_are_counted(keywords, left):
    new = deployment(containers="{name: main, image: 'web:2'}", rest="  replicas: 2")
    diff = compare(
        deployment(), new.replace("metadata:", "metadata:\n  labels: {a.io/label: x}"), **keywords
    )
    assert [field.strip("]").replace("/", ".").rpartition(".")[2] for field in fields(diff)] == left
    assert diff.ignored == 3 - len(left)


def test_a_failure_is_raised_or_listed():
    old = below("a", plain(config(k=1))) | below("b", plain(config(k=1)))
    new = below("a", plain("kind: [")) | below("b", plain(config(k=2)))
    with pytest.raises(pykustomize.InputError, match=r"new/a/all\.yaml"):
        compare(old, new, recursive=True)
    diff = compare(old, new, recursive=True, keep_going=True)
    assert [(f.folder, f.file) for f in diff.failures] == [("new/a", "new/a/all.yaml")]
    assert objects(diff) == [("new/b", "ConfigMap settings", "changed")]


@pytest.mark.parametrize(
    "folders, keywords, message",
    [
        (["a"], {}, "give two folders to compare, or base with a git ref"),
        (["a", "b"], {"head": "main"}, "head needs base"),
        (["a", "b"], {"ignore_fields": [""]}, "needs a path"),
        (["https://example.com/a.git"], {"base": "main"}, "base takes local folders"),
    ],
)
def test_bad_requests(folders, keywords, message):
    with pytest.raises(pykustomize.InputError, match=message):
        pykustomize.diff(*folders, **keywords)


def test_things_with_the_same_key_are_paired_in_order_but_guesses_only_if_alone():
    old, new = ["a1", "a2", "b1", "b2", "c1"], ["a3", "b3", "c2"]
    pairs = paired(old, new, [lambda text: text[0] == "a" or text], [lambda text: text[0]])
    assert pairs[:3] == [("a1", "a3"), (None, "b3"), ("c1", "c2")]
    assert pairs[3:] == [("a2", None), ("b1", None), ("b2", None)]
