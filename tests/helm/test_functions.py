"""The functions that Helm adds to Sprig's."""

import json
import random

import pytest

from pykustomize.errors import ChartError
from tests.helm.support import chart, evaluate, output

NOT_A_MAP = "json: cannot unmarshal array into Go value of type map[string]interface {}"
NOT_A_LIST = "json: cannot unmarshal object into Go value of type []interface {}"


def with_value(expression, value):
    return evaluate(expression, chart(values={"v": value}))


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ('required "m" "a"', "a"),
        ('list (required "m" 0) (required "m" false) (required "m" list)', "[0 false []]"),
        ('lookup "v1" "Secret" "a" "b"', "map[]"),
        ('toYaml (dict "b" (list 1 "2") "a" nil)', 'a: null\nb:\n- 1\n- "2"'),
        ("toYaml nil", "null"),
        ('toYaml (float64 "inf")', ""),
        ('toYamlPretty (dict "b" (list 1 (float64 "inf")))', "b:\n  - 1\n  - .inf"),
        ('toYamlPretty (list 1e6 (fromJson "null"))', "- 1e+06\n- {}"),
        ('fromYaml "a: yes\\nb: 0x10\\n1: c"', "map[1:c a:true b:16]"),
        ('fromYaml "a: 1\\na: 2\\n---\\nb: 3"', "map[a:2]"),
        ('fromYaml "" | toJson', "{}"),
        ('(fromYaml "- a").Error', f"error unmarshaling JSON: while decoding JSON: {NOT_A_MAP}"),
        ('(fromYaml "a: b: c").Error | hasPrefix "error converting YAML to JSON: yaml: "', "true"),
        ('fromYamlArray "- a\\n- 1"', "[a 1]"),
        ('fromYamlArray "a: 1"', f"[error unmarshaling JSON: while decoding JSON: {NOT_A_LIST}]"),
        ('typeOf (fromJson `{"a": 1}`).a', "float64"),
        ('fromJson "null" | toJson', "null"),
        ('(fromJson "[]").Error', NOT_A_MAP),
        ('fromJsonArray "[1, null]"', "[1 <nil>]"),
        ('fromJsonArray "{}"', f"[{NOT_A_LIST}]"),
        ('tpl "{{ .a }}-{{ .b }}" (dict "a" 1)', "1-"),
        ('tpl "a<no value>b" .', "ab"),
        ('tpl `{{ define "x" }}in{{ end }}{{ include "x" . }}` .', "in"),
        ('tpl `{{ tpl "{{ .Template.Name }}" . }}` .', "demo/templates/probe.yaml"),
    ],
)
def test_functions(expression, expected):
    assert evaluate(expression) == expected


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ('required "set a host" .Values.host', "set a host"),
        ('required "set a host" ""', "set a host"),
        ('mustToYaml (float64 "inf")', "unsupported value"),
        ("mustToToml (list (dict))", "top-level values must be"),
        ('include "absent" .', "absent"),
        ('tpl "{{ bad" .', "tpl"),
        ('env "HOME"', "env"),
        ('expandenv "$HOME"', "expandenv"),
    ],
)
def test_failures(expression, message):
    with pytest.raises(ChartError, match=f"(?s)demo/templates/.*{message}"):
        evaluate(expression)


def test_a_template_can_be_included_by_its_path():
    files = chart(files={"templates/config.yaml": "name: {{ .Chart.Name }}{{ .Values.absent }}"})
    template = '{{ include (print .Template.BasePath "/config.yaml") . }}'
    assert output(template, files) == "name: demo<no value>"


@pytest.mark.parametrize(
    ("text", "error"),
    [
        ("", "unexpected end of JSON input"),
        ('{"a": [1, "b', "unexpected end of JSON input"),
        ("map[a:b]", "invalid character 'm' looking for beginning of value"),
        ("é", "invalid character 'Ã' looking for beginning of value"),
        ("{'a': 1}", r"invalid character '\'' looking for beginning of object key string"),
        ('{"a" 1}', "invalid character '1' after object key"),
        ('[{"a": "[" "b": 2}]', "invalid character '\"' after object key:value pair"),
        ('{"a": [{}, "\\"]" 2]}', "invalid character '2' after array element"),
        ("[1}", "invalid character '}' after array element"),
        ("[1, ]", "invalid character ']' looking for beginning of value"),
        ('{"a": 1,}', "invalid character '}' looking for beginning of object key string"),
        ("{} x", "invalid character 'x' after top-level value"),
        ("nope", "invalid character 'o' in literal null (expecting 'u')"),
        ("tru", "invalid character ' ' in literal true (expecting 'e')"),
        ('"a\nb"', r"invalid character '\n' in string literal"),
    ],
)
def test_from_json_gives_gos_error(text, error):
    assert with_value("(fromJson .Values.v).Error", text) == error


def test_from_json_gives_an_error_just_where_there_is_one():
    tokens = [*'{}[],:"\\-.e01 \n', '"a"', '{"a":', "[1,", "true", "nul", "é"]
    generator = random.Random(1)
    texts = ["".join(generator.choices(tokens, k=generator.randint(1, 5))) for _ in range(1500)]
    template = "{{ range .Values.v }}{{ (fromJson .).Error | toJson }}\n{{ end }}"
    errors = map(json.loads, output(template, chart(values={"v": texts})).splitlines())
    for text, error in zip(texts, errors, strict=True):
        assert str(error).startswith(("invalid", "unexpected end")) != is_json(text), text


def is_json(text):
    try:
        json.loads(text)
    except ValueError:
        return False
    return True


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ({"b": 1, "a": 'x"\n', "c": True, "d": None}, 'a = "x\\"\\n"\nb = 1.0\nc = true\n'),
        ({"a b": [1.5, "x", {"k": 1}]}, '"a b" = [1.5, "x", {k = 1.0}]\n'),
        ({"a": {"b": {"c": 1e6}}, "z": []}, "z = []\n\n[a]\n  [a.b]\n    c = 1e+06\n"),
        ({"a": [{"x": "1"}, {"x": "2"}]}, '[[a]]\n  x = "1"\n\n[[a]]\n  x = "2"\n'),
        ({"a": [None]}, "toml: cannot encode array with nil element"),
        ("text", '"text"'),
    ],
)
def test_to_toml(value, expected):
    assert with_value("toToml .Values.v", value) == expected


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ('dict "at" (toDate "2006" "2020")', "at = 2020-01-01T00:00:00Z\n"),
        ('dict "v" (semver "1.2.3") "n" 1', 'n = 1\nv = "1.2.3"\n'),
        ('dict "d" ((toDate "2006" "2021").Sub (toDate "2006" "2020"))', 'd = "8784h0m0s"\n'),
    ],
)
def test_to_toml_of_gos_types(expression, expected, monkeypatch):
    monkeypatch.setenv("TZ", "UTC")
    assert evaluate(f"toToml ({expression})") == expected


@pytest.mark.parametrize(
    ("text", "expression", "expected"),
    [
        ("a = 1\n[t]\nb = [1.5, 'x']", "toJson .", '{"a":1,"t":{"b":[1.5,"x"]}}'),
        ("a = 1", "typeOf .a", "int64"),
        ("[[a]]\nb = 1", "typeOf .a", "[]map[string]interface {}"),
        ("a = 2020-01-02T03:04:05+02:00", "toJson .a", '"2020-01-02T03:04:05+02:00"'),
        ("a = ", '.Error | hasPrefix "toml: "', "true"),
    ],
)
def test_from_toml(text, expression, expected):
    assert (
        with_value(f"with fromToml .Values.v }}}}{{{{ {expression} }}}}{{{{ end", text) == expected
    )
