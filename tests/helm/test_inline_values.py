"""The layers of a chart entry's values: as written, and as kustomize 5.8.1 gives them to Helm."""

import base64
import json
from functools import partial

import pytest

import pykustomize
from pykustomize.errors import BuildError
from tests.helm.support import chart, config_map

PROBE = config_map("probe", "data:\n  values: {{ toJson .Values | b64enc }}\n")


@pytest.fixture
def as_written(tmp_path):
    def run(defaults, file=None, extra=None, ignore="", policy="consistent", **entry):
        files = chart(files={"templates/probe.yaml": PROBE, ".helmignore": ignore}, values=defaults)
        files = {f"charts/demo/{path}": data for path, data in files.items()}
        if file is not None:
            files["file.yaml"], entry["valuesFile"] = file.encode(), "file.yaml"
        if extra is not None:
            files["extra.yaml"], entry["additionalValuesFiles"] = extra.encode(), ["extra.yaml"]
        files["kustomization.yaml"] = json.dumps(
            {"helmCharts": [{"name": "demo", **entry}]}
        ).encode()
        for path, data in files.items():
            (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / path).write_bytes(data)
        result = pykustomize.build(tmp_path, enable_helm=True, helm_namespace_policy=policy)
        encoded = result.to_yaml().partition("values: ")[2].split()[0]
        return json.loads(base64.b64decode(encoded)), list(result.warnings)

    return run


@pytest.fixture
def upstream(as_written):
    return partial(as_written, policy="upstream")


@pytest.fixture(params=["consistent", "upstream"])
def build(request, as_written):
    return partial(as_written, policy=request.param)


@pytest.mark.parametrize(
    ("mode", "expected"),
    [
        ("", {"a": "chart", "b": "file", "c": "inline", "d": "extra"}),
        ("override", {"a": "chart", "b": "file", "c": "inline", "d": "extra"}),
        ("merge", {"a": "chart", "b": "file", "c": "file", "d": "extra"}),
        ("replace", {"a": "chart", "b": "chart", "c": "inline", "d": "extra"}),
    ],
)
def test_the_order_of_the_layers(build, mode, expected):
    defaults, inline = dict.fromkeys("abcd", "chart"), dict.fromkeys("cd", "inline")
    file = "{b: file, c: file, d: file}"
    assert build(defaults, file, "d: extra", valuesInline=inline, valuesMerge=mode) == (
        expected,
        [],
    )


def test_merge_without_a_file_lets_the_charts_defaults_win(build):
    values, _ = build({"a": 1}, valuesInline={"a": 2, "b": 2}, valuesMerge="merge")
    assert values == {"a": 1, "b": 2}


@pytest.mark.parametrize(
    ("layers", "expected"),
    [
        ({"file": "a: null"}, {}),
        ({"file": "a:"}, {}),
        ({"extra": "a: null"}, {}),
        ({"valuesInline": {"a": None}}, {"a": 1}),
        ({"valuesInline": {"a": None}, "file": "a: 2"}, {"a": 1}),
        ({"valuesInline": {"a": None}, "valuesMerge": "replace"}, {}),
        ({"valuesInline": {"b": 2}, "file": "a: null"}, {"b": 2}),
        ({"valuesInline": {"b": 2}, "file": "a:"}, {"a": 1, "b": 2}),
        ({"valuesInline": {"b": 2}, "file": "a: null", "valuesMerge": "merge"}, {"a": 1, "b": 2}),
    ],
)
def test_upstream_null_at_each_layer(upstream, layers, expected):
    assert upstream({"a": 1}, **layers)[0] == expected


def test_the_charts_values_are_passed_even_if_it_ignores_them(build):
    assert build({"a": 1}, ignore="values*")[0] == {"a": 1}
    assert build({"a": 1}, ignore="values*", valuesInline={"b": 2})[0] == {"a": 1, "b": 2}
    assert build({"a": 1}, "b: 2", ignore="values*")[0] == {"b": 2}


@pytest.mark.parametrize("saved", ["\ufeffa: é\n", "# ü\r\n---\r\na: é\r\n", "a: é"])
def test_inline_values_meet_a_file_as_people_save_it(build, saved):
    assert build("", saved, valuesInline={"b": 1})[0] == {"a": "é", "b": 1}
    assert build(saved, valuesInline={"b": 1})[0] == {"a": "é", "b": 1}


def test_upstream_inline_values_make_yes_a_string(upstream):
    assert upstream("a: yes")[0] == {"a": True}
    assert upstream("a: yes", valuesInline={"b": 1})[0] == {"a": "yes", "b": 1}


@pytest.mark.parametrize("mode", ["override", "merge"])
@pytest.mark.parametrize(
    ("in_file", "inline"), [([], {"b": 1}), ({}, [1]), ({"b": 1}, "text"), ("text", [1])]
)
def test_a_value_of_another_shape_is_replaced_by_the_winning_layer(build, mode, in_file, inline):
    values, _ = build({"a": in_file}, valuesInline={"a": inline}, valuesMerge=mode)
    assert values["a"] == (inline if mode == "override" else in_file)


@pytest.mark.parametrize(
    ("text", "inline", "expected", "warning"),
    [
        ("b: *x", {"c": 1}, {"c": 1}, "file.yaml:2: valuesInline makes this alias be dropped"),
        ("b: *x", {"b": {"j": 2}}, {}, "b is ignored, because of the alias at "),
        ("b:\n  <<: *x\n  j: 2", {"c": 1}, {"b": {"j": 2}, "c": 1}, "file.yaml:3: "),
        ("b:\n  <<: [*x]", {"b": {"j": 2}}, {"b": {"j": 2, "k": 1}}, None),
        ("b:\n  <<: [*x]", {"b": {"k": {"j": 2}}}, {"b": {"k": {"j": 2}}}, None),
        ("b: [*x, {<<: *x}]", {"c": 1}, {"b": [{"k": 1}, {"k": 1}], "c": 1}, None),
    ],
)
def test_upstream_inline_values_lose_the_files_aliases(upstream, text, inline, expected, warning):
    values, warnings = upstream("{}", f"a: &x {{k: 1}}\n{text}", valuesInline=inline)
    assert values == {"a": {"k": 1}} | expected
    assert [warning in each for each in warnings] == [True] * bool(warning)


def test_the_charts_own_aliases_come_back_as_defaults(build):
    assert build("a: &x 1\nb: *x", valuesInline={"a": 2}) == ({"a": 2, "b": 1}, [])


def test_upstream_an_alias_cannot_be_merged_over_an_inline_value(upstream):
    with pytest.raises(BuildError, match=r"b cannot be merged with the alias at .*values.yaml:2"):
        upstream("a: &x 1\nb: *x", valuesInline={"b": 2}, valuesMerge="merge")


@pytest.mark.parametrize("mode", ["override", "merge"])
@pytest.mark.parametrize(
    "text",
    [
        "a: no\nb: [off, 'no']\non: 2026-01-01",
        "a: &x {k: 1}\nb: *x\nc: {<<: *x, j: 2}",
        "a: 1\nb: {k: 1}\n---\na: 2\nb: {j: 2}",
        "1.5: a\nb:",
    ],
)
def test_inline_values_change_nothing_else(as_written, mode, text):
    inline = {"valuesInline": {"other": 1}, "valuesMerge": mode}
    expected = (as_written(text)[0] | {"other": 1}, [])
    assert as_written(text, **inline) == expected
    assert as_written("b: {k: 1}" if text.endswith(":") else "", text, **inline) == expected


@pytest.mark.parametrize(
    ("mode", "file", "inline", "expected"),
    [
        ("override", None, {"a": {"k": None}}, {"j": 1}),
        ("override", "a: {k: 2}", {"a": {"k": None}}, {"j": 1}),
        ("override", "a:\n  k:", {"b": 1}, {"j": 1}),
        ("override", "a: {k: null}", {"a": {"k": 2}}, {"j": 1, "k": 2}),
        ("override", "x: &x {k: 2}\na: *x", {"a": {"j": 3}}, {"j": 3, "k": 2}),
        ("override", "a: {k: 2}", {"a": {"$patch": "replace", "j": 3}}, {"j": 3, "k": 1}),
        ("merge", "a: {k: null}", {"a": {"k": 2}}, {"j": 1}),
        ("merge", "a: {j: 2}", {"a": {"k": None}}, {"j": 2}),
        ("merge", "a: {k: 2}", {"a": {"k": None}}, {"j": 1, "k": 2}),
        ("merge", None, {"a": {"k": None}}, {"j": 1, "k": 1}),
        ("replace", "a: {k: 2}", {"a": {"k": None}}, {"j": 1}),
    ],
)
def test_the_winning_layer_reaches_the_chart(as_written, mode, file, inline, expected):
    values, _ = as_written({"a": {"j": 1, "k": 1}}, file, valuesInline=inline, valuesMerge=mode)
    assert values["a"] == expected


def test_a_bare_key_of_the_chart_is_left_out(build):
    values, _ = build("a:\n  bare:\n  spelled: null", valuesInline={"b": 1})
    assert values == {"a": {"spelled": None}, "b": 1}
