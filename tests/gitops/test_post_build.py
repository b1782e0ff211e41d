"""Variables and SOPS, beyond what the golden trees show."""

import base64
import random
import re

import pytest

import pykustomize
from pykustomize.errors import InputError
from pykustomize.gitops.flux.envsubst import substitute
from tests.gitops.support import config_map, encrypted, follow, kustomization, named, names, secret
from tests.support import obj, write

VARIABLES = {"A": "ab/cd.ef.gh", "E": "", "N": "2", "U": "éa"}
FROM_SECRET = {"substituteFrom": [{"kind": "Secret", "name": "s"}]}


def expand(text):
    return substitute(text, lambda name, has_default: VARIABLES.get(name, ""), lambda size: None)


def follow_text(text, post_build, cluster="", files=None, **options):
    tree = {"app/x.yaml": config_map("shown", text=text)} | (files or {})
    result = follow(kustomization("app", postBuild=post_build) + cluster, tree, **options)
    return named(result, "shown")["data"]["text"], result.warnings


# The answers are those of `flux envsubst`.
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("$$$$ $ ${E}$", "$$ $ $"),
        ("${#U} ${U^} ${U:2}", "3 Éa a"),
        ("${A: 1} ${A::1}x", None),
        ("${A:${E}-2}", None),
        ("${A:1:${N}} ${A:x} ${A:1::2}", "b/ ab/cd.ef.gh b/"),
        ("${A/#ab/} ${A/ab/} ${A//./}", "ab/cd.ef.gh /cd.ef.gh ab/cdefgh"),
        ("${A#[a-c]} ${A%[g-h]} ${A#?*/}", "b/cd.ef.gh ab/cd.ef.gh cd.ef.gh"),
        ("${X:=a$$b} ${X:=}${X:=$${N}}", "a$$b $2"),
        ("${A/b/$$} ${A,^}", "a$/cd.ef.gh ab/cd.ef.gh"),
        *(
            (text, None)
            for text in ("${}", "${a.b}", "${A[@]}", "${A-d}", "${A", "${A/b}", "${A#}")
        ),
    ],
)
def test_an_expression(text, expected):
    if expected is None:
        with pytest.raises(InputError, match="is not an expression"):
            expand(text)
    else:
        assert expand(text) == expected


def test_any_text_is_substituted_or_refused_and_escaping_keeps_it():
    chance = random.Random(17)
    pieces = ["${", "${A", "}", "}", *"$AN:=-#%/\\*[]^,1"]
    for _ in range(3000):
        text = "".join(chance.choices(pieces, k=chance.randrange(9)))
        assert expand(text.replace("$", "$$")) == text
        try:
            expand(text)
        except InputError:
            assert "${" in text


def test_a_missing_source_gives_placeholders_and_says_what_to_supply():
    text, (unset, defaulted) = follow_text("${HOST%%_*} ${PORT:=80}", FROM_SECRET)
    assert text == "PLACEHOLDER_HOST 80"
    assert unset.startswith("${HOST} is a placeholder, for lack of the Secret flux-system/s")
    assert "defaults" in defaulted


@pytest.mark.parametrize("cluster", ["", encrypted("s", HOST="x")])
@pytest.mark.parametrize("option", [{"supply": ["s.yaml"]}, {"substitute": {"HOST": "h"}}])
def test_the_caller_can_give_what_is_missing_or_encrypted(cluster, option):
    files = {"s.yaml": secret("s", HOST="h")}
    assert follow_text("${HOST}", FROM_SECRET, cluster, files, **option) == ("h", [])


def test_a_secret_that_an_operator_will_make_is_not_taken_for_absent():
    optional = {"substituteFrom": [{"kind": "Secret", "name": "s", "optional": True}]}
    maker = obj("ExternalSecret", "s", "flux-system", "external-secrets.io/v1")
    assert follow_text("${HOST}", optional) == ("${HOST}", [])
    assert follow_text("${HOST}", optional, maker)[0] == "PLACEHOLDER_HOST"


def test_an_unset_variable_is_empty_with_a_warning():
    text, (warning,) = follow_text("a${TYPO}", {"substitute": {"B": "b"}})
    assert text == "a"
    assert warning.startswith("app/x.yaml:7: ${TYPO} is not set")


def test_variables_may_come_from_the_kustomizations_own_output():
    files = {"app/s.yaml": secret("s", HOST="own")}
    assert follow_text("${HOST}", FROM_SECRET, files=files) == ("own", [])


def test_variables_that_never_settle_meet_the_limit():
    with pytest.raises(pykustomize.LimitError, match="depends on its own output"):
        follow_text("", FROM_SECRET, files={"app/s.yaml": secret("s", HOST="x${HOST}")})


@pytest.mark.parametrize(
    ("text", "data", "message"),
    [
        ("${A}", {"A": "hunter2: x: y"}, "postBuild fails on ConfigMap flux-system/shown: invalid"),
        ("${A[@]}", {"A": "hunter2"}, r"write \$\$\{ for a plain"),
        ("", {"a-b": "hunter2"}, "a-b is no name for a variable"),
    ],
)
def test_a_failure_shows_no_secret(text, data, message):
    with pytest.raises(InputError, match=message) as raised:
        follow_text(text, FROM_SECRET, secret("s", **data))
    assert "hunter2" not in str(raised.value)


def test_a_placeholder_changes_with_the_ciphertext():
    texts = [follow_text("${A}", FROM_SECRET, encrypted("s", A=text))[0] for text in "xxy"]
    assert re.fullmatch(r"PLACEHOLDER_A_\w{6}", texts[0])
    assert texts[0] == texts[1] != texts[2]


def test_an_encrypted_secret_is_printed_with_placeholders_or_as_supplied():
    files = {"app/s.yaml": encrypted("s", field="data", key="x"), "s.yaml": secret("s", key="k")}
    result = follow(kustomization("app", decryption={"provider": "sops"}), files)
    assert base64.b64decode(named(result, "s")["data"]["key"]).startswith(b"PLACEHOLDER_key_")
    assert "sops" not in named(result, "s")
    assert ["encrypted with SOPS" in warning for warning in result.warnings] == [True]
    result = follow(kustomization("app", decryption={"provider": "sops"}), files, supply=["s.yaml"])
    assert (named(result, "s")["stringData"], result.warnings) == ({"key": "k"}, [])


def test_no_message_quotes_what_a_secret_put_into_a_field():
    sources = {"substituteFrom": [{"kind": "Secret", "name": "vault"}]}
    cluster = kustomization("apps", postBuild=sources) + secret("vault", TOKEN="correct-horse")
    files = {"apps/inner.yaml": kustomization("inner", "${TOKEN}")}
    (failure,) = follow(cluster, files, keep_going=True).failures
    assert "(hidden) does not exist" in str(failure)
    assert "horse" not in repr(failure)


def test_two_forms_of_one_followed_object_are_warned_of():
    files = {"apps/x.yaml": kustomization("inner", "${TO}"), "a/x.yaml": config_map("web")}
    cluster = "".join(
        kustomization(to, "apps", postBuild={"substitute": {"TO": to}}) for to in "ab"
    )
    (warning,) = follow(cluster, files).warnings
    assert "flux-system/b deploys another form of Kustomization flux-system/inner" in warning


def test_without_decryption_flux_refuses_an_encrypted_secret():
    with pytest.raises(pykustomize.ResourceError, match="without `decryption"):
        follow(kustomization("app"), {"app/s.yaml": encrypted("s", key="x")})
    other_kind = encrypted("s", key="x").replace("Secret", "Vault")
    result = follow(kustomization("app"), {"app/s.yaml": other_kind})
    assert named(result, "s")["stringData"]["key"].startswith("ENC[")
    assert "has no `decryption`" in str(result.warnings)


@pytest.mark.parametrize(
    ("marks", "is_applied"),
    [
        ("annotations: {kustomize.toolkit.fluxcd.io/ssa: Ignore}", False),
        ("labels: {kustomize.toolkit.fluxcd.io/ssa: ignore}", False),
        ("annotations: {kustomize.toolkit.fluxcd.io/reconcile: disabled}", False),
        ("annotations: {kustomize.toolkit.fluxcd.io/ssa: IfNotPresent}", True),
    ],
)
def test_an_object_can_be_marked_not_to_be_applied(marks, is_applied):
    result = follow(kustomization("app"), {"app/x.yaml": obj("Pod", "p", rest=f"  {marks}")})
    assert ("p" in names(result)) is is_applied


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ({"newTag": "2"}, "own:2"),
        ({"newName": "given"}, "given:1"),
        ({"digest": "sha256:0"}, "own@sha256:0"),
    ],
)
def test_an_image_merges_with_the_entry_of_its_name(given, expected):
    files = {
        "app/kustomization.yaml": "resources: [x.yaml]\n"
        "images: [{name: web, newName: own, newTag: '1'}]",
        "app/x.yaml": obj("Pod", "p", rest="spec: {containers: [{image: web}]}"),
    }
    result = follow(kustomization("app", images=[{"name": "web"} | given]), files)
    assert named(result, "p")["spec"]["containers"] == [{"image": expected}]


def test_like_warnings_are_joined_across_objects_and_roots():
    files = {}
    for name in "ab":
        files[f"{name}/all.yaml"] = kustomization(
            name, f"apps/{name}", decryption={"provider": "sops"}, postBuild=FROM_SECRET
        )
        files[f"apps/{name}/x.yaml"] = encrypted(name, k="x") + config_map(name, v=f"${{{name}}}")
    files["both/kustomization.yaml"] = "resources: [../a/all.yaml, ../b/all.yaml]"
    write(files)
    options = {"follow": True, "load_restrictor": "LoadRestrictionsNone"}
    across_roots = []
    pykustomize.check("a", "b", on_warning=across_roots.append, **options)
    for warnings in (pykustomize.build("both", **options).warnings, across_roots):
        assert [each.partition(" are ")[0] for each in warnings] == [
            "${a}, ${b}",
            "Secret flux-system/a, Secret flux-system/b",
        ]


@pytest.mark.parametrize(
    ("text", "sources", "lines"),
    [
        ("${UNSET}", [], [9]),
        ("${UNSET} # pykustomize: ignore[unset-variable]", [], []),
        ("${SET} $${UNSET} ${UNSET:=d}", [], []),
        ("${UNSET}", [{"kind": "Secret", "name": "s"}], []),
        ("${UNSET}", [{"kind": "Secret", "name": "s", "optional": True}], []),
    ],
)
def test_a_variable_that_nothing_can_set_is_a_finding(text, sources, lines):
    post_build = {"substitute": {"SET": "a"}, "substituteFrom": sources}
    user = obj("ConfigMap", "c", "a", rest=f"data:\n  a: $${{UNSET}}\n  b: x{text}")
    write({"cluster/all.yaml": kustomization("apps", postBuild=post_build), "apps/x.yaml": user})
    found = pykustomize.check("cluster", follow=True, select=["unset-variable"])
    expected = [("unset-variable", "data.b", "apps/x.yaml", line) for line in lines]
    assert [(each.rule, each.field, each.file, each.line) for each in found] == expected
