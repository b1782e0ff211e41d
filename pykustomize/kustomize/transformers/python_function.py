"""The transformers that a caller of the library passes: functions over plain dicts."""

from collections.abc import Iterable, Mapping
from typing import Any

from pykustomize import yaml
from pykustomize.base.records import plain_tree
from pykustomize.errors import BuildError, InputError
from pykustomize.kube.documents import checked_kind
from pykustomize.kube.resource import Resource, ResourceId
from pykustomize.kube.resource_set import ResourceSet
from pykustomize.kustomize.context import Context
from pykustomize.kustomize.transformers.base import Transformer


class PythonFunction(Transformer):
    function: Any

    def apply(self, resources: ResourceSet, context: Context) -> None:
        for resource in resources:
            resource.stringify_annotations()
        given = [(yaml.to_plain(resource.body), resource) for resource in resources]
        by_object = {id(body): resource for body, resource in given}
        by_identity = {resource.id: resource for resource in resources}
        items = self._call([body for body, _ in given])

        # The same dict is the same resource, whatever its name. A copy is known by its identity.
        known = [by_object.pop(id(item), None) for item in items]
        unclaimed = set(by_object.values())
        returned = []
        for item, same in zip(items, known, strict=True):
            body = plain_tree(item, self.place)
            checked_kind(body, self.place)
            id_ = ResourceId.of(body)
            if same is None and by_identity.get(id_) in unclaimed:
                same = by_identity.pop(id_)
            if same is not None and same.id != id_:
                same.remember_id()
            returned.append((same or Resource(body, self.place), body))
        resources.replace_all(returned)

    def _call(self, items: list[Any]) -> list[Any]:
        try:
            returned = self.function(items)
            if isinstance(returned, Iterable) and not isinstance(returned, str | Mapping):
                returned = list(returned)
        except BuildError:
            raise
        except Exception as error:
            raise BuildError(
                f"it raised {type(error).__name__}: {error}", self.place.file
            ) from error
        if returned is not None and not isinstance(returned, list):
            raise InputError("a transformer must return a list of resources, or None")
        return items if returned is None else returned

    def step_name(self) -> str:
        return "function"
