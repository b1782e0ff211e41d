"""Which CRD judges a custom resource: its cluster's, a supplied one, or those of other roots."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from pykustomize.base.lazy import lazy
from pykustomize.base.trees import KeyPath
from pykustomize.cluster.builtin import group_of, known_minors, minor_of
from pykustomize.cluster.faults import Fault, Verdict
from pykustomize.commands.running import Run
from pykustomize.kube.fields import Tree
from pykustomize.kube.scopes import GroupKind
from pykustomize.kustomize.supplied import read_supplied
from pykustomize.yaml import text_at, to_plain

if TYPE_CHECKING:
    from pykustomize.cluster.server import Cluster

CrdTexts = Mapping[GroupKind, frozenset[str]]
"""The forms that the CRD of each kind has, as JSON, which is quick to send to a worker."""

NO_NAMESPACE = Fault(
    ("metadata", "namespace"),
    "is required, as Flux has no default namespace",
    "set it here, in a kustomization, or with targetNamespace",
)


class Judging(NamedTuple):
    """What a run knows of the cluster, beyond what one build holds."""

    version: str | None
    crds: CrdTexts
    has_many_roots: bool = False
    supplied_classes: Sequence[Tree] = ()

    @classmethod
    def of(cls, run: Run) -> Judging:
        version = run.options["kube_version"]
        if version and minor_of(version) > (newest := known_minors()[-1]):
            run.warn(f"objects are judged as by Kubernetes 1.{newest}, the newest that is known")
        bodies = [each.body for each in read_supplied(run.session, run.warn)]
        classes = [to_plain(each) for each in bodies if text_at(each, "kind") == "StorageClass"]
        return cls(version, as_texts(crds_among(bodies)), supplied_classes=classes)


class Unsettled(NamedTuple):
    """An object that was not wholly checked, or whose CRD another root may have."""

    body: Tree
    verdict: Verdict


def kind_of(body: Tree) -> GroupKind:
    return group_of(text_at(body, "apiVersion")), text_at(body, "kind")


def crds_among(bodies: Iterable[Tree]) -> dict[GroupKind, Tree]:
    """Of two CRDs for one kind, the first counts."""
    crds: dict[GroupKind, Tree] = {}
    for body in bodies:
        if kind_of(body) == ("apiextensions.k8s.io", "CustomResourceDefinition"):
            defined = text_at(body, "spec", "group"), text_at(body, "spec", "names", "kind")
            crds.setdefault(defined, body)
    return crds


def as_texts(crds: Mapping[GroupKind, Tree]) -> CrdTexts:
    # Many roots have the same CRDs, which are then kept once.
    return {
        kind: frozenset([sys.intern(json.dumps({"spec": crd.get("spec")}, default=to_plain))])
        for kind, crd in crds.items()
    }


def united(tables: Iterable[CrdTexts]) -> dict[GroupKind, frozenset[str]]:
    forms: dict[GroupKind, frozenset[str]] = {}
    for table in tables:
        for kind, texts in table.items():
            forms[kind] = texts.union(forms.get(kind, ()))
    return forms


class Judge:
    """One cluster, with its own CRDs. For other kinds it takes those of the run."""

    def __init__(self, judging: Judging, own: dict[GroupKind, Tree]) -> None:
        version, elsewhere = judging.version, judging.crds
        self._version = version
        self._own = own
        self._elsewhere = {kind: texts for kind, texts in elsewhere.items() if kind not in own}
        self._defined = own.keys() | elsewhere.keys()

    @lazy
    def _cluster(self) -> Cluster:
        return _new_cluster(self._version, self._own.values())

    def has_crd_of(self, body: Tree) -> bool:
        return kind_of(body) in self._defined

    def verdict(self, body: Tree) -> Verdict:
        """Where the forms of a CRD differ, a fault counts only if each of them finds it."""
        first, *others = (cluster.judge(body) for cluster in self._clusters_for(body))
        shared = [fault for fault in first.faults if all(fault in each.faults for each in others)]
        is_whole = all(
            each.is_whole and len(each.faults) == len(shared) for each in (first, *others)
        )
        return Verdict(shared, is_whole)

    def update_faults(self, old: Tree, new: Tree, storage_classes: Sequence[Tree]) -> list[Fault]:
        clusters = self._clusters_for(new)
        first, *others = (each.update_faults(old, new, storage_classes) for each in clusters)
        return [fault for fault in first if all(fault in each for each in others)]

    def restart_cause(self, old: Tree, new: Tree) -> KeyPath | None:
        return self._cluster.restart_cause(old, new)

    def lacks_namespace(self, body: Tree) -> bool:
        if text_at(body, "metadata", "namespace"):
            return False
        names = text_at(body, "apiVersion"), text_at(body, "kind")
        return all(cluster.is_namespaced(*names) for cluster in self._clusters_for(body))

    def _clusters_for(self, body: Tree) -> list[Cluster]:
        texts = sorted(self._elsewhere.get(kind_of(body), ()))
        return [_cluster_with(self._version, text) for text in texts] or [self._cluster]


@lru_cache(maxsize=64)
def _cluster_with(version: str | None, crd_text: str) -> Cluster:
    return _new_cluster(version, [json.loads(crd_text)])


def _new_cluster(version: str | None, crds: Iterable[Tree]) -> Cluster:
    """A check that leaves out these rules does not load them."""
    from pykustomize.cluster.server import Cluster

    return Cluster(version, crds)
