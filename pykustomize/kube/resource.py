"""A Kubernetes object, and what the build knows about it."""

from typing import NamedTuple, Self

from pykustomize import yaml
from pykustomize.base.places import Place
from pykustomize.errors import BuildError, ResourceError
from pykustomize.kube.fields import Tree, set_strings, texts_in
from pykustomize.kube.origin import Origin
from pykustomize.kube.quirks import Quirks
from pykustomize.yaml import text_at

DEFAULT_NAMESPACE = "default"
NO_SCOPE = "_non_namespaceable_"
"""Stands for the namespace of a cluster-scoped object. Targets can match it, as in kustomize."""


class ResourceId(NamedTuple):
    group: str
    version: str
    kind: str
    name: str
    namespace: str

    @classmethod
    def of(cls, body: Tree) -> Self:
        group, version = split_api_version(text_at(body, "apiVersion"))
        metadata = body.get("metadata")
        name = text_at(metadata, "name") or text_at(metadata, "generateName")
        return cls(group, version, text_at(body, "kind"), name, text_at(metadata, "namespace"))

    @property
    def api_version(self) -> str:
        return f"{self.group}/{self.version}" if self.group else self.version

    def in_namespace(self, namespace: str) -> "ResourceId":
        return ResourceId(self.group, self.version, self.kind, self.name, namespace)

    def __str__(self) -> str:
        if self.namespace in ("", NO_SCOPE):
            return f"{self.kind} {self.name}"
        return f"{self.kind} {self.namespace}/{self.name}"


def split_api_version(api_version: str) -> tuple[str, str]:
    group, slash, version = api_version.partition("/")
    return (group, version) if slash else ("", group)


class Placement:
    """How a chart's resource relates to the namespace of its release."""

    __slots__ = (
        "aliases",
        "began_inside",
        "blank_namespace",
        "filled_in",
        "namespace",
        "requested",
    )

    def __init__(self, namespace: str = "", aliases: tuple[str, ...] = ()) -> None:
        self.namespace = namespace
        """The release namespace. It is empty where the namespace rules do not apply."""
        self.aliases = aliases
        """Other namespaces that it answers to while it is there, the likeliest first."""
        self.began_inside = False
        self.filled_in = False
        self.blank_namespace: Tree = {}
        """The template's `namespace: null` or `namespace: ""`, in case it must be put back."""
        self.requested: dict[str, dict[str, str]] | None = None
        """Only for the Namespace of `createNamespace`: the labels and annotations asked for."""


class Lineage:
    """Where a resource came from and how it was renamed. kustomize keeps this in annotations."""

    __slots__ = (
        "behavior",
        "earlier_ids",
        "needs_hash",
        "origin",
        "prefixes",
        "suffixes",
        "transformations",
    )

    def __init__(self) -> None:
        self.earlier_ids: tuple[ResourceId, ...] = ()
        self.prefixes: tuple[str, ...] = ()
        self.suffixes: tuple[str, ...] = ()
        self.needs_hash = False
        self.behavior: str | None = None
        """Set on what a generator made: `create`, `merge`, `replace` or empty."""
        self.origin: Origin | None = None
        self.transformations: tuple[Origin, ...] = ()

    def forget_origin(self) -> None:
        self.origin, self.transformations = None, ()


class Resource:
    """After changing `body`, call `refresh` on the set that holds the resource."""

    __slots__ = (
        "body",
        "id",
        "key",
        "lineage",
        "place",
        "placement",
        "position",
        "quirks",
        "var_names",
    )

    def __init__(self, body: Tree, place: Place) -> None:
        self.body = body
        self.place = place
        self.id = ResourceId.of(body)
        self.key = self.id
        """The id as it is compared: no namespace is `default`, and a cluster kind has NO_SCOPE."""
        self.position = 0
        self.placement: Placement | None = None
        self.var_names: tuple[str, ...] = ()
        """The vars that take their value from it."""
        self.lineage = Lineage()
        self.quirks = Quirks()

    @property
    def has_internal_annotations(self) -> bool:
        """Say whether kustomize, which keeps the lineage in annotations, would have some here."""
        lineage = self.lineage
        was_generated = lineage.behavior is not None
        return was_generated or bool(lineage.earlier_ids or lineage.origin or self.placement)

    @property
    def is_namespaced(self) -> bool:
        return self.key.namespace != NO_SCOPE

    def remember_id(self) -> None:
        """Call before a rename, so that patches and references still find the resource."""
        if not self.lineage.earlier_ids or self.lineage.earlier_ids[-1] != self.key:
            self.lineage.earlier_ids += (self.key,)

    def take_id(self, id_: ResourceId) -> None:
        """As in kustomize, the earlier identities follow a change of apiVersion."""
        if id_[:2] != self.id[:2]:
            self.lineage.earlier_ids = tuple(
                old._replace(group=id_.group, version=id_.version)
                for old in self.lineage.earlier_ids
            )
        self.id = id_

    @property
    def original_key(self) -> ResourceId:
        earlier = self.lineage.earlier_ids
        return earlier[0] if earlier else self.key

    @property
    def is_in_release(self) -> bool:
        """Say whether the namespace rules for charts apply to it."""
        return self.placement is not None and bool(self.placement.namespace)

    @property
    def aliases(self) -> tuple[str, ...]:
        placement = self.placement
        if placement is None or placement.namespace != self.id.namespace:
            return ()
        return placement.aliases

    @property
    def metadata(self) -> Tree:
        if type(self.body.get("metadata")) is not dict:
            self.body["metadata"] = {}
        metadata: Tree = self.body["metadata"]
        return metadata

    @property
    def labels(self) -> dict[str, str]:
        return texts_in(self.metadata.get("labels"))

    @property
    def annotations(self) -> dict[str, str]:
        return texts_in(self.metadata.get("annotations"))

    def stringify_annotations(self) -> None:
        """Make each annotation a string, which also cuts the shared ones loose."""
        if "annotations" in self.metadata:
            set_strings(self.metadata, "annotations", self.annotations)

    def error(self, message: str) -> BuildError:
        return self.place.error(message, ResourceError)


def to_yaml(resources: list[Resource], writer: yaml.Writer | None = None) -> str:
    writer, documents = writer or yaml.Writer(), []
    for resource in resources:
        with resource.place:
            documents.append(writer.write(resource.body))
    return "---\n".join(documents)
