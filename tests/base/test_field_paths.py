import random

import pytest

from pykustomize.base.field_paths import spelled, split_steps


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("spec.containers.[name=web].args.0", ["spec", "containers", "[name=web]", "args", "0"]),
        ("containers[name=a.b].args[0]", ["containers", "[name=a.b]", "args", "0"]),
        (r"labels.a\.b/c", ["labels", "a.b/c"]),
        (".labels.[a.b/c]", ["labels", "a.b/c"]),
        ("env.[name=[A-Z]+].value", ["env", "[name=[A-Z]+]", "value"]),
        ("", []),
    ],
)
def test_each_way_to_type_a_path(text, steps):
    assert split_steps(text) == steps


@pytest.mark.parametrize("seed", range(20))
def test_whatever_is_printed_can_be_read(seed):
    choose = random.Random(seed).choices
    for _ in range(200):
        path = ["".join(choose('ab.[]=\\" \né*\x1b', k=length)) for length in choose(range(5), k=3)]
        assert split_steps(spelled(path)) == path
        assert spelled(path).isprintable()
