import os
import signal
import subprocess
import sys

import pytest

import pykustomize
from tests.platforms import not_on_windows
from tests.support import COMMAND, chart, environment, obj, run, write

pytestmark = pytest.mark.usefixtures("empty_folder")

POD = "apiVersion: v1\nkind: Pod\nmetadata:\n  name: a\n"


def tree(resources):
    write({"kustomization.yaml": "resources: [r.yaml]", "r.yaml": resources})


def test_a_failure_prints_one_line_and_no_output(command):
    tree("kind: Pod\n")
    assert command("build") == (1, "", "Error: r.yaml:1: the Pod has no metadata.name\n")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["bild"], 'no command "bild"'),
        (["build", "--enable-hlem"], "--enable-hlem"),
        (["build", "--jobs", "0"], "a whole number from 1 up"),
        (["build", "gone"], "gone does not exist"),
        (["build", "r.yaml"], "r.yaml is a file, not a folder"),
        (["build", "--load-restrictor=none"], "LoadRestrictionsNone"),
        (["build", "-o", "gone/out.yaml"], "cannot write"),
        (["build", "-o", "gone/"], "gone/: there is no such folder"),
    ],
)
def test_bad_arguments(command, arguments, cause):
    tree(POD)
    status, output, errors = command(*arguments)
    assert (status, output) == (1, "")
    assert cause in errors


@pytest.mark.parametrize(
    ("flags", "allowed"),
    [
        ([], False),
        (["--enable-helm=false"], False),
        (["--enable-helm=true"], True),
        (["--enable-helm", "--enable-helm=false"], False),
    ],
)
def test_a_chart_needs_its_flag(command, flags, allowed):
    write(chart(POD) | {"kustomization.yaml": "helmCharts: [{name: app}]"})
    status, output, errors = command("build", ".", *flags)
    assert (status, output) == ((0, POD) if allowed else (1, ""))
    assert ("--enable-helm" in errors) != allowed


@pytest.mark.parametrize(
    ("fields", "seen"),
    [("", "v1.25.0 true"), ("kubeVersion: 1.20.0, apiVersions: [c/v1]", "v1.20.0 false")],
)
def test_the_helm_flags_yield_to_the_chart_entry(command, fields, seen):
    template = (
        POD + 'seen: {{ .Capabilities.KubeVersion }} {{ .Capabilities.APIVersions.Has "b/v1" }}'
    )
    write(chart(template) | {"kustomization.yaml": f"helmCharts: [{{name: app, {fields}}}]"})
    flags = "--helm-kube-version 1.25.0 --helm-api-versions a/v1 --helm-api-versions b/v1"
    flags += " --helm-command helm3 --helm-debug --enable-helm"
    _, output, errors = command("build", *flags.split())
    assert f"seen: {seen}\n" in output
    assert "--helm-command is not used" in errors
    assert errors.startswith(
        "Debug: kustomization.yaml:1: chart app 1.0.0 from charts/app, for the"
    )


def test_flags_may_stand_before_build(command):
    tree(POD)
    assert command("--load-restrictor", "LoadRestrictionsNone", "build", ".") == (0, POD, "")


@pytest.mark.parametrize(
    ("flags", "status"),
    [
        ("", 1),
        ("--load-restrictor LoadRestrictionsNone", 0),
        ("--load-restrictor=LoadRestrictionsNone --offline", 0),
        ("--load-restrictor=LoadRestrictionsNone --load-restrictor LoadRestrictionsRootOnly", 1),
        ("--load-restrictor", 1),
    ],
)
def test_the_usual_flags_mean_the_same_beside_a_rare_one(command, flags, status):
    write({"a=b/kustomization.yaml": "resources: [../r.yaml]", "r.yaml": POD})
    usual = command("build", "a=b", *flags.split())
    assert usual[0] == status
    assert usual == command("build", "--reorder=legacy", "a=b", *flags.split())


def test_the_hidden_flags(command):
    tree(POD + obj("Namespace", "b"))
    _, output, _ = command("build", "--reorder=none", "--enable-managedby-label", "--stack-trace")
    assert output.index("kind: Pod") < output.index("kind: Namespace")
    assert output.count("app.kubernetes.io/managed-by: kustomize-v5.8.1") == 2


def test_output_to_a_file_that_stays_whole_when_a_build_fails(command, empty_folder):
    tree(POD)
    assert command("build", "-o", "out.yaml") == (0, "", "")
    tree("kind: Pod")
    assert command("build", "-o", "out.yaml")[0] == 1
    assert (empty_folder / "out.yaml").read_text() == POD


@pytest.mark.parametrize(
    ("resources", "names"),
    [
        (POD + obj("Job", "B", api="batch/v1"), ["batch_v1_job_b.yaml", "v1_pod_a.yaml"]),
        (
            POD + obj("Pod", "a", "prod") + obj("Namespace", "prod"),
            ["default_v1_pod_a.yaml", "prod_v1_pod_a.yaml", "v1_namespace_prod.yaml"],
        ),
        (obj("Pod", "x/../../up"), ["v1_pod_x_.._.._up.yaml"]),
        (obj("Pod", "a", api="../v1"), [".._v1_pod_a.yaml"]),
    ],
)
def test_output_to_a_folder(command, resources, names):
    tree(resources)
    os.mkdir("out")
    assert command("build", "-o", "out") == (0, "", "")
    assert sorted(os.listdir("out")) == names
    assert sorted(os.listdir()) == ["kustomization.yaml", "out", "r.yaml"]


def test_output_to_a_folder_follows_no_link_in_it(command, empty_folder):
    tree(POD)
    write({"other.txt": "mine", "out/keep": ""})
    os.symlink("../other.txt", "out/v1_pod_a.yaml")
    command("build", "-o", "out")
    assert (empty_folder / "other.txt").read_text() == "mine"
    assert (empty_folder / "out/v1_pod_a.yaml").read_text() == POD


def test_two_resources_never_share_a_file(command):
    tree(POD + obj("Pod", "A"))
    os.mkdir("out")
    assert "would both go to v1_pod_a.yaml" in command("build", "-o", "out")[2]
    assert os.listdir("out") == []


def start(*arguments, **streams):
    streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | streams
    return subprocess.Popen([*COMMAND, *arguments], env=environment(), **streams)


@not_on_windows("needs POSIX signals")
@pytest.mark.parametrize("interrupt", [False, True])
def test_a_closed_pipe_and_ctrl_c_end_quietly(interrupt):
    tree(POD + "text: " + "x" * 2_000_000)
    with start("build") as process:
        process.stdout.read(1)
        if interrupt:
            process.send_signal(signal.SIGINT)
        else:
            process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 130 if interrupt else 141)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
def test_a_full_disk_behind_standard_output():
    tree(POD)
    with open("/dev/full", "wb") as full, start("build", stdout=full) as process:
        assert process.stderr.read().startswith(b"Error: cannot write the output: ")
        assert process.wait() == 1


@pytest.mark.parametrize(
    ("closed", "outcome"),
    [
        ("stdout", (1, "", "Error: cannot write the output: it is closed\n")),
        ("stderr", (0, POD, "")),
    ],
)
def test_a_stream_that_was_closed_from_the_start(command, monkeypatch, closed, outcome):
    tree(POD)
    monkeypatch.setattr(sys, closed, None)
    assert command("build", *["--helm-command=warns"] * (closed == "stderr")) == outcome


@not_on_windows("Windows cannot delete the working directory")
@pytest.mark.parametrize("arguments", ["build", "create", "edit set namespace a"])
def test_a_working_directory_that_was_deleted(command, empty_folder, arguments):
    empty_folder.rmdir()
    status, output, errors = command(*arguments.split())
    assert (status, output, errors[:7]) == (1, "", "Error: ")


def test_the_overview_of_edit_reaches_a_pipe():
    assert "edit set " in run("edit", PYTHONUNBUFFERED="").stdout


def test_the_versions(command):
    ours = pykustomize.__version__
    assert command("version") == (0, f"v5.8.1 (pykustomize {ours})\n", "")
    assert command("version", "--short") == command("version")
    assert command("--version") == (0, f"pykustomize {ours}\n", "")


@pytest.mark.parametrize("name", ["", "build", "releases", "check", "edit", "create", "version"])
def test_every_help_has_an_example(command, name):
    status, output, _ = command(*name.split(), "--help")
    assert status == 0
    assert f"example:\n  pykustomize {name}" in output
