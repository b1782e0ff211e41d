import random

import pytest

from pykustomize.go.versions import parse_constraint, parse_version


@pytest.mark.parametrize(
    ("text", "canonical"),
    [
        ("1.2.3", "1.2.3"),
        ("v1.2", "1.2.0"),
        ("7", "7.0.0"),
        ("01.002.3", "1.2.3"),
        ("1-rc.1+build.05", "1.0.0-rc.1+build.05"),
        ("v1.29.3-eks-adc7111", "1.29.3-eks-adc7111"),
        ("18446744073709551615", "18446744073709551615.0.0"),
    ],
)
def test_versions_are_read_leniently(text, canonical):
    version = parse_version(text)
    assert (str(version), version.original) == (canonical, text)


@pytest.mark.parametrize(
    "text",
    [
        *["", "V1", " 1", "1\n", "1.2.3.4", "1.", "1.x", "1-", "1-a..b", "1-01", "1+", "١", "1_0"],
        "18446744073709551616",
        "1-" + "a" * 255,
    ],
)
def test_bad_versions_are_refused(text):
    with pytest.raises(ValueError, match="version"):
        parse_version(text)


def test_versions_sort_as_the_specification_says():
    ordered = "1-2 1-10 1-alpha 1-alpha.1 1-alpha.beta 1-beta.2 1-beta.11 1-rc.1 1 1.0.1 1.2 1.10 2"
    shuffled = sorted(ordered.split(), reverse=True)
    assert sorted(shuffled, key=parse_version) == ordered.split()
    assert parse_version("v1.0+a") == parse_version("1.0.0+b")


@pytest.mark.parametrize(
    ("constraint", "allowed", "refused"),
    [
        ("1.2.3", "1.2.3 1.2.3+b", "1.2.4 1.2.3-a"),
        ("=1.2", "1.2.0 1.2.9", "1.3.0 1.1.9"),
        ("1.x", "1.0.0 1.9.0", "2.0.0 0.9.0"),
        ("*", "0.0.0 9.0.0", "1.0.0-a"),
        ("!=1.2.3", "1.2.4", "1.2.3 1.2.4-a"),
        ("!=1.2", "1.3.0", "1.2.7"),
        ("!=1", "2.0.0", "1.5.0"),
        (">1.2.3", "1.2.4", "1.2.3"),
        (">1.2", "1.3.0 2.0.0", "1.2.9"),
        (">1", "2.0.0", "1.9.0"),
        ("<=1.2", "1.2.9 0.9.0", "1.3.0"),
        ("=<1", "1.9.0", "2.0.0"),
        ("<1.2", "1.1.9", "1.2.0"),
        (">=1.19", "1.19.0", "1.18.9 1.20.1-gke.1"),
        (">=1.19-0", "1.19.0-a 1.20.1-gke.1 1.19.0", "1.18.9"),
        (">=1.19-0 <1.22", "1.21.1-gke.1 1.22.0-a", "1.22.0"),
        (">=1.19-0, <1.20 || 2", "1.19.1-a 2.1.0", "2.1.0-a"),
        ("~1.2.3", "1.2.9", "1.2.2 1.3.0"),
        ("~>1", "1.9.0", "2.0.0"),
        ("~0.0.0", "5.0.0", "5.0.0-a"),
        ("^1.2.3", "1.9.0", "1.2.2 2.0.0"),
        ("^0.2.3", "0.2.9", "0.3.0"),
        ("^0.0.3", "0.0.3", "0.0.4"),
        ("^0.0", "0.0.9", "0.1.0"),
        ("^0", "0.9.0", "1.0.0"),
        ("^*", "0.0.0", "1.0.0"),
        ("1.2 - 1.4", "1.2.0 1.4.9", "1.1.0 1.5.0"),
        (" >= v1 , < 2 ", "1.5.0", "2.0.0"),
    ],
)
def test_constraints(constraint, allowed, refused):
    versions = f"{allowed} {refused}".split()
    allows = parse_constraint(constraint).allows
    assert [text for text in versions if allows(parse_version(text))] == allowed.split()


@pytest.mark.parametrize(
    "text",
    [
        *["", " ", "1,", ",1", "1,,2", "1 ||", "==1", ">=1<2", "1x", "latest", "1 -2", ">1-01"],
        "1" + " " * 512,
        "1" + "||1" * 32,
    ],
)
def test_bad_constraints_are_refused(text):
    with pytest.raises(ValueError, match="constraint"):
        parse_constraint(text)


def test_any_text_is_a_constraint_or_a_value_error():
    pieces = [*"01.x*-+v,|<>=~^ \n²", "||", " - ", "1.2.3", "-rc.1", "9" * 21]
    chance = random.Random(1)
    outcomes = set()
    for _ in range(5000):
        text = "".join(chance.choices(pieces, k=chance.randint(1, 6)))
        try:
            outcomes.add(parse_constraint(text).allows(parse_version("1.2.3")))
        except ValueError:
            outcomes.add(None)
    assert outcomes == {True, False, None}
