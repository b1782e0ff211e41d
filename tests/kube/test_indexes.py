"""The indexes that spare a build from trying each patch and each image on each resource."""

import random
import re

import pytest

from pykustomize.kube.dotted import DottedIndex
from tests.support import build, obj


@pytest.mark.parametrize("seed", range(5))
def test_the_dotted_index_finds_what_a_regular_expression_would(seed):
    chance = random.Random(seed)
    texts = list({"".join(chance.choices("ab.", k=chance.randint(5, 7))) for _ in range(600)})
    index, added = DottedIndex(), []
    for text in texts:
        index.add(text)
        added.append(text)
        pattern = chance.choice(texts)
        assert index.matching(pattern) == [each for each in added if re.fullmatch(pattern, each)]


def thing(name, labels="{}"):
    return obj("Thing", name, api="a.io/v1", rest=f"  labels: {labels}\n  annotations: {labels}")


@pytest.mark.parametrize(
    ("target", "selected"),
    [
        ("name: web.a", ["web-a", "web.a"]),
        ("name: 'db|web.b'", ["db", "web.b"]),
        ("group: a.io, name: db", ["db"]),
        ("group: b.io", []),
        ("labelSelector: 'team=x,tier==2'", ["web.b"]),
        ("labelSelector: 'team, tier in (1, 2)'", ["web.a", "web.b"]),
        ("labelSelector: 'tier!=2,team=x'", ["web.a"]),
        ("annotationSelector: 'team=x,tier=1'", ["web.a"]),
    ],
)
def test_a_target_selects_through_the_indexes(target, selected):
    things = thing("web.a", "{team: x, tier: '1'}") + thing("web.b", "{team: x, tier: '2'}")
    patch = f"- target: {{{target}}}\n  patch: '- {{op: add, path: /hit, value: 1}}'"
    files = {"r.yaml": things + thing("web-a") + thing("db")}
    result = build(f"resources: [r.yaml]\npatches:\n{patch}", files)
    assert [r["metadata"]["name"] for r in result.resources if "hit" in r] == selected


def test_each_component_sees_the_images_that_earlier_ones_left():
    steps = [
        "images: [{name: none, newTag: '1'}]",
        "images: [{name: a.io/web, newName: b.io/web}]",
        "patches: [{target: {name: db}, patch: "
        "'- {op: add, path: /spec/containers/0/image, value: b-io/web}'}]",
        "images: [{name: b.io/web, newTag: '2'}]",
        "images: [{name: 'b-.*', newName: c}]",
    ]
    files = {f"c{n}/kustomization.yaml": f"kind: Component\n{step}" for n, step in enumerate(steps)}
    files["r.yaml"] = "".join(
        obj("Pod", name, rest=f"spec: {{containers: [{{image: a.io/{name}}}]}}")
        for name in ("db", "other", "web")
    )
    result = build("resources: [r.yaml]\ncomponents: [c0, c1, c2, c3, c4]", files)
    images = [r["spec"]["containers"][0]["image"] for r in result.resources]
    assert images == ["c:2", "a.io/other", "b.io/web:2"]
