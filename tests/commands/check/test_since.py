"""`check --base`."""

import os

import pytest

import pykustomize
from pykustomize.commands import building
from tests.commands.check.trees import rules
from tests.gitops.support import kustomization, release
from tests.support import chart, obj, write

K = "kustomization.yaml"
SERVICE = obj("Service", "db", "prod", rest="spec: {ports: [{port: 1}]}")
CRD = obj(
    "CustomResourceDefinition",
    "tills.shop.example",
    api="apiextensions.k8s.io/v1",
    rest="""spec:
  group: shop.example
  scope: Namespaced
  names: {kind: Till, plural: tills}
  versions:
  - name: v1
    served: true
    storage: true
    schema: {openAPIV3Schema: {type: object, properties: {size: {type: integer}}}}""",
)


def client(name):
    return obj("ConfigMap", name, "prod", rest="data: {host: db.test.svc}")


def root(folder, text, more=""):
    return {f"{folder}/{K}": f"resources: [a.yaml]\n{more}", f"{folder}/a.yaml": text}


def since(*targets, **keywords):
    return pykustomize.check(*targets, base="HEAD", **keywords)


@pytest.mark.parametrize(
    "change",
    [
        root("app", "# moved down\n" + obj("Secret", "s") + SERVICE + client("old")),
        root("app", SERVICE + client("renamed")),
        {
            f"app/{K}": "resources: [a.yaml, b.yaml]",
            "app/a.yaml": SERVICE,
            "app/b.yaml": client("old"),
        },
    ],
)
def test_an_old_finding_stays_old_however_it_moves(repository, change):
    repository.commit(root("app", SERVICE + client("old")))
    write(change)
    assert len(pykustomize.check("app")) == 1
    assert since("app") == []


def test_a_second_finding_of_the_same_sort_is_new(repository):
    repository.commit(root("app", SERVICE + client("old")))
    write(root("app", SERVICE + client("new") + client("old")))
    assert [finding.object for finding in since("app")] == ["ConfigMap prod/new"]


def test_an_entry_that_moved_down_its_list_is_not_new(repository):
    repository.commit(root("app", SERVICE, "images: [{name: old}]"))
    write(root("app", SERVICE, "images: [{name: new}, {name: old}]"))
    assert [finding.object for finding in since("app")] == ["image new"]


def test_a_new_finding_may_be_on_a_line_that_did_not_change(repository):
    in_test = SERVICE.replace("prod", "test")
    repository.commit(
        root("app", in_test)
        | {f"app/{K}": "resources: [a.yaml, b.yaml]", "app/b.yaml": client("c")}
    )
    write({"app/a.yaml": SERVICE})
    assert [finding.file for finding in since("app")] == ["app/b.yaml"]


def test_only_what_the_change_reaches_is_built(repository, monkeypatch):
    repository.commit(root("a", SERVICE) | root("b", "broken: ["))
    write(root("a", SERVICE + client("c")))
    built, build = set(), building.build
    monkeypatch.setattr(building, "build", lambda *given: built.add(given[1]) or build(*given))
    assert rules(since(recursive=True)) == ["wrong-namespace"]
    write(root("a", SERVICE, "images: [{name: web}]"))
    assert rules(since(recursive=True)) == ["unused-image"]
    assert built == {os.path.join(".", "a")}


def test_other_roots_have_their_say(repository):
    operation = "- {op: add, path: /spec/type, value: NodePort}"
    patch = f"patches: [{{target: {{kind: Service}}, patch: '{operation}'}}]"
    users = {f"one/{K}": "resources: [a.yaml]\ncomponents: [../shared]", "one/a.yaml": SERVICE}
    repository.commit(users | {f"shared/{K}": f"kind: Component\n{patch}"} | root("crds", CRD))
    write(root("two", obj("Secret", "s"), "components: [../shared]"))
    assert since(recursive=True) == []
    write(root("two", obj("Till", "t", api="shop.example/v1", rest="size: large")))
    assert rules(since(recursive=True)) == ["invalid-object"]
    repository.commit()
    write(
        {f"one/{K}": "resources: [a.yaml]"}
        | root("three", obj("Secret", "s"), "components: [../shared]")
    )
    assert rules(since(recursive=True)) == ["unused-patch"]


def test_a_root_that_failed_before_has_only_new_findings(repository):
    repository.commit(root("app", "broken: ["))
    write(root("app", SERVICE + client("c")))
    warnings = []
    assert rules(since("app", on_warning=warnings.append)) == ["wrong-namespace"]
    assert "so old findings may count as new" in warnings[0]


def test_a_failure_is_never_old(repository, command):
    repository.commit(root("app", "broken: ["))
    write(root("app", "still: ["))
    assert command("check", "--base", "HEAD", "app")[0] == 2


def test_a_followed_cluster(repository):
    files = chart(obj("ConfigMap", "{{ .Release.Name }}", rest="data: {a: '{{ .Values.a }}'}"))
    old = release("old", values={"typo": 1})
    repository.commit(files | {"cluster/all.yaml": kustomization("apps"), "apps/a.yaml": old})
    write({"apps/a.yaml": release("new", values={"typo": 1}) + old})
    found = since("cluster", follow=True, select=["unused-value"])
    assert [finding.object for finding in found] == ["release new"]


def test_a_charts_folder(repository):
    repository.commit(chart(SERVICE.replace("1}", "{{ .Values.port }} }"), values="port: 1"))
    assert pykustomize.check("charts/app") == []
    write({"charts/app/values.yaml": "port: 70000"})
    [finding] = since("charts/app")
    assert (finding.rule, finding.file) == ("invalid-object", "charts/app/values.yaml")
    assert pykustomize.explain("charts/app", finding.object, finding.field)[0].value == 70000


@pytest.mark.parametrize("name", ["old", "renamed"])
@pytest.mark.parametrize(
    ("target", "flags"), [("new", {}), ("new", {"follow": True}), (".", {"recursive": True})]
)
def test_a_root_that_moved_keeps_its_old_findings(repository, name, target, flags):
    repository.commit(root("app", SERVICE + client("old")))
    repository.git("mv", "app", "new")
    write(root("new", SERVICE + client(name)))
    assert since(target, **flags) == []
    write(root("new", SERVICE + client(name) + client("more")))
    assert len(since(target, **flags)) == 1


@pytest.mark.parametrize("other", ["resources: [../base]", "resources: []"])
def test_a_new_overlay_is_not_blamed_for_its_base(repository, other):
    repository.commit(root("base", SERVICE + client("old")) | {f"one/{K}": other})
    write({f"two/{K}": "resources: [../base]"})
    warnings = []
    assert since(recursive=True, on_warning=warnings.append) == []
    assert warnings[-1] == "left out 1 finding that the merge base has too"


def test_a_cluster_that_did_not_change_is_built_once(repository, monkeypatch):
    repository.commit(root("a", SERVICE + client("c")) | root("b", SERVICE + client("c")))
    write(root("a", SERVICE + client("c") + client("d")))
    built, build = [], building.build
    monkeypatch.setattr(building, "build", lambda *given: built.append(given[1]) or build(*given))
    assert [each.object for each in since("a", "b", follow=True)] == ["ConfigMap prod/d"]
    assert built == ["a", "b", "a"]


def test_a_changed_crd_is_held_against_a_root_that_did_not_change(repository):
    till = obj("Till", "t", api="shop.example/v1", rest="size: 1")
    repository.commit(root("crds", CRD) | root("shop", till))
    write(root("crds", CRD.replace("integer", "string")))
    assert [finding.file for finding in since(recursive=True)] == ["shop/a.yaml"]


def test_only_the_roots_that_may_hold_a_crd_are_searched_for_it(repository, monkeypatch):
    repository.commit(root("crds", CRD) | root("other", SERVICE) | root("app", SERVICE))
    built, build = set(), building.build
    monkeypatch.setattr(building, "build", lambda *given: built.add(given[1]) or build(*given))
    write(root("app", obj("Scale", "s", api="shop.example/v1")))
    assert since(recursive=True) == [] and set(map(os.path.basename, built)) == {"app"}
    write(root("app", obj("Till", "t", api="shop.example/v1", rest="size: large")))
    assert rules(since(recursive=True)) == ["invalid-object"]
    assert set(map(os.path.basename, built)) == {"app", "crds"}
