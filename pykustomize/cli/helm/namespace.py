"""The namespace of a release that was given none: that of the kubeconfig's context, as in Helm."""

from __future__ import annotations

import os
from typing import Any

from pykustomize import yaml
from pykustomize.base.trees import items_at
from pykustomize.cli.arguments import Arguments
from pykustomize.errors import InputError
from pykustomize.sources.charts.helm_config import read_if_present


def namespace_of(given: Arguments) -> str:
    return given.text("namespace", os.environ.get("HELM_NAMESPACE", "")) or _in_kubeconfig(given)


def _in_kubeconfig(given: Arguments) -> str:
    """Of several files, the first that gives a setting wins. Helm passes over a broken one."""
    listed = os.environ.get("KUBECONFIG") or os.path.expanduser("~/.kube/config")
    paths = given.texts("kubeconfig")[-1:] or listed.split(os.pathsep)
    try:
        configs = [_read(path) for path in paths]
    except InputError:
        return ""
    current = [yaml.text_at(config, "current-context") for config in configs]
    chosen = given.text("kube-context", os.environ.get("HELM_KUBECONTEXT", ""))
    name = chosen or next(filter(None, current), "")
    for config in configs:
        for _, context in items_at(config, "contexts"):
            if yaml.text_at(context, "name") == name:
                return yaml.text_at(context, "context", "namespace")
    return ""


def _read(path: str) -> Any:
    return yaml.read(yaml.decode(read_if_present(path), path), yaml.RESOURCE, path, yaml.last_wins)
