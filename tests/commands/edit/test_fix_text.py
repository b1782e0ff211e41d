"""`edit fix` moves entries with their comments and their spelling."""

import random
import re

import pytest

from pykustomize import yaml
from pykustomize.commands.edit.deprecated import JSON_PATCH_MOVES, modernize
from pykustomize.commands.edit.draft import Draft


def fixed(text):
    draft = Draft(text)
    modernize(draft, JSON_PATCH_MOVES[0])
    return draft.finish()


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("bases: [a]  # note", "resources: [a]  # note"),
        ("bases:\n# - a\n", "resources:\n# - a\n"),
        ("resources: [a]\nbases: [b]\nimages: []\nimageTags:\n", "resources: [a, b]\nimages: []\n"),
        ('{"bases": ["a"], "commonLabels": {}}', '{"resources": ["a"]}'),
        (
            "# top\nresources:\n  - a\n\n# shared\nBases:  # old\n- 'b'  # note\n\nnamespace: x\n",
            "# top\nresources:\n  - a\n  # shared\n  # old\n  - 'b'  # note\n\nnamespace: x\n",
        ),
        (
            "commonLabels:  # all\n  # why\n  a: '1'  # note\n",
            "labels:\n- includeSelectors: true\n  pairs:  # all\n    # why\n    a: '1'  # note\n",
        ),
        (
            "commonLabels: &l {a: b}\ncommonAnnotations: *l\n",
            "labels:\n- includeSelectors: true\n  pairs: &l {a: b}\ncommonAnnotations: *l\n",
        ),
        (
            "patches:\n# last\n- path: z\npatchesStrategicMerge:\n  # first\n  - a  # note\n"
            "  - |-\n    kind: Job  # text\n\n    spec: {}\n",
            "patches:\n# first\n- path: a  # note\n- patch: |-\n    kind: Job  # text\n\n"
            "    spec: {}\n# last\n- path: z\n",
        ),
        (
            "patchesStrategicMerge: [\n  a,  # one\n  b  # two\n]\n",
            "patches:\n# one\n- path: a\n# two\n- path: b\n",
        ),
        (
            "secretGenerator:\n- name: a\n  env: x  # note\n- {name: b, env: z, envs: [w]}\n",
            "secretGenerator:\n- name: a\n  envs:  # note\n  - x\n- {name: b, envs: [w, z]}\n",
        ),
        (
            "helmChartInflationGenerator:\n- chartName: a  # note\n  chartHome: c  # home\n"
            "  releaseNamespace: x\n  valuesLocal:\n    # why\n    k: 1.10\n",
            "helmCharts:\n- name: a  # note\n  # home\n  namespace: x\n  valuesInline:\n    # why\n"
            "    k: 1.10\nhelmGlobals:\n  chartHome: c\n",
        ),
    ],
)
def test_the_text_after_a_fix(before, after):
    assert fixed(before) == after


FIELDS = {
    "resources": ["a", "'b'"],
    "bases": ['"c#"', "d"],
    "patches": ["{path: e}", "path: f\n  target: {kind: Job}"],
    "patchesStrategicMerge": ["g", "|\n  kind: Job\n  # text", ">-\n  kind: Pod"],
    "patchesJson6902": ["{path: h}", "patch: |-\n    - op: test\n  target:\n    name: i"],
    "labels": ["pairs: {a: b}", "{pairs: {c: d}}"],
    "imageTags": ["name: j"],
    "images": ["{name: k}"],
}


def random_text(chance):
    def comment(form):
        return form.format(f"# note{chance.getrandbits(32)}") * (chance.random() < 0.3)

    def field(name, items):
        indent = " " * chance.choice([0, 2, 4])
        if chance.random() < 0.3:
            simple = [item for item in items if ": " not in item or item[0] == "{"]
            flow = "".join(f"{item}," + comment(" {}\n ") for item in simple)
            return f"{name}: [{flow}]" + comment(" {}") + "\n"
        lines = name + ":" + comment(" {}") + "\n"
        for item in chance.sample(items, chance.randint(0, len(items))):
            first, *rest = f"- {item}".split("\n")
            lines += comment("{}\n") + "".join(
                f"{indent}{line}\n" for line in (first + comment(" {}"), *rest)
            )
        return lines

    parts = [field(*entry) for entry in FIELDS.items() if chance.random() < 0.6]
    parts.append(chance.choice(["commonLabels: {e: f}\n", "commonLabels:\n   e: f # note0\n"]))
    chance.shuffle(parts)
    text = "".join(comment("{}\n") + part + "\n" * chance.randint(0, 1) for part in parts)
    return text.rstrip() if chance.random() < 0.2 else text


@pytest.mark.parametrize("seed", range(25))
def test_any_layout_gives_the_same_fields_and_keeps_each_comment_once(seed):
    text = random_text(random.Random(seed))
    result, plain = fixed(text), fixed(yaml.write(yaml.read(text, yaml.CONFIG)))
    assert yaml.read(result, yaml.CONFIG) == yaml.read(plain, yaml.CONFIG)
    assert sorted(re.findall(r"# note\d+", result)) == sorted(re.findall(r"# note\d+", text))
