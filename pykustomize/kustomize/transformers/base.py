"""The shape of every transformer."""

from pykustomize.base.places import Place
from pykustomize.base.records import Record
from pykustomize.kube.resource_set import ResourceSet
from pykustomize.kustomize.context import Context
from pykustomize.kustomize.observer import step_name
from pykustomize.yaml import KeyPath


class Transformer(Record):
    """Its fields are those of the builtin config of the same name."""

    def apply(self, resources: ResourceSet, context: Context) -> None:
        raise NotImplementedError

    def step_name(self) -> str:
        """Say what it is, in a field's history."""
        return step_name(self)

    def place_for(self, field: KeyPath) -> Place:
        """Return where the value that it gives to a resource's field is written."""
        return self.place

    def _setting(self, *in_config: str, in_entry: KeyPath = ()) -> Place:
        """Go to a setting: in a config, in an entry of a kustomization's list, or its own field."""
        if step_name(self) == type(self).__name__:
            return self.place.child(*in_config)
        return self.place.child(*in_entry) if isinstance(self.place.path[-1], int) else self.place


class ObjectMeta(Record):
    name: str
    namespace: str
    labels: dict[str, str]
    annotations: dict[str, str]
