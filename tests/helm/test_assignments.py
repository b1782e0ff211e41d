"""The `--set` flags. The expected values are helm 4.2.0's."""

import copy
import random
from contextlib import suppress
from typing import get_args

import pytest

from pykustomize import InputError, LimitError, helm, limits
from pykustomize.base.places import Place
from pykustomize.helm.assignments import Assignments, SetFlag
from tests.helm.support import chart, in_memory


def assign(below, flag, text, read_file=str):
    values = copy.deepcopy(below)
    Assignments().apply_flag(values, flag, text, read_file)
    return values


@pytest.mark.parametrize(
    ("flag", "text", "expected"),
    [
        ("set", "a=1,b.c=x,", {"a": 1, "b": {"c": "x"}}),
        ("set", "a=TRUE,b=Null,c=0,d=-07", {"a": True, "b": None, "c": 0, "d": -7}),
        ("set", "a=007,b=1.5,c=yes,d=", {"a": "007", "b": "1.5", "c": "yes", "d": ""}),
        ("set", "a=9223372036854775808", {"a": "9223372036854775808"}),
        ("set", r"a\.b=x\,y=z", {"a.b": "x,y=z"}),
        ("set", "a={1,x},b={}", {"a": [1, "x"], "b": [""]}),
        ("set", "a[2]=x,a[0].b=y,a[1][1]=z", {"a": [{"b": "y"}, [None, "z"], "x"]}),
        ("set", "a[0].b=", {"a": []}),
        ("set", "a[0].name=x,a[0].value=", {"a": [{"name": "x", "value": ""}]}),
        ("set", "=x,a.", {}),
        ("set-string", "a=1,b={true,null}", {"a": "1", "b": ["true", "null"]}),
        ("set-literal", r"a.b[0]={1,\x}", {"a": {"b": [r"{1,\x}"]}}),
        ("set-json", 'a={"b":[1,"]"]} ,c= ,d[0]=2', {"a": {"b": [1, "]"]}, "c": None, "d": [2]}),
        ("set-json", ' {"a": {"b": 1}}', {"a": {"b": 1}}),
        ("set-file", "a=one,b={two}", {"a": "ONE", "b": ["TWO"]}),
    ],
)
def test_grammar(flag, text, expected):
    assert assign({}, flag, text, str.upper) == expected


@pytest.mark.parametrize(
    ("flag", "text", "message"),
    [
        ("set", "name", 'failed parsing set data: key "name" has no value'),
        ("set", "password=hunter,hunter2", "a comma is not followed by KEY=VALUE"),
        ("set", "a={hunter2", "a list must end with }"),
        ("set", "a[-1]=hunter2", "a whole number from 0"),
        ("set", "a[65537]=hunter2", "limit of 65536"),
        ("set", "a[0]b=hunter2", "may follow an index"),
        ("set", "a=hunter2,a.b=1", "not a mapping"),
        ("set", "a=hunter2,a[0]=1", "not a list"),
        ("set", "a.=hunter2", "a key is empty"),
        ("set", "a." * 31 + "b=hunter2", "limit of 30 levels"),
        ("set-json", "a=hunter2", "failed parsing set-json data: invalid JSON"),
    ],
)
def test_errors_quote_no_value(flag, text, message):
    with pytest.raises(InputError, match=message) as caught:
        assign({}, flag, text)
    assert "hunter" not in str(caught.value)


@pytest.mark.parametrize(
    "text",
    ["a" + "[0]" * 5000 + "=1", ",".join(f"k{n}[65536]=1" for n in range(200))],
    ids=["deep", "wide"],
)
def test_a_short_text_cannot_make_huge_values(text):
    with pytest.raises(LimitError):
        assign({}, "set", text)


def test_all_flags_of_a_release_share_the_limits(monkeypatch):
    loaded = in_memory(chart())
    monkeypatch.setattr(limits, "FILE_BYTES", 20)
    for flag, text in (("set", "k{}[65535]=1"), ("set-file", "k{}=file")):
        flags = [helm.SetValues(flag, text.format(n), Place("test")) for n in range(20)]
        spec = helm.ReleaseSpec(helm.ChartSource(), helm.ReleaseOptions(), flags, Place("test"))
        with pytest.raises(LimitError, match="add up past the limit"):
            spec.user_values(loaded, print)


def test_flags_work_on_the_layers_below_in_helms_order():
    place = Place("test")
    below = {"ports": [80, 443], "labels": {"a": "x"}}
    flags = [("set-string", "n=2"), ("set", "n=1,ports[1]=8443"), ("set-json", 'labels={"b":"y"}')]
    sets = helm.in_helms_order(helm.SetValues(flag, text, place) for flag, text in flags)
    layers = (helm.InlineValues(below, place), *sets)
    spec = helm.ReleaseSpec(helm.ChartSource(), helm.ReleaseOptions(), layers, place)
    values = spec.user_values(in_memory(chart()), print)
    assert values == {"ports": [80, 8443], "labels": {"b": "y"}, "n": "2"}
    assert below == {"ports": [80, 443], "labels": {"a": "x"}}


def test_random_texts_give_values_or_an_input_error():
    chance = random.Random(1)
    pieces = [*'ab01.,=[]{}\\" ', "[0]", "null", "a="]
    below = {"a": [{"b": 1}], "b": {"a": None}}
    for _ in range(3000):
        text = "".join(chance.choices(pieces, k=chance.randint(0, 9)))
        with suppress(InputError):
            assert assign(below, chance.choice(get_args(SetFlag)), text).keys() >= {"a", "b"}
