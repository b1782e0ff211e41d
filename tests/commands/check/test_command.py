import json
import re
import shlex
import tomllib

import pytest

import pykustomize
from pykustomize import yaml
from pykustomize.commands.check.rules import RULES
from pykustomize.kustomize.batch import workers
from tests.commands.check.test_settings import SHARED
from tests.support import ROOT, obj, write

pytestmark = pytest.mark.usefixtures("empty_folder")

TREE = {
    "a, b/kustomization.yaml": "resources: []\nimages: [{name: 100%}]",
    "a, b/pod.yaml": obj("Pod", "a"),
}


def rules_found(command, *arguments):
    status, output, _ = command("check", "--format=json", *arguments)
    return status, [finding["rule"] for finding in json.loads(output)]


@pytest.mark.parametrize(
    ("flags", "found"),
    [
        ("", ["unused-image"]),
        ("--all", ["unused-image", "unlisted-file"]),
        ("--select unlisted-file", ["unlisted-file"]),
        ("--select overreach --select unused-image", ["unused-image"]),
        ("--all --ignore unused-image", ["unlisted-file"]),
        ("--select unused-image --ignore unused-image", []),
    ],
)
def test_choosing_rules(command, flags, found):
    write(TREE)
    assert rules_found(command, "a, b", *flags.split()) == (int(bool(found)), found)


def test_an_unknown_rule_is_refused(command):
    assert command("check", "--select", "typo")[0] == 2
    with pytest.raises(pykustomize.InputError, match="select must be one of"):
        pykustomize.check(select=["typo"])


def test_a_root_that_failed_may_have_used_a_shared_setting(command):
    write(SHARED | {"b/a.yaml": "[", "c/kustomization.yaml": "images: [{name: a}]"})
    assert rules_found(command, "--recursive") == (2, ["unused-image"])


def test_worker_processes_find_the_same(command, monkeypatch):
    write(SHARED | TREE | {"c/kustomization.yaml": "resources: [../b]"})
    alone = command("check", "--all", "-j1", "a", "b", "c", "a, b")
    monkeypatch.setattr(workers, "_SECONDS_TO_MEASURE", -1)
    monkeypatch.setattr(workers, "_SECONDS_THAT_PAY_FOR_PROCESSES", -1)
    assert command("check", "--all", "-j2", "a", "b", "c", "a, b") == alone


def test_the_page_of_rules_is_made_from_their_own_text(command):
    page = (ROOT / "docs" / "rules.md").read_text("utf-8")
    assert command("check", "--explain", "all") == (0, page, "")
    assert list(RULES) == re.findall(r"^## (\S+)$", page, re.M)
    status, section, _ = command("check", "--explain", "unused-image")
    assert status == 0 and section.startswith("## unused-image\n") and section in page


def test_the_command_of_the_pre_commit_hook(command):
    [hook] = yaml.read((ROOT / ".pre-commit-hooks.yaml").read_text("utf-8"), yaml.CONFIG)
    write(TREE)
    status, output, _ = command(*shlex.split(hook["entry"])[1:], *hook["args"])
    assert status == 1 and "[unused-image]" in output
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert hook["additional_dependencies"] == project["optional-dependencies"]["crypto"]


def test_text_from_the_files_cannot_move_the_cursor(command):
    write({"kustomization.yaml": 'images: [{name: "a\\ec\\nb"}]'})
    assert "image a\\x1bc\\nb, images.0" in command("check")[1]
