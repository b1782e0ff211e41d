"""Small pairs of trees, and what differs between them."""

import json

import pykustomize
from tests.support import chart, obj

CHART_ENTRY = "helmCharts:\n- {name: app, releaseName: app}\n"
CLAIM = "PersistentVolumeClaim shop/data"


def config(name="settings", **data):
    lines = "".join(f"  {key}: {value}\n" for key, value in data.items())
    return obj("ConfigMap", name, rest=f"data:\n{lines}")


def deployment(name="web", containers="{name: main, image: 'web:1'}", rest=""):
    spec = f"spec:\n  template:\n    spec:\n      containers: [{containers}]\n{rest}"
    return obj("Deployment", name, api="apps/v1", rest=spec)


def plain(text):
    return {"kustomization.yaml": "resources: [all.yaml]", "all.yaml": text}


def charted(template, entry=CHART_ENTRY, **more):
    return {"kustomization.yaml": entry} | chart(template, **more)


def below(folder, files):
    return {f"{folder}/{name}": text for name, text in files.items()}


def compare(old, new, **keywords):
    """Compare two trees in memory. A text is the one resource file of a tree."""
    old, new = (plain(each) if isinstance(each, str) else each for each in (old, new))
    files = below("old", old) | below("new", new)
    return pykustomize.diff("old", "new", files=files, enable_helm=True, **keywords)


def fields(diff):
    return {f.field: (f.old, f.new) for change in diff.changes for f in change.fields}


def objects(diff):
    return [(change.folder, change.object, change.change) for change in diff.changes]


def effects(diff):
    return {(change.object, each.effect) for change in diff.changes for each in change.effects}


def manifest(api, kind, name, metadata=None, **fields):
    body = {"apiVersion": api, "kind": kind, "metadata": {"name": name} | (metadata or {})}
    return f"---\n{json.dumps(body | fields)}\n"


def in_shop(annotations=None):
    return {"namespace": "shop", "annotations": annotations or {}}


def claim(size="2Gi", annotations=None, name="data"):
    resources = {"requests": {"storage": size}}
    spec = {"accessModes": ["ReadWriteOnce"], "storageClassName": "slow", "resources": resources}
    return manifest("v1", "PersistentVolumeClaim", name, in_shop(annotations), spec=spec)


def job(version, annotations=None):
    pod = {"restartPolicy": "Never", "containers": [{"name": "main", "image": f"a:{version}"}]}
    spec = {"template": {"spec": pod}}
    return manifest("batch/v1", "Job", "migrate", in_shop(annotations), spec=spec)


def workload(image="web:1", kind="Deployment", name="web", env=(), **spec):
    pod = {"containers": [{"name": "main", "image": image, "env": env}]}
    spec["selector"] = {"matchLabels": {"app": "web"}}
    spec["template"] = {"metadata": {"labels": {"app": "web"}}, "spec": pod}
    return manifest("apps/v1", kind, name, in_shop(), spec=spec)
