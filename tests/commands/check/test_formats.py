"""The formats for CI, and what every format says of what was not checked."""

import json
import os
import subprocess

import pytest

from tests.commands.check.test_command import TREE
from tests.gitops.support import kustomization
from tests.support import COMMAND, environment, obj, write

pytestmark = pytest.mark.usefixtures("empty_folder")

K = "kustomization.yaml"
STALE = "resources: []\nimages: [{name: web}]"


def sarif(command, *arguments):
    [run] = json.loads(command("check", "--format=sarif", *arguments)[1])["runs"]
    return run


def place_of(entry):
    [location] = entry["locations"]
    physical = location["physicalLocation"]
    return physical["artifactLocation"]["uri"], physical["region"]["startLine"]


def test_github_commands(command):
    write(TREE)
    status, output, _ = command("check", "--all", "--format=github", "a, b", "missing")
    error, warning, notice = output.splitlines()
    assert warning.startswith(
        "::warning file=a%2C b/kustomization.yaml,line=2,title=unused-image::image 100%25, "
    )
    assert "%0ATo do: " in warning and notice.startswith("::notice file=a%2C b/pod.yaml,line=2,")
    assert status == 2 and error.endswith(",title=build-failed::missing does not exist")


def test_sarif_has_what_github_requires(command):
    write(TREE)
    run = sarif(command, "--all", "a, b")
    rules = {rule["id"]: rule for rule in run["tool"]["driver"]["rules"]}
    assert run["invocations"][0]["executionSuccessful"]
    assert place_of(run["results"][0]) == ("a%2C%20b/kustomization.yaml", 2)
    assert "under `configurations`" in rules[run["results"][0]["ruleId"]]["help"]["text"]
    for rule in rules.values():
        assert 0 < len(rule["shortDescription"]["text"]) <= 1024
        assert 0 < len(rule["fullDescription"]["text"]) <= 1024


def test_paths_start_from_the_top_of_the_repository(command, monkeypatch):
    write({".git/HEAD": "", f"base/{K}": STALE, f"apps/web/{K}": "resources: [../../base]"})
    monkeypatch.chdir("apps/web")
    assert command("check", "--format=github")[1].startswith(f"::warning file=base/{K},line=2,")
    assert place_of(sarif(command)["results"][0]) == (f"base/{K}", 2)


def test_a_link_is_named_by_its_target(command):
    write({f"app/{K}": "resources: [a.yaml]", "app/real/a.yaml": obj("Pod", "a")})
    os.symlink("real/a.yaml", "app/a.yaml")
    assert place_of(sarif(command, "app")["results"][0])[0] == "app/real/a.yaml"


@pytest.mark.parametrize(
    ("target", "file", "said"),
    [
        ("app", f"app/{K}", f"../outside/{K}:2: "),
        ("../outside", "README", f"../outside/{K}:2: "),
        ("missing", "README", "missing does not exist"),
        ("plain", "plain/a.txt", "plain"),
        ("https://git.example/a//b", "README", "offline"),
    ],
)
@pytest.mark.parametrize("flags", [[], ["--keep-going", "--select=unused-image"]])
def test_every_place_is_a_file_of_the_repository(command, monkeypatch, target, file, said, flags):
    own = {".git/HEAD": "", "README": "", f"app/{K}": "resources: [../../outside]"}
    write({f"outside/{K}": STALE, "top/plain/a.txt": ""} | {f"top/{k}": v for k, v in own.items()})
    monkeypatch.chdir("top")
    run = sarif(command, "--offline", target, *flags)
    [result], failures = run["results"], run["invocations"][0]["toolExecutionNotifications"]
    assert {place_of(each) for each in (result, *failures)} == {(file, 1)}
    assert said in result["message"]["text"]
    assert result["ruleId"] in [rule["id"] for rule in run["tool"]["driver"]["rules"]]


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ("custom", "1 object not checked by a CRD: 1 Till"),
        (
            "--follow cluster --skip=Kustomization --ignore=invalid-object",
            "1 followed object left out",
        ),
        ("-r --exclude custom --exclude stale", "left out 2 roots by `exclude`"),
        ("stale --exclude stale", "left out 1 finding by `exclude`"),
        ("-r --base HEAD", "the change reaches no root"),
    ],
)
def test_what_was_not_checked_is_always_said(command, repository, flags, said):
    till = obj("Till", "t", api="shop.example/v1")
    files = {f"custom/{K}": "resources: [a.yaml]", "custom/a.yaml": till, f"stale/{K}": STALE}
    files |= {f"empty/{K}": "resources: []", "apps/a.yaml": obj("Secret", "s", "prod")}
    repository.commit(files | {"cluster/a.yaml": kustomization("apps")})
    status, output, errors = command("check", "--quiet", "--format=json", *flags.split())
    assert (status, output) == (0, "[]\n") and said in errors
    assert f"not checked::{said}" in command("check", "--format=github", *flags.split())[1]
    notes = sarif(command, *flags.split())["invocations"][0]["toolExecutionNotifications"]
    assert said in notes[0]["message"]["text"]


def test_a_failure_is_said_once_in_each_place(command):
    write({K: "resources: [gone.yaml]"})
    _, output, errors = command("check", "--keep-going")
    assert output.count("does not exist") == errors.count("does not exist") == 1
    joined = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "env": environment()}
    assert subprocess.run([*COMMAND, "check", "-k"], **joined).stdout.count(b"does not exist") == 1
