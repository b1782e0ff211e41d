"""Small Argo CD repositories, in memory."""

import json
from pathlib import Path

from tests.support import obj

API = "argoproj.io/v1alpha1"
DESTINATION = {"name": "in-cluster", "namespace": "shop"}


def own_source(path="app", **fields):
    """A source in the working tree."""
    return {"repoURL": str(Path.cwd()), "path": path} | fields


def application(name="app", namespace="argocd", destination=DESTINATION, **source):
    return with_spec(name, namespace, destination=destination, source=own_source(**source))


def with_spec(name="app", namespace="argocd", **spec):
    spec = {"project": "default", "destination": DESTINATION} | spec
    return obj("Application", name, namespace, API, f"spec: {json.dumps(spec)}")


def application_set(*generators, name="{{name}}", **spec):
    inner = {"project": "default", "destination": DESTINATION, "source": own_source()}
    template = {"metadata": {"name": name}, "spec": inner}
    spec = {"generators": generators, "template": template} | spec
    return obj("ApplicationSet", "set", "argocd", API, f"spec: {json.dumps(spec)}")


def cluster_secret(name, server):
    labels = "  labels: {argocd.argoproj.io/secret-type: cluster}\n"
    return obj(
        "Secret", name, "argocd", rest=f"{labels}stringData: {{name: {name}, server: {server}}}"
    )
