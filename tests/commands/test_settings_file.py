"""`.pykustomize.yaml`."""

import json
import os

import pytest

import pykustomize
from pykustomize.commands.keywords import OWN_OPTIONS
from pykustomize.options import OPTIONS
from tests.support import chart, obj, write

pytestmark = pytest.mark.usefixtures("empty_folder")

FILE, K = ".pykustomize.yaml", "kustomization.yaml"
STALE = "resources: []\nimages: [{name: gone, newTag: v1}]"
TREE = {".git/HEAD": "", f"apps/web/{K}": STALE, f"trials/new/{K}": STALE}


def files_found(command, *arguments):
    output = command("check", "--format=json", *arguments)[1]
    return [finding["file"] for finding in json.loads(output)]


def test_it_is_found_from_below_and_its_paths_start_from_its_folder(command, monkeypatch):
    write(TREE | {FILE: "targets: [apps/web]"})
    monkeypatch.chdir("trials/new")
    assert files_found(command) == [f"../../apps/web/{K}"]
    assert files_found(command, "--no-config") == files_found(command, ".") == [K]


def test_it_is_not_looked_for_above_the_repository(command, monkeypatch):
    write({FILE: "ignore: [unused-image]", "inner/.git/HEAD": "", f"inner/{K}": STALE})
    monkeypatch.chdir("inner")
    assert files_found(command) == [K]


def test_a_typed_flag_wins(command):
    write(TREE | {FILE: "recursive: yes\nignore: unused-image"})
    assert files_found(command) == []
    assert len(files_found(command, "--ignore", "overreach")) == 2
    assert "holds no kustomization" in command("check", "--recursive=false")[2]


def test_exclude_leaves_out_roots_and_says_so(command, monkeypatch):
    write(TREE | {FILE: "targets: .\nrecursive: true\nexclude: [/trials/]"})
    monkeypatch.chdir("apps")
    assert files_found(command) == [f"web/{K}"]
    assert "left out 1 root by `exclude`: ../trials/new" in command("check")[2]


def test_exclude_leaves_out_the_findings_in_a_base(command):
    write(TREE | {FILE: "exclude: [trials]", K: "resources: [trials/new, apps/web]"})
    assert files_found(command) == [f"apps/web/{K}"]


def test_build_and_the_library_read_it_only_when_told(command):
    write({FILE: "namespace: other", K: "resources: [a.yaml]", "a.yaml": obj("Pod", "a")})
    assert "other" not in command("build")[1] + pykustomize.build().to_yaml()
    assert "other" in command("build", "--config", FILE)[1]
    assert "other" in pykustomize.build(config=FILE).to_yaml()
    assert "typed" in pykustomize.build(config=FILE, namespace="typed").to_yaml()


def test_the_library_takes_a_commands_own_keys():
    write(TREE | {FILE: "targets: [apps/web]\nformat: json\njobs: 4"})
    assert [finding.file for finding in pykustomize.check(config=FILE)] == [f"apps/web/{K}"]


def test_each_command_takes_the_keys_that_it_has(command):
    write({FILE: "format: markdown\nall: true\nignore-label: [a]", K: "resources: []"})
    assert command("diff", ".", ".")[:2] == (0, "**No changes.**\n")
    assert command("check") == command("images") == (0, "", "")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_version_stays_text_however_the_file_is_saved(command, encoding):
    template = obj("Pod", "v{{ .Capabilities.KubeVersion.Minor }}")
    text = "enable-helm: true\r\nhelm-kube-version: 1.30\r\n"
    write(chart(template) | {FILE: text.encode(encoding), K: "helmCharts: [{name: app}]"})
    assert "name: v30" in command("build", f"--config={FILE}")[1]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("folow: true", 'unknown key "folow"; the nearest known key is "follow"'),
        ("kube_version: 1", 'the nearest known key is "kube-version"'),
        ("follow: maybe", "follow must be true or false"),
        ("ignore: [unused-imag]", "ignore must be one of"),
        ("plugin: {a: jsonnet}", "plugin a must be one of"),
        ("targets: {a: b}", "targets must be a list"),
        ("jobs: 0", "jobs must be a whole number"),
        ("enable-exec: true", "enable-exec runs programs"),
        ("load-restrictor: LoadRestrictionsNone", "lifts the load restrictor"),
        ("show-secrets: true", "show-secrets shows secrets"),
        ("plain-http: true", "weakens the checks of a download"),
        ("output: here", "output names a place to write"),
        ("cache-dir: here", "cache-dir names a place to write"),
        ("targets: [..]", ".. leads out of the repository"),
        ("targets: ['file:///a.git']", "a path in the repository is expected"),
        ("supply: [/]", "/ leads out of the repository"),
        ("source: {https://a.example/b: ../b}", "../b leads out of the repository"),
    ],
)
def test_a_bad_key_is_an_error_with_its_line(command, line, cause):
    write(TREE | {FILE: f"quiet: true\n{line}"})
    status, _, errors = command("check")
    assert status == 2 and errors.startswith(f"Error: {FILE}:2: ") and cause in errors


def test_a_link_does_not_lead_out_either(command, monkeypatch):
    write({f"secret/{K}": STALE, "inner/.git/HEAD": "", f"inner/{FILE}": "targets: [link]"})
    os.symlink(os.path.abspath("secret"), "inner/link")
    monkeypatch.chdir("inner")
    assert "link leads out of the repository" in command("check")[2]


def test_each_key_that_the_file_may_give_was_chosen():
    """A new option that grants something needs `grants`. Any other is added here."""
    tables = (OPTIONS, *OWN_OPTIONS.values())
    keys = {o.flag_for(n) for table in tables for n, o in table.items() if o.help and not o.grants}
    assert keys == set(ALLOWED.split())


ALLOWED = """
    all base enable-helm exclude fail-on follow format head helm-api-versions helm-debug
    helm-dependency-build helm-kube-version helm-namespace-policy ignore ignore-field ignore-label
    jobs keep-going kube-version namespace offline only plugin quiet recursive select skip source
    substitute supply
"""


def test_the_output_of_an_excluded_root_is_kept(command):
    write(TREE)
    assert command("build", "-r", "-o", "out")[0] == 0
    assert command("build", "-r", "-o", "out", "--exclude", "trials")[0] == 0
    assert os.path.exists("out/trials/new/manifests.yaml")
