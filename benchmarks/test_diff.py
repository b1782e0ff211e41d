"""`diff` after one edit against a build of everything, and at ten times the size, on one core."""

import subprocess
import time

import pytest
import workloads
from launcher import on_one_core
from test_follow import VALUES, flux_object

import pykustomize
from pykustomize.commands.diff.effects.cases import Case
from pykustomize.commands.diff.effects.forecast import Forecast

COMMIT = ["-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "--quiet", "-m", "start"]
RELEASES = 30


def commit(files, folder):
    workloads.write_tree(files, folder)
    for arguments in (["init", "--quiet"], ["add", "--all"], COMMIT):
        subprocess.run(["git", *arguments], cwd=folder, check=True)


@pytest.mark.parametrize(
    "file, old, new",
    [
        ("app-7/prod-eu/kustomization.yaml", "newTag: ", "newTag: new-"),
        ("app-7/base/app.yaml", "name: main", "name: other"),
    ],
)
def test_one_changed_file(file, old, new, programs, launcher, figures, tmp_path):
    files = workloads.repository()
    commit(files, tmp_path)
    workloads.write_tree({file: files[file].replace(old, new)}, tmp_path)
    diff = [programs["pykustomize"], "diff", "--base", "HEAD", "--recursive", str(tmp_path)]
    assert launcher.run(diff).status == 1
    build = [programs["pykustomize"], "build", "--recursive", str(tmp_path)]
    ours, whole = launcher.seconds(on_one_core(diff), on_one_core(build))
    figures.append(f"diff after {file}: {ours:.3g} s, build {whole:.3g} s ({ours / whole:.2g})")


def flux_repository():
    files = {name: text for name, text in workloads.chart().items() if name.startswith("charts/")}
    source = {"kind": "GitRepository", "name": "flux-system"}
    for name in (f"app{number}" for number in range(RELEASES)):
        spec = {"path": f"./apps/{name}", "sourceRef": source}
        files[f"cluster/{name}.yaml"] = flux_object("kustomize", "Kustomization", name, spec)
        spec = {"chart": {"spec": {"chart": "charts/shop", "sourceRef": source}}, "values": VALUES}
        files[f"apps/{name}/release.yaml"] = flux_object("helm", "HelmRelease", name, spec)
    return files


def test_one_changed_release(programs, launcher, figures, tmp_path):
    files, file = flux_repository(), "apps/app7/release.yaml"
    commit(files, tmp_path)
    workloads.write_tree({file: files[file].replace('"replicas": 2', '"replicas": 3')}, tmp_path)
    program, target = programs["pykustomize"], ["--follow", str(tmp_path / "cluster")]
    diff, build = [program, "diff", "--base", "HEAD", *target], [program, "build", *target]
    assert launcher.run(diff).status == 1
    ours, whole = launcher.seconds(on_one_core(diff), on_one_core(build))
    figures.append(f"diff --follow: {ours:.3g} s, build {whole:.3g} s ({ours / whole:.2g})")


@pytest.mark.parametrize("change", ["one file", "every image", "every folder"])
def test_the_share_of_effects(change, figures, tmp_path, monkeypatch):
    files = workloads.repository()
    commit(files, tmp_path)
    if change == "every folder":
        for folder in tmp_path.glob("app-*"):
            folder.rename(folder.with_name(f"new-{folder.name}"))
    else:
        names = ["app-7/prod-eu/kustomization.yaml"] if change == "one file" else files
        edited = {name: files[name].replace("newTag: ", "newTag: new-") for name in names}
        workloads.write_tree(edited, tmp_path)

    def seconds():
        began = time.process_time()
        assert pykustomize.diff(tmp_path, base="HEAD", recursive=True).to_text()
        return time.process_time() - began

    def seconds_without_effects():
        with monkeypatch.context() as patched:
            patched.setattr(Forecast, "cases", cases_without_effects)
            return seconds()

    ours, bare = map(
        min, zip(*((seconds(), seconds_without_effects()) for _ in range(3)), strict=True)
    )
    figures.append(
        f"diff after {change}: {ours:.3g} s, {ours / bare:.3g} times that without effects"
    )


def cases_without_effects(forecast, objects, ignored):
    return [Case(change, None, None) for _, change in objects]


HEAD = "---\napiVersion: v1\nkind: %s\nmetadata:\n  name: %s\n"
# What stands first, and what is then repeated for each number `n` on the side `v`.
GROWING = {
    "list items": (
        HEAD % ("Pod", "a") + "spec:\n  containers:\n",
        "  - name: c{n}\n    image: {v}{n}\n",
    ),
    "keys": (HEAD % ("ConfigMap", "a") + "data:\n", "  k{n}: {v}{n}\n"),
    "Secrets": ("", HEAD % ("Secret", "s{n}") + "stringData:\n  k: {v}-password-{n}\n"),
    "lines": (HEAD % ("ConfigMap", "a") + "data:\n  file: |\n", "    same {n}\n    {v} {n}\n"),
}


@pytest.mark.parametrize("shape", GROWING)
def test_ten_times_the_size(shape, figures):
    def seconds(size):
        start, repeated = GROWING[shape]
        files = {f"{v}/kustomization.yaml": "resources: [all.yaml]" for v in "ab"}
        for v in "ab":
            files[f"{v}/all.yaml"] = start + "".join(repeated.format(n=n, v=v) for n in range(size))
        began = time.process_time()
        assert " changed." in pykustomize.diff("a", "b", files=files).to_text()
        return time.process_time() - began

    small, large = (min(seconds(size) for _ in range(3)) for size in (300, 3000))
    figures.append(f"diff of ten times the {shape}: {large / small:.3g} times as long")
