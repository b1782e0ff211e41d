"""What the readers make of valid text. The tables hold the answers of the Go libraries."""

import pytest

from pykustomize import yaml
from pykustomize.yaml import CONFIG, EMPTY, KYAML, RESOURCE, VALUES, Quoted, Spelled

# A scalar, what kustomize prints for it, and its JSON in CONFIG and in VALUES.
SCALARS = [
    ("yes", '"yes"', "true", "true"),
    ("No", '"No"', "false", "false"),
    ("on", '"on"', "true", "true"),
    ("y", '"y"', "true", "true"),
    ("~", "null", "null", "null"),
    ("null", "null", "null", "null"),
    ("Null", "null", "null", "null"),
    ("True", "true", "true", "true"),
    ("tRue", "tRue", '"tRue"', '"tRue"'),
    ("0", "0", "0", "0"),
    ("-0", "0", "0", "0"),
    ("+4", "4", "4", "4"),
    ("010", "8", "8", "8"),
    ("08", "8", "8", "8"),
    ("0o17", "15", "15", "15"),
    ("0x1F", "31", "31", "31"),
    ("0b101", "5", "5", "5"),
    ("1_000", "1000", "1000", "1000"),
    ("1.0", "1", "1", "1"),
    ("1.10", "1.1", "1.1", "1.1"),
    (".5", "0.5", "0.5", "0.5"),
    ("5.", "5", "5", "5"),
    ("1e3", "1000", "1000", "1000"),
    ("1E+21", "1e+21", "1e+21", "1e+21"),
    ("1e-7", "1e-07", "1e-7", "1e-7"),
    ("1e400", "1e400", '"1e400"', '"1e400"'),
    ("1:30", '"1:30"', '"1:30"', '"1:30"'),
    ("1.2.3", "1.2.3", '"1.2.3"', '"1.2.3"'),
    ("9007199254740993", "9007199254740993", "9007199254740993", "9007199254740992"),
    (
        "18446744073709551615",
        "18446744073709551615",
        "18446744073709551615",
        "18446744073709552000",
    ),
    (
        "18446744073709551616",
        "1.8446744073709552e+19",
        "18446744073709552000",
        "18446744073709552000",
    ),
    (
        "-9223372036854775809",
        "-9.223372036854776e+18",
        "-9223372036854776000",
        "-9223372036854776000",
    ),
    ("2001-12-14", '"2001-12-14T00:00:00Z"', '"2001-12-14"', '"2001-12-14"'),
    (
        "2001-1-2T3:04:05.50+01:00",
        '"2001-01-02T03:04:05.5+01:00"',
        '"2001-1-2T3:04:05.50+01:00"',
        '"2001-1-2T3:04:05.50+01:00"',
    ),
    ("2001-02-30", "2001-02-30", '"2001-02-30"', '"2001-02-30"'),
    ("=", "=", '"="', '"="'),
    ("0x", "0x", '"0x"', '"0x"'),
    ("", "null", "null", "null"),
    (
        "2001-12-14 21:59:43",
        '"2001-12-14T21:59:43Z"',
        '"2001-12-14 21:59:43"',
        '"2001-12-14 21:59:43"',
    ),
    ("!!str 1", '"1"', '"1"', '"1"'),
    ('!!int "7"', "7", "7", "7"),
    ("!!float 1", "1", "1", "1"),
    ('!!bool "true"', "true", "true", "true"),
    ('!!null ""', "null", "null", "null"),
    ("!!binary aGk=", "hi", '"hi"', '"hi"'),
    ("!!binary /w==", "�", '"\ufffd"', '"�"'),
    ("!custom 1", '"1"', '"1"', '"1"'),
    ("! 1", "1", '"1"', '"1"'),
    ('!<tag:yaml.org,2002:int> "2"', "2", "2", "2"),
    ("[a:b]", "- a:b", '["a:b"]', '["a:b"]'),
    ("{a: }", 'a: ""', '{"a":null}', '{"a":null}'),
]

# A text, what kustomize prints for it, and its JSON in CONFIG.
SYNTAX = [
    ("? a\n... b: c\n", "a: null\n", '{"a":null}'),
    (
        "a:\n- b\n-\n- - c\n  - d: e\n    f: g\n",
        "a:\n- b\n- null\n- - c\n  - d: e\n    f: g\n",
        '{"a":["b",null,["c",{"d":"e","f":"g"}]]}',
    ),
    ("a: b\n  c\n\n  d # e\n", "a: |-\n  b c\n  d\n", '{"a":"b c\\nd"}'),
    ("a: b#c\nd:e: f\n", "a: b#c\nd:e: f\n", '{"a":"b#c","d:e":"f"}'),
    ("a:\tb\t# c\n", "a: b\n", '{"a":"b"}'),
    ("a: 'it''s\n\n  so '\n", 'a: "it\'s\\nso "\n', '{"a":"it\'s\\nso "}'),
    (
        'a: "\\x41\\u00e9\\U0001F600\\t\\_\\\n  b\\ \n  c"\n',
        'a: "Aé\\U0001F600\\t\xa0b  c"\n',
        '{"a":"Aé😀\\t\xa0b  c"}',
    ),
    ("a: |\n  b\n   c\n\n\nd: 1\n", "a: |\n  b\n   c\nd: 1\n", '{"a":"b\\n c\\n","d":1}'),
    ("a: |-\n  b\n", "a: b\n", '{"a":"b"}'),
    ("a: |+\n  b\n\n", "a: |+\n  b\n\n", '{"a":"b\\n\\n"}'),
    ("a: |\n  b", "a: b\n", '{"a":"b"}'),
    ("a: |2\n    b\n  c\n", "a: |2\n    b\n  c\n", '{"a":"  b\\nc\\n"}'),
    ("a: |\n  b\n  \tc\n", 'a: "b\\n\\tc\\n"\n', '{"a":"b\\n\\tc\\n"}'),
    ("a: | # c\n  # d\n", "a: |\n  # d\n", '{"a":"# d\\n"}'),
    (
        "a: >\n  b\n  c\n\n  d\n",
        "a: |\n  b c\n  d\n",
        '{"a":"b c\\nd\\n"}',
    ),
    ("a: |\nb: 1\n", 'a: ""\nb: 1\n', '{"a":"","b":1}'),
    (
        'a: [b, {c: d}, "e",\n  f, # g\n]\n',
        "a:\n- b\n- c: d\n- e\n- f\n",
        '{"a":["b",{"c":"d"},"e","f"]}',
    ),
    ('{"a":1,"b":[true,null]}', "a: 1\nb:\n- true\n- null\n", '{"a":1,"b":[true,null]}'),
    ("a: [b: c, ? d : e]\n", "a:\n- b: c\n- d: e\n", '{"a":[{"b":"c"},{"d":"e"}]}'),
    ("a: {b, c: d}\n", 'a:\n  b: ""\n  c: d\n', '{"a":{"b":null,"c":"d"}}'),
    ("a: [b\n  c]\n", "a:\n- b c\n", '{"a":["b c"]}'),
    ("? a\n: b\n? |\n  c\n: - d\n", "a: b\n? |\n  c\n: - d\n", '{"a":"b","c\\n":["d"]}'),
    ('"a b" : c\n', "a b: c\n", '{"a b":"c"}'),
    ("a: &x {b: 1}\nc: *x\n", "a:\n  b: 1\nc:\n  b: 1\n", '{"a":{"b":1},"c":{"b":1}}'),
    ("a: &x\n- 1\nb: &x 2\nc: *x\n", "a:\n- 1\nb: 2\nc: 2\n", '{"a":[1],"b":2,"c":2}'),
    ("&k a: b\nc: *k\n", "a: b\nc: a\n", '{"a":"b","c":"a"}'),
    ("a: &x b\n*x : c\n", "a: b\nb: c\n", '{"a":"b","b":"c"}'),
    (
        "a: &x {p: 1, q: 1}\nb:\n  <<: *x\n  q: 2\n",
        "a:\n  p: 1\n  q: 1\nb:\n  p: 1\n  q: 2\n",
        '{"a":{"p":1,"q":1},"b":{"p":1,"q":2}}',
    ),
    (
        "a: &x {p: 1}\nb:\n  p: 2\n  <<: *x\n",
        "a:\n  p: 1\nb:\n  p: 2\n",
        '{"a":{"p":1},"b":{"p":1}}',
    ),
    ("<<: [{p: 1}, {p: 2, q: 2}]\n", "p: 1\nq: 2\n", '{"p":1,"q":2}'),
    ("a: !!map\n  b: !t [c]\n", "a:\n  b:\n  - c\n", '{"a":{"b":["c"]}}'),
    ("a: !t\tb\n", "a: b\n", '{"a":"b"}'),
    ("---\na: 1\n...\nb: 2\n", "a: 1\n", '{"a":1}'),
    ("  a: 1\nb: 2\n", "a: 1\n", '{"a":1}'),
    ('a: "b\u2028  c"\n', "a: 'b\u2028  c'\n", '{"a":"b\\u2028c"}'),
    ("a: b\x85c: d\n", "a: b\nc: d\n", '{"a":"b","c":"d"}'),
]

KEYS = [
    ("9000", "9000"),
    ("0x10", "16"),
    ("yes", "true"),
    ("True", "true"),
    ("1.50", "1.5"),
    ("1e3", "1000"),
    ("2001-01-01", "2001-01-01"),
]

CLEAN = "a: |\n  é\n  b\nc:\n- 'd\n  e'\n"


@pytest.mark.parametrize(("scalar", "printed", "in_config", "in_values"), SCALARS)
def test_scalar(scalar, printed, in_config, in_values):
    text = f"k: {scalar}\n"
    assert yaml.write(yaml.read(text, RESOURCE))[2:].strip() == printed
    assert yaml.write_json(yaml.read(text, CONFIG)["k"]) == in_config
    assert yaml.write_json(yaml.read(text, VALUES)["k"]) == in_values


@pytest.mark.parametrize(("text", "printed", "json"), SYNTAX)
def test_syntax(text, printed, json):
    assert yaml.write(yaml.read(text, RESOURCE)) == printed
    assert yaml.write_json(yaml.read(text, CONFIG)) == json


@pytest.mark.parametrize(("key", "string"), KEYS)
def test_keys_of_values_become_strings(key, string):
    assert list(yaml.read(f"{key}: 1", VALUES)) == [string]


def test_only_values_make_floats_of_whole_numbers():
    kinds = [type(yaml.read_scalar("3", dialect)) for dialect in (RESOURCE, CONFIG, VALUES)]
    assert kinds == [int, int, float]


def test_a_resource_keeps_its_spelling():
    tree = yaml.read("- 1.10\n- 0x1F\n- ~\n- null\n-\n- '1'\n- 1\n- true\n", RESOURCE)
    assert list(map(yaml.text_of, tree)) == ["1.10", "0x1F", "~", "null", "", "1", "1", "true"]
    assert [at for at, node in enumerate(tree) if yaml.is_null(node)] == [2, 3, 4]
    assert (type(tree[0]), tree[4], type(tree[5])) == (Spelled, EMPTY, Quoted)
    assert repr(yaml.to_plain(tree)) == "[1.1, 31, None, None, None, '1', 1, True]"


def test_no_value_in_braces_is_null_unless_the_text_is_reprinted():
    assert yaml.read("{a: }", RESOURCE) == yaml.read("{a: }", KYAML) == {"a": EMPTY}
    assert yaml.to_plain(yaml.read("{a: }", RESOURCE)) == {"a": ""}
    assert yaml.to_plain(yaml.read("{a: }", KYAML)) == {"a": None}


def test_aliases_repeated_lines_and_copies_share_no_collections():
    tree = yaml.read("- &x {a: []}\n- *x\n- a: []\n- a: []\n", RESOURCE)
    nodes = tree + yaml.copy_tree(tree)
    assert nodes == [{"a": []}] * 8
    assert len({id(node["a"]) for node in nodes}) == 8


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("a:\n  9000: b\n  true: c\n", {"a": {"9000": "b", "true": "c"}}),
        ('{"a": "\\/\\ud83d\\ude00"}', {"a": "/😀"}),
        ('? a\n: "\\/\\ud83d\\ude00"', {"a": "/😀"}),
        ("%YAML 1.2\n---\na: b\n", {"a": "b"}),
        ("a: >\n  b\n\n   c\n", {"a": "b\n\n c\n"}),
    ],
)
def test_what_kustomize_refuses_or_alters(text, value):
    assert [document.value for document in yaml.read_documents(text, RESOURCE)] == [value]


@pytest.mark.parametrize(
    "data",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.rstrip().encode(),
        f"# licence\n\n---\n---\n{CLEAN}\n--- # nothing\n# more\n---\nnull\n---".encode(),
        f"---\n\ufeff{CLEAN}".replace("---", "#\n---").encode(),
    ],
)
def test_files_as_people_save_them(data):
    documents = yaml.read_documents(yaml.decode(data, "f"), RESOURCE)
    assert [document.value for document in documents] == [{"a": "é\nb\n", "c": ["d e"]}]


@pytest.mark.parametrize("text", ["", "\n", "# only this", "---", "---\n...\n", "~\n"])
def test_empty_text(text):
    assert yaml.read(text, VALUES) is None
    assert yaml.read_documents(text, RESOURCE) == []


def test_documents_know_their_lines():
    documents = yaml.read_documents("# c\na: 1\n---\n\n? b\n---\n---\nc: 1\n", RESOURCE)
    assert [document.line for document in documents] == [2, 5, 8]


def test_read_takes_the_first_document_only():
    assert yaml.read("a: b\n---\n@ not YAML", VALUES) == {"a": "b"}


@pytest.mark.parametrize("rest", ["{}", "a: b"])
def test_what_follows_an_empty_object_is_ignored_as_in_go(rest):
    assert yaml.read("{}\n" + rest, VALUES) == {}


@pytest.mark.parametrize("start", ["z: 0", "? z"])
def test_a_repeated_key_is_reported_once_and_the_last_wins(start):
    seen = []
    tree = yaml.read(f"a: 1\na: 2\n{start}\n", CONFIG, "f", lambda *where: seen.append(where))
    assert (tree["a"], seen) == (2, [("a", 2)])


def test_values_may_repeat_the_merge_key():
    assert yaml.read("<<: {a: x, b: x}\n<<: {a: z}\n", VALUES) == {"a": "z", "b": "x"}


@pytest.mark.parametrize("count", [0, 1, 499, 500, 999, 1000, 1001, 2000])
def test_text_of_any_length_ends_where_it_should(count):
    plain, double, single = "v" + " w:#" * count, '\\"' * count, "''" * count
    text = f"{{a: {plain} , b: \"{double}\" , c: '{single}' , }}"
    assert yaml.read(text, VALUES) == {"a": plain, "b": '"' * count, "c": "'" * count}
