"""Field specs: which fields of which kinds a transformer changes."""

from collections.abc import Iterable
from typing import Any

from pykustomize import yaml
from pykustomize.base.lazy import lazy
from pykustomize.base.records import Record
from pykustomize.errors import BuildError
from pykustomize.kube.fields import Tree, is_scalar
from pykustomize.kube.resource import Resource, ResourceId

Field = tuple[Tree, str]
"""A mapping and one of its keys."""


class KindFilter(Record):
    """Selects kinds of resource. An empty field selects all."""

    group: str
    version: str
    kind: str

    @property
    def gvk(self) -> tuple[str, str, str]:
        return self.group, self.version, self.kind

    def selects(self, other: "ResourceId | KindFilter") -> bool:
        return (
            self.kind in ("", other.kind)
            and self.group in ("", other.group)
            and self.version in ("", other.version)
        )


def split_path(path: str) -> list[str]:
    r"""Split at each `/` that is not written `\/`."""
    steps = path.removeprefix("/").replace("\\/", "\0").split("/")
    return [step.replace("\0", "/") for step in steps]


class FieldSpec(KindFilter):
    """A path runs through lists. A step that ends in `[]` is a list, and is never created."""

    path: str
    create: bool

    @lazy
    def _steps(self) -> list[tuple[str, bool]]:
        return [(s.removesuffix("[]").strip(), s.endswith("[]")) for s in split_path(self.path)]

    @property
    def keys(self) -> list[str]:
        return [key for key, _ in self._steps]

    def slots(self, resource: Resource, empty: type[Tree] | type[str] | None = None) -> list[Field]:
        """Find the field. If the spec says `create`, a missing one is made by calling `empty`."""
        found: list[Field] = []
        self._search(resource.body, 0, empty if self.create else None, found, resource)
        return found

    def scalar_slots(self, resource: Resource, create: bool = True) -> list[Field]:
        slots = self.slots(resource, str if create else None)
        if not all(is_scalar(parent[key]) for parent, key in slots):
            raise self.misfit(resource, "it is not a single value")
        return slots

    def misfit(self, resource: Resource, cause: str) -> BuildError:
        return resource.error(f"cannot use the field {self.path} of {resource.id}: {cause}")

    def _search(
        self, node: Any, depth: int, empty: Any, found: list[Field], owner: Resource
    ) -> None:
        steps = self._steps
        while type(node) is dict:
            key, is_list = steps[depth]
            depth += 1
            is_last = depth == len(steps)
            if not key or key[0] in "[*" or key.isdigit():
                raise self.misfit(owner, f'"{key}" is not a field name')
            if is_list or empty is None:
                if key not in node:
                    return
                if is_list and yaml.is_null(node[key]):
                    node[key] = []
            elif yaml.is_null(node.get(key)):
                node[key] = empty() if is_last else {}
            if is_last:
                found.append((node, key))
                return
            node = node[key]
        if type(node) is list:
            for item in node:
                self._search(item, depth, empty, found, owner)
        elif not yaml.is_null(node):
            raise self.misfit(owner, f"{steps[depth - 1][0]} is neither a mapping nor a list")


class SpecsByKind:
    """Picks the specs for a resource, working once for each kind."""

    def __init__(self, specs: Iterable[FieldSpec]) -> None:
        self._specs = list(specs)
        self._known: dict[tuple[str, str, str], list[FieldSpec]] = {}

    def __getitem__(self, id_: ResourceId) -> list[FieldSpec]:
        specs = self._known.get(id_[:3])
        if specs is None:
            specs = self._known[id_[:3]] = [spec for spec in self._specs if spec.selects(id_)]
        return specs


def merge_specs(known: list[FieldSpec], more: list[FieldSpec]) -> list[FieldSpec]:
    """Add specs. As in kustomize, one is dropped if it covers a known spec with the same path."""
    merged = list(known)
    by_path: dict[str, list[FieldSpec]] = {}
    for spec in known:
        by_path.setdefault(spec.path, []).append(spec)
    for spec in more:
        same_path = by_path.setdefault(spec.path, [])
        covered = next((other for other in same_path if spec.selects(other)), None)
        if covered is None:
            same_path.append(spec)
            merged.append(spec)
        elif covered.create != spec.create:
            culprit = spec if spec.place.file else covered
            raise culprit.place.error(f"two field specs for {spec.path} disagree about `create`")
    return merged
