"""What `check` finds in Applications and ApplicationSets."""

import pytest

from tests.commands.check.trees import check_sketches
from tests.gitops.argo.support import DESTINATION, application, application_set, own_source
from tests.support import chart, obj, write

CHART = chart(
    obj("ConfigMap", "{{ .Release.Name }}", rest="data: {v: {{ toJson .Values | quote }} }"), "app"
)
ROWS = {
    "list": {
        "elements": [
            {"name": "a", "clusterName": "x"},
            {"name": "b", "size": "s", "clusterName": "y"},
        ]
    }
}


def findings(cluster):
    write(CHART | {"cluster/all.yaml": cluster})
    return check_sketches("cluster", follow=True)


@pytest.mark.parametrize(("values", "rules"), [("a: 1", ["unused-value"]), ("# a: 1\n\n", [])])
def test_values_beside_a_values_object(values, rules):
    found = findings(application(helm={"values": values, "valuesObject": {"b": 1}}))
    assert [each.rule for each in found] == rules


@pytest.mark.parametrize(
    ("is_go", "annotation", "value", "left"),
    [
        (False, "{{ tier }}", "", "{{tier}}"),
        (False, "{{.name}}", "", "{{.name}}"),
        (False, "{{ .app.metadata.name }} {{ if .x }}{{end}}", "", None),
        (False, "", "{{size}}", "{{size}}"),
        (False, "", "{{cluster_name}}", "{{cluster_name}}"),
        (False, "", "{{values.tier}}", "{{values.tier}}"),
        (False, "", "{{pod}} {{ .name }} {{ .Values.a }} {{inputs.parameters.a}}", None),
        (True, "{{ .tier }}", "", "<no value>"),
        (True, "", '{{ printf "%s" .size }}', "%!s(<nil>)"),
        (True, '{{ .tier | default "a" }}{{ if .size }}a{{ end }}', "{{ `{{size}}` }}", None),
    ],
)
def test_a_parameter_that_nothing_sets(is_go, annotation, value, left):
    metadata = {"name": "{{.name}}" if is_go else "{{name}}", "annotations": {"a": annotation}}
    source = own_source(helm={"valuesObject": {"v": value}})
    template = {"metadata": metadata, "spec": {"destination": DESTINATION, "source": source}}
    found = findings(application_set(ROWS, template=template, goTemplate=is_go))
    expected = [("unset-variable", "cluster/all.yaml", 7, left)] if left else []
    assert [(f.rule, f.file, f.line, f.message.partition(" gets ")[2]) for f in found] == expected


@pytest.mark.parametrize(
    ("annotation", "patch", "named"),
    [
        ('{{ .name }}{{ .a | default "x" }}{{- .tier -}}', "", ".tier"),
        ('{{ printf "%s.b-%s" $.values.tier .zone }}', "", ".values.tier, .zone"),
        ("", "metadata: {labels: {a: '{{ .tier }}'}}", ".tier"),
        ('{{ index . "a-b" }}', "", "a parameter that is used here"),
    ],
)
def test_a_go_templates_parameter_is_named(annotation, patch, named):
    metadata = {"name": "{{.name}}", "annotations": {"a": annotation}}
    template = {"metadata": metadata, "spec": {"destination": DESTINATION, "source": own_source()}}
    (found,) = findings(
        application_set(ROWS, template=template, templatePatch=patch, goTemplate=True)
    )
    assert found.message.startswith(f"no generator sets {named}, so")
