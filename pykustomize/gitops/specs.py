"""Reads the `spec` of a controller's object into a record."""

from typing import Any

from pykustomize import yaml
from pykustomize.base.places import Place
from pykustomize.base.records import pass_over
from pykustomize.kube.resource import DEFAULT_NAMESPACE, Resource
from pykustomize.kustomize.context import AnyRecord
from pykustomize.kustomize.observer import FieldPlace


def read_spec(kind: type[AnyRecord], owner: Resource) -> AnyRecord:
    return read_record(kind, yaml.to_plain(owner.body.get("spec")), FieldPlace(owner, "spec"))


def read_record(kind: type[AnyRecord], tree: Any, place: Place) -> AnyRecord:
    """A record names only the fields that bear on the output. The others are passed over."""
    return kind.read(tree, place, on_unknown=pass_over)


def namespace_of(owner: Resource) -> str:
    return owner.id.namespace or DEFAULT_NAMESPACE
