"""An edit changes what it must, and nothing else."""

import random
import shlex

import pytest

from pykustomize import yaml
from pykustomize.errors import InputError

COMMENTED = """\
# The shop.
namespace: 'test'   # for now

resources:
  # First.
  - a.yaml  # web

images:
  # Ours.
  - name: web
    newTag: "1"  # set by CI
  # Theirs.
  - {name: db, newTag: v2}
# The end.
"""


@pytest.mark.parametrize(
    ("command", "old", "new"),
    [
        ("set namespace prod", "'test'", "'prod'"),
        ("set image web:1.10", '"1"', '"1.10"'),
        ("set image db=pg:v3", "newTag: v2}", "newTag: v3, newName: pg}"),
        ("set image app:no", "v2}\n", 'v2}\n  - name: app\n    newTag: "no"\n'),
        ("add resource b.yaml", "# web\n", "# web\n  - b.yaml\n"),
        ("add label a:b", "v2}\n", "v2}\ncommonLabels:\n  a: b\n"),
        ("remove resource a.yaml", "resources:\n  # First.\n  - a.yaml  # web\n", "  # First.\n"),
    ],
)
def test_comments_order_and_layout_stay(edit, command, old, new):
    assert edit(COMMENTED, command) == COMMENTED.replace(old, new)


@pytest.mark.parametrize(
    ("before", "command", "after"),
    [
        ("# note\n", "set namespace a", "# note\nnamespace: a\n"),
        ("namespace: # note\n", "set namespace a", "namespace: a # note\n"),
        ("NAMESPACE: a\n", "set namespace b", "NAMESPACE: b\n"),
        ("NAMESPACE: a\nnamespace: b\nkind: K\n", "set namespace ''", "kind: K\n"),
        ("namespace: a\nnamespace: b\n", "set namespace c", "namespace: a\nnamespace: c\n"),
        ("resources: [] # note\n", "add resource base", "resources: # note\n- base\n"),
        ("resources: [a, b, c]\n", "remove resource a c", "resources: [b]\n"),
        ('{"resources": ["a"]}', "add resource base", '{"resources": ["a", "base"]}'),
        ("---\nkind: K\n...\n", "set namespace a", "---\nkind: K\nnamespace: a\n...\n"),
        (
            "patches:\n- patch: |\n    a",
            "set namespace a",
            "patches:\n- patch: |-\n    a\nnamespace: a",
        ),
        ("bases:\n- b # note\n", "add resource base", "resources:\n- b # note\n- base\n"),
        ("namespace: &n a\nnamePrefix: *n\n", "set namespace b", "namespace: b\nnamePrefix: a\n"),
        (
            "commonLabels: &l {a: b}\ncommonAnnotations:\n  <<: *l\n",
            "add label c:d",
            "commonLabels: &l {a: b, c: d}\ncommonAnnotations:\n  a: b\n",
        ),
        (
            "images:\n# note\n- Name: b\n  newtag: x\n",
            "set image a=z b:v2",
            "images:\n- name: a\n  newName: z\n# note\n- Name: b\n  newtag: v2\n",
        ),
        (
            "replicas: [{name: b, count: 1}]\n",
            "set replicas a=2",
            "replicas: [{name: a, count: 2}, {name: b, count: 1}]\n",
        ),
        ("", "add patch --patch 'a: 1\nb: 2\n'", "patches:\n- patch: |\n    a: 1\n    b: 2\n"),
        (
            "patches:\n- patch: |-\n    a\n- patch: |-\n    # text\n    b\n",
            "remove patch --patch '# text\nb'",
            "patches:\n- patch: |-\n    a\n",
        ),
        (
            "secretGenerator:\n- name: s # one\n- name: s # two\n  namespace: x\n",
            "remove secret s",
            "secretGenerator:\n- name: s # two\n  namespace: x\n",
        ),
        (
            "images:\n- digest: d\n  name: a\n",
            "set image a:v1",
            "images:\n- name: a\n  newTag: v1\n",
        ),
    ],
)
def test_other_ways_to_write_a_file(edit, before, command, after):
    assert edit(before, command) == after


def test_what_is_added_and_removed_leaves_no_trace(edit):
    added = edit(COMMENTED, "add buildmetadata originAnnotations")
    assert added != COMMENTED
    assert edit(added, "remove buildmetadata originAnnotations") == COMMENTED


def test_a_change_that_cannot_be_made_safely_is_refused(edit, file):
    text = "? namespace\n: a\n"
    with pytest.raises(InputError, match=r"kustomization.yaml: .* by hand"):
        edit(text, "set nameprefix b")
    assert file.read_text() == text


@pytest.mark.parametrize("text", ["", "commonAnnotations: {}\n", "commonAnnotations: {a: 'b'}\n"])
def test_any_text_stays_text(edit, text):
    pieces = [*" \t\n#:,'\\[]{}&*!|>%@`~-.=0é😀\x85\u2028", "no", "1.10", "null", "<<", "0x1"]
    chance = random.Random(1)
    values = ["".join(chance.choices(pieces, k=chance.randint(1, 3))) for _ in range(300)]
    pairs = {value.replace(":", "") or "key": value for value in values}
    arguments = shlex.join(f"{key}:{value}" for key, value in pairs.items())
    written = yaml.read(edit(text, f"add annotation -- {arguments}"), yaml.CONFIG)
    assert written["commonAnnotations"].items() >= pairs.items()
