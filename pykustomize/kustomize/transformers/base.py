"""The shape of every transformer."""

from pykustomize.base.records import Record
from pykustomize.kube.resource_set import ResourceSet
from pykustomize.kustomize.context import Context


class Transformer(Record):
    """Its fields are those of the builtin config of the same name."""

    def apply(self, resources: ResourceSet, context: Context) -> None:
        raise NotImplementedError


class ObjectMeta(Record):
    name: str
    namespace: str
    labels: dict[str, str]
    annotations: dict[str, str]
