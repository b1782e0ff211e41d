"""Invalid text: each error has the file, the line and a cause, and quotes no value."""

import pytest

from pykustomize import limits, yaml
from pykustomize.errors import InputError

INVALID = [
    ("a:\n  b: hunter2\n c: d\n", 3, "check the indentation"),
    ("a: hunter2\n  b: c\n", 2, 'unexpected ": "'),
    ("a: hunter2: c\n", 1, 'unexpected ": "'),
    ("hunter2\nb: c\n", 2, 'unexpected ": "'),
    ("a: b\nhunter2\nc: d\n", 2, 'expected ": "'),
    ("a: - hunter2\n", 1, 'unexpected "- "'),
    ("a:\n\tb: hunter2\n", 2, "tab"),
    ("a: |\n\thunter2\n", 2, "tab"),
    ('a: b\nc: "hunter2\nd: e\n', 2, "never closed"),
    ('a: "\\hunter2"\n', 1, "bad escape"),
    ('a: "hunter2\\ud800"\n', 1, "bad escape"),
    ('a: "hunter2\\UFFFFFFFF"\n', 1, "bad escape"),
    ("a: 'b' hunter2\n", 1, "expected a key"),
    ("a: [hunter2,\n  b\n", 1, 'expected "," or "]"'),
    ("a: {b: hunter2]\n", 1, 'expected "," or "}"'),
    ("a: |hunter2\n", 1, "after | or >"),
    ("a: @hunter2\n", 1, "reserved character"),
    ("a: b\nc: *hunter2\n", 2, "no anchor"),
    ("a: &$hunter2\n", 1, "expected a name"),
    ("a: !hunter2^\n", 1, "tag"),
    ("a: !hunter2!b c\n", 1, "tag"),
    ("a: !!\n", 1, "tag"),
    ("a: !!int hunter2\n", 1, "does not fit its tag"),
    ("a: !!binary hunter2\n", 1, "not base64"),
    ("a:\n%hunter2\nb: c\n", 2, "directive"),
    ("a: b\nc: {[hunter2]: d}\n", 2, "a key is a list or a mapping"),
    ("a: b\nc: {{ hunter2 }}\n", 2, "template syntax"),
    ("{{- if hunter2 }}\na: b\n{{- end }}\n", 1, "template syntax"),
    ("{{/*\nhunter2: a: b\n*/}}\na: b\n", 1, "template syntax"),
    ('a:\n  {{ include "hunter2" . }}\n  b: c\n', 2, "template syntax"),
    ("a:\n  b: c\n  {{- with hunter2 }}\n  d: e\n", 3, "template syntax"),
    ('a: "{{ .Values.a | default "hunter2" }}"\n', 1, "template syntax"),
    ("a: b\n{% if hunter2 %}\n", 2, "template syntax"),
    ("a:\n<<<<<<< HEAD\n  b: hunter2\n=======\n  b: c\n>>>>>>> x\n", 2, "conflict"),
    ("<<<<<<< HEAD\na: hunter2\n=======\n>>>>>>> x\n", 1, "conflict"),
    ("a: b\n=======\na: hunter2\n", 2, "conflict"),
    ("a: hunter2\n>>>>>>> x\n", 2, "conflict"),
    ("a:\n  b:hunter2\n  c: d\n", 2, "missing after the colon"),
    ("a:\n  b:1\n\n  c:hunter2\n  d: e\n", 2, "missing after the colon"),
    ("a:\n  b: c\n  d:hunter2\n", 3, "missing after the colon"),
    ("- a:hunter2\n  b: c\n", 1, "missing after the colon"),
    ("- a:hunter2\n- b: c: d\n", 2, 'unexpected ": "'),
    ("a: |\n  b:hunter2\nc: d: e\n", 3, 'unexpected ": "'),
    ("a: b\nhttps://hunter2\nc: d\n", 2, 'expected ": "'),
    ("a:\n-hunter2\nb: c\n", 2, "missing after the dash"),
    ("a:\n- b\n\u2013 hunter2\n", 3, "typographic dash"),
    ("a:\xa0hunter2\nb: c\n", 1, "no-break space"),
    ("a:\n\xa0\xa0- hunter2\nb: c\n", 2, "no-break space"),
    ("a:\n- b\n-\xa0hunter2\n", 3, "no-break space"),
    ("```yaml\na: hunter2\n```\n", 1, "Markdown"),
    ("a\uff1ahunter2\nb: c\n", 1, "full-width"),
    ("a:\n  ~: hunter2\n", 2, "empty or null"),
    ("a:\n  1.5: hunter2\n", 2, "fraction"),
    ("a:\n  <<: hunter2\n", 2, "merge key"),
    ("a: hunter2\nb: c\na: hunter2\n", 3, 'the key "a" is repeated'),
    ("<<: {a: hunter2}\n<<: {b: c}\n", 2, 'the key "<<" is repeated'),
    ("a: b\nc: hunter2\x00\n", 2, "U+0000"),
    ("a: é\nc: hunter2\x9f\n", 2, "U+009F"),
    ("a: hunter2\udcff\n", 1, "not UTF-8"),
    ("a: b\n--- hunter2\n", 2, "only a comment"),
    ('{"a": 1}\n{"b": "hunter2"}\n', 2, "second object"),
    ('{"a": 1}\n# next\n{"b": "hunter2"}\n', 3, "second object"),
]


@pytest.mark.parametrize(("text", "line", "cause"), INVALID)
@pytest.mark.parametrize("before", ["", "first: document\n---\n"])
def test_invalid_text(before, text, line, cause):
    with pytest.raises(InputError) as caught:
        yaml.read_documents(before + text, yaml.RESOURCE, "secret.yaml")
    error = caught.value
    assert (error.file, error.line) == ("secret.yaml", line + before.count("\n"))
    assert cause in error.message
    assert "hunter2" not in str(error)
    assert error.__cause__ is None


LARGE = "".join(f"  - name: n{n}\n    about: |\n      it's: {n}\n" for n in range(1000))


@pytest.mark.parametrize("after", ["", LARGE * 6], ids=["at the end", "in the middle"])
@pytest.mark.parametrize(
    "typo",
    [
        "  - a:1\n    b: 2\n",
        "  - a:\n      b: 1\n     c: 2\n",
        "  - a: b\n - c\n",
        "  - - a:\n      - b\n      c d\n",
        "  - a: 'b\n    c: d'e\n",
        "  - a: [b\n",
        "  - a: b\n\tc: d\n",
        "  - a: *b\n",
        '  - a: "b\n',
        "  - a: {{ b }}\n",
        "<<<<<<< HEAD\n",
    ],
)
def test_a_typo_in_a_document_too_large_for_the_slow_parser(typo, after, monkeypatch):
    def refusal(before, after):
        with pytest.raises(InputError) as caught:
            yaml.read(f"spec:\n  fields:\n{before}{typo}{after}", yaml.RESOURCE)
        return caught.value.message, caught.value.line - before.count("\n")

    in_a_small_one = refusal("  - a\n", after[:200])
    monkeypatch.setattr(limits, "YAML_RARE_SYNTAX_CHARACTERS", 0)
    assert refusal(LARGE, after) == in_a_small_one


def test_a_typo_in_large_json(monkeypatch):
    monkeypatch.setattr(limits, "YAML_RARE_SYNTAX_CHARACTERS", 0)
    text = '{"a": [\n' + '{"b": 1},\n' * 5000 + '{"b": 1}\n{"b": 2}]}'
    with pytest.raises(InputError, match='f:5003: invalid JSON: expected ","'):
        yaml.read(text, yaml.RESOURCE, "f")


def test_anchors_end_with_their_document():
    with pytest.raises(InputError, match=r"f:3: an alias"):
        yaml.read_documents("a: &x 1\n---\nb: *x\n", yaml.RESOURCE, "f")


def test_values_have_no_infinity():
    with pytest.raises(InputError, match=r"f:2: JSON has no infinity"):
        yaml.read("a: 1\nb: .inf\n", yaml.VALUES, "f")


def test_a_file_in_another_encoding():
    with pytest.raises(InputError, match="f:2: the file is not valid UTF-8"):
        yaml.decode("a: b\nc: é\n".encode("latin-1"), "f")


@pytest.mark.parametrize(
    "text", ['\n["hunter2",]', '\n"hunter2', "\nhunter2", '\n"hunter2\t"', '{}\n"hunter2"']
)
def test_invalid_json(text):
    with pytest.raises(InputError, match="f:2: invalid JSON") as caught:
        yaml.read_json(text, "f")
    assert "hunter2" not in str(caught.value)
    assert str(caught.value).count("invalid") == 1


@pytest.mark.parametrize("text", ["NaN", "-Infinity", "1e999", "9" * 5000])
def test_json_has_finite_numbers_only(text):
    with pytest.raises(InputError, match="f: invalid JSON: a number is out of range"):
        yaml.read_json(text, "f")
