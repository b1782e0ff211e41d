"""Changing a value in a text. The edits' results are those of kustomize's kyaml."""

import pytest

from pykustomize import yaml
from pykustomize.errors import InputError

EDITS = [
    ("a:\n-\n- b\n-\nc: x\n", ("c",), "y", "a:\n-\n- b\n-\nc: y"),
    ("a:   1\nb:\n    - c\n", ("a",), "2", "a: 2\nb:\n- c"),
    ('a: "x" # why\n', ("a",), "y", 'a: "y" # why'),
    ("a: 'x'\n", ("a",), "it's", "a: 'it''s'"),
    ("a: x\n", ("a",), "1", 'a: "1"'),
    ("a: 1\n", ("a",), "x", "a: !!int x"),
    ("a: x\n", ("a",), "b: c", "a: 'b: c'"),
    ("a: x\n", ("a",), "b\nc", "a: |-\n  b\n  c"),
    ("a: |\n  x\n", ("a",), "b\n\tc\n", "a: |\n  b\n  \tc"),
    ("a: {b: x,c: [1]}\n", ("a", "b"), "y,z", "a: {b: 'y,z', c: [1]}"),
    ("a:\n- x\n- y\n", ("a", 1), "z", "a:\n- x\n- z"),
    ("a: {b: 1}\n", ("a",), "x", "a: x"),
    ("a: 1\n", ("b", "c"), "x", "a: 1\nb:\n  c: x"),
    ("a: &p x\nb: *p\n", ("a",), "y", "a: &p y\nb: *p"),
    (
        "# top\n\n# head\na: x\n\n# next\nb: # side\n  - c\n  # foot\n\nd: 1\n# end\n",
        ("a",),
        "y",
        "# top\n\n# head\na: y\n# next\nb: # side\n- c\n# foot\n\nd: 1\n# end",
    ),
    ("a:\n  b:\n    c: x\n  # off\nd: 1\n", ("d",), "2", "a:\n  b:\n    c: x\n    # off\nd: 2"),
    ("a: [x, # one\n  y]\n", ("a", 0), "z", "a: [z, # one\n  y]"),
]


@pytest.mark.parametrize(("text", "path", "value", "result"), EDITS)
def test_set_in_text(text, path, value, result):
    assert yaml.set_in_text(text, {path: value}) == result


def test_a_comment_after_an_anchor_stays_there():
    assert yaml.set_in_text("a: &p # why\n  b: x\n", {("a", "b"): "y"}) == "a: &p # why\n  b: y"


@pytest.mark.parametrize("text", ["", "a: 1", "a: [1]", "b: &x {}\na: *x", "a: ["])
def test_a_text_that_cannot_take_the_value(text):
    with pytest.raises(InputError):
        yaml.set_in_text(text, {("a", "b"): "x"})
