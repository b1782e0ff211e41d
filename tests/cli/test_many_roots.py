"""Several folders, `--recursive` and `--jobs`."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from pykustomize.kustomize.batch import workers
from tests.platforms import needs_process_pools, not_on_windows
from tests.support import chart, environment, obj, write

pytestmark = pytest.mark.usefixtures("empty_folder")

K = "kustomization.yaml"
REPOSITORY = {
    f"apps/base/{K}": "commonLabels: {a: b}\nresources: [r.yaml]",
    "apps/base/r.yaml": obj("Secret", "s"),
    f"apps/eu/prod/{K}": "namespace: prod\nresources: [../../base/]\ncomponents: [../../part]",
    f"apps/test/{K}": "namespace: test\nbases: [../base]\ntransformers: [../configs]",
    f"apps/part/{K}": "kind: Component\nnamePrefix: p-",
    f"apps/unlisted-part/{K}": "kind: Component\nnamePrefix: u-",
    f"apps/configs/{K}": "resources: []",
    f"apps/.hidden/{K}": "bad",
    f"apps/charts/app/files/{K}": "bad",
} | chart("", "apps/charts/app")
BROKEN = {f"apps/bad/{K}": "resources: [gone.yaml]", f"apps/worse/{K}": "a: ["}


def roots_of(output):
    return [line[8:] for line in output.splitlines() if line.startswith("# Root: ")]


def written(folder="out"):
    paths = (path for path in Path(folder).rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in paths}


def test_each_root_gives_the_bytes_of_a_single_build(command):
    write(REPOSITORY)
    single = {name: command("build", f"apps/{name}")[1] for name in ("eu/prod", "test")}
    status, output, errors = command("build", "-r", "apps")
    expected = "".join(f"---\n# Root: apps/{name}\n{text}" for name, text in single.items())
    assert (status, output) == (0, expected)
    assert errors.count("commonLabels is deprecated") == 1
    assert command("build", "-r", "apps", "-o", "out", "--quiet") == (0, "", "")
    assert written() == {f"{name}/manifests.yaml": text for name, text in single.items()}


@pytest.mark.parametrize(
    ("arguments", "roots", "files"),
    [
        (["-r"], ["apps/eu/prod", "apps/test"], ["apps/eu/prod", "apps/test"]),
        (["-r", "apps/test"], ["apps/test"], ["."]),
        (["apps/test", "apps/base", "./apps/test/"], ["apps/test", "apps/base"], ["test", "base"]),
        (["apps/eu", "-r", "apps/test"], ["apps/eu/prod", "apps/test"], ["prod", "test"]),
    ],
)
def test_which_roots_and_where_they_are_written(command, arguments, roots, files):
    write(REPOSITORY)
    assert roots_of(command("build", *arguments)[1]) == roots
    command("build", *arguments, "-o", "out")
    assert set(written()) == {Path(folder, "manifests.yaml").as_posix() for folder in files}


def test_two_roots_may_not_share_an_output_file(command):
    write({f"a/prod/{K}": "resources: []", f"b/prod/{K}": "resources: []"})
    status, _, errors = command("build", "-r", "a", "b", "-o", "out")
    assert (status, written()) == (1, {})
    assert "a/prod and b/prod would both be written to prod/manifests.yaml" in errors


@pytest.mark.parametrize("verb", ["build", "releases"])
def test_every_failure_is_reported_and_nothing_is_printed(command, verb):
    write(REPOSITORY | BROKEN)
    status, output, errors = command(verb, "-qr", "apps")
    assert (status, output) == (1, "")
    assert [line.split(": ")[:2] for line in errors.splitlines()] == [
        ["Error in apps/bad", f"apps/bad/{K}:1"],
        ["Error in apps/worse", f"apps/worse/{K}:1"],
        ["Error", "2 of 4 roots failed"],
    ]


def test_keep_going_gives_the_roots_that_built(command):
    write(REPOSITORY | BROKEN)
    assert (command("build", "-r", "apps", "-o", "out")[0], written()) == (1, {})
    assert command("build", "-r", "apps", "-o", "out", "--keep-going")[0] == 1
    assert set(written()) == {"eu/prod/manifests.yaml", "test/manifests.yaml"}
    assert roots_of(command("build", "-rk", "apps")[1]) == ["apps/eu/prod", "apps/test"]


def test_a_cycle_and_an_empty_folder_are_failures(command):
    write({f"a/{K}": "resources: [../b]", f"b/{K}": "resources: [../a]", "c/note": ""})
    status, _, errors = command("build", "-r")
    assert (status, errors.count("makes a cycle")) == (1, 2)
    assert command("build", "-r", "c") == (
        *(1, ""),
        "Error: there is no kustomization to build in or below c\n",
    )


@pytest.mark.skipif(os.name == "nt", reason="Windows has no such names, nor links for everyone")
def test_odd_folders_stay_in_their_place(command):
    write({f"a\nkind: b/{K}": "resources: []", f"github.com/org/repo/{K}": "resources: []"})
    os.symlink(".", "loop")
    assert roots_of(command("build", "-r")[1]) == [r"'a\nkind: b'", "github.com/org/repo"]


def test_releases_name_their_roots(command):
    write(chart("", "base/charts/app") | {f"base/{K}": "helmCharts: [{name: app}]"})
    write({f"{name}/{K}": f"namespace: {name}\nresources: [../base]" for name in "ab"})
    releases = json.loads(command("releases", "-r", "--enable-helm", "--format=json")[1])
    assert [(each["root"], each["namespace"]) for each in releases] == [("a", "a"), ("b", "b")]


IN_PROCESSES = """
import multiprocessing, sys
from pykustomize import cli
from pykustomize.kustomize.batch import workers

if __name__ == "__main__":
    multiprocessing.set_start_method(sys.argv.pop(1))
    workers._SECONDS_TO_MEASURE = workers._SECONDS_THAT_PAY_FOR_PROCESSES = -1
    status = cli.run(sys.argv[1:])
    assert "pykustomize.kustomize.batch.processes" in sys.modules
    sys.exit(status)
"""


@needs_process_pools
@pytest.mark.parametrize("verb", ["build", "check"])
@pytest.mark.parametrize("method", ["spawn"] if os.name == "nt" else ["spawn", "fork"])
def test_the_output_does_not_depend_on_the_jobs(command, method, verb):
    write(REPOSITORY | BROKEN | {"run.py": IN_PROCESSES, f"apps/z/{K}": "helmCharts: [{name: a}]"})
    process = subprocess.run(
        [sys.executable, "run.py", method, verb, "-rk", "--jobs=2"],
        capture_output=True,
        text=True,
        env=environment(),
    )
    assert (process.returncode, process.stdout, process.stderr) == command(verb, "-rk", "--jobs=1")
    assert "needs --enable-helm" in process.stderr


INTERRUPTED = """
import multiprocessing, os, signal, sys, time
from pykustomize import cli
from pykustomize.commands import building
from pykustomize.kustomize.batch import processes, workers

def build(session, target, build=building.build):
    if multiprocessing.parent_process():
        time.sleep(0.3)
        if target.endswith("01"):
            os.kill(os.getppid(), signal.SIGINT)
        time.sleep(600)
    return build(session, target)

def stop_and_let_the_pool_notice(stop=processes._stop_workers):
    stop()
    time.sleep(0.2)

building.build, processes._stop_workers = build, stop_and_let_the_pool_notice
signal.signal(signal.SIGINT, signal.default_int_handler)
multiprocessing.set_start_method("fork")
workers._SECONDS_TO_MEASURE = workers._SECONDS_THAT_PAY_FOR_PROCESSES = -1
sys.exit(cli.run(["build", "-r", "--jobs=2"]))
"""


@not_on_windows("the script forks, and sends itself a signal")
def test_ctrl_c_stops_the_workers_in_silence():
    write({f"{number:02}/{K}": "resources: []" for number in range(20)})
    process = subprocess.run(
        [sys.executable, "-c", INTERRUPTED], capture_output=True, env=environment(), timeout=60
    )
    assert (process.returncode, process.stdout, process.stderr) == (130, b"", b"")


def test_jobs_fall_back_where_there_are_no_processes(command, monkeypatch):
    def refuse(*arguments):
        raise NotImplementedError

    write(REPOSITORY | BROKEN)
    expected = command("build", "-rk", "--jobs=1")
    monkeypatch.setattr(workers, "_SECONDS_TO_MEASURE", -1)
    monkeypatch.setattr(workers, "_SECONDS_THAT_PAY_FOR_PROCESSES", -1)
    monkeypatch.setattr("concurrent.futures.ProcessPoolExecutor", refuse)
    assert command("build", "-rk", "--jobs=2") == expected


def test_a_terminal_gets_a_progress_line_that_is_wiped(command, monkeypatch):
    write(REPOSITORY)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    *lines, rest = command("build", "-r")[2].split("\r")
    assert [line.strip() for line in lines] == ["0 of 2 roots", "1 of 2 roots", "2 of 2 roots", ""]
    assert rest.startswith("Warning: ")


@pytest.mark.parametrize("flags", [[], ["--quiet"]], ids=["quick parser", "full parser"])
def test_environment_variables_set_flags(command, monkeypatch, flags):
    write(chart(obj("Secret", "s")) | {K: "namespace: a\nhelmCharts: [{name: app}]"})
    write({f"remote/{K}": "resources: ['https://a.invalid/r.yaml']"})
    build = "build", "--enable-helm", *flags
    monkeypatch.setenv("PYKUSTOMIZE_HELM_NAMESPACE_POLICY", "upstream")
    assert "namespace: a" not in command(*build)[1]
    assert "namespace: a" in command(*build, "--helm-namespace-policy", "consistent")[1]
    monkeypatch.setenv("PYKUSTOMIZE_OFFLINE", "1")
    monkeypatch.setenv("PYKUSTOMIZE_CACHE_DIR", "kept")
    assert f"offline, and the cache in {os.path.abspath('kept')} " in command(*build, "remote")[2]
    monkeypatch.setenv("PYKUSTOMIZE_OFFLINE", "maybe")
    assert "PYKUSTOMIZE_OFFLINE must be one of" in command(*build)[2]
    assert command(*build, "--offline=false")[0] == 0
