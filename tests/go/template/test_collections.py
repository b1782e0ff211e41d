"""Sprig's lists, maps, defaults and reflection. Results and refusals are those of Helm 4.2.0."""

import pytest

from pykustomize.errors import ChartError
from tests.go.template.support import evaluate, render, sample_values


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ("list (append .names 1) (prepend .names 1) .names", "[[b a b 1] [1 b a b] [b a b]]"),
        ("list (first .names) (last .names) (rest .names) (initial .names)", "[b b [a b] [b a]]"),
        ("list (first list) (rest list | toJson) (initial list | toJson)", "[<nil> null null]"),
        ("list (concat .names (until 2)) (reverse .names)", "[[b a b 0 1] [b a b]]"),
        ('compact (list 0 "" nil false list "a" 0.0)', "[a]"),
        (
            'uniq (list 1 1.0 (int64 1) 1 "1" true (dict "a" 1) (dict "a" 1))',
            "[1 1 1 1 true map[a:1]]",
        ),
        (
            'list (has 3 (list .three)) (has 3.0 (list .three)) (has "a" .names) (has 1 nil)',
            "[false true true false]",
        ),
        ('without .mixed nil "a" 1', "[1 [2] map[k:v]]"),
        ('list (slice .names 1) (slice .names "1" 2.0) (slice list 1)', "[[a b] [a] <nil>]"),
        ("list (chunk 2 .names) (chunk 2 .names | typeOf)", "[[[b a] [b]] [][]interface {}]"),
    ],
)
def test_lists(action, expected):
    assert evaluate(action) == expected


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ('dict "a" 1 2 nil "odd"', "map[2:<nil> a:1 odd:]"),
        ('list (get .map "a") (get .map "missing" | quote) (hasKey .map "null")', '[1 "" true]'),
        (
            'list (set .map.inner "x" 1 | len) (unset .map.inner "c") .map.inner',
            "[2 map[x:1] map[x:1]]",
        ),
        ("list (keys .map .map.inner | sortAlpha) (values .map.inner)", "[[a c inner null] [d]]"),
        (
            'list (pluck "a" .map dict .map) (pick .map "a" "x") (omit .map "inner")',
            "[[1 1] map[a:1] map[a:1 null:<nil>]]",
        ),
        ('list (dig "inner" "c" 0 .map) (dig "x" "y" 0 .map) (dig "null" 0 .map)', "[d 0 <nil>]"),
        ('list (set (deepCopy .map).inner "c" 1) .map.inner', "[map[c:1] map[c:d]]"),
        (
            'list (keys (.missing)) (hasKey (.missing) "a") (merge (.missing) .map.inner)',
            "[[] false map[c:d]]",
        ),
    ],
)
def test_maps(action, expected):
    assert evaluate(action) == expected


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ('merge (dict "a" 1) (dict "a" 2 "b" 2) (dict "b" 3 "c" 3)', "map[a:1 b:2 c:3]"),
        (
            'merge (dict "a" false "b" 0 "c" "" "d" nil) (dict "a" 1 "b" 1 "c" 1 "d" 1)',
            "map[a:1 b:1 c:1 d:1]",
        ),
        ('merge (dict "a" (list 1)) (dict "a" (list 2) "b" nil)', "map[a:[1]]"),
        ('merge (dict "a" (dict "b" 1)) (dict "a" (dict "b" 2 "c" 2))', "map[a:map[b:1 c:2]]"),
        (
            'mergeOverwrite (dict "a" 1 "b" 1 "c" 1) (dict "a" false "b" nil "c" dict)',
            "map[a:false b:<nil> c:map[]]",
        ),
        (
            'mergeOverwrite (dict "a" (dict "b" 1)) (dict "a" dict) (dict "a" (dict "c" 2))',
            "map[a:map[b:1 c:2]]",
        ),
        ('list (set (merge dict .map).inner "c" 1) .map.inner', "[map[c:1] map[c:1]]"),
    ],
)
def test_merging(action, expected):
    assert evaluate(action) == expected


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ('list (default 1 .missing) (default 1 false) (default 1 "0") (default 1)', "[1 1 0 1]"),
        (
            'list (empty .zero) (empty list) (empty " ") (coalesce nil 0 2) (coalesce)',
            "[true true false 2 <nil>]",
        ),
        ('list (all 1 "") (all) (any 0 "a") (ternary "a" "b" false)', "[false true true b]"),
        (
            'list (typeOf .three) (typeOf (add 1)) (typeOf (len "")) (typeOf (until 1))',
            "[float64 int64 int []int]",
        ),
        (
            'list (typeOf .names) (typeOf (keys .map)) (typeOf (split "" ""))',
            "[[]interface {} []string map[string]string]",
        ),
        (
            'list (kindOf nil) (kindOf .map) (kindOf (until 1)) (kindOf (index "a" 0))',
            "[invalid map slice uint8]",
        ),
        (
            'list (typeIs "float64" .three) (kindIs "int" .three) (typeIsLike "bool" true)',
            "[true false true]",
        ),
        (
            "list (deepEqual .map (deepCopy .map)) (deepEqual 1 1.0) (deepEqual list (concat))",
            "[true false false]",
        ),
    ],
)
def test_defaults_and_reflection(action, expected):
    assert evaluate(action) == expected


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ('{{ first "abc" }}', "first: expected a list"),
        ("{{ append .missing 1 }}", "append: expected a list"),
        ("{{ slice .names 2 9 }}", "slice: slice bounds out of range for a length of 3"),
        ("{{ chunk 0 .names }}", "chunk: the size must be positive"),
        ('{{ set (.missing) "a" 1 }}', "set: assignment to entry in nil map"),
        ('{{ keys (split "," "a") }}', "expected map[string]interface {}; got map[string]string"),
        ('{{ dig "a" "b" 0 .map }}', "dig: expected map[string]interface {}"),
        ('{{ dig "a" .map }}', "dig: needs at least three arguments"),
        ("{{ deepCopy .missing }}", "deepCopy: cannot copy nil (is a value missing?)"),
        (
            '{{ merge (dict "a" (split "," "x")) (dict "a" .map) }}',
            "merge: cannot merge map[string]interface {} into map[string]string",
        ),
        ('{{ ternary 1 2 "true" }}', "expected bool; got string"),
        ('{{ fail "set a password" }}', "set a password"),
    ],
)
def test_refusals(source, cause):
    with pytest.raises(ChartError) as caught:
        render(source, sample_values())
    assert cause in caught.value.message
