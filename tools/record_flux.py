"""Records what Flux's own programs make of the trees in testdata/flux, as their expected.yaml.

    python tools/record_flux.py testdata/flux/*

It needs flux, kubectl, helm and kustomize, and a throwaway cluster with Flux's CRDs, which it
writes to. Kustomizations come from `flux build`. No program does all that helm-controller does, so
a HelmRelease comes from `flux debug hr`, `helm template` and `kustomize build`, joined here.
"""

import hashlib
import json
import shutil
import subprocess
import sys
import tempfile
from collections import deque
from pathlib import Path

from ruamel.yaml import YAML

yaml = YAML(typ="safe", pure=True)
yaml.default_flow_style = False


def run(*command, stdin=None):
    process = subprocess.run(command, input=stdin, text=True, capture_output=True)
    if process.returncode:
        raise RuntimeError(process.stderr)
    return process.stdout


def objects(text):
    return [each for each in yaml.load_all(text) if each]


def saved(tree, path):
    path.write_text(json.dumps(tree))
    return path


def apply(resources):
    """Put into the cluster what `flux` looks up there."""
    for each in resources:
        namespace = each["metadata"].get("namespace")
        if namespace and each["kind"] in ("ConfigMap", "Secret", "HelmRelease", "Kustomization"):
            home = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}}
            run(
                "kubectl",
                "apply",
                "--server-side",
                "-f-",
                stdin=json.dumps(home) + json.dumps(each),
            )


def build_kustomization(owner, top, work):
    name, namespace = owner["metadata"]["name"], owner["metadata"]["namespace"]
    flags = "--path", top / owner["spec"]["path"], "--kustomization-file", saved(owner, work / "k")
    return objects(run("flux", "build", "kustomization", name, "-n", namespace, *flags))


def pack_chart(spec, top, work):
    chart = shutil.copytree(top, work / "source") / spec["chart"]
    run("helm", "dependency", "update", chart)
    if files := [top / path for path in spec.get("valuesFiles", ()) if (top / path).exists()]:
        run("helm", "create", work / "merger")
        shutil.rmtree(work / "merger/templates")
        (work / "merger/templates").mkdir()
        (work / "merger/templates/values.yaml").write_text("{{ toYaml .Values }}")
        (work / "merger/values.yaml").write_text("")
        merged = run("helm", "template", work / "merger", *(f"--values={path}" for path in files))
        (chart / "values.yaml").write_text(merged)
    return chart


def kustomized(resources, fields, work):
    saved({"apiVersion": "v1", "kind": "List", "items": resources}, work / "input.json")
    fields = {"resources": ["input.json"], "sortOptions": {"order": "fifo"}} | fields
    saved(fields, work / "kustomization.yaml")
    return objects(run("kustomize", "build", work))


def mark(resources, labels=None, annotations=None):
    for each in resources:
        for field, more in (("labels", labels), ("annotations", annotations)):
            if more:
                each["metadata"][field] = (each["metadata"].get(field) or {}) | more


def install_release(owner, chart, work):
    own_name, own_namespace = owner["metadata"]["name"], owner["metadata"]["namespace"]
    spec, install = owner["spec"], owner["spec"].get("install", {})
    target = spec.get("targetNamespace")
    name = spec.get("releaseName") or (f"{target}-{own_name}" if target else own_name)
    if len(name) > 53:
        name = f"{name[:40]}-{hashlib.sha256(name.encode()).hexdigest()[:12]}"
    namespace = target or own_namespace
    values = run("flux", "debug", "hr", own_name, "-n", own_namespace, "--show-values")
    flags = ["--no-hooks"] * install.get("disableHooks", False)
    flags += ["--skip-tests"] * (not spec.get("test", {}).get("enable"))
    template = "helm", "template", name, chart, "-n", namespace, "-f-", *flags
    resources = objects(run(*template, stdin=values))
    crds = []
    if install.get("crds") != "Skip":
        everything = objects(run(*template, "--include-crds", stdin=values))
        in_crds = everything[: len(everything) - len(resources)]
        crds = [each for each in in_crds if each["kind"] == "CustomResourceDefinition"]
    for renderer in spec.get("postRenderers", ()):
        resources = kustomized(resources, renderer["kustomize"], work)
    mark(resources, **spec.get("commonMetadata", {}))
    group = "helm.toolkit.fluxcd.io"
    mark(crds + resources, {f"{group}/name": own_name, f"{group}/namespace": own_namespace})
    mark(
        [e for e in resources if "helm.sh/hook" not in (e["metadata"].get("annotations") or {})],
        {"app.kubernetes.io/managed-by": "Helm"},
        {"meta.helm.sh/release-name": name, "meta.helm.sh/release-namespace": namespace},
    )
    created = {"apiVersion": "v1", "kind": "Namespace"}
    created["metadata"] = {"name": namespace, "labels": {"name": namespace}}
    return [created] * bool(target and install.get("createNamespace")) + crds + resources


def fill_in_namespaces(resources):
    table = run("kubectl", "api-resources", "--namespaced=false", "--no-headers")
    cluster_kinds = {line.split()[-1] for line in table.splitlines()}
    crds = [each["spec"] for each in resources if each["kind"] == "CustomResourceDefinition"]
    cluster_kinds |= {crd["names"]["kind"] for crd in crds if crd["scope"] == "Cluster"}
    for each in resources:
        namespace = each.pop("releaseNamespace", None)
        if namespace and each["kind"] not in cluster_kinds:
            each["metadata"]["namespace"] = each["metadata"].get("namespace") or namespace


def follow(owner, everything, top, work):
    spec = owner["spec"]
    if owner["kind"] == "Kustomization":
        return build_kustomization(owner, top, work)
    charts = {e["metadata"]["name"]: e["spec"] for e in everything if e["kind"] == "HelmChart"}
    chart = spec["chart"]["spec"] if "chart" in spec else charts[spec["chartRef"]["name"]]
    namespace = spec.get("targetNamespace") or owner["metadata"]["namespace"]
    resources = install_release(owner, pack_chart(chart, top, work), work)
    return [each | {"releaseNamespace": namespace} for each in resources]


def followed_in(resources):
    return [each for each in resources if each["kind"] in ("Kustomization", "HelmRelease")]


def record(tree, work):
    top = shutil.copytree(tree, work / "top")
    everything = [e for path in sorted(top.glob("cluster/*")) for e in objects(path.read_text())]
    apply(everything)
    waiting, failures = deque(followed_in(everything)), 0
    while waiting:
        owner = waiting.popleft()
        try:
            resources = follow(owner, everything, top, Path(tempfile.mkdtemp(dir=work)))
        except RuntimeError:
            # It may need what a later object brings.
            if (failures := failures + 1) > len(everything):
                raise
            waiting.append(owner)
            continue
        apply(resources)
        everything += resources
        waiting += followed_in(resources)
    fill_in_namespaces(everything)
    yaml.dump_all(json.loads(json.dumps(everything)), tree / "expected.yaml")


if __name__ == "__main__":
    for folder in sys.argv[1:]:
        with tempfile.TemporaryDirectory() as work:
            record(Path(folder), Path(work))
