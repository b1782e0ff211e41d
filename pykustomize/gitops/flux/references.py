"""The entries of `substituteFrom` and `valuesFrom`."""

from pykustomize.base.places import Place
from pykustomize.base.records import Record
from pykustomize.gitops.following import Following
from pykustomize.kube.resource import Resource
from pykustomize.kustomize.observer import FieldPlace

COPY_FROM = "fluxcd.controlplane.io/copyFrom"
# What may stand in the tree for each kind. The kind itself is a copy whose data is not at hand.
_MAKERS = {
    "ConfigMap": [("", "ConfigMap")],
    "Secret": [
        ("external-secrets.io", "ExternalSecret"),
        ("bitnami.com", "SealedSecret"),
        ("", "Secret"),
    ],
}


class DataReference(Record):
    """Names a ConfigMap or a Secret in the namespace of the Flux object."""

    kind: str
    name: str
    optional: bool

    def find(self, namespace: str, following: Following) -> Resource | None:
        if self.kind not in _MAKERS:
            raise self.place.child("kind").error("the kind must be ConfigMap or Secret")
        return find_holder(self.kind, namespace, self.name, following)

    def is_expected(self, namespace: str, following: Following) -> bool:
        """Say whether the cluster will have the object, although the tree does not."""
        makers = _MAKERS[self.kind]
        found = (following.lookups.find(g, kind, namespace, self.name) for g, kind in makers)
        return not self.optional or any(found)

    def label(self, namespace: str) -> str:
        return f"the {self.kind} {namespace}/{self.name}"


def find_holder(kind: str, namespace: str, name: str, following: Following) -> Resource | None:
    """Return a ConfigMap or a Secret, unless it is a ResourceSet's copy of one not at hand."""
    holder = following.lookups.find("", kind, namespace, name)
    is_empty = holder and holder.body.keys().isdisjoint(("data", "stringData"))
    return None if holder and is_empty and COPY_FROM in holder.annotations else holder


def place_of_key(holder: Resource, key: str) -> Place:
    is_plain = type(plain := holder.body.get("stringData")) is dict and key in plain
    return FieldPlace(holder, "stringData" if is_plain else "data", key)
