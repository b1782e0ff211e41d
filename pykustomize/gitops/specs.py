"""Reads the `spec` of a controller's object into a record."""

from pykustomize import yaml
from pykustomize.context import AnyRecord
from pykustomize.kube.resource import DEFAULT_NAMESPACE, Resource
from pykustomize.observer import FieldPlace


def read_spec(kind: type[AnyRecord], owner: Resource) -> AnyRecord:
    """A record names only the fields that bear on the output. The others are passed over."""
    tree, place = yaml.to_plain(owner.body.get("spec")), FieldPlace(owner, "spec")
    return kind.read(tree, place, on_unknown=lambda warning: None)


def namespace_of(owner: Resource) -> str:
    return owner.id.namespace or DEFAULT_NAMESPACE
