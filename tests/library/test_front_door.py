"""What a Builder keeps for `explain`, and what every call gives."""

import os
from pathlib import Path

import pytest

import pykustomize
from pykustomize import Builder
from pykustomize.commands import building
from tests.gitops.support import release
from tests.support import chart, obj, write

pytestmark = pytest.mark.usefixtures("empty_folder")

SIZED = obj("ConfigMap", "c", rest="data: {size: '{{ .Values.size }}'}")
TREE = chart(SIZED, values="size: 1") | {"kustomization.yaml": "helmCharts: [{name: app}]"}


@pytest.fixture
def builds(monkeypatch):
    targets, build = [], building.build
    monkeypatch.setattr(building, "build", lambda *given: targets.append(given[1]) or build(*given))
    return targets


def size(builder, name="ConfigMap/c", **options):
    return builder.explain(".", name, "data.size", **options)[0].value


def test_many_questions_cost_one_build(builds):
    write(TREE)
    builder = Builder(enable_helm=True)
    assert [size(builder) for _ in range(5)] == ["1"] * 5
    assert builder.explain(".", "app", "size", values=True)[0].value == 1
    assert len(builds) == 1


def test_a_kept_build_ends_when_a_file_changes_comes_or_goes():
    write(TREE)
    builder = Builder(enable_helm=True)
    assert size(builder) == "1"
    write({"charts/app/values.yaml": "size: 2"})
    assert size(builder) == "2"
    write({"charts/app/templates/new.yaml": SIZED.replace("name: c", "name: d")})
    assert size(builder, "ConfigMap/d") == "2"
    assert size(builder, files={"charts/app/values.yaml": "size: 3"}) == "3"
    os.remove("charts/app/templates/new.yaml")
    with pytest.raises(pykustomize.ResourceError, match="there is no ConfigMap/d"):
        size(builder, "ConfigMap/d")


def test_a_build_with_a_callers_function_is_not_kept():
    write(TREE)
    sizes = ["5", "6"]
    builder = Builder(
        enable_helm=True, transformers=[lambda all_: all_[0]["data"].update(size=sizes.pop(0))]
    )
    assert [size(builder), size(builder)] == ["5", "6"]


def test_a_watcher_is_given_the_folder_of_a_new_template():
    write(TREE)
    folders = pykustomize.build(enable_helm=True).folders_read
    assert {str(Path(each).resolve()) for each in ("charts/app/templates", ".")} <= set(folders)


def test_a_failure_that_was_gone_past_is_a_finding():
    write({"cluster/all.yaml": release()})
    [finding] = pykustomize.check("cluster", follow=True, keep_going=True, select=["overreach"])
    assert (finding.rule, finding.file) == ("build-failed", "cluster/all.yaml")
    with pytest.raises(pykustomize.BuildError, match="HelmRelease apps/web"):
        pykustomize.check("cluster", follow=True)


@pytest.mark.parametrize(
    ("call", "arguments"),
    [("build", ["."]), ("check", ["."]), ("diff", [".", "."]), ("explain", [".", "ConfigMap c"])],
)
def test_every_call_gives_its_warnings(call, arguments):
    write(TREE)
    warnings = []
    builder = Builder(enable_helm=True, helm_command="helm", on_warning=warnings.append)
    getattr(builder, call)(*arguments)
    assert warnings == ["helm_command is not used: charts are rendered without helm"]
