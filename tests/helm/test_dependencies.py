import pytest

from pykustomize.errors import ChartError
from tests.helm.support import (
    chart,
    config_map,
    dependency,
    evaluate,
    names,
    packed,
    render,
    values_seen,
)

NAMED = {"templates/name.yaml": config_map("{{ .Chart.Name }}")}


def parent(*dependencies, values=None, child_values=None):
    child = chart("db", NAMED, child_values)
    return chart(values=values, subcharts=[child], dependencies=list(dependencies))


@pytest.mark.parametrize(
    ("fields", "values", "enabled"),
    [
        ({}, {}, True),
        ({"enabled": False}, {}, True),
        ({"condition": "db.enabled"}, {}, True),
        ({"condition": "db.enabled"}, {"db": {"enabled": False}}, False),
        ({"condition": "db.off"}, {}, False),
        ({"condition": "db.off"}, {"db": {"off": None}}, True),
        ({"condition": "a,b"}, {"b": False}, False),
        ({"condition": "a,b"}, {"a": True, "b": False}, True),
        ({"condition": "a,b"}, {"a": "true", "b": False}, False),
        ({"condition": "a, b"}, {"b": False}, True),
        ({"condition": "global.db"}, {"global": {"db": False}}, False),
        ({"tags": ["a", "b"]}, {"tags": {"a": False}}, False),
        ({"tags": ["a", "b"]}, {"tags": {"a": False, "b": True}}, True),
        ({"tags": ["a"]}, {"tags": {"a": "false", "b": False}}, True),
        ({"tags": ["a"], "condition": "c"}, {"tags": {"a": False}, "c": True}, True),
        ({"tags": ["a"], "condition": "c"}, {"tags": {"a": True}, "c": False}, False),
        ({"tags": ["a"], "condition": "c"}, {"tags": {"a": False}}, False),
    ],
)
def test_conditions_and_tags(fields, values, enabled):
    files = parent(dependency("db", **fields), child_values={"off": False})
    assert names(render(files, values)) == ["db"] * enabled


def test_a_condition_that_is_not_a_boolean_gets_a_warning():
    warnings = []
    render(parent(dependency("db", condition="db.x")), {"db": {"x": "false"}}, warnings=warnings)
    assert warnings == [
        "demo/Chart.yaml: the condition db.x is ignored, as its value is not true or false"
    ]


def test_a_disabled_subchart_leaves_no_defaults_templates_or_crds():
    extra = {"charts/db/templates/bad.yaml": "{{ bad", "charts/db/crds/a.yaml": config_map("crd")}
    files = parent(dependency("db", condition="use"), child_values={"a": 1}) | extra
    assert values_seen(files, {"use": False}) == {"use": False}
    assert evaluate("len .Chart.Dependencies", files, {"use": False}) == "0"
    assert render(files, {"use": False}, include_crds=True).manifests == []


def test_a_subcharts_conditions_look_within_its_table():
    middle = chart(
        "app", subcharts=[chart("db", NAMED)], dependencies=[dependency("db", condition="db.use")]
    )
    files = chart(subcharts=[middle], dependencies=[dependency("app", alias="web")])
    assert names(render(files, {"db": {"use": False}})) == ["db"]
    assert names(render(files, {"web": {"db": {"use": False}}})) == []


def test_each_alias_is_a_chart_of_its_own():
    aliases = [dependency("db", alias=name, condition=f"{name}.use") for name in "abc"]
    files = parent(*aliases, child_values={"size": 1})
    user = {"a": {"size": 2}, "b": {"use": False}}
    assert names(render(files, user)) == ["a", "c"]
    assert evaluate("list .Values.a.size .Values.c.size .Values.db", files, user) == "[2 1 <nil>]"


@pytest.mark.parametrize(("version", "name"), [("^1", "x"), ("*", "x"), ("2.x", "db"), ("", "db")])
def test_an_alias_needs_a_version_that_fits(version, name):
    assert names(render(parent(dependency("db", alias="x", version=version)))) == [name]


def test_two_versions_of_one_chart():
    template = {"templates/a.yaml": config_map("{{ .Chart.Name }}-{{ .Chart.Version }}")}
    archives = {
        f"charts/db-{version}.tgz": packed(chart("db", template, version=version))
        for version in ("1.0.0", "2.0.0")
    }
    wanted = [dependency("db", alias="old"), dependency("db", alias="new", version="2.x")]
    assert names(render(chart(files=archives, dependencies=wanted))) == ["new-2.0.0", "old-1.0.0"]


def test_a_subchart_that_is_not_declared_is_rendered():
    assert names(render(parent())) == ["db"]


def test_a_missing_dependency_is_an_error_even_if_disabled():
    files = parent(dependency("db"), dependency("cache", condition="use"))
    with pytest.raises(ChartError, match=r"Chart.yaml: .*missing.*: cache;"):
        render(files, {"use": False})


def test_requirements_yaml_declares_dependencies():
    requirements = "dependencies:\n- {name: db, version: 1.x, alias: store, condition: use}"
    files = chart(files={"requirements.yaml": requirements}, subcharts=[chart("db", NAMED)])
    assert names(render(files)) == ["store"]
    assert names(render(files, {"use": False})) == []


@pytest.mark.parametrize(
    ("imports", "own", "user", "expected"),
    [
        (["data"], {}, {}, {"got": {"a": 1}}),
        ([{"child": "m", "parent": "got"}], {}, {}, {"got": {"a": 2, "b": 2}}),
        ([{"child": "m", "parent": "got.in"}], {}, {}, {"got": {"in": {"a": 2, "b": 2}}}),
        ([{"child": "m", "parent": "."}], {}, {}, {"a": 2, "b": 2}),
        ([{"child": "m.a", "parent": "got"}, "absent"], {}, {}, {}),
        (["data", {"child": "m", "parent": "got"}], {}, {}, {"got": {"a": 1, "b": 2}}),
        (["data"], {"got": {"a": 5}}, {}, {"got": {"a": 5}}),
        (["data"], {}, {"got": {"a": 6}}, {"got": {"a": 6}}),
        # What is imported follows the parent's defaults, but not the user's values.
        ([{"child": "m", "parent": "."}], {"db": {"m": {"a": 5}}}, {}, {"a": 5, "b": 2}),
        ([{"child": "m", "parent": "."}], {}, {"db": {"m": {"a": 6}}}, {"a": 2, "b": 2}),
    ],
)
def test_import_values(imports, own, user, expected):
    offered = {"exports": {"data": {"got": {"a": 1}}}, "m": {"a": 2, "b": 2}}
    files = parent(dependency("db", import_values=imports), values=own, child_values=offered)
    seen = values_seen(files, user)
    del seen["db"]
    assert seen == expected


def test_a_library_chart_lends_its_partials_only():
    templates = {"templates/_a.tpl": '{{ define "lib" }}lent{{ end }}', "templates/b": "{{ bad"}
    files = chart(subcharts=[chart("lib", templates | NAMED, type="library")])
    assert evaluate('include "lib" .', files) == "lent"
    assert names(render(files)) == []


def test_a_parents_definition_beats_its_subcharts():
    child = chart("db", {"templates/_a.tpl": '{{ define "who" }}child{{ end }}'})
    own = {f"templates/_{n}.tpl": f'{{{{ define "who" }}}}{n}{{{{ end }}}}' for n in "yz"}
    files = chart(files=own, subcharts=[child])
    assert evaluate('include "who" .', files, within="charts/db/") == "y"
