"""Finding the line of a field."""

from random import Random

import pytest

from pykustomize import yaml
from pykustomize.errors import BuildError
from pykustomize.yaml.nodes import MAPPING, parse
from tests.yaml import samples

TEXT = "# top\na:\n  b:\n  - c\n  - {d: 1,\n     9: 2}\n---\n\na: 1\n"


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("path", "start_line", "line"),
    [
        ((), 1, 2),
        (("a", "b"), 1, 3),
        (("a", "b", 0), 1, 4),
        (("a", "b", 1, "9"), 1, 6),
        (("a", "b", 7, "missing"), 1, 3),
        (("a",), 8, 9),
    ],
)
def test_locate(ending, path, start_line, line):
    assert yaml.locate(TEXT.replace("\n", ending), path, start_line) == line


@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("a:\n  - x: |\n      b: text\n\n    b: 1\n", 5),
        ("'a': &anchor\n-\n  # b: no\n  \"b\": 1\nb: 2\n", 4),
        ('{\n  "b": 1,\n  "a": [\n    {"b": 2}\n  ]\n}', 4),
        ("a: [\n  [b],\n  {b: 1}]", 2),
        ("a: [{c: 'x, b: y',\n  d: {b: 1},\n  b: 2}]", 3),
        ("a:\n- c: 'one\n  b: two'\n", 2),
        ("x: &x\n  b: 1\na:\n- *x\n", 2),
        ("x: &x\n  b: 1\na:\n- c: 1\n  <<: *x\n", 2),
        ("x: &x\n  b: 1\na:\n- b: 2\n  <<: *x\n", 4),
        ("x: &x {b: 1}\ny: &y {b: 2}\na:\n- <<: [*y, *x]\n", 2),
        ("a:\n- b: 1\n  b: 2\n", 3),
        ("? a\n: - c: 1\n    b: 2\n", 3),
        ("--- {a: [\n  {b: 1}]}", 2),
        ("# top\n---\n\n---\na:\n- b: 1\n", 6),
        ("\ufeffa:\n- 1.5: .inf\n  b: !!int x\n", 3),
    ],
)
def test_locate_is_not_misled(text, line):
    assert yaml.locate(text, ["a", 0, "b"]) == line


@pytest.mark.parametrize("text", ["", "# a: b"])
def test_nothing_is_located_in_empty_text(text):
    assert yaml.locate(text, ["a"]) is None


def test_a_key_is_found_by_its_text_and_by_its_meaning_in_values():
    text = "a: 1\non: 2\n0x10: 3\n"
    assert [yaml.locate(text, [key]) for key in ("on", "true", "0x10", "16")] == [2, 2, 3, 3]


def test_invalid_text_gives_the_line_to_start_from():
    assert yaml.locate("a: 1\n---\nb: [\n", ["b"], 3) == 3


@pytest.mark.parametrize("strip", [str, str.strip])
@pytest.mark.parametrize(
    ("text", "line"),
    [
        ("x: 1\npatch: |\n  a: 1\n  b: 2\n", 4),
        ("x: 1\npatch: |- # why\n\n\n    a: 1\n\n    # no\n    b: 2\n", 8),
        ("x: 1\r\npatch: |\r\n  a: 1\r\n  b: 2\r\n", 4),
        ('x: 1\npatch: "a: 1\\nb: 2"\ny: 1\nz: 2\n', 2),
        ("x: &x |\n  a: 1\n  b: 2\npatch: *x\n", 4),
    ],
)
def test_a_field_of_yaml_in_a_string(text, line, strip):
    inner = strip(yaml.read(text, yaml.CONFIG)["patch"])
    key_line, inner_line = yaml.locate(text, ["patch"]), yaml.locate(inner, ["b"])
    assert yaml.locate_inner(text, key_line, inner, inner_line) == line


def key_lines(node, path=()):
    if node.kind != MAPPING:
        for number, item in enumerate(node.children):
            yield from key_lines(item, (*path, number))
        return
    for key, value in node.entries():
        if key.text != "<<":
            yield (*path, key.text), key.row + 1
            yield from key_lines(value, (*path, key.text))


def test_each_key_is_where_ruamel_finds_it():
    random = Random(0)
    checked = 0
    for _ in range(300):
        text = samples.document(random)
        try:
            yaml.read(text, yaml.RESOURCE)
        except BuildError:
            continue
        for path, line in key_lines(parse(text)):
            assert yaml.locate(text, path) == line, text
            checked += 1
    assert checked > 500
