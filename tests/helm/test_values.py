import copy

import pytest

from pykustomize import helm
from pykustomize.errors import ChartError, InputError
from tests.helm.support import (
    chart,
    dependency,
    evaluate,
    in_memory,
    no_network,
    output,
    render,
    values_seen,
)


@pytest.mark.parametrize(
    ("defaults", "user", "expected"),
    [
        ("{a: 1, b: 2}", "{b: 3, c: 4}", {"a": 1, "b": 3, "c": 4}),
        ("{m: {k: {b: 2}}}", "{m: {k: {c: 3}}}", {"m": {"k": {"b": 2, "c": 3}}}),
        ("{l: [1, 2]}", "{l: [3]}", {"l": [3]}),
        ("{m: {a: 1}}", "{m: {}}", {"m": {"a": 1}}),
        ("{m: {a: 1}}", "{m: text}", {"m": "text"}),
        ("{m: text}", "{m: {a: 1}}", {"m": {"a": 1}}),
        # A null removes a default, and stays where there is none to remove.
        ("{a: 1, m: {b: 2, c: 3}}", "{a: null, m: {b: null}}", {"m": {"c": 3}}),
        ("{m: {}}", "{a: null, m: {b: null}}", {"a": None, "m": {"b": None}}),
        # A default that is null is left out, except within a list.
        ("{a: null, m: {b: null}, l: [{c: null}]}", "", {"m": {}, "l": [{"c": None}]}),
        ("{a: null, m: {b: null}}", "{a: null, m: {b: null}}", {"m": {"b": None}}),
    ],
)
def test_the_users_values_are_filled_in_from_the_defaults(defaults, user, expected):
    assert values_seen(chart(values=defaults), user) == expected


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (["m: {a: 2, b: 2}", "m: {b: 3}"], {"m": {"a": 2, "b": 3, "d": 1}}),
        (["m: {d: 2}", "m: {d: null}"], {"m": {}}),
        (["m: null", "m: {a: 2}"], {"m": {"a": 2, "d": 1}}),
        (["l: [1]", "l: [2]"], {"l": [2], "m": {"d": 1}}),
        (["m: {a: 2}\n---\n# none\n---\nm: {b: 3}"], {"m": {"a": 2, "b": 3, "d": 1}}),
        (["a: &x {k: 1}\nb: *x", "a: {k: 2}"], {"a": {"k": 2}, "b": {"k": 1}, "m": {"d": 1}}),
    ],
)
def test_later_files_and_documents_lie_over_earlier_ones(files, expected):
    assert values_seen(chart(values="m: {d: 1}"), *files) == expected


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("1", "float64 1"),
        ("12345678", "float64 1.2345678e+07"),
        ("0x10", "float64 16"),
        ("1.10", "float64 1.1"),
        ("yes", "bool true"),
        ("'yes'", "string yes"),
        ("2020-01-02", "string 2020-01-02"),
    ],
)
def test_scalars_have_gos_types(text, printed):
    assert output("{{ typeOf .Values.v }} {{ .Values.v }}", chart(values=f"v: {text}")) == printed


def test_integers_from_python_become_floats():
    loaded = in_memory(chart(files={"templates/a": "a: {{ typeOf .Values.v }}"}))
    rendering = helm.render(loaded, [{"v": 1}], helm.ReleaseOptions(), no_network, print)
    assert rendering.manifests[0].text == "a: float64\n"


CLEAN = "name: café\ntext: |\n  one\n  two\n"


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN,
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.rstrip(),
        f"# ünï\n---\n{CLEAN}---\n",
        f"--- # first\n{CLEAN}...\n",
        f"name: other\n{CLEAN}",
    ],
)
def test_values_as_people_save_them(saved):
    expected = {"name": "café", "text": "one\ntwo\n"}
    assert values_seen(chart(values=saved)) == expected
    assert values_seen(chart(), saved) == expected


@pytest.mark.parametrize("text", [None, "", "# nothing\n", "---\n", "null"])
def test_a_chart_needs_no_values(text):
    assert values_seen(chart(values=text)) == {}


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"replicas:1", "must be a mapping; it seems that a space is missing after the colon"),
        (b"- a", "user.yaml:1: values must be a mapping"),
        (b"a: 1\n---\ntext", "user.yaml:3: values must be a mapping"),
        (b"a: 1\n--- b: 2", "user.yaml:2: only a comment may follow ---"),
        (b"--- {a: 1}", "user.yaml:1: only a comment may follow ---"),
        (b"a: 1\nb: c: d", "user.yaml:2: "),
        (b"a: 1\nb: caf\xe9", "user.yaml:2: .*UTF-8"),
    ],
)
def test_bad_values_name_their_line(data, message):
    with pytest.raises(InputError, match=message):
        render(chart(), data)


def family(parent=None, child=None, grandchild=None):
    inner = chart("child", values=child, subcharts=[chart("grandchild", values=grandchild)])
    return chart(values=parent, subcharts=[inner], dependencies=[dependency("child")])


def test_a_subchart_sees_its_own_table_and_the_parent_sees_its_defaults():
    files = family({"own": 1, "child": {"a": 2, "b": 2}}, {"a": 1, "b": 1, "c": 1})
    expected = {"a": 3, "b": 2, "c": 1, "global": {}, "grandchild": {"global": {}}}
    user = {"child": {"a": 3}}
    assert values_seen(files, user, within="charts/child/") == expected
    assert values_seen(files, user) == {"own": 1, "child": expected}


def test_a_null_reaches_a_subcharts_default():
    files = family({"child": {"m": {"a": 2}}}, {"m": {"a": 1, "b": 1, "c": 1}})
    assert values_seen(files, {"child": {"m": {"a": None, "b": None}}})["child"]["m"] == {"c": 1}


def test_globals_go_down_and_the_outer_ones_win():
    files = family(
        {"global": {"a": 1, "m": {"x": 1}}},
        {"global": {"a": 2, "b": 2, "m": {"x": 2, "z": 2}}},
        {"global": {"b": 3, "c": 3}},
    )
    seen = values_seen(files)
    assert seen["global"] == {"a": 1, "m": {"x": 1}}
    assert seen["child"]["grandchild"]["global"] == {"a": 1, "b": 2, "c": 3, "m": {"x": 1, "z": 2}}


def test_a_subcharts_values_must_be_a_mapping():
    with pytest.raises(ChartError, match="'child' must be a mapping") as caught:
        render(family(), {"child": "hunter2"})
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize(
    ("change", "seen", "expected"),
    [
        ('set .Values.child "a" 2', ".Subcharts.child.Values.a", "2"),
        ('set .Subcharts.child.Values "a" 2', ".Values.child.a", "2"),
        ('unset .Values.child "a"', 'hasKey .Subcharts.child.Values "a"', "false"),
        ('merge .Values.child (dict "b" 2)', ".Subcharts.child.Values.b", "2"),
        ('set .Values.AsMap "b" 2', ".Values.b", "2"),
        ('set (.Values.Table "m") "b" 2', ".Values.m.b", "2"),
    ],
)
def test_a_change_shows_in_every_view_of_a_table(change, seen, expected):
    files = family({"m": {}}, {"a": 1})
    assert output(f"{{{{ $_ := {change} }}}}{{{{ {seen} }}}}", files) == expected


def test_a_subcharts_template_changes_what_its_parent_sees():
    files = family() | {"charts/child/templates/a.yaml": '{{ $_ := set .Values "a" "set" }}'}
    assert evaluate(".Values.child.a", files) == "set"


def test_rendering_changes_neither_the_chart_nor_the_values():
    template = '{{ $_ := set .Values.m "a" 9 }}{{ $_ := set .Values.u "a" 9 }}'
    loaded = in_memory(family({"m": {"a": 1}}) | {"templates/a": template})
    given = [{"u": {"a": 1}}, {"u": {"b": 1}}]
    before = copy.deepcopy((loaded.values, given))
    rendering = helm.render(loaded, given, helm.ReleaseOptions(), no_network, print)
    assert (loaded.values, given) == before
    assert (rendering.values["m"], rendering.values["u"]) == ({"a": 1}, {"a": 1, "b": 1})
