import pytest

from pykustomize.errors import ChartError
from tests.go.template.support import render


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ('semverCompare ">=1.19-0" "v1.29.3-eks-1"', "true"),
        ('semverCompare ">=1.19" "v1.29.3-eks-1"', "false"),
        ("list $v.Major $v.Minor $v.Patch $v.Prerelease $v.Metadata", "[1 2 3 rc.1 b5]"),
        (
            "list $v $v.Original (typeOf $v) (kindOf $v)",
            "[1.2.3-rc.1+b5 v1.2.3-rc.1+b5 *semver.Version ptr]",
        ),
        ("toJson $v", '"1.2.3-rc.1+b5"'),
        ("toString $v", "1.2.3-rc.1+b5"),
        ("typeOf $v.Major", "uint64"),
        ("gt $v.Minor 1", "true"),
        ("add $v.Minor 1", "3"),
        ("list $v.IncMajor $v.IncMinor $v.IncPatch", "[2.0.0 1.3.0 1.2.3]"),
        ('(semver "1.2").IncPatch.String', "1.2.1"),
        ('$v.SetPrerelease "beta.2"', "1.2.3-beta.2+b5"),
        ('$v.SetMetadata ""', "1.2.3-rc.1"),
        ('$v.Compare (semver "1.2.3")', "-1"),
        ('semver "1.0" | $v.GreaterThan', "true"),
        ('$v.LessThan (semver "1.2.3-rc.10")', "true"),
        ('$v.Equal (semver "1.2.3-rc.1")', "true"),
    ],
)
def test_versions_act_as_in_helm(action, expected):
    assert render('{{ $v := semver "v1.2.3-rc.1+b5" }}{{ ' + action + " }}") == expected


@pytest.mark.parametrize(
    ("action", "cause"),
    [
        ('semver "latest"', "not a semantic version"),
        ('semverCompare ">1" ""', "not a semantic version"),
        ('semverCompare "newer" "1"', "not a version constraint"),
        ('(semver "1").SetPrerelease "01"', "is not a semantic version"),
        ('semverCompare ">1" (semver "1")', "expected string"),
    ],
)
def test_bad_input_is_an_error(action, cause):
    with pytest.raises(ChartError, match=cause):
        render("{{ " + action + " }}")
