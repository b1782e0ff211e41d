"""A traced render says which line of a template, and which values, made each line of output."""

import pytest

from pykustomize import helm
from tests.helm.support import chart, dependency, in_memory, no_network

VALUES = {
    "name": "shop",
    "empty": "",
    "on": True,
    "off": False,
    "port": 80,
    "ports": [80, 443],
    "labels": {"tier": "web", "app": "x"},
    "extra": {"tier": "db", "zone": "{{ .Values.name }}"},
    "pod": {"args": [{"a": 1, "b": 2}], "script": "one\ntwo", "z": {}},
}
HELPERS = """\
{{- define "name" }}{{ .Values.name | trunc 63 }}{{ end }}
{{- define "labels" -}}
app: {{ include "name" . }}
{{/* a comment */ -}}
port: {{ .Values.port }}
{{- end }}
{{- define "json" }}{{ toJson . }}{{ end }}
"""


def traced(template, files=None, path="templates/NOTES.txt"):
    """Return the record of each line of a template's output. Notes need not be YAML."""
    files = (files or chart(values=VALUES)) | {"templates/_h": HELPERS, path: template}
    trace = {}
    helm.render(in_memory(files), [], helm.ReleaseOptions(), no_network, print, trace=trace)
    return trace[f"demo/{path}"]


def keys(lines):
    """Return each line's keys, with a `?` where there may be others."""
    return [
        " ".join([*(".".join(map(str, key)) for key in line.values), *"?" * (not line.complete)])
        for line in lines
    ]


@pytest.mark.parametrize(
    ("template", "expected"),
    [
        ("{{ .Values.name }}:{{ $.Values.port }}\n{{ .Release.Name }}", ["name port", ""]),
        ("{{ .Values.absent }}", [""]),
        ("{{ if .Values.on }}yes{{ end }}", [""]),
        ("{{ with .Values.labels }}{{ .tier }}{{ end }}", ["labels.tier"]),
        ("{{ $x := .Values.on }}{{ if 1 }}{{ $x := .Values.off }}{{ end }}{{ $x }}", ["on"]),
        ("{{ range .Values.ports }}{{ . }}\n{{ end }}", ["ports.0", "ports.1", ""]),
        ("{{ range $k, $_ := .Values.labels }}{{ $k }} {{ end }}", ["labels.app labels.tier"]),
        ("{{ .Values.empty | default .Values.name | quote }}", ["name"]),
        ('{{ .Values.empty | default "x" }}', [""]),
        ("{{ or .Values.off .Values.port }}", ["port"]),
        ("{{ coalesce .Values.empty .Values.name .Values.port }}", ["name"]),
        ("{{ ternary .Values.name .Values.port .Values.off }}", ["port"]),
        ('{{ required "needed" .Values.name | b64enc }}', ["name"]),
        ('{{ printf "%s:%v" .Values.name .Values.port }}', ["name port"]),
        ('{{ printf "%s\\nx\\n%v" .Values.name .Values.port }}', ["name", "", "port"]),
        ('{{ print .Values.name "\\n" .Values.port }}', ["name", "port"]),
        ('{{ cat .Values.name "\\n" .Values.port }}', ["?", "?"]),
        ('{{ index .Values "pod" "args" 0 "b" }}', ["pod.args.0.b"]),
        ('{{ dig "tier" "x" .Values.labels }} {{ last .Values.ports }}', ["labels.tier ports.1"]),
        ('{{ join "," .Values.ports }}', ["ports"]),
        ("{{ keys .Values.labels | first }}", ["labels.app"]),
        ("{{ append .Values.ports .Values.name | reverse | first }}", ["name"]),
        ("{{ list .Values.on (not 0) | reverse | first }}", ["?"]),
        ('{{ (dict "a" .Values.on "b" true).a }}', ["on"]),
        ('{{ $_ := set .Values "on" true }}{{ .Values.on }}', [""]),
        ('{{ $_ := set .Values.AsMap "a" .Values.off }}{{ (deepCopy $).Values.a }}', ["off"]),
        ('{{ (genSelfSignedCert "a" nil (list .Values.name) 1).Key | b64enc }}', ["name"]),
        ('{{ .Values.PathValue "name" }}', ["?"]),
        ('{{ (semver (print "1." .Values.port)).Minor }}', ["port"]),
        ('a:{{ include "labels" . | nindent 2 }}', ["", "name", "port"]),
        ('{{ template "json" .Values.labels }}', ["labels"]),
        ('{{ (include "json" (dict "a" .Values.port "b" .Values.on) | fromJson).b }}', ["on"]),
        ('{{ (include "labels" . | fromYaml).port }}', ["port"]),
        ('{{ (printf "{a: %v,\\n b: 1, c: %v}" 1 .Values.on | fromYaml).b }}', ["?"]),
        ('{{ printf "\\n\\n%v\\n%v\\n" .Values.on .Values.off | trim }}', ["on", "off"]),
        ("{{ tpl (toYaml .Values.extra) . }}", ["extra.tier", "extra.zone name"]),
        ('{{ omit .Values.labels "app" | toYaml }}', ["labels.tier"]),
        (
            "a:{{ toYaml .Values.pod | nindent 2 }}",
            ["", "pod.args", "pod.args.0.a", "pod.args.0.b", *["pod.script"] * 3, "pod.z"],
        ),
        (
            "{{ merge (dict) .Values.labels .Values.extra | toYaml }}",
            ["labels.app", "labels.tier", "extra.zone"],
        ),
        (
            "{{ mergeOverwrite (deepCopy .Values.labels) .Values.extra | toYaml }}",
            ["labels.app", "extra.tier", "extra.zone"],
        ),
    ],
)
def test_the_keys_that_each_line_printed(template, expected):
    assert keys(traced(template)) == expected


def test_a_line_has_the_place_of_its_first_character():
    template = """\
{{- /* two
lines */}}
{{- if true -}}

name: {{ include "name" . }}
{{- end }}
  {{- include "labels" . | nindent 2 }}
  {{- toYaml .Values.labels | nindent 2 }}
{{ tpl "a\\n{{ 1 }}" . }}"""
    places = [(line.file.rpartition("/")[2], line.line) for line in traced(template)]
    notes = [("NOTES.txt", line) for line in (8, 8, 9, 9)]
    assert places == [("NOTES.txt", 5), ("_h", 3), ("_h", 5), *notes]


def test_a_subcharts_keys_start_with_its_alias():
    files = chart(
        subcharts=[chart("db", values={"size": 1})], dependencies=[dependency("db", alias="cache")]
    )
    files["charts/db/templates/_db"] = '{{ define "size" }}{{ .Values.size }}{{ end }}'
    template = '{{ include "size" .Subcharts.cache }}\n{{ .Values.cache.size }}'
    assert keys(traced(template, files)) == ["cache.size", "cache.size"]


def test_tracing_changes_no_output_and_draws_nothing_twice():
    template = 'a: {{ randAlpha 5 }}\nb:{{ include "labels" . | nindent 2 }}'
    loaded = in_memory(chart(values=VALUES) | {"templates/_h": HELPERS, "templates/a": template})
    calls = []

    def text(trace):
        def chance(*arguments):
            calls.append(arguments)
            return "drawn"

        options = helm.ReleaseOptions()
        rendering = helm.render(loaded, [], options, no_network, print, chance=chance, trace=trace)
        return rendering.manifests[0].text

    assert text({}) == text(None) == text({}) == "a: drawn\nb:\n  app: shop\n  port: 80\n"
    assert len(calls) == 3
