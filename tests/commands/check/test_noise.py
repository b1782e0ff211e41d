"""What looks like a mistake, but is meant."""

import json

import pytest

import pykustomize
from tests.commands.check.trees import check, patched, rules
from tests.gitops.support import kustomization
from tests.support import obj

pytestmark = pytest.mark.usefixtures("empty_folder")

EXTRA = obj("Secret", "extra")
PATCH = "patches: [{target: {kind: Secret, name: ex.*}, patch: '- {op: remove, path: /data}'}]"


@pytest.mark.parametrize(
    ("comment", "found"),
    [("# - more/b.yaml", []), ("# not ./more for now", []), ("# - b.yaml", ["unlisted-file"])],
)
def test_a_file_that_a_comment_names_is_not_unlisted(comment, found):
    files = {"a.yaml": obj("Secret", "a"), "more/b.yaml": EXTRA}
    assert rules(check(f"resources:\n- a.yaml\n{comment}", files, all=True)) == found


def test_a_file_that_another_cluster_lists_is_not_unlisted():
    files = {
        "one/all.yaml": kustomization("apps", "apps"),
        "two/all.yaml": kustomization("apps", "apps/two"),
        "apps/kustomization.yaml": "resources: [a.yaml]",
        "apps/two/kustomization.yaml": "resources: [../b.yaml]",
        "apps/a.yaml": obj("Secret", "a", "a"),
        "apps/b.yaml": obj("Secret", "b", "b"),
    }
    builder = pykustomize.Builder(files=files, follow=True)
    assert rules(builder.check("one", select=["unlisted-file"])) == ["unlisted-file"]
    assert builder.check("one", "two", select=["unlisted-file"]) == []


@pytest.mark.parametrize(
    ("comment", "files", "is_hint"),
    [
        ("# - b.yaml", {"b.yaml": EXTRA}, True),
        ("# - more", {"more/b.yaml": EXTRA}, True),
        ("", {"a.yaml": obj("Secret", "a") + EXTRA.replace("\n", "\n# ")}, True),
        ("# - b.yaml", {"b.yaml": obj("Secret", "other")}, False),
        ("- b.yaml", {"b.yaml": "# bootstrap writes this\n---\n"}, True),
    ],
)
def test_a_patch_whose_target_is_commented_out_is_a_hint(comment, files, is_hint):
    files = {"a.yaml": obj("Secret", "a")} | files
    text = f"resources:\n- a.yaml\n{comment}\n{PATCH}"
    assert [each.is_hint for each in check(text, files, select=["unused-patch"])] == [is_hint]
    assert rules(check(text, files)) == ([] if is_hint else ["unused-patch"])


@pytest.mark.parametrize(
    ("target", "more", "is_hint"),
    [
        ("annotationSelector: backup=on", "", True),
        ("labelSelector: backup=on", "kind: Component", True),
        ("labelSelector: backup=on", "", False),
        ("name: extra, annotationSelector: backup=on", "", False),
        ("name: gone", "", True),
    ],
)
def test_a_patch_that_nothing_opts_in_to_or_whose_target_is_deleted(target, more, is_hint):
    deletion = json.dumps(obj("Secret", "gone", rest="$patch: delete"))
    patch = json.dumps("- {op: remove, path: /data}")
    patches = f"patches:\n- patch: {deletion}\n- {{target: {{{target}}}, patch: {patch}}}"
    files = {
        "part/kustomization.yaml": f"{more}\nresources: [a.yaml]\n{patches}",
        "part/a.yaml": EXTRA + obj("Secret", "gone"),
    }
    text = "components: [part]" if more else "resources: [part]"
    assert [each.is_hint for each in check(text, files, select=["unused-patch"])] == [is_hint]


def test_a_line_that_goes_into_many_objects_gives_one_finding():
    files = {"a.yaml": obj("Secret", "a") + obj("Secret", "b")}
    text = "resources: [a.yaml]\nlabels: [{pairs: {team: a b}}]"
    [finding] = pykustomize.check(files=files | {"kustomization.yaml": text})
    assert finding.line == 2 and finding.message.endswith("(and likewise for 1 other)")


def test_a_variable_in_the_crd_of_an_older_flux_is_a_hint():
    name, api = "kustomizations.kustomize.toolkit.fluxcd.io", "apiextensions.k8s.io/v1"
    files = {
        "cluster/a.yaml": kustomization("apps", postBuild={"substitute": {"A": "a"}}),
        "apps/a.yaml": obj("CustomResourceDefinition", name, api=api, rest="spec: {a: '${var}'}"),
    }
    found = pykustomize.check("cluster", files=files, follow=True, select=["unset-variable"])
    assert [each.is_hint for each in found] == [True]


@pytest.mark.parametrize(
    ("field", "name", "is_hint"),
    [("pipelines", "new", True), ("pipelines", "old", False), ("env", "new", False)],
)
def test_a_list_that_is_given_anew_is_a_hint(field, name, is_hint):
    def forwarder(items):
        return obj("Forwarder", "f", api="a.b/v1", rest=f"spec: {{{field}: [{items}]}}")

    old, patch = "{name: old, to: a}, {name: other, to: a}", f"{{name: {name}, to: b}}"
    findings = patched(forwarder(old), forwarder(patch), select=["lost-fields"])
    assert [each.is_hint for each in findings] == [is_hint]
