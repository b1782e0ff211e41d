"""`.Release`, `.Chart`, `.Capabilities`, `.Files`, `.Template` and `.Subcharts`."""

import pytest

from pykustomize.errors import ChartError, InputError
from tests.helm.support import chart, dependency, evaluate, output, render

FILES = {
    "conf/a.txt": "one\ntwo\n",
    "conf/b.json": "{}",
    "conf/deep/c.txt": "é",
    "empty": "",
    "values.schema.json": "{}",
}
DEMO = chart(
    files=FILES,
    values={"m": {"a": 1}},
    subcharts=[chart("db", {"own.txt": "db's"})],
    appVersion=1.10,
    keywords=["a", "b"],
    maintainers=[{"name": "team", "url": "https://example.com"}],
    annotations={"images": "web"},
    dependencies=[dependency("db", alias="store")],
)


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("keys . | sortAlpha", "[Capabilities Chart Files Release Subcharts Template Values]"),
        (
            ".Release",
            "map[IsInstall:true IsUpgrade:false Name:release-name Namespace:default Revision:1 "
            "Service:Helm]",
        ),
        (".Template", "map[BasePath:demo/templates Name:demo/templates/probe.yaml]"),
        (
            "list .Chart.Name .Chart.Version .Chart.AppVersion .Chart.IsRoot",
            "[demo 1.0.0 1.1 true]",
        ),
        (".Chart.Maintainers", "[map[Email: Name:team URL:https://example.com]]"),
        ("list .Chart.Keywords .Chart.Sources .Chart.Home .Chart.name", "[[a b] []  <nil>]"),
        ("list .Chart.Annotations.images .Chart.Annotations.absent | toJson", '["web",""]'),
        ("toJson .Subcharts.store.Chart.Annotations", "null"),
        ("(first .Chart.Dependencies).Name", "store"),
        ("list .Subcharts.store.Chart.Name .Subcharts.store.Chart.IsRoot", "[store false]"),
        ('.Subcharts.store.Files.Get "own.txt"', "db's"),
        ("typeOf .Values", "common.Values"),
        ("typeOf .Values.store", "map[string]interface {}"),
        (".Values.YAML", "m:\n  a: 1\nstore:\n  global: {}\n"),
        ('.Values.PathValue "m.a"', "1"),
        ('dig "m" "a" 0 .Values.AsMap', "1"),
        ('dig "m" "a" 0 (merge .Values dict)', "1"),
        (".Capabilities.KubeVersion", "v1.36.0"),
        (".Capabilities.KubeVersion | toString", "{v1.36.0 v1.36.0 1 36}"),
        ("toJson .Capabilities.KubeVersion", '{"Version":"v1.36.0","Major":"1","Minor":"36"}'),
        ('semverCompare "4.2.0" .Capabilities.HelmVersion.Version', "true"),
        ('.Capabilities.APIVersions.Has "apps/v1"', "true"),
        ('.Capabilities.APIVersions.Has "apps/v1/Deployment"', "false"),
        ('regexMatch "{(v[0-9])*[^}]*}}$" (toString .Capabilities)', "true"),
        ('.Files.Get "conf/a.txt"', "one\ntwo\n"),
        ('.Files.Get "absent"', ""),
        ('.Files.Get "../demo/conf/a.txt"', ""),
        ('list (.Files.Get "Chart.yaml") (.Files.Get "values.yaml") | join ""', ""),
        ('.Files.GetBytes "conf/deep/c.txt"', "[195 169]"),
        ('.Files.Lines "conf/a.txt" | toJson', '["one","two"]'),
        ('.Files.Lines "absent" | toJson', "[]"),
        ('(.Files.Glob "**.txt").AsConfig', "a.txt: |\n  one\n  two\nc.txt: é"),
        ('(.Files.Glob "conf/*").AsSecrets', "a.txt: b25lCnR3bwo=\nb.json: e30="),
        ('(.Files.Glob "absent").AsConfig', "{}"),
    ],
)
def test_built_in_objects(expression, expected):
    assert evaluate(expression, DEMO) == expected


@pytest.mark.parametrize(
    "expression",
    [
        '.Files.Lines "empty"',
        '.Values.Table "m.a"',
        '.Values.PathValue "m"',
        ".Capabilities.Absent",
        ".Capabilities.KubeVersion.numbers",
        ".Capabilities.__class__",
        'dig "m" "a" 0 .Values',
    ],
)
def test_misuse_of_an_object_is_an_error(expression):
    with pytest.raises(ChartError, match="demo/templates/"):
        evaluate(expression, DEMO)


def test_a_subcharts_templates_are_named_by_its_alias():
    printed = evaluate(".Template.BasePath", DEMO, within="charts/db/")
    assert printed == "demo/charts/store/templates"


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("*", "empty"),
        ("conf/*", "a.txt b.json"),
        ("conf/**", "a.txt b.json c.txt"),
        ("conf/**/*.txt", "c.txt"),
        ("conf/**/a.txt", "a.txt"),
        ("conf/?.*", "a.txt b.json"),
        ("conf?a.txt", ""),
        ("conf/[a-b].txt", "a.txt"),
        ("conf/[!a].*", "b.json"),
        ("conf/{a.txt,deep/*}", "a.txt c.txt"),
        ("conf/*.{json,t{x,y}t}", "a.txt b.json"),
        (r"conf/a\.txt", "a.txt"),
        ("conf/[", "a.txt b.json c.txt empty"),
        ("", ""),
    ],
)
def test_glob(pattern, expected):
    template = (
        f"{{{{ range $path, $_ := .Files.Glob `{pattern}` }}}}{{{{ base $path }}}} {{{{ end }}}}"
    )
    assert output(template, DEMO).strip() == expected


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("1.29", "v1.29 v1.29 1 29 v1.29"),
        ("v1.30.2", "v1.30.2 v1.30.2 1 30 v1.30.2"),
        ("1.31.4-gke.100", "v1.31.4-gke.100 v1.31.4-gke.100 1 31 v1.31.4"),
        ("1.28+", "v1.28+ v1.28+ 1 28 v1.28"),
    ],
)
def test_kube_version(given, expected):
    fields = "{{ .Version }} {{ .GitVersion }} {{ .Major }} {{ .Minor }} {{ . }}"
    template = f"{{{{ with .Capabilities.KubeVersion }}}}{fields}{{{{ end }}}}"
    assert output(template, kube_version=given) == expected


@pytest.mark.parametrize("given", ["1", "latest", "01.2", "1.x"])
def test_bad_kube_version(given):
    with pytest.raises(InputError, match="is not of the form"):
        render(chart(), kube_version=given)


def test_api_versions_add_to_the_built_in_ones():
    has = " ".join(f'(.Capabilities.APIVersions.Has "{v}")' for v in ("v1", "a/v1", "c/v1/K", "d"))
    printed = evaluate(f"list {has}", api_versions=["a/v1", "b/v1,c/v1/K"])
    assert printed == "[true true true false]"


def test_a_chart_may_require_a_kube_version():
    files = chart(kubeVersion=">=1.25.0 <1.33.0")
    assert render(files, kube_version="1.30.1-eks.2").manifests == []
    with pytest.raises(ChartError, match=r"requires kubeVersion >=1.25.0 <1.33.0.* v1.36.0"):
        render(files)


def test_a_subcharts_kube_version_is_not_checked():
    assert render(chart(subcharts=[chart("db", kubeVersion="<1.0.0")])).manifests == []


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"name": "web.1", "namespace": "prod"}, "web.1 prod"),
        ({"name_template": 'web-{{ "A" | lower }}'}, "web-a default"),
        ({"name": "a" * 53}, "a" * 53 + " default"),
    ],
)
def test_release_name_and_namespace(options, expected):
    assert output("{{ .Release.Name }} {{ .Release.Namespace }}", **options) == expected


@pytest.mark.parametrize("name", ["Web", "a_b", "-a", "a..b", "é", "a" * 54])
def test_bad_release_name(name):
    with pytest.raises(InputError, match="the release name"):
        render(chart(), name=name)


def test_a_name_and_a_name_template_exclude_each_other():
    with pytest.raises(InputError, match="not both"):
        render(chart(), name="a", name_template="b")
