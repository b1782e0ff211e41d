"""`--follow` on a Flux repository, against `flux build` and `helm template` for each object."""

import hashlib
import json
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
import workloads

KUSTOMIZATIONS, RELEASES, CHARTS = 70, 60, 30
VALUES = {"part0": {"replicas": 2, "env": {"host": "${DOMAIN}"}}}


def flux_object(group, kind, name, spec, namespace="flux-system"):
    version = "v2" if kind == "HelmRelease" else "v1"
    metadata = {"name": name, "namespace": namespace}
    head = {"apiVersion": f"{group}.toolkit.fluxcd.io/{version}", "kind": kind}
    return json.dumps(head | {"metadata": metadata, "spec": {"interval": "1h"} | spec}) + "\n"


def repository(url):
    """Each Kustomization has a few plain objects, and most have a HelmRelease too."""
    source = flux_object("source", "HelmRepository", "charts", {"url": url})
    files = {"cluster/charts.yaml": source, ".git/config": ""}
    for number in range(KUSTOMIZATIONS):
        name = f"app{number}"
        spec = {
            "path": f"./apps/{name}",
            "prune": True,
            "sourceRef": {"kind": "GitRepository", "name": "flux-system"},
            "targetNamespace": name,
            "postBuild": {"substitute": {"DOMAIN": "example.com"}},
        }
        files[f"cluster/{name}.yaml"] = flux_object("kustomize", "Kustomization", name, spec)
        files[f"apps/{name}/app.yaml"] = workloads.fleet(4)["base/app-0.yaml"]
        if number < RELEASES:
            reference = {"kind": "HelmRepository", "name": "charts", "namespace": "flux-system"}
            chart = {"chart": f"shop{number % CHARTS}", "version": "1.0.0", "sourceRef": reference}
            spec = {"chart": {"spec": chart}, "values": VALUES}
            files[f"apps/{name}/release.yaml"] = flux_object("helm", "HelmRelease", name, spec)
    return files


def publish_charts(folder):
    entries = {}
    for name in (f"shop{number}" for number in range(CHARTS)):
        workloads.write_tree(workloads.chart(), folder / name)
        charts = folder / name / "charts"
        (charts / "shop/Chart.yaml").write_text(f"apiVersion: v2\nname: {name}\nversion: 1.0.0\n")
        archive = folder / shutil.make_archive(folder / name, "gztar", charts, "shop")
        digest = hashlib.sha256(archive.read_bytes()).hexdigest()
        entries[name] = [
            {"name": name, "version": "1.0.0", "urls": [archive.name], "digest": digest}
        ]
    (folder / "index.yaml").write_text(json.dumps({"apiVersion": "v1", "entries": entries}))


def test_a_flux_repository(programs, launcher, figures, tmp_path):
    flux = shutil.which("flux") or pytest.skip("cannot find flux")
    top, charts, values = tmp_path / "top", tmp_path / "charts", tmp_path / "values.json"
    publish_charts(charts)
    values.write_text(json.dumps(VALUES))
    ours = [programs["pykustomize"], "build", "--follow", f"--cache-dir={tmp_path / 'cache'}"]
    ours.append(str(top / "cluster"))
    handler = partial(SimpleHTTPRequestHandler, directory=charts)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        workloads.write_tree(repository(f"http://127.0.0.1:{server.server_port}"), top)
        first = launcher.run(ours)
        server.shutdown()
    assert first.status == 0, first.errors

    commands = [
        [
            *(flux, "build", "kustomization", f"app{n}", "--dry-run", f"--path={top}/apps/app{n}"),
            f"--kustomization-file={top}/cluster/app{n}.yaml",
        ]
        for n in range(KUSTOMIZATIONS)
    ]
    commands += (
        [
            programs["helm"],
            "template",
            f"app{n}",
            f"{charts}/shop{n % CHARTS}.tar.gz",
            f"-f{values}",
        ]
        for n in range(RELEASES)
    )
    theirs = [launcher.run(command) for command in commands]
    assert [run.errors for run in theirs if run.status != 0] == []
    their_objects = sum(("\n" + run.output).count("\nkind: ") for run in theirs)
    assert first.output.count("\nkind: ") == their_objects + KUSTOMIZATIONS + 1
    [seconds] = launcher.seconds(ours, rounds=5)
    their_seconds = sum(run.seconds for run in theirs)
    figures.append(
        f"--follow, {KUSTOMIZATIONS} Kustomizations and {RELEASES} HelmReleases: flux and helm "
        f"{their_seconds:.3g} s, pykustomize {seconds:.3g} s ({seconds / their_seconds:.2g})"
    )
