"""The objects that are known to be in each cluster, for controllers to look up."""

from collections.abc import Callable, Container, Sequence
from typing import Any, NamedTuple, Self, TypeVar

from pykustomize import yaml
from pykustomize.helm.capabilities import apis_of_crds
from pykustomize.kube.fields import Tree
from pykustomize.kube.resource import DEFAULT_NAMESPACE, Resource
from pykustomize.kube.resource_set import is_created_namespace
from pykustomize.kube.scopes import GroupKind, scopes_in_crds
from pykustomize.sources.loader import git_location

_T = TypeVar("_T")

CRD = ("apiextensions.k8s.io", "CustomResourceDefinition")
OWN_CLUSTER = ""
"""The cluster that the target's own objects are applied to."""


class Address(NamedTuple):
    """Names one object or, with no `namespace` and `name`, every object of a kind."""

    cluster: str
    group: str
    kind: str
    namespace: str = ""
    name: str = ""

    @classmethod
    def of(cls, resource: Resource, cluster: str) -> Self:
        group, _, kind, name, namespace = resource.id
        return cls(cluster, group, kind, namespace or DEFAULT_NAMESPACE, name)

    @property
    def of_kind(self) -> "Address":
        return Address(self.cluster, self.group, self.kind)


class Entry(NamedTuple):
    resource: Resource
    cluster: str = OWN_CLUSTER
    depth: int = 0
    """How many followed objects lead to it. The target's own objects have none."""
    has_remote_maker: bool = False
    """Whether its maker used something downloaded. Then it may read no local repository."""
    maker: Address | None = None
    """The followed object that deploys it."""
    is_skipped: bool = False
    """If so, it is built with no download, and only for what other objects look up."""

    @property
    def is_remote(self) -> bool:
        file = self.resource.place.file
        return self.has_remote_maker or bool(git_location(file) and not file.startswith("file:"))

    @property
    def address(self) -> Address:
        return Address.of(self.resource, self.cluster)


class Inventory:
    """`supplied` objects count in every cluster, and in every namespace if they name none.

    The charts of the followed objects in `first_installs` do not see the CRDs that those deploy.
    """

    def __init__(self, supplied: Sequence[Resource], first_installs: Container[Address]) -> None:
        self._supplied = supplied
        self._first_installs = first_installs
        self._entries: dict[Address, Entry] = {}
        self._by_kind: dict[Address, list[Address]] = {}
        self._summaries: dict[object, Any] = {}
        self.managed_namespaces: list[Entry] = []
        """Those of `managedNamespaceMetadata`, even where another entry has the same address."""
        self.applied_again: dict[Resource, Resource] = {}
        """For an object of the target that a followed object applies too: the applied form."""

    def __getitem__(self, address: Address) -> Entry:
        return self._entries[address]

    def add(self, entry: Entry) -> bool:
        """Say whether the object is new.

        Of two at one address the first counts, unless a bootstrap applies it again, or it is a
        Namespace that a release would create.
        """
        address = entry.address
        earlier = self._entries.get(address)
        if earlier is None:
            self._by_kind.setdefault(address.of_kind, []).append(address)
        if is_created_namespace(entry.resource) and not is_made_if_missing(entry.resource):
            self.managed_namespaces.append(entry)
        if original := self._original_of(entry):
            self.applied_again[original.resource] = entry.resource
            self._entries[address] = self._entries[original.address] = entry
            return False
        if earlier is None or (
            is_created_namespace(earlier.resource) and not is_made_if_missing(entry.resource)
        ):
            self._entries[address] = entry
        return earlier is None

    def _original_of(self, entry: Entry) -> Entry | None:
        """A bootstrap applies the target's own files again, and may give them a namespace."""
        new = entry.resource
        if entry.depth == 0 or is_created_namespace(new):
            return None
        for namespace in (entry.address.namespace, DEFAULT_NAMESPACE):
            old = self._entries.get(entry.address._replace(namespace=namespace))
            is_same_file = old and old.depth == 0 and old.resource.place.file == new.place.file
            if old and is_same_file and old.resource.id.namespace in ("", new.id.namespace):
                return old
        return None

    def summary(self, address: Address, summarize: Callable[[list[Resource]], _T]) -> _T:
        """Sum up the objects of a kind, once for all who ask. Ask after the last `add`."""
        if (address, summarize) not in self._summaries:
            resources = [entry.resource for entry in self.look_up(address)]
            self._summaries[address, summarize] = summarize(resources)
        summary: _T = self._summaries[address, summarize]
        return summary

    def scopes_in(self, cluster: str) -> dict[GroupKind, bool]:
        return self.summary(Address(cluster, *CRD), _scopes_in)

    def apis_in(self, cluster: str, asker: Address) -> set[str]:
        """Return the APIs of a cluster's CRDs, as the charts of one followed object see them."""
        crds = Address(cluster, *CRD)
        by_crd = self.summary(crds, _apis_by_crd)
        if asker in self._first_installs:
            others = {entry.resource for entry in self.look_up(crds) if entry.maker != asker}
            by_crd = {crd: by_crd[crd] for crd in others}
        return {api for apis in by_crd.values() for api in apis}

    def supplied(self, address: Address) -> list[Entry]:
        return [Entry(each, address.cluster) for each in self._supplied if _is_at(each, address)]

    def look_up(self, address: Address) -> list[Entry]:
        """A supplied object hides one in the tree, which may be encrypted."""
        supplied = self.supplied(address)
        if address.name:
            return supplied[-1:] or ([self._entries[address]] if address in self._entries else [])
        of_kind = [self._entries[at] for at in self._by_kind.get(address.of_kind, ())]
        return list({entry.address: entry for entry in (*of_kind, *supplied)}.values())


def _scopes_in(crds: list[Resource]) -> dict[GroupKind, bool]:
    return scopes_in_crds(each.body for each in crds)


def _apis_by_crd(crds: list[Resource]) -> dict[Resource, list[str]]:
    return {each: apis_of_crds([each.body]) for each in crds}


def is_made_if_missing(resource: Resource) -> bool:
    """A created Namespace with annotations, as Argo CD manages one, is applied in any case."""
    return is_created_namespace(resource) and not resource.annotations


def _is_at(supplied: Resource, address: Address) -> bool:
    group, _, kind, name, namespace = supplied.id
    is_named = name == address.name and namespace in ("", address.namespace)
    return (group, kind) == (address.group, address.kind) and (is_named or not address.name)


def say_the_same(entries: Sequence[Entry], others: Sequence[Entry]) -> bool:
    """Compare objects by all but their labels and annotations, which a controller adds to."""
    return len(entries) == len(others) and all(
        one.resource is other.resource or _content(one.resource) == _content(other.resource)
        for one, other in zip(entries, others, strict=True)
    )


def are_identical(entries: Sequence[Entry], others: Sequence[Entry]) -> bool:
    """Say whether nothing that is built from the objects could tell them apart."""
    return len(entries) == len(others) and all(
        one._replace(resource=other.resource) == other
        and one.is_remote == other.is_remote
        and (
            one.resource is other.resource or exact_form(one.resource) == exact_form(other.resource)
        )
        for one, other in zip(entries, others, strict=True)
    )


def exact_form(resource: Resource) -> str:
    """Unlike `==`, this tells `true` from `1`, and `1.10` from `1.1`."""
    return repr(resource.body)


def _content(resource: Resource) -> Tree:
    content: Tree = yaml.to_plain(resource.body)
    return content | {"metadata": resource.id}
