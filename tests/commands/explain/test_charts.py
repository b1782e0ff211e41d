"""The template lines and the values that `explain` gives for a chart."""

import pytest

import pykustomize
from tests.support import chart

TEMPLATE = """\
apiVersion: v1
kind: ConfigMap
metadata:
  name: app
data:
  image: {{ .Values.image.name }}:{{ .Values.image.tag }}
  conf: |
    fixed
    port={{ .Values.port }}
---
apiVersion: v1
kind: Secret
metadata:
  name: app
stringData:
  url: db://{{ .Values.auth.password }}@host
"""
VALUES = """\
image:
  name: app
  tag: v1
port: 80
spare: x
auth:
  password: default-word
db:
  size: 2
limits: {cpu: null}
"""
SUBCHART = """\
apiVersion: v1
kind: Secret
metadata:
  name: db
data:
  token: {{ .Values.global.token | b64enc }}
"""
KUSTOMIZATION = """\
namespace: prod
helmCharts:
- name: app
  releaseName: shop
  valuesFile: mine.yaml
  valuesInline:
    image:
      tag: v3
helmChartOverrides:
- releaseName: shop
  valuesInline:
    spare: null
"""
MINE = "image:\n  tag: v2\nauth:\n  password: my-word\nglobal:\n  token: my-token\n  zone: eu\n"
K, DEFAULTS, DB = "kustomization.yaml", "charts/app/values.yaml", "charts/app/charts/db"
TREE = (
    chart(TEMPLATE, values=VALUES)
    | chart(SUBCHART, DB, values="size: 1\nglobal:\n  zone: us\n  token: none\n")
    | {K: KUSTOMIZATION, "mine.yaml": MINE}
)


def explain(name, field=None, files=None, **options):
    tree = TREE | (files or {})
    return pykustomize.explain(".", name, field, files=tree, enable_helm=True, **options)


def value_steps(key, files=None):
    (history,) = explain("shop", key, files, values=True)
    return [(s.file, s.line, "REMOVED" if s.removed else s.value) for s in history.steps]


@pytest.mark.parametrize(
    ("field", "line", "values"),
    [
        ("data.image", 6, (("image.name", DEFAULTS, 2), ("image.tag", K, 8))),
        ("data.conf", 7, (("port", DEFAULTS, 4),)),
        ("kind", 2, ()),
    ],
)
def test_the_first_step_is_the_templates_line_with_its_values(field, line, values):
    ((_, _, (step,)),) = explain("ConfigMap/app", field)
    assert (*step[:3], step.values) == ("charts/app/templates/all.yaml", line, "template", values)


def test_a_namespace_that_is_filled_in_gives_the_field_that_chose_it():
    (history,) = explain("ConfigMap/app", "metadata.namespace")
    assert [step[:4] for step in history.steps] == [(K, 1, "release namespace", "prod")]


@pytest.mark.parametrize(
    ("key", "expected"),
    [
        ("image.tag", [(DEFAULTS, 3, "v1"), ("mine.yaml", 2, "v2"), (K, 8, "v3")]),
        ("spare", [(DEFAULTS, 5, "x"), (K, 12, "REMOVED")]),
        ("limits", [(DEFAULTS, 10, {})]),
        ("db.size", [(f"{DB}/values.yaml", 1, 1), (DEFAULTS, 9, 2)]),
        ("db.global.zone", [(f"{DB}/values.yaml", 3, "us"), ("mine.yaml", 7, "eu")]),
    ],
)
def test_each_layer_that_sets_a_value_is_a_step(key, expected):
    assert value_steps(key) == expected


def test_each_document_of_a_values_file_is_a_step():
    files = {DEFAULTS: f"{VALUES}---\nport: 81\n", "mine.yaml": f"{MINE}---\nport: 82\n"}
    files[K] = "helmCharts: [{name: app, releaseName: shop, valuesFile: mine.yaml}]"
    expected = [(DEFAULTS, 4, 80), (DEFAULTS, 12, 81), ("mine.yaml", 9, 82)]
    assert value_steps("port", files) == expected


def test_inline_values_that_lose_are_no_step():
    entry = "- {name: app, releaseName: shop, valuesMerge: merge, valuesInline: {port: 1}}"
    assert value_steps("port", {K: f"helmCharts:\n{entry}"}) == [(DEFAULTS, 4, 80)]


def test_an_imported_value_gives_the_subcharts_line():
    dependency = "- {name: db, version: 1.0.0, import-values: [{child: out, parent: in}]}"
    files = {
        "charts/app/Chart.yaml": f"{TREE['charts/app/Chart.yaml']}dependencies:\n{dependency}",
        f"{DB}/values.yaml": "out:\n  a: 1\n",
    }
    assert value_steps("in.a", files) == [(f"{DB}/values.yaml", 2, 1)]


def test_values_that_reach_a_secret_are_hidden():
    found = explain("shop", values=True)
    hidden = [each.field for each in found if each.value == "(hidden)"]
    assert hidden == ["auth.password", "db.global.token", "global.token"]
    assert [word for word in ("my-word", "default-word", "my-token") if word in repr(found)] == []
    assert explain("shop", "auth", values=True, show_secrets=True)[0].value == "my-word"


def test_a_value_is_hidden_if_it_may_reach_a_secret_unseen():
    line = "{{ range $word, $_ := dict .Values.auth.password 1 }}{{ sha256sum $word }}{{ end }}"
    template = TEMPLATE.replace("{{ .Values.auth.password }}", line)
    found = explain("shop", files={"charts/app/templates/all.yaml": template}, values=True)
    assert "my-word" not in repr(found)


def test_a_missing_release_gives_the_nearest():
    with pytest.raises(pykustomize.BuildError, match="no release shpo; the nearest are shop"):
        explain("shpo", values=True)
