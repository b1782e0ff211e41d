"""`explain` on what Flux objects deploy."""

import pytest

import pykustomize
from tests.gitops.support import OWN_SOURCE, config_map, kustomization, secret
from tests.support import chart, obj, write

RELEASE = f"""\
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {{name: shop, namespace: flux-system}}
spec:
  chart:
    spec: {{chart: charts/app, sourceRef: {OWN_SOURCE}}}
  valuesFrom:
  - {{kind: ConfigMap, name: generated}}
  - {{kind: Secret, name: vault, valuesKey: word, targetPath: hidden}}
  values:
    own: 1
    patched: 1
    substituted: ${{zone}}
"""
APPS = """\
resources: [release.yaml]
patches:
- target: {kind: HelmRelease}
  patch: |
    - {op: replace, path: /spec/values/patched, value: 2}
configMapGenerator:
- name: generated
  namespace: flux-system
  files: [values.yaml]
  options: {disableNameSuffixHash: true}
"""
KEYS = ("own", "patched", "substituted", "generated", "hidden")
TEMPLATE = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: out}\ndata:\n" + "".join(
    f"  {key}: {{{{ quote .Values.{key} }}}}\n" for key in KEYS
)
SOURCES = [{"kind": "ConfigMap", "name": "vars"}, {"kind": "Secret", "name": "vault"}]
TREE = chart(TEMPLATE) | {
    "cluster/apps.yaml": kustomization("apps", postBuild={"substituteFrom": SOURCES}),
    "cluster/vars.yaml": config_map("vars", zone="eu"),
    "cluster/vault.yaml": secret("vault", word="hunter2"),
    "apps/kustomization.yaml": APPS.replace("[release.yaml]", "[release.yaml, plain.yaml]"),
    "apps/plain.yaml": config_map("plain", url="db://${word}@host", zone="in-${zone}"),
    "apps/release.yaml": RELEASE,
    "apps/values.yaml": "# note\ngenerated: 3\n",
}


def explain(*arguments, **options):
    return pykustomize.explain("cluster", *arguments, follow=True, files=TREE, **options)


@pytest.mark.parametrize(
    ("key", "file", "line"),
    [
        ("own", "apps/release.yaml", 11),
        ("patched", "apps/kustomization.yaml", 5),
        ("substituted", "cluster/vars.yaml", 7),
        ("generated", "apps/values.yaml", 2),
        ("hidden", "cluster/vault.yaml", 7),
    ],
)
def test_a_value_is_followed_back_through_the_object_that_holds_it(key, file, line):
    (history,) = explain("ConfigMap/out", f"data.{key}")
    assert history.steps[0].values == ((key, file, line),)


def test_a_substitution_gives_the_variables_line():
    (history,) = explain("ConfigMap/plain", "data.zone")
    assert history.steps[-1][:4] == ("cluster/vars.yaml", 7, "postBuild ${zone}", "in-eu")


@pytest.mark.parametrize(
    ("name", "field"),
    [("ConfigMap/out", "data.hidden"), ("ConfigMap/plain", "data.url"), ("shop", "hidden")],
)
def test_what_comes_from_a_secret_is_hidden(name, field):
    found = explain(name, values="/" not in name)
    assert [each.field for each in found if each.value == "(hidden)"] == [field]
    assert "hunter2" in repr(explain(name, values="/" not in name, show_secrets=True))


def test_a_secret_stays_hidden_through_the_settings_of_an_inner_kustomization():
    patch = '[{"op": "add", "path": "/data/url", "value": "db://${word}"}]'
    inner = kustomization(
        "inner",
        patches=[{"target": {"kind": "ConfigMap"}, "patch": patch}],
        commonMetadata={"annotations": {"word": "${word}", "zone": "${zone}"}},
    )
    files = TREE | {"apps/plain.yaml": inner, "inner/x.yaml": config_map("x", own="text")}
    found = pykustomize.explain("cluster", "ConfigMap/x", follow=True, files=files)
    hidden = [each.field for each in found if each.value == "(hidden)"]
    assert hidden == ["data.url", "metadata.annotations.word"]


def test_an_object_that_is_deployed_twice_is_explained_with_a_warning(empty_folder, command):
    write({"cluster/x.yaml": kustomization("a", "apps") + kustomization("b", "apps")})
    write({"apps/x.yaml": config_map("x")})
    status, _, errors = command("explain", "--follow", "cluster", "ConfigMap/x")
    assert status == 0
    assert "2 times; this is the first, from Kustomization flux-system/a" in errors


OVERLAY = """\
resources: [apps.yaml]
patches:
- target: {kind: Kustomization}
  patch: |
    - {op: replace, path: /spec/targetNamespace, value: prod}
    - {op: replace, path: /spec/images/0/newTag, value: new}
"""


@pytest.mark.parametrize(
    ("field", "line"), [("metadata.namespace", 5), ("spec.containers.0.image", 6)]
)
def test_a_setting_that_an_overlay_patched_has_the_line_of_the_patch(field, line):
    images = [{"name": "web", "newTag": "old"}]
    files = {
        "cluster/kustomization.yaml": OVERLAY,
        "cluster/apps.yaml": kustomization("apps", targetNamespace="dev", images=images),
        "apps/pod.yaml": obj("Pod", "p", rest="spec: {containers: [{name: c, image: web}]}"),
    }
    (history,) = pykustomize.explain("cluster", "Pod/p", field, follow=True, files=files)
    assert history.steps[-1][:2] == ("cluster/kustomization.yaml", line)
