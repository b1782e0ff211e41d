import json

import pytest

from pykustomize.errors import ChartError, DownloadError
from tests.helm.support import chart, dependency, render

DRAFT_4 = "http://json-schema.org/draft-04/schema#"
DRAFT_7 = "http://json-schema.org/draft-07/schema#"


def with_schema(schema, name="demo", **rest):
    text = schema if isinstance(schema, str) else json.dumps(schema)
    return chart(name, {"values.schema.json": text}, **rest)


def accepts(schema, value, draft=None):
    whole = {"properties": {"v": schema}} | ({"$schema": draft} if draft else {})
    try:
        render(with_schema(whole), {"v": value})
    except ChartError:
        return False
    return True


def message(files, *values, **options):
    with pytest.raises(ChartError) as caught:
        render(files, *values, **options)
    return str(caught.value)


def test_a_violation_names_the_chart_and_the_path():
    ports = {"items": {"required": ["name"], "properties": {"port": {"type": "integer"}}}}
    db = with_schema({"properties": {"ports": ports}, "additionalProperties": True}, "db")
    files = chart(subcharts=[db], dependencies=[dependency("db", alias="store")])
    assert message(files, {"store": {"ports": [{"name": "a"}, {"port": 1.5}]}}) == (
        "demo/charts/db/values.schema.json: the values do not fit the schema of the chart store:\n"
        '  store.ports.1: must have "name"\n'
        "  store.ports.1.port: must be of type integer, not number"
    )


@pytest.mark.parametrize(
    "schema",
    [
        False,
        {"type": "number"},
        {"enum": ["a", "b"]},
        {"const": "a"},
        {"pattern": "^a"},
        {"format": "email"},
        {"maxLength": 2},
        {"not": {}},
        {"anyOf": [{"const": 1}, {"type": "object"}]},
        {"oneOf": [{}, {}]},
    ],
)
def test_a_violation_never_shows_the_value(schema):
    files = with_schema({"$schema": DRAFT_7, "properties": {"password": schema}})
    text = message(files, {"password": "hunter2"})
    assert "\n  password: " in text
    assert "hunter2" not in text


def test_many_violations_are_cut_short():
    text = message(with_schema({"additionalProperties": False}), {f"k{n}": 1 for n in range(25)})
    assert text.endswith("is not allowed\n  and 15 more")


def test_the_schema_sees_defaults_and_no_removed_values():
    files = with_schema({"required": ["a"]}, values={"a": 1})
    assert render(files).manifests == []
    assert 'the top level: must have "a"' in message(files, {"a": None})


def test_the_schema_of_a_disabled_subchart_is_not_read():
    files = chart(
        subcharts=[with_schema("not JSON", "db")], dependencies=[dependency("db", condition="use")]
    )
    assert render(files, {"use": False}).manifests == []


@pytest.mark.parametrize(
    ("draft", "schema", "value", "expected"),
    [
        (None, {"type": "integer"}, 1.0, True),
        (None, {"multipleOf": 0.1}, 0.3, True),
        (None, {"enum": [1]}, True, False),
        (None, {"pattern": "^a$"}, "a\n", False),
        (None, {"pattern": r"^\pL[[:digit:]]\z"}, "é1", True),
        (None, {"prefixItems": [False]}, [1], False),
        (None, {"dependencies": {"a": ["b"]}}, {"a": 1}, False),
        (None, {"format": "email"}, "a", True),
        (None, {"nullable": 5, "default": {"type": 5}}, 1, True),
        ("http://json-schema.org/schema#", {"prefixItems": [False]}, [1], False),
        ("https://json-schema.org/draft-07/schema", {"prefixItems": [False]}, [1], True),
        (DRAFT_7, {"$ref": "#/properties/v/x", "x": {}, "type": "null"}, 1, True),
        (None, {"$ref": "#/properties/v/x", "x": {}, "type": "null"}, 1, False),
        (DRAFT_4, {"minimum": 1, "exclusiveMinimum": True}, 1, False),
        (None, {"$ref": "#/properties/v"}, 1, False),
        (None, {"$ref": "urn:unknown:schema"}, 1, True),
    ],
)
def test_where_helm_chooses_among_readings(draft, schema, value, expected):
    assert accepts(schema, value, draft) == expected


@pytest.mark.parametrize(
    ("name", "good", "bad"),
    [
        ("date", "2024-02-29", "2023-02-29"),
        ("date-time", "2024-01-01T00:00:00.5+01:00", "2024-01-01 00:00:00"),
        ("time", "23:59:60Z", "22:59:60Z"),
        ("duration", "P1DT2H", "5m"),
        ("period", "2024-01-01T00:00:00Z/P1D", "P1D/P1D"),
        ("email", "a.b@example.com", "a..b@example.com"),
        ("hostname", "a-b.example.com", "a_b"),
        ("ipv4", "10.0.0.1", "10.0.0.01"),
        ("ipv6", "::1", "10.0.0.1"),
        ("uri", "https://example.com/a?b", "/a"),
        ("uri-reference", "", "a\\b"),
        ("uri-template", "/{a}", "/{a"),
        ("json-pointer", "/a~0", "a"),
        ("relative-json-pointer", "0#", "/a"),
        ("regex", "a+", "(?=a)"),
        ("semver", "1.2.3-a.1+b", "v1.2.3"),
        ("uuid", "123e4567-e89b-12d3-a456-426614174000", "123e4567"),
    ],
)
def test_formats_are_checked_up_to_draft_7(name, good, bad):
    assert accepts({"format": name}, good, DRAFT_7)
    assert not accepts({"format": name}, bad, DRAFT_7)


@pytest.mark.parametrize(
    ("schema", "expected"),
    [
        ("", "values.schema.json:1: invalid JSON"),
        ('{\n"a": 1,\n}', "invalid JSON"),
        ('{"minimum": NaN}', "NaN is not a number"),
        ("[]", "must be a schema"),
        ({"properties": {"a": {"type": "text"}}}, "#/properties/a/type must be the name of"),
        ({"required": True}, "#/required must be a list"),
        ({"items": [{}]}, "#/items must be a schema"),
        ({"$defs": {"a": {"pattern": "(?!a)"}}}, "Go's syntax does not allow"),
        ({"properties": {"unused": {"$ref": "#/absent"}}}, "#/absent leads to nothing"),
        ({"$ref": "other.json"}, "but not to other files"),
    ],
)
def test_a_malformed_schema_is_refused(schema, expected):
    text = message(with_schema(schema))
    assert text.startswith("demo/values.schema.json")
    assert expected in text


def test_a_schema_as_people_save_it():
    saved = '\ufeff{\r\n"title": "é",\r\n"required": ["clé"]\r\n}'
    assert 'must have "clé"' in message(with_schema(saved))


def test_a_reference_to_a_url_is_fetched_once():
    served = {
        "https://example.com/a.json": {"$defs": {"port": {"$ref": "b.json"}}},
        "https://example.com/b.json": {"type": "integer"},
    }
    fetched = []

    def fetch(url):
        fetched.append(url)
        return json.dumps(served[url]).encode()

    port = {"$ref": "https://example.com/a.json#/$defs/port"}
    files = with_schema({"properties": {"a": port, "b": port}})
    text = message(files, {"a": 1, "b": "x"}, fetch_url=fetch)
    assert text.endswith(":\n  b: must be of type integer, not string")
    assert fetched == list(served)


def test_a_reference_that_cannot_be_fetched_is_an_error():
    with pytest.raises(DownloadError, match=r"demo/values.schema.json: cannot fetch https://exa"):
        render(with_schema({"$ref": "https://example.com/a.json"}))
