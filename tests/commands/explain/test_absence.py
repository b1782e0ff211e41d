"""Why an object is not in the build."""

import pytest

import pykustomize
from tests.support import chart, obj

pytestmark = pytest.mark.usefixtures("empty_folder")

ENTRY = "helmCharts:\n- name: app\n  releaseName: shop\n  valuesInline:\n    {}\n"
SERVICE = obj("Service", "{{ .Release.Name }}-web")
HELPERS = f"""{{{{ define "service" }}}}\n{SERVICE}{{{{ end }}}}
{{{{ define "wanted" }}}}{{{{ if .Values.public }}}}yes{{{{ end }}}}{{{{ end }}}}"""


def reasons(files, name="Service/shop-web"):
    with pytest.raises(pykustomize.BuildError, match=f"there is no {name}") as caught:
        pykustomize.explain(".", name, files=files, enable_helm=True)
    return caught.value.message.split("\n")[1:]


@pytest.mark.parametrize(
    ("start", "body", "value", "said"),
    [
        ("if .Values.public", SERVICE, "public: false", "public is false"),
        ("if and .Values.own .Values.public", SERVICE, "public: false", "public is false"),
        ("if not .Values.own", SERVICE, "own: true", "own is true"),
        ('if eq .Values.mode "a"', SERVICE, "mode: hunter2", "mode is set"),
        ('if include "wanted" .', SERVICE, "public: false", "public is false"),
        ("if .Values.public", '{{ include "service" . }}', "public: false", "public is false"),
        ("if .Values.own", "{{ else }}\n" + SERVICE, "own: true", "own is true"),
        ("range .Values.ports", SERVICE, "ports: []", "ports is []"),
    ],
)
def test_a_template_that_is_off_gives_its_condition_and_the_value(start, body, value, said):
    other = "{{ if .Values.other }}\n" + obj("Service", "{{ .Release.Name }}-db") + "{{ end }}"
    files = chart(f"{{{{ {start} }}}}\n{body}{{{{ end }}}}\n{other}", values="own: true\nmode: a")
    files |= {"charts/app/templates/_h.tpl": HELPERS, "kustomization.yaml": ENTRY.format(value)}
    assert reasons(files) == [
        "The release shop prints no Service at charts/app/templates/all.yaml:1, "
        f"because of `{start}`: {said} at kustomization.yaml:5."
    ]


@pytest.mark.parametrize(
    ("switch", "value", "key"),
    [
        ("condition: web.on1", "web: {on1: false}", "web.on1"),
        ("tags: [front]", "tags: {front: false}", "tags.front"),
    ],
)
def test_a_subchart_that_is_off_gives_its_condition(switch, value, key):
    files = chart(obj("ConfigMap", "a")) | chart(SERVICE, "charts/app/charts/web")
    files["charts/app/Chart.yaml"] += f"dependencies: [{{name: web, version: 1.0.0, {switch}}}]"
    assert reasons(files | {"kustomization.yaml": ENTRY.format(value)}) == [
        f"The release shop leaves out the subchart web, because of its `{switch.split(':')[0]}` "
        f"in charts/app/Chart.yaml: {key} is false at kustomization.yaml:5."
    ]


def test_a_file_that_nothing_lists_is_named():
    files = {"kustomization.yaml": "namePrefix: shop-\nresources: [a.yaml]"}
    files |= {"a.yaml": obj("ConfigMap", "a"), "web.yaml": obj("Service", "web")}
    assert reasons(files) == [
        "web.yaml:2 has Service web, but kustomization.yaml does not list web.yaml."
    ]
    assert reasons(files, "Service/other") == []


def test_an_object_that_a_patch_deleted_has_a_warning_with_its_line():
    patch = "- patch: |\n    {apiVersion: v1, kind: Service, metadata: {name: a}, $patch: delete}"
    files = {"kustomization.yaml": f"resources: [a.yaml]\npatches:\n{patch}"}
    files["a.yaml"], warnings = obj("Service", "a"), []
    pykustomize.explain(".", "Service/a", files=files, on_warning=warnings.append)
    assert warnings == [
        "Service a is not in the build: it was removed by patch at kustomization.yaml:4"
    ]
