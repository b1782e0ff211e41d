"""`diff` after one edit among 250 roots, against a build of them all, on one core."""

import subprocess

import pytest
import workloads
from launcher import on_one_core

COMMIT = ["-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "--quiet", "-m", "start"]


@pytest.mark.parametrize(
    "file, old, new",
    [
        ("app-7/prod-eu/kustomization.yaml", "newTag: ", "newTag: new-"),
        ("app-7/base/app.yaml", "name: main", "name: other"),
    ],
)
def test_one_changed_file(file, old, new, programs, launcher, figures, tmp_path):
    files = workloads.repository()
    workloads.write_tree(files, tmp_path)
    for arguments in (["init", "--quiet"], ["add", "--all"], COMMIT):
        subprocess.run(["git", *arguments], cwd=tmp_path, check=True)
    workloads.write_tree({file: files[file].replace(old, new)}, tmp_path)
    diff = [programs["pykustomize"], "diff", "--base", "HEAD", "--recursive", str(tmp_path)]
    assert launcher.run(diff).status == 1
    build = [programs["pykustomize"], "build", "--recursive", str(tmp_path)]
    ours, whole = launcher.seconds(on_one_core(diff), on_one_core(build))
    figures.append(f"diff after {file}: {ours:.3g} s, build {whole:.3g} s ({ours / whole:.2g})")
