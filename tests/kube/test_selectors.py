import pytest
from hypothesis import given
from hypothesis import strategies as st

from pykustomize import InputError
from pykustomize.kube.selectors import parse_label_selector
from tests.kube.support import built, document, seeded


def selects(selector):
    target = document("{}", metadata="labels: {app: web, size: '5', empty: '', a.io/in: in}")
    patch = {"target": {"labelSelector": selector}, "patch": "- {op: add, path: /hit, value: 1}"}
    return "hit" in built(target, patches=[patch])


@pytest.mark.parametrize(
    "selector",
    [
        *(" ", "app", "!tier", "app=web", "app == web", "app!=db", "tier!=db", "empty="),
        *("app in (db, web)", "app notin (db)", "tier notin (db)", "empty in ()", "empty in (a,)"),
        *("size>4", "size<06", "app=web,size", "a.io/in in (in)"),
    ],
)
def test_selectors_that_match(selector):
    assert selects(selector)


@pytest.mark.parametrize(
    "selector",
    ["tier", "!app", "app=we", "app!=web", "tier=", "app notin (web)", "size>5", "app>1", "app,x"],
)
def test_selectors_that_do_not_match(selector):
    assert not selects(selector)


@pytest.mark.parametrize(
    ("selector", "message"),
    [
        ("app=web,", "expected a key, found the end"),
        ("app web", "expected =, !=, in, notin, < or > after 'app', found 'web'"),
        ("app=web db", "expected `,` or the end, found 'db'"),
        ("!app=web", "expected `,` or the end"),
        ("app in web", "expected `(`"),
        ("app in (web", "expected `,` or `)`"),
        ("app in (a,,)", "expected a value"),
        ("size>x", "need an integer"),
        ("app=web*", "the value 'web*' must be"),
        ("a" * 64, "at most 63"),
        ("A.io/app", "lower-case domain name"),
    ],
)
def test_malformed_selectors(selector, message):
    with pytest.raises(InputError) as caught:
        selects(selector)
    assert message in str(caught.value)


WORDS = st.sampled_from(["a", "b", "in", "notin", "x-1"])
LABELS = st.dictionaries(WORDS, WORDS)


@seeded
@given(st.lists(st.tuples(WORDS, st.booleans(), st.lists(WORDS, min_size=1))), LABELS)
def test_a_selector_holds_when_each_requirement_does(requirements, labels):
    text = ",".join(
        f"{key} {'in' if wanted else 'notin'} ({', '.join(values)})"
        for key, wanted, values in requirements
    )
    expected = all((labels.get(key) in values) == wanted for key, wanted, values in requirements)
    assert parse_label_selector(text)(labels) == expected


@seeded
@given(st.lists(WORDS | st.sampled_from("=!(),<> /5é\n"), max_size=8).map("".join), LABELS)
def test_any_text_is_a_selector_or_an_input_error(text, labels):
    try:
        selector = parse_label_selector(text)
    except InputError as error:
        assert repr(text) in error.message
    else:
        assert selector(labels) == parse_label_selector(f" {text} ")(labels)
