"""Each way to read a value stands under a feature that is off, so no render can vouch for it."""

import json

import pytest

from tests.commands.check.releases import chart_files, check_release
from tests.commands.check.trees import check, check_sketches
from tests.gitops.support import release
from tests.support import obj

HELPERS = """
{{- define "port" }}{{ .of.port }}{{ end }}
{{- define "as-yaml" }}{{ toYaml . }}{{ end }}
{{- define "get.web" }}{{ .Values.web.port }}{{ end }}
{{- define "by-path" }}
  {{- $found := .context.Values }}
  {{- range splitList "." .path }}{{ $found = index $found . }}{{ end }}
  {{- $found }}
{{- end }}
{{- define "forever" }}{{ include "forever" (dict "inner" .) }}{{ end }}
"""


def unused(template, values, files=None):
    files = {"templates/a.yaml": "{{ if .Values.on }}" + template + "{{ end }}"} | (files or {})
    findings = check_release(values, files | {"templates/_helpers.tpl": HELPERS}, "unused-value")
    return [finding.field for finding in findings]


@pytest.mark.parametrize(
    "template",
    [
        "{{ .Values.web.port }}",
        "{{ (.Values.web).port }}",
        "{{ with .Values.web }}{{ .port }}{{ end }}",
        "{{ with .Values.none }}{{ else with .Values.web }}{{ .port }}{{ end }}",
        "{{ with .Values.web }}{{ else }}{{ .Values.web.port }}{{ end }}",
        "{{ $web := .Values.web }}{{ range until 2 }}{{ $web.port }}{{ end }}",
        "{{ $x := dict }}{{ if 1 }}{{ $x = $.Values.web }}{{ end }}{{ $x.port }}",
        "{{ $x := .Values.web }}{{ if 1 }}{{ $x := 1 }}{{ end }}{{ $x.port }}",
        "{{ range $name, $each := .Values }}{{ $each.port }}{{ end }}",
        '{{ range list "web" "db" }}{{ (index $.Values .).port }}{{ end }}',
        '{{ index .Values (printf "%seb" "w") "port" }}',
        '{{ get .Values.web "port" }}',
        '{{ hasKey .Values.web "port" }}',
        '{{ dig "web" "port" 80 .Values.AsMap }}',
        '{{ .Values.PathValue "web.port" }}',
        '{{ pluck "port" .Values.web | first }}',
        '{{ toYaml (pick .Values.web "port") }}',
        "{{ (.Values.web | default dict).port }}",
        "{{ (merge (dict) .Values.web).port }}",
        "{{ $x := dict }}{{ $_ := mergeOverwrite $x (deepCopy .Values.web) }}{{ $x.port }}",
        '{{ $_ := set .Values "site" .Values.web }}{{ .Values.site.port }}',
        '{{ include "port" (dict "of" .Values.web) }}',
        '{{ template "port" (dict "of" .Values.web) }}',
        '{{ (include "as-yaml" .Values.web | fromYaml).port }}',
        '{{ include (printf "get.%s" .Values.which) . }}',
        '{{ include "by-path" (dict "path" "web.port" "context" $) }}',
        '{{ include "forever" . }}{{ .Values.web.port }}',
        '{{ tpl "{{ .port }}" .Values.web }}',
        "{{ tpl .Values.text . }}",
        '{{ tpl (cat "a" .Values.text) . }}',
        '{{ tpl (.Files.Get "conf") . }}',
        '{{ range .Files.Glob "*" }}{{ $.Values.web.port }}{{ end }}',
        "{{ if kindIs `map` .Values.web }}{{ and .Values.web .Values.web.port }}{{ end }}",
    ],
)
def test_only_the_misspelt_key_is_found(template):
    files = {"conf": "{{ .Values.web.port }}", "values.yaml": "text: '{{ .Values.web.port }}'"}
    assert unused(template, "web: {port: 1, prot: 1}", files) == ["web.prot"]


@pytest.mark.parametrize(
    "template",
    [
        "{{ toYaml .Values.web | nindent 2 }}",
        "{{ toJson .Values | sha256sum }}",
        '{{ include "as-yaml" .Values.web }}',
        '{{ toYaml (omit .Values.web "port") }}',
        "{{ range $key, $value := .Values.web }}{{ $key }}{{ $value }}{{ end }}",
        "{{ index .Values.web .Values.which }}",
    ],
)
def test_a_mapping_that_is_used_whole(template):
    assert unused(template, "web: {any: {thing: 1}}") == []


def test_only_the_topmost_key_is_found_and_also_in_lists():
    template = "{{ range .Values.hosts }}{{ .name }}{{ end }}"
    values = "hosts: [{name: a}, {nmae: b}]\nold: {a: 1, b: {c: 1}}"
    assert unused(template, values) == ["hosts.1.nmae", "old"]


def test_a_key_that_changes_the_output_is_never_found():
    template = (
        "{{ end }}{kind: A, metadata: {name: n{{ len .Values.web }}{{ randAlpha 9 }}}}{{ if 0 }}"
    )
    assert unused(template, "web: {counted: 1}\ndead: 1") == ["dead"]


def test_a_default_that_nothing_reads_is_found_once_it_is_changed():
    files = {"values.yaml": "{kept: 1, changed: 1}"}
    assert unused("", "{kept: 1, changed: 2}", files) == ["changed"]


def test_a_key_that_the_schema_requires():
    files = {"values.schema.json": '{"required": ["age"]}'}
    assert unused("", "{age: 1, dead: 1}", files) == ["dead"]


def test_a_schema_with_a_remote_part(monkeypatch):
    monkeypatch.setattr("pykustomize.sources.workspace.Workspace.fetch", lambda *_: b"{}")
    files = {"values.schema.json": '{"$ref": "https://schemas.test/app.json"}'}
    assert unused("", "dead: 1", files) == ["dead"]


def test_keys_that_serve_aliases():
    template = "{{ .Values.web.port }}{{ .Values.db.size }}"
    values = "x-base: &base\n  port: 1\nweb: *base\ndb: *base\ndead: 1"
    assert unused(template, values) == ["dead"]


def test_subcharts():
    dependency = (
        "dependencies: [{name: db, version: 1.0.0, alias: store, condition: store.on, tags: [back],"
        " import-values: [shared]}]"
    )
    files = chart_files("db", {"templates/a.yaml": "{{ .Values.size }}{{ .Values.global.zone }}"})
    files["Chart.yaml"] = f"apiVersion: v2\nname: app\nversion: 1.0.0\n{dependency}"
    values = """
store: {"on": false, size: 1, sise: 1, exports: {shared: {a: 1}}}
db: {size: 1}
global: {zone: a, zome: a}
tags: {back: true, front: true}"""
    assert unused("", values, files) == ["store.sise", "db", "global.zome", "tags.front"]


def test_a_chart_that_cannot_be_followed_is_named():
    dependency = "dependencies: [{name: db, version: 1.0.0, condition: db.enabled}]"
    files = chart_files("db", {"templates/a.yaml": "{{ if }}"})
    files["Chart.yaml"] = f"apiVersion: v2\nname: app\nversion: 1.0.0\n{dependency}"
    values, warnings = "db: {enabled: false}\nsise: 1", []
    assert check_release(values, files, "unused-value", on_warning=warnings.append) == []
    assert ["the values of app are not checked" in each for each in warnings] == [True]


@pytest.mark.parametrize(
    ("values", "ending"),
    [
        ("web: {Port: 1}", "never reads web.Port; the nearest key is web.port"),
        ("port: 1", "never reads port; the nearest key is web.port"),
        ("zzz: 1", "never reads zzz"),
    ],
)
def test_the_nearest_key(values, ending):
    files = {"templates/a.yaml": "# {{ .Values.web.port }}", "values.yaml": "web: {port: 2}"}
    [finding] = check_release(f"\n{values}", files, "unused-value")
    assert (finding.file, finding.line) == ("values.yaml", 2)
    assert finding.message.endswith(ending)


def test_a_key_that_swallowed_its_value_is_not_shown():
    [finding] = check_release("{password:hunter2}", {}, "unused-value")
    assert "hunter2" not in str(finding)


def test_a_file_that_releases_share():
    files = {"v.yaml": "{one: 1, two: 1, none: 1}"}
    for name in ("one", "two"):
        files |= chart_files(name, {"templates/a.yaml": f"# {{{{ .Values.{name} }}}}"})
    entries = "helmCharts: [{name: one, valuesFile: v.yaml}, {name: two, valuesFile: v.yaml}]"
    assert [finding.field for finding in check(entries, files)] == ["none"]


@pytest.mark.parametrize("order", [("reads", "plain"), ("plain", "reads")])
def test_a_template_in_the_values_counts_for_its_own_release_only(order):
    template = "{{ if .Values.on }}{{ tpl .Values.text . }}{{ end }}"
    files = chart_files("app", {"templates/a.yaml": template}) | {
        "reads.yaml": "{text: '{{ .Release.Name }}-{{ .Values.port }}', port: 1}",
        "plain.yaml": "{text: '{{ .Release.Name }}', port: 1}",
    }
    entries = [{"name": "app", "releaseName": n, "valuesFile": f"{n}.yaml"} for n in order]
    findings = check(json.dumps({"helmCharts": entries}), files)
    assert [(finding.object, finding.field) for finding in findings] == [("release plain", "port")]


def test_an_override():
    files = chart_files("app", {})
    text = "helmCharts: [{name: app}]\nhelmChartOverrides:\n- name: app\n  valuesInline: {dead: 1}"
    [finding] = check(text, files)
    assert (finding.rule, finding.line) == ("unused-value", 4)


def followed(cluster):
    template = obj("ConfigMap", "c", rest="data: {a: '{{ .Values.id }}'}")
    files = chart_files("app", {"templates/a.yaml": template}) | {"cluster/all.yaml": cluster}
    lines = cluster.split("\n")
    findings = check_sketches("cluster", follow=True, files=files)
    return [(finding.rule, lines[finding.line - 1].strip()) for finding in findings]


@pytest.mark.usefixtures("empty_folder")
def test_a_helm_release():
    text = "data:\n  values.yaml: |\n    id: 20260314\n    dead: 1"
    cluster = obj("ConfigMap", "v", "apps", rest=text)
    cluster += release(valuesFrom=[{"kind": "ConfigMap", "name": "v"}])
    assert followed(cluster) == [("float-text", "id: 20260314"), ("unused-value", "dead: 1")]


def test_an_application(empty_folder):
    spec = f"""spec:
  destination: {{name: in-cluster, namespace: apps}}
  source:
    repoURL: {json.dumps(str(empty_folder))}
    path: charts/app
    helm:
      values: |
        id: 20260314
        dead: 1
      parameters:
      - {{name: gone, value: a}}"""
    assert followed(obj("Application", "web", "argocd", "argoproj.io/v1alpha1", spec)) == [
        ("float-text", "id: 20260314"),
        ("unused-value", "dead: 1"),
        ("unused-value", "- {name: gone, value: a}"),
    ]
