"""Small charts that would cost without end are refused. The limits are lowered to save time."""

import gzip
import json
import threading

import pytest

from pykustomize import limits
from pykustomize.errors import LimitError
from tests.helm.support import chart, dependency, evaluate, output, packed, render


@pytest.fixture(autouse=True)
def low_limits(monkeypatch):
    for name in ("CHART_FILES", "CHART_BYTES", "COPIED_VALUES", "IGNORE_STEPS", "SCHEMA_STEPS"):
        monkeypatch.setattr(limits, name, getattr(limits, name) // 100)
    monkeypatch.setattr(limits, "SCHEMA_PATTERN_STEPS", 50_000)
    monkeypatch.setattr(limits, "SUBCHARTS", 500)
    monkeypatch.setattr(limits, "TEMPLATE_STEPS", 200_000)
    monkeypatch.setattr(limits, "RENDERED_CHARACTERS", 1_000_000)


def nested(depth, innermost=None, ways=({},)):
    """Return charts within charts, each of which declares the next one in these ways."""
    files = innermost or chart("c")
    for _ in range(depth):
        declared = [dependency("c", **way) for way in ways]
        files = chart("c", {"charts/c.tgz": packed(files)}, dependencies=declared)
    return files


def aliased(subchart, count, values=None):
    aliases = [dependency("c", alias=f"a{n}") for n in range(count)]
    return chart(values=values, subcharts=[subchart], dependencies=aliases)


def importing(*pairs):
    return {"import_values": [{"child": child, "parent": parent} for child, parent in pairs]}


def with_schema(schema, value=None):
    return chart("c", {"values.schema.json": json.dumps(schema)}, {"v": value})


def repeating(function, text):
    call = f'{{{{ $_ := {function} ($.Files.Get "a") }}}}'
    return running("{{ range 99 }}" + call + "{{ end }}", a=text)


def running(template, **files):
    return chart(files={"templates/a.yaml": template} | files)


DISTINCT_CHARACTERS = "".join(map(chr, range(0x4E00, 0x5000)))
MANY = {f"key{n}": n for n in range(2000)}
PADDED = gzip.compress(gzip.decompress(packed(chart("c"))) + bytes(2_000_000))
DOUBLING = {
    "$ref": "#/$defs/0",
    "$defs": {f"{n}": {"allOf": [{"$ref": f"#/$defs/{n + 1}"}] * 2} for n in range(40)}
    | {"40": {}},
}
TOO_MUCH = {
    "files": (chart(files={f"f{n}": "" for n in range(400)}), "limit of 300 files"),
    "bytes": (chart(files={"a": bytes(2_000_000), "b": bytes(2_000_000)}), "limit of 2 MiB"),
    "one file": (chart(files={"a": bytes(6 * limits.MIB)}), "demo/a: .*limit of 5 MiB"),
    "padding": (chart(files={"charts/a.tgz": PADDED, "charts/b.tgz": PADDED}), "limit of 2 MiB"),
    "folders": (chart(files={"a/" * 70 + "a": ""}), "nested past the limit of 64"),
    "archives": (nested(70), "nested past the limit of 64"),
    "aliases of aliases": (nested(20, ways=[{"alias": "a"}, {"alias": "b"}]), "limit of 500"),
    "aliased templates": (aliased(chart("c", {"templates/a": "#" * 99_999}), 50), "of 2 MiB"),
    "aliased values": (aliased(chart("c", values=MANY), 100), "limit of 100,000"),
    "globals": (aliased(chart("c"), 100, {"global": MANY}), "limit of 100,000"),
    "doubling imports": (
        nested(
            30, chart("c", values={"m": {"k": 1}}), ways=[importing(("m", "m.a"), ("m", "m.b"))]
        ),
        "limit of 100,000",
    ),
    "an import into itself": (
        nested(1, chart("c", values={"m": {"k": 1}}), ways=[importing(("m", "a"), ("m", "a.b"))]),
        "nested deeper than the limit of 200",
    ),
    "patterns": (chart(files={".helmignore": "*z*\n" * 1200}), r"\.helmignore: .*of 30,000"),
    "doubling schemas": (with_schema(DOUBLING), "values.schema.json: .*limit of 4,000"),
    "a long enum": (
        with_schema({"properties": {"v": {"items": {"enum": list(MANY)}}}}, list(MANY)[:99]),
        "limit of 4,000",
    ),
    "aliased schemas": (
        aliased(with_schema({"properties": {"v": {"items": {}}}}, [1] * 200), 30),
        "limit of 4,000",
    ),
    "many patterns in a schema": (
        with_schema({"patternProperties": {f"^many-{n}$": {} for n in range(999)}}),
        "values.schema.json: .*patterns .*limit of 50,000",
    ),
    "a slow pattern in a schema": (
        with_schema({"properties": {"v": {"pattern": "(a+)+b"}}}, "a" * 20_000),
        "values.schema.json: .*patterns .*limit of 50,000",
    ),
    "a deep schema": (
        chart(files={"values.schema.json": '{"not":' * 5000 + "{}" + "}" * 5000}),
        "values.schema.json: .*200",
    ),
    "output in all": (
        chart(files={f"templates/{n}": '#{{ repeat 400000 "a" }}' for n in range(3)}),
        "limit of 1,000,000 characters",
    ),
    "documents": (running('{{ repeat 200000 "\\n---" }}'), "limit of 100,000 documents"),
    "writing YAML": (
        running("{{ range until 20 }}{{ $_ := toYaml $.Values }}{{ end }}") | chart(values=MANY),
        "steps",
    ),
    "reading YAML": (
        running(
            '{{ range until 99 }}{{ $_ := fromYaml ($.Files.Get "a") }}{{ end }}', a="#\n" * 999
        ),
        "steps",
    ),
    "reading rare YAML": (repeating("fromYaml", "? a\n: [" + "a," * 40 + "]"), "steps"),
    "reading brackets": (repeating("fromYaml", "a: " + "[" * 190 + "]" * 190), "steps"),
    "many characters in JSON": (repeating("toJson", DISTINCT_CHARACTERS), "steps"),
    "many characters in YAML": (repeating("toYaml", DISTINCT_CHARACTERS), "steps"),
    "globs": (
        running('{{ $_ := .Files.Glob (repeat 9999 "*{,}") }}', **{"a" * 200: ""}),
        "steps",
    ),
    "values within themselves": (running('{{ toYaml (set .Values "a" .Values) }}'), "itself"),
    "TOML within itself": (running('{{ toToml (set .Values "a" .Values) }}'), "itself"),
    "deep TOML": (running('{{ fromToml (print "a=" (repeat 5000 "[")) }}'), "limit of 200"),
    "endless include": (running("{{ include .Template.Name . }}"), "limit of 1,000"),
    "endless tpl": (running('{{ $t := "{{ tpl . . }}" }}{{ tpl $t $t }}'), "limit of 1,000"),
}


@pytest.mark.parametrize("name", TOO_MUCH)
def test_past_a_limit_the_error_names_it(name):
    files, message = TOO_MUCH[name]
    with pytest.raises(LimitError, match=f"(?s)^(?=demo).*{message}"):
        render(files)


def test_includes_nest_a_thousand_deep_in_any_thread():
    countdown = '{{ define "n" }}{{ if . }}{{ include "n" (sub . 1) }}{{ end }}.{{ end }}'
    files, results = chart(files={"templates/_n": countdown}), []
    thread = threading.Thread(target=lambda: results.append(evaluate('include "n" 999', files)))
    thread.start()
    thread.join()
    assert results == ["." * 1000]


def test_a_pattern_that_would_backtrack_is_cheap():
    files = chart(files={"a" * 100: ""})
    assert output('{{ len (.Files.Glob (print (repeat 30 "*a") "b*")) }}', files) == "0"
