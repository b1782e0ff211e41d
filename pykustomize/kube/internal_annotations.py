"""The annotations in which kustomize keeps what we keep in a Resource's own fields.

People and functions write them too, to steer a build. None of them reaches the output.
"""

from __future__ import annotations

from pykustomize.kube.resource import Placement, Resource

PREFIX = "internal.config.kubernetes.io/"
_NAMES = (
    *("allowKindChange", "allowNameChange", "annotations-migration-resource-id"),
    *("generatorBehavior", "helm-generated", "id", "index", "needsHashSuffix", "path", "prefixes"),
    *("previousKinds", "previousNames", "previousNamespaces", "refBy", "seqindent", "suffixes"),
)
_OLD_KEYS = ("config.k8s.io/id", "config.kubernetes.io/index", "config.kubernetes.io/path")
KEYS = frozenset((*_OLD_KEYS, *(PREFIX + name for name in _NAMES)))


def obey(resource: Resource) -> None:
    """Move what such annotations say into the fields of a resource that is new to the build."""
    annotations = resource.metadata.get("annotations")
    if type(annotations) is not dict or KEYS.isdisjoint(annotations):
        return
    said = {k.removeprefix(PREFIX): text for k, text in resource.annotations.items() if k in KEYS}

    def items(name: str) -> tuple[str, ...]:
        return tuple(said[name].split(",")) if name in said else ()

    columns = items("previousKinds"), items("previousNames"), items("previousNamespaces")
    if columns[1] and len(set(map(len, columns))) > 1:
        raise resource.error(f"the {PREFIX}previous* annotations of {resource.id} differ in length")
    resource.lineage.earlier_ids = tuple(
        resource.id._replace(kind=kind, name=name, namespace=namespace)
        for kind, name, namespace in zip(*columns, strict=False)
    )
    resource.lineage.prefixes, resource.lineage.suffixes = items("prefixes"), items("suffixes")
    resource.lineage.needs_hash |= said.get("needsHashSuffix") == "enabled"
    resource.lineage.behavior = resource.lineage.behavior or said.get(
        "generatorBehavior", resource.lineage.behavior
    )
    if said.get("helm-generated") == "true" and resource.placement is None:
        resource.placement = Placement()
