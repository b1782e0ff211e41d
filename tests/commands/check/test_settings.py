import pytest

from tests.commands.check.trees import check, check_sketches, rules, workload
from tests.support import build, chart, obj

pytestmark = pytest.mark.usefixtures("empty_folder")


@pytest.mark.parametrize(
    ("line", "told"),
    [
        ('KEY="hunter2"', "the quotes become part of the value of KEY"),
        ("KEY='hunter2' ", "quotes"),
        ("KEY=hunter2 ", "white space"),
        ("KEY=hunter2\t\r", "white space"),
        ("KEY= hunter2", "white space"),
        ("hunter2== ", "white space"),
        ("KEY=hunter2 # old", "comment"),
        ('KEY="hunter2" #old', "comment"),
        ("KEY=a\rOTHER=hunter2", "lone CR"),
        ("# a comment\rKEY=hunter2", "lone CR"),
        ("KEY=hunter2\r", None),
        ("KEY=a#b", None),
        ("KEY=see #12, in #fff", None),
        ('KEY="a" or "b"', None),
        ('KEY={"a": "b"}', None),
        ("KEY=", None),
        ('# KEY="a" ', None),
        ('# pykustomize: ignore[env-file-text]\nKEY="a"', None),
    ],
)
def test_a_line_of_an_env_file(line, told):
    tree = "secretGenerator: [{name: a, envs: [a.env]}]", {"a.env": f"FIRST=1\n{line}\n"}
    findings, warnings = check(*tree), build(*tree).warnings
    found = [(f.rule, f.file, f.line, told in f.message) for f in findings]
    assert found == ([("env-file-text", "a.env", 2, True)] if told else [])
    assert len(warnings) == len(findings) and "hunter2" not in repr((findings, warnings))


def test_a_comment_where_an_env_file_is_listed_counts_for_all_of_it():
    kustomization = "secretGenerator: [{name: a, envs: [a]}] # pykustomize: ignore[env-file-text]"
    assert check(kustomization, {"a": "A='a'\nB='b'"}) == []


@pytest.mark.parametrize(
    ("images", "told"),
    [
        ("{name: hub.example/web, newTag: b}", None),
        ("{name: hub.example/web, newTag: a}", None),
        ("{name: '.*/web', newTag: b}", None),
        ("{name: hub.example/web, newName: new}, {name: new, newTag: b}", None),
        ("{name: web, newTag: b}", "the nearest is hub.example/web"),
        ("{name: hub.example/web, newName: new}, {name: hub.example/web}", "no container's"),
    ],
)
def test_an_entry_of_images(images, told):
    files = {"a.yaml": workload("containers: [{name: a, image: 'hub.example/web:a'}]")}
    findings = check(f"resources: [a.yaml]\nimages: [{images}]", files)
    assert [(f.rule, told in f.message) for f in findings] == [("unused-image", True)] * bool(told)


def test_the_advice_for_an_image_in_a_custom_resource_works():
    kustomization = "resources: [a.yaml]\nimages: [{name: web, newTag: b}]"
    files = {"a.yaml": obj("Batch", "a", api="a.b/v1", rest="spec: {jobs: [{image: web}]}")}
    [finding] = check(kustomization, files)
    files["c.yaml"] = finding.advice.split("`")[1]
    assert check(f"{kustomization}\nconfigurations: [c.yaml]", files) == []


CRD = obj(
    "CustomResourceDefinition",
    "boxes.a.b",
    api="apiextensions.k8s.io/v1",
    rest="spec:\n  group: a.b\n  names:\n    kind: Box",
)


@pytest.mark.parametrize("kind", ["Box", "Other"])
@pytest.mark.parametrize(
    ("entry", "files"),
    [
        ("helmCharts: [{name: app}]", chart(f"{{{{ if .Values.crds }}}}\n{CRD}{{{{ end }}}}")),
        ("", {"crd.yaml": CRD}),
    ],
)
def test_a_crd_that_is_at_hand_but_not_in_the_build(entry, files, kind):
    tree = f"resources: [a.yaml]\n{entry}", files | {"a.yaml": obj(kind, "a", api="a.b/v1")}
    assert len(check(*tree, select=["missing-crd"])) == (kind == "Box")


def test_crds_that_come_from_beside_the_chart_are_not_missing():
    files, entry = chart("", **{"crds/a.yaml": CRD}), "helmCharts: [{name: app}]"
    assert check(entry, files) == []
    assert rules(check(entry, files, select=["missing-crd"])) == ["missing-crd"]
    assert check(f"{entry}\nresources: [charts/app/crds/a.yaml]", files, all=True) == []


SHARED = {
    "part/kustomization.yaml": "kind: Component\nimages: [{name: web, newTag: b}]\n"
    "patches: [{patch: '- {op: add, path: /spec/replicas, value: 2}', target: {kind: Deployment}}]",
    "a/kustomization.yaml": "components: [../part]",
    "b/kustomization.yaml": "components: [../part]\nresources: [a.yaml]",
    "b/a.yaml": workload("containers: [{name: a, image: web}]"),
}


def test_a_shared_setting_is_unused_only_if_no_root_uses_it():
    assert rules(check_sketches("a", files=SHARED)) == ["unused-image", "unused-patch"]
    assert check_sketches(files=SHARED, recursive=True) == []


def test_a_component_alone_has_no_unused_settings():
    assert check_sketches("part", files=SHARED) == []


def test_only_folders_that_are_named_and_apart_share_objects():
    files = {"base/kustomization.yaml": "resources: [a.yaml]", "base/a.yaml": obj("Pod", "a")}
    files |= {f"{name}/kustomization.yaml": "resources: [../base]" for name in "ab"}
    assert check_sketches("a", "base", files=files) == []
    assert check_sketches(files=files, recursive=True) == []
    [finding] = check_sketches("a", "b", "base", files=files)
    assert "each of a, b, so" in finding.message


def test_a_folder_and_a_child_whose_files_it_lists_share_nothing():
    files = {"kustomization.yaml": "resources: [child/a.yaml]", "child/a.yaml": obj("Pod", "a")}
    files["child/kustomization.yaml"] = "resources: [a.yaml]"
    assert check_sketches(".", "child", files=files) == []


def test_a_file_that_another_root_lists_is_not_unlisted():
    files = {
        "a/kustomization.yaml": "resources: []",
        "a/pod.yaml": obj("Pod", "a"),
        "b/kustomization.yaml": "resources: [../a/pod.yaml]",
    }
    options = {"files": files, "all": True, "load_restrictor": "LoadRestrictionsNone"}
    assert rules(check_sketches("a", **options)) == ["unlisted-file"]
    assert check_sketches("a", "b", **options) == []


def test_each_component_sees_the_images_that_earlier_ones_left():
    entries = ["name: a, newName: b", "name: b, newName: c", "name: c, newTag: v", "name: a"]
    head = "apiVersion: kustomize.config.k8s.io/v1alpha1\nkind: Component\n"
    files = {f"c{n}/kustomization.yaml": f"{head}images: [{{{e}}}]" for n, e in enumerate(entries)}
    files["a.yaml"] = workload("containers: [{name: a, image: a}]")
    [finding] = check("resources: [a.yaml]\ncomponents: [c0, c1, c2, c3]", files)
    assert (finding.rule, finding.file) == ("unused-image", "c3/kustomization.yaml")
