"""What the API server makes of a change to an object that it already holds."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pykustomize.base.trees import KeyPath, mapping_at, node_at
from pykustomize.cluster.builtin import group_of
from pykustomize.cluster.faults import Fault, rests_on_later_text
from pykustomize.cluster.structure import ApiSchema
from pykustomize.cluster.updates.refusals import Update, has_refusals, refusals
from pykustomize.cluster.updates.stored import changed_paths, stored
from pykustomize.kube.fields import Tree
from pykustomize.yaml import text_at, to_plain

FIRST_TO_RATCHET = 30
"""From this minor version on, a custom resource may keep a value that its CRD no longer allows."""
_ROLLING = {"apps Deployment", "apps StatefulSet", "apps DaemonSet", "argoproj.io Rollout"}


def as_applied(old: Tree, new: Tree) -> Tree:
    """Return the new object with what the server keeps of the old one."""
    kind, spec = (new.get("apiVersion"), new.get("kind")), mapping_at(new, "spec")
    if kind in (("v1", "Namespace"), ("certificates.k8s.io/v1", "CertificateSigningRequest")):
        return new | {"spec": old.get("spec")}
    was_headless = kind == ("v1", "Service") and text_at(old, "spec", "clusterIP") == "None"
    if was_headless and not spec.get("clusterIP") and text_at(spec, "type") in ("", "ClusterIP"):
        return new | {"spec": spec | {"clusterIP": "None"}}
    return new


def fresh_faults(
    old: Tree, old_faults: list[Fault], new: Tree, faults: list[Fault], is_custom: bool
) -> list[Fault]:
    """Leave out what was wrong before. In a custom resource that must also be unchanged."""

    def identity(fault: Fault, body: Tree) -> tuple[str, Any]:
        value = node_at(body, fault.path) if is_custom and not fault.only else None
        return fault.message(body), value

    standing = dict(identity(fault, old) for fault in old_faults).items()
    return [f for f in faults if f.is_about_change or identity(f, new) not in standing]


def refused_changes(
    old: Tree, new: Tree, schema: ApiSchema, minor: int, storage_classes: Iterable[Tree]
) -> list[Fault]:
    if not has_refusals(kind := new["kind"]):
        return []
    classes = {text_at(each, "metadata", "name"): to_plain(each) for each in storage_classes}
    # Only a Job's template is immutable, and a template is most of the work.
    sides = (each if kind == "Job" else _without_template(each) for each in (old, new))
    before, after = (stored(each, schema) for each in sides)
    update = Update(kind, before, after, old, new, minor, classes)
    return [
        fault._replace(is_about_change=True)
        for fault in refusals(update)
        if not rests_on_later_text(fault, new)
    ]


def _without_template(body: Tree) -> Tree:
    return body | {"spec": mapping_at(body, "spec") | {"template": None}}


def restart_cause(old: Tree, new: Tree, template_schema: ApiSchema) -> KeyPath | None:
    if f"{group_of(text_at(new, 'apiVersion'))} {text_at(new, 'kind')}" not in _ROLLING:
        return None
    old, new = to_plain(old), to_plain(new)
    templates = [mapping_at(each, "spec", "template") for each in (old, new)]
    if templates[0] == templates[1] or not _rolls(mapping_at(old, "spec"), mapping_at(new, "spec")):
        return None
    before, after = (stored(template, template_schema) for template in templates)
    # The server has copied the name into `serviceAccount`, from where it comes back.
    old_pod = mapping_at(templates[0], "spec")
    if old_pod.get("serviceAccountName") and "serviceAccount" not in old_pod:
        mapping_at(after, "spec").setdefault("serviceAccountName", old_pod["serviceAccountName"])
    paths = [("spec", "template", *path) for path in changed_paths(before, after, ())]
    # A default that follows another field, as a pull policy does the image, has no line to show.
    stated = (path for path in paths if node_at(old, path) != node_at(new, path))
    return next(stated, paths[0] if paths else None)


def _rolls(old: Tree, new: Tree) -> bool:
    """Say whether a workload has pods, and replaces them by itself."""
    strategy = mapping_at(new, "updateStrategy")
    partition, replicas = node_at(strategy, ("rollingUpdate", "partition")), new.get("replicas")
    is_held_back = type(partition) is type(replicas) is int and partition >= replicas
    is_waiting = new.get("paused") is True or strategy.get("type") == "OnDelete" or is_held_back
    return not is_waiting and 0 not in (old.get("replicas"), replicas)
