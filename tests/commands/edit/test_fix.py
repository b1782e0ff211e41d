"""`edit fix` changes a file only if every build that holds it stays the same."""

import shlex
import shutil
from pathlib import Path

import pytest

from pykustomize import build, cli, yaml

POD = """\
apiVersion: v1
kind: Pod
metadata: {name: web}
spec:
  containers:
  - {name: app, image: app, args: [%s]}
"""
SERVICE = "apiVersion: v1\nkind: Service\nmetadata: {name: db}\n"
RESOURCES = "resources: [pod.yaml, service.yaml]\n"
VAR = "vars:\n- name: DB_HOST  # note\n  objref: {apiVersion: v1, kind: Service, name: db}\n"


def merge_patch(host):
    return f"{{apiVersion: v1, kind: Pod, metadata: {{name: web}}, spec: {{hostname: {host}}}}}"


def json_patch(target, path="/spec/hostname"):
    operation = f"- {{op: add, path: {path}, value: patched}}"
    return f"patchesJson6902:\n- target: {{kind: Pod, {target}}}\n  patch: '{operation}'\n"


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Write the kustomization of `base`, the working directory, and any other files."""
    (tmp_path / ".git").mkdir()
    (tmp_path / "base").mkdir()
    monkeypatch.chdir(tmp_path / "base")

    def run(text, others=(), args=""):
        files = {"kustomization.yaml": text, "pod.yaml": POD % args, "service.yaml": SERVICE}
        for name, content in (files | dict(others)).items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content.encode())

    return run


def fix(flags="", output_of="."):
    """Run a fix that must succeed and keep the output. Return the new fields."""
    before = build(output_of).to_yaml()
    assert cli.run(["edit", "fix", *shlex.split(flags)]) == 0
    assert build(output_of).to_yaml() == before
    return yaml.read(Path("kustomization.yaml").read_text(), yaml.CONFIG)


@pytest.fixture
def declined(capsys):
    """Run a fix that must fail and leave the file alone. Return the message."""

    def run(flags=""):
        before = Path("kustomization.yaml").read_bytes()
        assert cli.run(["edit", "fix", *shlex.split(flags)]) == 1
        assert Path("kustomization.yaml").read_bytes() == before
        return capsys.readouterr().err

    return run


def test_the_old_merge_patches_still_run_first(write, capsys):
    old, new = merge_patch("old"), merge_patch("new")
    write(f"{RESOURCES}patches: [{{patch: '{new}'}}]\npatchesStrategicMerge: ['{old}']\n")
    assert fix()["patches"] == [{"patch": old}, {"patch": new}]
    assert capsys.readouterr().out == "kustomization.yaml: replaced patchesStrategicMerge\n"
    fix()
    assert capsys.readouterr().out == "nothing to fix\n"


def test_common_labels_still_win_over_labels(write):
    write(RESOURCES + "commonLabels: {a: common}\nlabels: [{pairs: {a: other}}]\n")
    assert fix()["labels"][1] == {"includeSelectors": True, "pairs": {"a": "common"}}


def test_a_json_patch_gets_the_name_that_its_target_has_earlier(write):
    write(f"{RESOURCES}namePrefix: a-\nnamespace: x\n" + json_patch("name: a-web, namespace: x"))
    assert fix()["patches"][0]["target"] == {"kind": "Pod", "name": "web"}


def test_a_json_patch_of_a_common_label_becomes_a_transformer(write):
    write(f"{RESOURCES}commonLabels: {{a: b}}\n" + json_patch("name: web", "/metadata/labels/a"))
    fields = fix()
    assert "patches" not in fields
    assert "kind: PatchTransformer" in fields["transformers"][0]


def test_a_change_of_output_is_described(write, declined):
    patches = f"patchesStrategicMerge: ['{merge_patch('a')}']\n"
    write(RESOURCES + patches + "buildMetadata: [transformerAnnotations]\n")
    message = declined()
    assert "kustomization.yaml: left as it is: the output of this folder would differ" in message
    assert "Pod web" in message
    assert "transformations" in message


def test_a_kustomization_that_does_not_build_is_left_alone(write, declined):
    write("bases: [absent]\n")
    assert "does not build: kustomization.yaml:1: absent does not exist" in declined()


def test_the_flags_of_build_are_taken(write, declined):
    write("bases: [../service.yaml]\n", {"../service.yaml": SERVICE})
    assert "--load-restrictor" in declined()
    assert cli.run(["edit", "fix", "--load-restrictor=LoadRestrictionsNone"]) == 0


def test_a_chart_that_makes_random_text_is_no_obstacle(write):
    template = "apiVersion: v1\nkind: Secret\nmetadata: {name: s}\ndata:\n  a: {{ randAlpha 20 }}"
    chart = {
        "lib/web/Chart.yaml": "apiVersion: v2\nname: web\nversion: 1.0.0\n",
        "lib/web/templates/secret.yaml": template,
    }
    write("helmChartInflationGenerator: [{chartName: web, chartHome: lib, releaseName: a}]", chart)
    assert cli.run(["edit", "fix"]) == 0
    assert yaml.read(Path("kustomization.yaml").read_text(), yaml.CONFIG) == {
        "helmCharts": [{"name": "web", "releaseName": "a"}],
        "helmGlobals": {"chartHome": "lib"},
    }


@pytest.mark.parametrize("in_git", [True, False])
def test_a_component_is_checked_through_its_user(write, declined, in_git):
    if not in_git:
        Path("../.git").rmdir()
    write("kind: Component\n" + json_patch("name: web"))
    assert "checked through the kustomizations that list it" in declined()
    user = "resources: [pod.yaml]\ncomponents: [../base]\n"
    Path("../app").mkdir()
    Path("../app/kustomization.yaml").write_text(user)
    Path("../app/pod.yaml").write_text(POD % "")
    assert "patches" in fix(output_of="../app")


def test_overlays_are_found_within_a_hidden_folder(write, declined, monkeypatch):
    overlay = "resources: [../base]\nnamePrefix: p-\n"
    write(RESOURCES + VAR, {"../.deploy/prod/Kustomization": overlay}, args="$(DB_HOST)")
    shutil.copytree(".", "../.deploy/base")
    monkeypatch.chdir("../.deploy/base")
    assert "prod would differ" in declined("--vars")


def test_an_overlay_that_is_broken_already_gets_a_warning(write, capsys):
    write(RESOURCES + "imageTags: []\n", {"../prod/Kustomization": "resources: [../base, absent]"})
    fix()
    assert "not compared" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("$(DB_HOST)", [None]),
        ("--db=$(DB_HOST)", [{"delimiter": "=", "index": 1}]),
        ("$(DB_HOST)_x", [{"delimiter": "_x", "index": 0}]),
        ("$(DB_HOST).a.$(DB_HOST)", [{"delimiter": ".", "index": i} for i in (2, 0)]),
    ],
)
def test_a_var_becomes_a_replacement(write, text, options):
    write(f"{RESOURCES}namePrefix: a-\n{VAR}", args=text)
    [replacement] = fix("--vars")["replacements"]
    assert [target.get("options") for target in replacement["targets"]] == options
    assert replacement["targets"][0]["select"] == {"kind": "Pod", "name": "web"}
    assert replacement["targets"][0]["fieldPaths"] == ["spec.containers.[name=app].args.0"]
    assert "# note" in Path("kustomization.yaml").read_text()
    assert Path("pod.yaml").read_text() == POD % text


def test_vars_stay_unless_asked_for_and_an_unused_one_is_dropped(write, capsys):
    write(RESOURCES + VAR)
    assert "vars" in fix()
    assert "--vars" in capsys.readouterr().err
    assert list(fix("--vars")) == ["resources"]
    assert "dropped the unused vars DB_HOST" in capsys.readouterr().err


def test_a_var_between_two_delimiters_is_declined(write, declined):
    write(RESOURCES + VAR, args="'http://$(DB_HOST):80'")
    assert "no replacement can set $(DB_HOST)" in declined("--vars")


def test_a_var_that_follows_an_overlays_prefix_is_declined(write, declined):
    overlay = {"../overlays/prod/kustomization.yaml": "resources: [../../base]\nnamePrefix: p-\n"}
    write(RESOURCES + VAR, overlay, args="$(DB_HOST)")
    message = declined("--vars")
    assert "prod would differ" in message
    assert "spec.containers.[name=app].args.0 would change" in message


def test_no_message_shows_a_secrets_data(write, declined):
    secret = "secretGenerator: [{name: s, literals: [a=hunter2]}]\n"
    var = "vars:\n- name: A\n  objref: {apiVersion: v1, kind: Secret, name: s}\n"
    var += "  fieldref: {fieldPath: data.a}\n"
    overlay = "resources: [../base, pod.yaml]\n"
    write(secret + var, {"../prod/Kustomization": overlay, "../prod/pod.yaml": POD % "$(A)"})
    message = declined("--vars")
    assert "spec.containers.[name=app].args.0 would change" in message
    assert "aHVudGVyMg" not in message


def test_recursive_goes_on_after_a_file_that_it_declines(write, capsys):
    others = {
        "a/kustomization.yaml": "bases: [absent]\n",
        "b/kustomization.yml": "\ufeffbases:\r\n- ../c\r\n",
        "c/Kustomization": "configMapGenerator: [{name: c}]\n",
    }
    write("bases: [b]\n", others)
    assert cli.run(["edit", "fix", "-r"]) == 1
    assert capsys.readouterr().out.endswith("2 fixed, 1 declined, 1 with nothing to fix\n")
    assert Path("b/kustomization.yml").read_bytes() == "\ufeffresources:\r\n- ../c\r\n".encode()
