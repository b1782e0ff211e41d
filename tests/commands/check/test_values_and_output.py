"""`altered-value`, `ineffective-null`, `float-text` and `unstable-output`."""

import pytest

from tests.commands.check.releases import chart_files, check_release
from tests.commands.check.trees import check


def printing(data, kind="ConfigMap"):
    head = f"apiVersion: v1\nkind: {kind}\nmetadata:\n  name: c\n"
    return {"templates/a.yaml": f"{head}{data}\n"}


PARENT = chart_files("db", {"values.yaml": "limits: {cpu: 1}"}) | {
    "values.yaml": "db: {limits: {cpu: null}}"
}


@pytest.mark.parametrize(
    ("values", "count"),
    [("{}", 1), ("db: {limits: {cpu: null}}", 0), ("db: {limits: {cpu: 2}}", 0)],
)
def test_a_parent_charts_null(values, count):
    findings = check_release(values, PARENT, "ineffective-null")
    assert [each.file for each in findings] == ["kustomization.yaml"] * count
    assert all("db.limits.cpu (charts/app/values.yaml:1)" in each.message for each in findings)


def test_a_subcharts_name_with_nothing_under_it():
    assert check_release("{}", PARENT | {"values.yaml": "db:"}, "ineffective-null") == []


def test_a_global_that_a_subchart_fills_in_again():
    defaults = {"values.yaml": "global: {zone: a}"}
    files = chart_files("db", defaults) | defaults
    [finding] = check_release("global: {zone: null}", files, "ineffective-null")
    assert (finding.file, finding.field) == ("values.yaml", "global.zone")
    assert "empty value" in finding.advice


def test_a_null_that_a_later_layer_overrules():
    entry = "valuesInline: {a: null}, additionalValuesFiles: [values.yaml]"
    assert check_release("a: 2", {"values.yaml": "a: 1"}, "ineffective-null", entry) == []


PRINTS_ALL = printing("data: {values: {{ toJson .Values | quote }}}")
POLICIES = pytest.mark.parametrize("policy", ["upstream", "consistent"])


def under(policy, rule, values, entry, defaults="", files=PRINTS_ALL):
    files = files | {"values.yaml": defaults}
    findings = check_release(values, files, rule, entry, helm_namespace_policy=policy)
    assert all(each.is_hint == (policy == "consistent") for each in findings)
    return sorted((each.file, each.line, each.field) for each in findings)


@POLICIES
@pytest.mark.parametrize(
    ("values", "mode", "expected"),
    [
        ("a: 1\nb: {c: no}", "override", [(2, "b.c")]),
        ("a:\n- 'no'\n- off", "merge", [(3, "a.1")]),
        ("a: 2026-01-01", "override", [(1, "a")]),
        ("a: &x {k: 1}\nb: *x", "override", [(2, "b")]),
        ("a: 1\n---\na: 2\nb: 2", "merge", [(3, "a"), (4, "b")]),
        ("a: no", "replace", []),
        ("other: no", "override", []),
        ("a: false\nb: 1.10\nc: 'no'\nd:\ne: [&x 1, *x]", "override", []),
    ],
)
def test_what_kustomize_alters(policy, values, mode, expected):
    entry = f"valuesInline: {{other: 1}}, valuesMerge: {mode}"
    assert under(policy, "altered-value", values, entry) == [("values.yaml", *e) for e in expected]


@pytest.mark.parametrize(("printed", "count"), [("a", 1), ("b", 0)])
def test_a_default_that_kustomize_alters_counts_if_it_shows(printed, count):
    files = printing(f"data: {{a: {{{{ toJson .Values.{printed} | quote }}}}}}")
    tree = chart_files("app", files | {"values.yaml": "a: no"})
    kustomization = "helmCharts: [{name: app, valuesInline: {b: 1}}]"
    found = check(kustomization, tree, select=["altered-value"], helm_namespace_policy="upstream")
    assert [each.file for each in found] == ["kustomization.yaml"] * count


@POLICIES
@pytest.mark.parametrize(
    ("values", "entry", "file"),
    [
        ("{}", "valuesInline: {a: null}", "kustomization.yaml"),
        ("a:", "valuesInline: {b: 1}", "values.yaml"),
        ("a: null", "valuesInline: {b: 1}, valuesMerge: merge", "values.yaml"),
    ],
)
def test_a_null_that_kustomize_drops(policy, values, entry, file):
    assert under(policy, "ineffective-null", values, entry, "a: 1") == [(file, 1, "a")]
    assert under(policy, "altered-value", values, entry, "a: 1") == []


def floats(data, values="\nid: 20260314", kind="ConfigMap"):
    findings = check_release(values, printing(data, kind), "float-text")
    assert not any("0260314" in str(finding) for finding in findings)
    return [(finding.file, finding.line) for finding in findings]


@pytest.mark.parametrize(
    "data",
    [
        "data: {a: {{ .Values.id | quote }}}",
        "data: {a: v1.{{ .Values.id }}}",
        'data: {a: {{ printf "%d" .Values.id | quote }}}',
        'data: {a: {{ tpl "{{ .Values.id }}" . | toString | quote }}}',
        "data:\n  a: |\n    one\n    max = {{ .Values.id }}",
        "data: {a: '{{ .Values.id }}', b: '{{ .Values.id }}'}",
        "binaryData: {a: {{ .Values.id | toString | b64enc }}}",
        "  annotations: {a: {{ .Values.id }}}",
    ],
)
def test_a_number_in_text(data):
    assert floats(data) == [("values.yaml", 2)]


@pytest.mark.parametrize(
    "data",
    [
        "spec: {a: {{ .Values.id }}}",
        "data: {a: {{ .Values.id | int64 | quote }}}",
        "data: {a: {{ toJson .Values.id | quote }}}",
        "data: {a: '2.0260314e+07'}",
        "data: {a: {{ .Values.text | quote }}}",
        "data: {a: {{ .Values.half | quote }}}",
    ],
)
def test_no_whole_number_in_text(data):
    assert floats(data, "{id: 20260314, text: '2.0260314e+07', half: 1000000.5}") == []


def test_of_two_equal_numbers_the_printed_one_is_found():
    data = "data:\n  a: {{ .Values.b | toString | b64enc }}"
    assert floats(data, "a: 20260314\nb: 20260314", "Secret") == [("values.yaml", 2)]


def test_a_computed_number_is_laid_to_the_release():
    assert floats("data: {a: {{ mulf 2000 1000 | quote }}}") == [("kustomization.yaml", 1)]


def test_a_global_is_found_where_it_is_written():
    files = chart_files("db", printing("data: {a: '{{ .Values.global.id }}'}"))
    [finding] = check_release("global: {id: 20260314}", files, "float-text")
    assert (finding.file, finding.field) == ("values.yaml", "global.id")


FOUND = '(lookup "v1" "Secret" "ns" "old")'


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ("{{ randAlphaNum 8 | sha256sum }}", "random text"),
        ("{{ randInt 0 2 }}", "random text"),
        ('{{ now | date "2006" }}', "the clock"),
        ("{{ with " + FOUND + ' }}{{ index .data "key" | b64dec }}{{ end }}', "`lookup`"),
        ('{{ dig "spec" "clusterIP" "none" ' + FOUND + " }}", "`lookup`"),
        ('{{ range (lookup "v1" "Node" "" "").items }}{{ .metadata.name }}{{ end }}', "`lookup`"),
    ],
)
def test_chance_reaches_the_output(value, cause):
    files = printing(f"data:\n  same: 0755\n  key: |\n    one\n    x{value}")
    [finding] = check_release("{}", files, "unstable-output")
    assert (finding.object, finding.field) == ("ConfigMap c", "data.key")
    assert f"templates/a.yaml:9 makes data.key depend on {cause}" in finding.message


def test_lookup_decides_whether_an_object_is_built():
    [template] = printing("").values()
    files = {"templates/a.yaml": "{{ if not " + FOUND + " }}" + template + "{{ end }}"}
    [finding] = check_release("{}", files, "unstable-output")
    assert "a.yaml:1 makes the whole object depend" in finding.message


def test_a_field_that_only_lookup_adds():
    files = printing("data:\n  a: b\n{{ with " + FOUND + " }}\n  kept: c\n{{ end }}")
    [finding] = check_release("{}", files, "unstable-output")
    assert "a.yaml:8 makes data.kept depend" in finding.message


def test_chance_that_is_only_asked():
    files = printing("data: {a: {{ .Values.a | default (randAlpha 4) }}}{{ $_ := " + FOUND + " }}")
    files["templates/NOTES.txt"] = "{{ now }}"
    assert check_release("a: b", files, "unstable-output") == []
