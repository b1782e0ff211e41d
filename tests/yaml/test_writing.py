"""The writers' bytes. The tables hold the answers of the Go libraries."""

import pytest

from pykustomize import yaml
from pykustomize.errors import InputError

# In these three tables a value is followed by what write, write_pretty and write_json give.
STRINGS = [
    ("", '""\n', '""\n', '""'),
    ("a", "a\n", "a\n", '"a"'),
    ("yes", '"yes"\n', '"yes"\n', '"yes"'),
    ("n", '"n"\n', '"n"\n', '"n"'),
    ("~", '"~"\n', '"~"\n', '"~"'),
    ("null", '"null"\n', '"null"\n', '"null"'),
    ("1", '"1"\n', '"1"\n', '"1"'),
    ("1.5", '"1.5"\n', '"1.5"\n', '"1.5"'),
    ("0x1F", '"0x1F"\n', '"0x1F"\n', '"0x1F"'),
    ("1_0", '"1_0"\n', '"1_0"\n', '"1_0"'),
    ("1:30", '"1:30"\n', '"1:30"\n', '"1:30"'),
    ("2001-12-14", '"2001-12-14"\n', '"2001-12-14"\n', '"2001-12-14"'),
    ("1.2.3", "1.2.3\n", "1.2.3\n", '"1.2.3"'),
    (".inf", '".inf"\n', '".inf"\n', '".inf"'),
    ("=", "=\n", "=\n", '"="'),
    ("-", "'-'\n", "'-'\n", '"-"'),
    ("-a", "-a\n", "-a\n", '"-a"'),
    ("- a", "'- a'\n", "'- a'\n", '"- a"'),
    ("?", "'?'\n", "'?'\n", '"?"'),
    ("a:", "'a:'\n", "'a:'\n", '"a:"'),
    ("a:b", "a:b\n", "a:b\n", '"a:b"'),
    ("a: b", "'a: b'\n", "'a: b'\n", '"a: b"'),
    ("a #b", "'a #b'\n", "'a #b'\n", '"a #b"'),
    ("a#b", "a#b\n", "a#b\n", '"a#b"'),
    ("#a", "'#a'\n", "'#a'\n", '"#a"'),
    ("*a", "'*a'\n", "'*a'\n", '"*a"'),
    ("@a", "'@a'\n", "'@a'\n", '"@a"'),
    ("`a", "'`a'\n", "'`a'\n", '"`a"'),
    ("%a", "'%a'\n", "'%a'\n", '"%a"'),
    ("---", "'---'\n", "'---'\n", '"---"'),
    ("...a", "'...a'\n", "'...a'\n", '"...a"'),
    (" a", "' a'\n", "' a'\n", '" a"'),
    ("a ", "'a '\n", "'a '\n", '"a "'),
    ("it's", "it's\n", "it's\n", '"it\'s"'),
    ("'a'", "'''a'''\n", "'''a'''\n", "\"'a'\""),
    ('"a"', "'\"a\"'\n", "'\"a\"'\n", '"\\"a\\""'),
    ("a\\b", "a\\b\n", "a\\b\n", '"a\\\\b"'),
    ("a\tb", '"a\\tb"\n', '"a\\tb"\n', '"a\\tb"'),
    ("a\rb", '"a\\rb"\n', '"a\\rb"\n', '"a\\rb"'),
    ("\x00", '"\\0"\n', '"\\0"\n', '"\\u0000"'),
    ("\x1b", '"\\e"\n', '"\\e"\n', '"\\u001b"'),
    ("é日本", "é日本\n", "é日本\n", '"é日本"'),
    ("\xa0", "\xa0\n", "\xa0\n", '"\xa0"'),
    ("😀", '"\\U0001F600"\n', '"\\U0001F600"\n', '"😀"'),
    ("\ufeffa", '"\\uFEFF\\x61"\n', '"\\uFEFF\\x61"\n', '"\ufeffa"'),
    ("a\u2028b", "'a\u2028  b'\n", "'a\u2028  b'\n", '"a\\u2028b"'),
    ("a\x85b", "a b\n", '"a\\Nb"\n', '"a\x85b"'),
    ("<&>", "<&>\n", "<&>\n", '"\\u003c\\u0026\\u003e"'),
    ("a\n", "|\n  a\n", "|\n  a\n", '"a\\n"'),
    ("a\nb", "|-\n  a\n  b\n", "|-\n  a\n  b\n", '"a\\nb"'),
    ("a\n\n", "|+\n  a\n\n", "|+\n  a\n\n", '"a\\n\\n"'),
    ("\n", "|2+\n\n", "|2+\n\n", '"\\n"'),
    ("\na", "|2-\n\n  a\n", "|2-\n\n  a\n", '"\\na"'),
    (" a\nb", "|2-\n   a\n  b\n", "|2-\n   a\n  b\n", '" a\\nb"'),
    ("a \nb", '"a \\nb"\n', '"a \\nb"\n', '"a \\nb"'),
    ("a\n b", "|-\n  a\n   b\n", "|-\n  a\n   b\n", '"a\\n b"'),
    ("a\n\tb", '"a\\n\\tb"\n', "|-\n  a\n  \tb\n", '"a\\n\\tb"'),
]

NUMBERS = [
    (0.0, "0", "0", "0"),
    (-0.0, "0", "-0", "-0"),
    (1.0, "1", "1", "1"),
    (1.5, "1.5", "1.5", "1.5"),
    (1000000.0, "1000000", "1e+06", "1000000"),
    (1234567.5, "1.2345675e+06", "1.2345675e+06", "1234567.5"),
    (1e-05, "1e-05", "1e-05", "0.00001"),
    (1e-07, "1e-07", "1e-07", "1e-7"),
    (9.223372036854776e18, "9223372036854776000", "9.223372036854776e+18", "9223372036854776000"),
    (1e20, "1e+20", "1e+20", "100000000000000000000"),
    (1e21, "1e+21", "1e+21", "1e+21"),
    (-1.5e300, "-1.5e+300", "-1.5e+300", "-1.5e+300"),
]

TREES = [
    ({"a": {}, "b": [], "c": None}, "a: {}\nb: []\nc: null\n", "a: {}\nb: []\nc: null\n"),
    (
        {"d": [[1, []], {"e": [True], "f": {"g": "h\ni"}}]},
        "d:\n- - 1\n  - []\n- e:\n  - true\n  f:\n    g: |-\n      h\n      i\n",
        "d:\n  - - 1\n    - []\n  - e:\n      - true\n    f:\n      g: |-\n        h\n        i\n",
    ),
    (
        {"a\nb": [1], "": 1, "1": 2, "a: b": {"c": 1}},
        '"": 1\n"1": 2\n? |-\n  a\n  b\n: - 1\n\'a: b\':\n  c: 1\n',
        '"": 1\n"1": 2\n? |-\n  a\n  b\n: - 1\n\'a: b\':\n  c: 1\n',
    ),
    (["a\n\n"], "- |+\n  a\n\n", "- |+\n  a\n\n"),
    ("a\nb", "|-\n  a\n  b\n", "|-\n  a\n  b\n"),
]

# How a long string starts, what stands between its words, and the lines written. W is a word.
FOLDS = [
    ("", " ", ["key: W W W W W W W W", "  W end"]),
    ("- ", " ", ["key: '- W W W W W W W W", "  W end'"]),
    ("\t", " ", ['key: "\\tW W W W W W W W', '  W end"']),
    ("\t", "  ", ['key: "\\tW  W  W  W  W  W  W', '  \\ W  W  end"']),
    ("", "  ", ["key: W  W  W  W  W  W  W  W  W  end"]),
    ("é", " ", ["key: éW W W W W W W W", "  W end"]),
]


@pytest.mark.parametrize(("string", "usual", "pretty", "json"), STRINGS)
def test_string(string, usual, pretty, json):
    assert yaml.write({"k": string}) == yaml.write({"k": yaml.Quoted(string)}) == "k: " + usual
    assert yaml.write_pretty({"k": string}) == "k: " + pretty
    assert yaml.write_json(string) == json


@pytest.mark.parametrize(("number", "usual", "pretty", "json"), NUMBERS)
def test_number(number, usual, pretty, json):
    assert yaml.write(number) == usual + "\n"
    assert yaml.write_pretty(number) == pretty + "\n"
    assert yaml.write_json(number) == json


@pytest.mark.parametrize(("tree", "usual", "pretty"), TREES)
def test_tree(tree, usual, pretty):
    assert yaml.write(tree) == usual
    assert yaml.write_pretty(tree) == pretty


@pytest.mark.parametrize(("start", "gap", "lines"), FOLDS)
def test_folding(start, gap, lines):
    text = yaml.write({"key": start + gap.join(["x" * 9] * 9 + ["end"])})
    assert text.replace("x" * 9, "W").splitlines() == lines


@pytest.mark.parametrize(
    ("write", "order"),
    [
        (yaml.write, "/ _x 2 10 B a-b a.b a_b a10 a1b a9 a09 aB ab b z é"),
        (yaml.write_pretty, "/ _x 2 10 B a-b a.b a_b a1b a9 a09 a10 aB ab b z é"),
    ],
)
def test_key_order(write, order):
    text = write(dict.fromkeys(sorted(order.split()), 0))
    assert list(yaml.read(text, yaml.RESOURCE)) == order.split()


def test_a_key_past_128_bytes_gets_a_question_mark():
    key = "k" * 128
    assert yaml.write({key: 1, key + "k": 2}) == f"{key}: 1\n? {key}k\n: 2\n"


def test_a_string_is_folded_anew_at_each_indent():
    text = "x" * 76 + " y"
    assert yaml.write({"a": text, "long": text}) == f"a: {text}\nlong: {text[:-2]}\n  y\n"


def test_bytes():
    assert yaml.write([b"hi", "a\udcff"]) == "- aGk=\n- a\ufffd\n"
    assert yaml.write_json([b"hi", "a\udcff"]) == '["aGk=","a\\ufffd"]'
    assert yaml.write_pretty(["a\udcff"]) == "- !!binary Yf8=\n"


@pytest.mark.parametrize(
    ("value", "cause"),
    [("\x7f", r"U\+007F"), (float("inf"), r"no infinity"), ({1}, "type set")],
)
def test_what_cannot_be_written(value, cause):
    with pytest.raises(InputError, match=cause):
        yaml.write({"k": value})


def test_json_options():
    tree = {"b": ["<", {}], "a": []}
    assert yaml.write_json(tree) == '{"a":[],"b":["\\u003c",{}]}'
    assert yaml.write_json(tree, escape_html=False, sort_keys=False) == '{"b":["<",{}],"a":[]}'
    assert yaml.write_json({"a": [1, {}]}, "  ") == '{\n  "a": [\n    1,\n    {}\n  ]\n}'


def test_json_is_read_as_go_reads_it():
    tree = yaml.read_json('{"a": 0, "a": [1, "\\ud83d\\ude00", "\\ud83d"]}')
    assert repr(tree) == repr({"a": [1.0, "😀", "\ufffd"]})
