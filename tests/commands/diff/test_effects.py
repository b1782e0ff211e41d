"""The effects of changes with no known controller, and how they are shown."""

import json

import pytest

import pykustomize
from tests.commands.diff.support import (
    CLAIM,
    below,
    charted,
    claim,
    compare,
    config,
    effects,
    job,
    manifest,
    plain,
    workload,
)
from tests.support import write

pytestmark = pytest.mark.usefixtures("empty_folder")

CLASS = manifest("storage.k8s.io/v1", "StorageClass", "slow", provisioner="disk")
TILL_SCHEMA = {
    "type": "object",
    "properties": {
        "size": {"type": "integer", "x-kubernetes-validations": [{"rule": "self >= oldSelf"}]}
    },
}
TILL_CRD = manifest(
    "apiextensions.k8s.io/v1",
    "CustomResourceDefinition",
    "tills.shop.example",
    spec={
        "group": "shop.example",
        "scope": "Namespaced",
        "names": {"kind": "Till", "plural": "tills"},
        "versions": [
            {
                "name": "v1",
                "served": True,
                "storage": True,
                "schema": {"openAPIV3Schema": TILL_SCHEMA},
            }
        ],
    },
)


def till(size):
    return manifest("shop.example/v1", "Till", "a", size=size)


def database(replicas=2, **retention):
    template = {"metadata": {"name": "d"}, "spec": json.loads(claim()[4:])["spec"]}
    return workload(
        kind="StatefulSet",
        replicas=replicas,
        volumeClaimTemplates=[template],
        persistentVolumeClaimRetentionPolicy=retention,
    )


def only_effect(diff):
    (effect,) = (each for change in diff.changes for each in change.effects)
    return effect


@pytest.mark.parametrize(
    "old, new, expected",
    [
        (claim(), "", "deletes-data"),
        (manifest("v1", "Namespace", "shop"), "", "deletes-data"),
        (TILL_CRD, "", "deletes-data"),
        (manifest("postgresql.cnpg.io/v1", "Cluster", "db"), "", "deletes-data"),
        (manifest("other.example/v1", "Cluster", "db"), "", ""),
        (database(), "", ""),
        (database(whenDeleted="Delete"), "", "deletes-data"),
        (database(2, whenScaled="Delete"), database(1, whenScaled="Delete"), "deletes-data"),
        (database(2), database(1), ""),
        (claim(), claim(name="other", size="1Gi"), "deletes-data"),
        (claim(), claim("1Gi"), "refused"),
        (claim(), claim("2048Mi"), ""),
        (claim(), claim("3Gi"), ""),
        (claim() + CLASS, claim("3Gi") + CLASS, "refused"),
        (workload(), workload("web:2"), "restarts"),
        (workload(), workload(replicas=3), ""),
        (workload(), workload("web:2", replicas="many"), "refused"),
        (workload(replicas="many"), workload("web:2", replicas="many"), "restarts"),
        ("", workload(replicas="many"), "refused"),
        ("", workload(), ""),
        (workload(), workload(strategy={"type": "Recreate"}), ""),
        (job(1), job(2), "refused"),
        (*(job(n, {"argocd.argoproj.io/hook": "PreSync"}) for n in (1, 2)), "recreated"),
        (*(job(n, {"kustomize.toolkit.fluxcd.io/force": "Enabled"}) for n in (1, 2)), "recreated"),
        (TILL_CRD + till(2), TILL_CRD + till(1), "refused"),
        (TILL_CRD + till(2), TILL_CRD + till(3), ""),
        (till(2), till(1), ""),
    ],
)
def test_the_effect_of_a_change(old, new, expected):
    diff = compare(old + config(k="v"), new + config(k="v"))
    assert diff.changes
    assert {effect for _, effect in effects(diff)} == set(expected.split())


def test_a_refusal_names_the_field_the_line_and_the_way_out():
    effect = only_effect(compare(claim(), "\n\n" + claim("1Gi")))
    field = "spec.resources.requests.storage"
    assert effect[:5] == ("refused", field, f"{field} cannot shrink", "new/all.yaml", 4)
    assert "new name" in effect.advice


def test_a_restart_names_the_item_that_went_and_not_one_that_shifted():
    first, second = {"name": "A"}, {"name": "B"}
    effect = only_effect(compare(workload(env=[first, second]), workload(env=[second])))
    assert effect.field == "spec.template.spec.containers.[name=main].env.[name=A]"


def test_an_immutable_config_map_with_a_new_hash_is_a_new_object():
    entry = "configMapGenerator: [{name: c, literals: [k=%s], options: {immutable: true}}]"
    diff = compare(*({"kustomization.yaml": entry % value} for value in "ab"))
    assert (len(diff.changes), effects(diff)) == (1, set())


def test_crds_come_from_a_chart_that_leaves_them_out():
    old, new = (charted(till(size), **{"crds/till.yaml": TILL_CRD}) for size in (2, 1))
    assert effects(compare(old, new)) == {("Till a", "refused")}


def test_supplied_crds_and_classes_need_no_follow():
    write(below("a", plain(till(2) + claim())) | below("b", plain(till(1) + claim("3Gi"))))
    write({"live.yaml": TILL_CRD + CLASS})
    diff = pykustomize.diff("a", "b", supply=["live.yaml"])
    assert effects(diff) == {("Till a", "refused"), (CLAIM, "refused")}


def test_the_version_of_kubernetes_decides():
    sides = [workload(kind="StatefulSet", revisionHistoryLimit=n) for n in (1, 2)]
    assert only_effect(compare(*sides, kube_version="1.29")).effect == "refused"
    assert effects(compare(*sides, kube_version="1.34")) == set()


def test_ignoring_a_field_hides_a_restart_but_no_refusal():
    old, new = claim() + workload(), claim("1Gi") + workload("web:2")
    diff = compare(old, new, ignore_fields=["spec"], patch=True)
    assert (effects(diff), diff.changes[0].fields) == ({(CLAIM, "refused")}, ())
    assert "cannot shrink" in diff.to_text()
    assert diff.patch.startswith(f"# refused: {CLAIM}\n")


@pytest.mark.parametrize("ignored", [[], ["spec"]])
def test_a_secret_is_in_no_effect(ignored):
    secret = manifest("v1", "Secret", "s", stringData={"k": "hunter2-hunter2"})
    old, new = (
        secret + workload(env=[{"name": "hunter2-hunter2", "value": value}]) for value in ("a", 1)
    )
    diff = compare(old, new, ignore_fields=ignored)
    assert only_effect(diff).effect == "refused"
    assert "hunter2" not in repr(diff)


def moved_between_roots(command, old, new, *flags):
    stays = config(k="v")
    write(below("old/a", plain(stays + old)) | below("old/b", plain(stays)))
    write(below("new/a", plain(stays)) | below("new/b", plain(stays + new)))
    return command("diff", "-r", "old", "new", *flags)[1]


@pytest.mark.parametrize("jobs", [1, 2])
def test_a_move_between_roots_is_shown_once_with_what_differs(command, jobs):
    text = moved_between_roots(command, claim(), claim("3Gi"), "--jobs", jobs)
    assert text == (
        f"moved: {CLAIM} in new/b\n"
        "  moves from new/a to new/b\n"
        "1 object in 2 roots: 1 moved.\n\n"
        "new/b\n"
        f"  {CLAIM} (moved from new/a)\n"
        "    spec.resources.requests.storage  # new/b/all.yaml:10\n"
        "      - 2Gi\n"
        "      + 3Gi\n"
    )


def test_json_keeps_both_halves_of_a_move_and_judges_it_as_an_update(command):
    text = moved_between_roots(command, claim(), claim("1Gi"), "--format", "json")
    removed, added = json.loads(text)["changes"]
    assert [each["effect"] for each in removed["effects"]] == ["moved"]
    assert [each["effect"] for each in added["effects"]] == ["refused", "moved"]
    assert added["moved_from"]["fields"][0]["new"] == "1Gi"


def test_the_worst_leads_and_forty_restarts_are_said_once():
    old, new = ("".join(workload(tag, name=f"w{n}") for n in range(40)) for tag in "ab")
    text = compare(old + job(1) + claim(), new + job(2)).to_text()
    assert text.splitlines()[:6:2] == [
        f"deletes-data: {CLAIM}",
        "refused: Job shop/migrate",
        "restarts: Deployment shop/w0, Deployment shop/w1, Deployment shop/w10 and 37 more",
    ]
    assert text.count("restarts") == 1


def test_effects_stand_outside_the_folds_of_a_comment_that_is_cut():
    many = "".join(
        manifest("v1", "ConfigMap", f"c{n}", **{f"{n}{'k' * 900}": 1}) for n in range(99)
    )
    comment = compare(claim(), many).to_markdown()
    assert "Cut to fit" in comment
    assert len(comment.encode()) <= 65_000
    unfolded = comment.partition("<details>")[0]
    assert f"deletes-data: {CLAIM}" in unfolded
    assert "for 95 other reasons" in unfolded


@pytest.mark.parametrize(
    "fail_on, status",
    [("", 1), ("restarts", 1), ("refused", 0), ("refused restarts", 1), ("unread", 1), ("all", 2)],
)
def test_fail_on(command, fail_on, status):
    write(below("a", plain(workload())) | below("b", plain(workload("web:2"))))
    write({"b/forgotten.yaml": claim()})
    flags = [f"--fail-on={each}" for each in fail_on.split()]
    assert command("diff", "a", "b", *flags)[0] == status
