"""Sprig's conversions and arithmetic. Results and refusals are those of Helm 4.2.0."""

import pytest

from pykustomize.errors import ChartError
from tests.go.template.support import evaluate, render, sample_values


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        (
            'list (int "0x1F") (int "010") (int "1_0") (int " 1") (int "08") (int "1Gi")',
            "[31 8 10 0 0 0]",
        ),
        (
            'list (int "2.0") (int "2.5") (int "2.0.") (int -2.9) (int true) (int nil)',
            "[2 0 2 -2 1 0]",
        ),
        ('list (int64 .million) (int64 "9223372036854775808") (int .names)', "[1000000 0 0]"),
        (
            'list (float64 "1e3") (float64 "0x1p2") (float64 "-inf") (float64 "x")',
            "[1000 4 -Inf 0]",
        ),
        (
            'list (atoi "010") (atoi "1.0") (atoi "99999999999999999999x")',
            "[10 0 9223372036854775807]",
        ),
        ('list (toDecimal "0755") (toDecimal 8) (toDecimal "-17")', "[493 0 -15]"),
    ],
)
def test_conversions(action, expected):
    assert evaluate(action) == expected


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ('list (add 1 "2" 3.9) (add) (add1 .three) (sub 1 3) (mul 2 "3" 1.9)', "[6 0 4 -2 6]"),
        ("list (div 7 2) (div -7 2) (mod -7 2) (mod 7 -2)", "[3 -3 -1 1]"),
        ("list (add1 9223372036854775807) (mul 4611686018427387904 4)", "[-9223372036854775808 0]"),
        ('list (max 1 "3" 2.9) (min 1 nil) (maxf 1 2.5) (minf 1 "0.5")', "[3 0 2.5 0.5]"),
        ("list (addf 0.1 0.2) (add1f 0.1) (subf 0.3 0.1) (mulf 1.1 1.1)", "[0.3 1.1 0.2 1.21]"),
        ("list (divf 2 3) (divf -1 8) (mulf 1e308 10)", "[0.6666666666666667 -0.125 +Inf]"),
        ('list (floor -1.5) (ceil "1.1") (ceil -0.5)', "[-2 2 -0]"),
        (
            "list (round 2.5 0) (round -2.5 0) (round 1.234 2 0.3) (round 1250 -2)",
            "[3 -3 1.24 1300]",
        ),
        (
            "list (until 3) (until -2) (untilStep 5 0 -2) (untilStep 0 5 0)",
            "[[0 1 2] [0 -1] [5 3 1] []]",
        ),
        (
            'list (seq 3) "|" (seq 0) "|" (seq 1 2 6) "|" (seq 3 1 0) "|" (seq)',
            "[1 2 3 | 1 0 | 1 3 5 |  | ]",
        ),
    ],
)
def test_arithmetic(action, expected):
    assert evaluate(action) == expected


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("{{ div 1 0 }}", "div: integer divide by zero"),
        ('{{ mod 1 "x" }}', "mod: integer divide by zero"),
        ("{{ divf 1 0 }}", "divf: decimal division by 0"),
        ('{{ addf (float64 "nan") }}', "addf: cannot calculate with infinity or NaN"),
        ("{{ until .three }}", "expected int; got float64"),
    ],
)
def test_refusals(source, cause):
    with pytest.raises(ChartError) as caught:
        render(source, sample_values())
    assert cause in caught.value.message
