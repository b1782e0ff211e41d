"""The guide's jobs for CI run as they are printed, but for the lines that install."""

import json
import os
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from pykustomize import yaml
from tests.gitops.support import kustomization
from tests.support import COMMAND, ROOT, environment, obj, write
from tests.test_docs import blocks

pytestmark = pytest.mark.skipif(not shutil.which("bash"), reason="the jobs are for bash")

FLUX, ARGO, KUSTOMIZE, GITHUB, GITLAB, _ = blocks(ROOT / "docs" / "guide.md", "yaml")
BRANCH = "main$(touch${IFS}ran)"
ORIGIN = "https://git.example/team/cluster"
K = "kustomization.yaml"
APPLICATION = {
    "project": "default",
    "source": {"repoURL": ORIGIN, "path": "overlays/shop"},
    "destination": {"server": "https://kubernetes.default.svc"},
    "syncPolicy": {"automated": {"prune": True}},
}
CLAIM = "spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}"
LISTING = "namespace: shop\nresources: [web.yaml, claim.yaml]\nimages: [{name: old}]\n"


def service(port):
    return obj("Service", "web", rest=f"spec: {{ports: [{{port: {port}}}]}}")


TREE = {
    "clusters/staging/a.yaml": obj("Namespace", "idle"),
    "clusters/prod/a.yaml": kustomization("shop", "overlays/shop", prune=True, interval="1m"),
    "bootstrap/a.yaml": obj(
        "Application", "shop", "argocd", "argoproj.io/v1alpha1", f"spec: {json.dumps(APPLICATION)}"
    ),
    f"overlays/shop/{K}": LISTING,
    "overlays/shop/web.yaml": service(80),
    "overlays/shop/claim.yaml": obj("PersistentVolumeClaim", "data", rest=CLAIM),
}
# The change, the statuses of `check` and `diff`, and what the one or the other then says.
CHANGES = {
    "clean": ({"overlays/shop/web.yaml": service(81)}, (0, 0), "port: 81"),
    "finding": ({"overlays/shop/web.yaml": service(70000)}, (1, 1), "invalid-object"),
    "danger": ({f"overlays/shop/{K}": LISTING.replace(", claim.yaml", "")}, (0, 1), "deletes-data"),
    "unread": ({"overlays/shop/new.yaml": obj("Secret", "new")}, (0, 1), "new.yaml"),
    "early failure": ({".pykustomize.yaml": "folow: true"}, (2, 2), "folow"),
}
CASES = [(FLUX, name) for name in CHANGES] + [
    (settings, name) for settings in (ARGO, KUSTOMIZE) for name in ("clean", "danger")
]


def github_scripts():
    steps = yaml.read(GITHUB, yaml.CONFIG)["jobs"]["manifests"]["steps"]
    return [step["run"] for step in steps if step.get("name") in ("check", "diff")]


def gitlab_scripts():
    jobs = yaml.read(GITLAB, yaml.CONFIG)
    start = jobs[".manifests"]["before_script"][-1]
    return ["\n".join([start, *jobs[name]["script"]]) for name in ("check", "diff")]


def run_job(scripts, git, settings, change):
    """Return the status of each script, all that they print, and the job's summary."""
    base = git.commit(TREE | {".pykustomize.yaml": settings})
    git.git("remote", "add", "origin", ORIGIN)
    git.git("update-ref", f"refs/remotes/origin/{BRANCH}", base)
    git.git("checkout", "--quiet", "--detach", git.commit(change))
    write({"../summary": ""})
    variables = environment(
        GITHUB_BASE_REF=BRANCH,
        GITHUB_STEP_SUMMARY="../summary",
        CI_MERGE_REQUEST_DIFF_BASE_SHA=base,
        PYKUSTOMIZE_OFFLINE="1",
    )
    prelude = f'pykustomize() {{ {shlex.join(COMMAND)} "$@"; }}; exec 2>&1\n'
    done = [
        subprocess.run(["bash", "-ec", prelude + each], capture_output=True, env=variables)
        for each in scripts
    ]
    assert not os.path.exists("ran")
    log = "".join(each.stdout.decode() for each in done)
    return tuple(each.returncode for each in done), log, Path("../summary").read_text("utf-8")


@pytest.mark.parametrize(("settings", "name"), CASES, ids=lambda text: text[:18])
def test_the_workflow_for_github(repository, settings, name):
    change, statuses, said = CHANGES[name]
    got, log, summary = run_job(github_scripts(), repository, settings, change)
    assert got == statuses and said in log + summary and "unused-image" not in log
    assert bool(summary) == (name != "early failure")
    assert ("::warning file=overlays/shop/web.yaml,line=6," in log) == (name == "finding")


@pytest.mark.parametrize("name", CHANGES)
def test_the_jobs_for_gitlab(repository, name):
    change, statuses, said = CHANGES[name]
    got, log, _ = run_job(gitlab_scripts(), repository, FLUX, change)
    assert got == statuses and said in log


def test_no_text_of_a_pull_request_goes_into_a_script():
    assert ["${{" in script for script in github_scripts()] == [False, False]


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not on PATH")
def test_actionlint_passes_the_workflow():
    done = subprocess.run(["actionlint", "-"], input=GITHUB, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, "")
