"""Invalid text: each error has the file, the line and a cause, and quotes no value."""

import pytest

from pykustomize import yaml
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
    ("a: b\nc: {{ hunter2 }}\n", 2, "a key is a list or a mapping"),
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


def test_anchors_end_with_their_document():
    with pytest.raises(InputError, match=r"f:3: an alias"):
        yaml.read_documents("a: &x 1\n---\nb: *x\n", yaml.RESOURCE, "f")


def test_values_have_no_infinity():
    with pytest.raises(InputError, match=r"f:2: JSON has no number \.inf"):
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


@pytest.mark.parametrize("text", ["NaN", "-Infinity", "1e999", "9" * 5000])
def test_json_has_finite_numbers_only(text):
    with pytest.raises(InputError, match="f: invalid JSON: a number is out of range"):
        yaml.read_json(text, "f")
