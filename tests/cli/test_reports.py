"""`releases` and `check`, as commands."""

import json

import pytest

from tests.support import chart, obj, write

pytestmark = pytest.mark.usefixtures("empty_folder")


def test_releases_as_json(command):
    write(chart("") | {"kustomization.yaml": "helmCharts: [{name: app, releaseName: web}]"})
    status, output, _ = command("releases", "--enable-helm", "--namespace=a", "--format=json")
    assert status == 0
    assert json.loads(output) == [
        {
            "kind": "helmChart",
            "name": "web",
            "chart": "app",
            "version": "1.0.0",
            "namespace": "a",
            "target_namespace": "a",
            "file": "kustomization.yaml",
            "line": 1,
            "repository": None,
            "root": ".",
        }
    ]


@pytest.mark.parametrize(
    ("arguments", "status", "rules"),
    [
        (["a"], 0, []),
        (["a", "b"], 1, ["shared-object"]),
        (["a", "--ignore", "shared-object", "b"], 0, []),
        (["a", "gone", "b"], 2, ["shared-object"]),
        (["gone"], 2, None),
        (["a", "--ignore", "typo"], 2, None),
    ],
)
def test_the_status_of_check(command, arguments, status, rules):
    for folder in "ab":
        write({f"{folder}/kustomization.yaml": "resources: [r.yaml]"})
        write({f"{folder}/r.yaml": obj("Namespace", "shared")})
    actual, output, _ = command("check", "--format", "json", *arguments)
    assert actual == status
    assert (output and [finding["rule"] for finding in json.loads(output)]) == (
        "" if rules is None else rules
    )
