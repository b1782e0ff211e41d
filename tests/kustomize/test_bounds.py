"""What a tree may read, and how far it may grow."""

import os

import pytest

import pykustomize
from pykustomize import InputError, LimitError, NotAllowedError, limits
from tests.support import build, chart, obj, write

pytestmark = pytest.mark.usefixtures("empty_folder")

NONE = "LoadRestrictionsNone"
READERS = [
    "resources: [PATH]",
    "patches: [{path: PATH}]",
    "patchesStrategicMerge: [PATH]",
    "patchesJson6902: [{path: PATH, target: {name: a}}]",
    "configMapGenerator: [{name: a, files: [PATH]}]",
    "secretGenerator: [{name: a, envs: [PATH]}]",
    "replacements: [{path: PATH}]",
    "transformers: [PATH]",
    "configurations: [PATH]",
    "crds: [PATH]",
    "openapi: {path: PATH}",
    "helmCharts: [{name: app, valuesFile: PATH}]",
    "helmCharts: [{name: app, valuesFile: PATH, valuesInline: {a: b}}]",
    "helmCharts: [{name: app, additionalValuesFiles: [PATH]}]",
]


@pytest.mark.parametrize("path", ["../outside.yaml", "link.yaml", "up/outside.yaml", "ABSOLUTE"])
@pytest.mark.parametrize("field", READERS)
def test_the_load_restrictor_holds(field, path):
    path = path.replace("ABSOLUTE", os.path.abspath("outside.yaml"))
    write(chart("", "tree/charts/app") | {"outside.yaml": obj("Pod", "a")})
    write({"tree/kustomization.yaml": field.replace("PATH", path)})
    os.symlink("../outside.yaml", "tree/link.yaml")
    os.symlink("..", "tree/up")
    with pytest.raises(NotAllowedError, match="outside"):
        pykustomize.build("tree", enable_helm=True)


def test_the_load_restrictor_can_be_lifted():
    write({"tree/kustomization.yaml": "resources: [../a.yaml]", "a.yaml": obj("Pod", "a")})
    assert len(pykustomize.build("tree", load_restrictor=NONE).resources) == 1


@pytest.mark.parametrize(
    ("repository", "restrictor", "allowed"),
    [(None, None, False), ("tree", None, False), (".", None, True), (None, NONE, True)],
)
def test_a_link_in_a_chart_stays_in_the_repository(repository, restrictor, allowed):
    write(chart("", "top/tree/charts/app") | {"top/shared.yaml": obj("Pod", "a")})
    write({"top/tree/kustomization.yaml": "helmCharts: [{name: app}]"})
    os.symlink("../../../../shared.yaml", "top/tree/charts/app/templates/link.yaml")
    if repository:
        os.mkdir(f"top/{repository}/.git")
    options = {"enable_helm": True} | ({"load_restrictor": restrictor} if restrictor else {})
    if allowed:
        assert len(pykustomize.build("top/tree", **options).resources) == 1
    else:
        with pytest.raises(NotAllowedError, match=r"link\.yaml"):
            pykustomize.build("top/tree", **options)


def test_a_cycle_through_a_link_is_found():
    write({"a/kustomization.yaml": "resources: [again]"})
    os.symlink(".", "a/again")
    with pytest.raises(InputError, match="cycle"):
        pykustomize.build("a")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="this system has no named pipes")
def test_a_pipe_is_not_read():
    os.mkfifo("pipe")
    with pytest.raises(InputError, match="pipe"):
        build("configMapGenerator: [{name: a, files: [pipe]}]")


def chain(length, uses=1):
    files = {
        f"{n}/kustomization.yaml": f"resources: {[f'../{n + 1}'] * uses}" for n in range(length)
    }
    return files | {f"{length}/kustomization.yaml": "namePrefix: a"}


def test_bases_may_nest_up_to_the_limit():
    assert build("resources: ['0']", chain(limits.BASE_DEPTH - 2)).resources == []
    with pytest.raises(LimitError, match="nested past the limit of 100"):
        build("resources: ['0']", chain(limits.BASE_DEPTH))


def test_bases_that_double_at_each_level_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "REPEATED_BASES", 500)
    with pytest.raises(LimitError, match="reached again"):
        build("resources: ['0']", chain(40, uses=2))


def test_a_file_that_is_reached_too_often_is_refused():
    with pytest.raises(LimitError, match="64 MiB"):
        build(f"resources: {['a.yaml'] * 66}", {"a.yaml": "#" * limits.MIB})


MANY = {"r.yaml": "".join(obj("Pod", f"p{number}") for number in range(200))}
DOUBLING = """
- source: {name: p0, fieldPath: metadata.annotations.a}
  targets:
  - select: {name: p0}
    fieldPaths: [metadata.annotations.a]
    options: {delimiter: "-", index: -1}
"""


@pytest.mark.parametrize(
    "fields",
    [
        "namePrefix: LONG",
        "namespace: LONG",
        "commonAnnotations: {a: LONG}",
        "patches: [{target: {}, patch: '{kind: Pod, metadata: {name: a}, a: LONG}'}]",
        "patches: [{target: {}, patch: '- {op: add, path: /a, value: LONG}'}]",
        "commonAnnotations: {a: b}\nreplacements:" + DOUBLING * 40,
    ],
)
def test_a_value_that_is_copied_too_often_is_refused(fields, monkeypatch):
    monkeypatch.setattr(limits, "COPIED_CHARACTERS", 100_000)
    with pytest.raises(LimitError, match="100,000 characters") as caught:
        build("resources: [r.yaml]\n" + fields.replace("LONG", "x" * 1000), MANY)
    assert caught.value.file == "kustomization.yaml"


def test_a_small_file_may_not_expand_as_far_as_a_large_one():
    levels = "".join(f"l{n + 1}: &l{n + 1} [{f'*l{n}, ' * 10}]\n" for n in range(5))
    with pytest.raises(LimitError, match="aliases expand"):
        build("resources: [r.yaml]", {"r.yaml": obj("Pod", "a", rest=f"l0: &l0 a\n{levels}")})


def test_a_file_past_the_size_limit_is_named():
    with open("large.yaml", "wb") as file:
        file.truncate(limits.FILE_BYTES + 1)
    with pytest.raises(LimitError, match=r"large\.yaml: .* 128 MiB"):
        build("resources: [large.yaml]")
