"""A Kubernetes object, and what the build knows about it."""

from typing import Any, NamedTuple, Self

from pykustomize import yaml
from pykustomize.errors import BuildError, ResourceError
from pykustomize.kube.fields import Tree, set_string, set_strings, texts_in
from pykustomize.kube.origin import Origin
from pykustomize.records import Place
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
        name, namespace = text_at(metadata, "name"), text_at(metadata, "namespace")
        return cls(group, version, text_at(body, "kind"), name, namespace)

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

    __slots__ = ("aliases", "began_inside", "created", "filled_in", "namespace", "written")

    def __init__(self, namespace: str = "", aliases: tuple[str, ...] = ()) -> None:
        self.namespace = namespace
        """The release namespace. It is empty where the namespace rules do not apply."""
        self.aliases = aliases
        """Other namespaces that it answers to while it is there, the likeliest first."""
        self.began_inside = False
        self.filled_in = False
        self.written: Tree = {}
        """The null or empty namespace that filling in replaced, if there was one."""
        self.created = False
        """It is the Namespace of `createNamespace`, which may have a twin until the end."""


class _SharedValue:
    """One label or annotation that was put in several mappings of a resource at once."""

    __slots__ = ("key", "mappings", "value")

    def __init__(self, key: str, value: Any, mappings: list[Tree]) -> None:
        self.key = key
        self.value = value
        self.mappings = mappings

    def spread(self) -> None:
        key = self.key
        self.mappings = [mapping for mapping in self.mappings if key in mapping]
        changed = [m[key] for m in self.mappings if m[key] is not self.value]
        if changed:
            # A merge may have only quoted a copy, which must not undo a real change.
            changed.sort(key=lambda value: yaml.text_of(value) != yaml.text_of(self.value))
            self.value = changed[-1]
            for mapping in self.mappings:
                mapping[key] = self.value


class Resource:
    """After changing `body`, call `refresh` on the set that holds the resource."""

    __slots__ = (
        "_shared_values",
        "behavior",
        "body",
        "earlier_ids",
        "filled_braces",
        "id",
        "key",
        "needs_hash",
        "origin",
        "place",
        "placement",
        "position",
        "prefixes",
        "suffixes",
        "transformations",
        "untyped",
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
        self.filled_braces: list[Any] = []
        """The `{}` and `[]` in the body that replacements have filled."""
        self.untyped: dict[tuple[str, ...], dict[int, Any]] = {}
        """What replacements created, by path and `id`. It has no type for a later one to keep."""
        self.var_names: tuple[str, ...] = ()
        self._shared_values: list[_SharedValue] = []
        self.forget_origin()
        self.forget_history()

    def forget_origin(self) -> None:
        self.origin: Origin | None = None
        self.transformations: tuple[Origin, ...] = ()

    def forget_history(self) -> None:
        self.earlier_ids: tuple[ResourceId, ...] = ()
        self.prefixes: tuple[str, ...] = ()
        self.suffixes: tuple[str, ...] = ()
        self.needs_hash = False
        self.behavior: str | None = None
        """Set on what a generator made: `create`, `merge`, `replace` or empty."""

    @property
    def has_history(self) -> bool:
        """Say whether kustomize, which keeps its notes in annotations, would have some here."""
        return bool(self.earlier_ids or self.placement or self.origin) or self.behavior is not None

    def remember_id(self) -> None:
        """Call before a rename, so that patches and references still find the resource."""
        if not self.earlier_ids or self.earlier_ids[-1] != self.key:
            self.earlier_ids += (self.key,)

    def take_id(self, id_: ResourceId) -> None:
        """As in kustomize, the earlier identities follow a change of apiVersion."""
        if id_[:2] != self.id[:2]:
            self.earlier_ids = tuple(
                old._replace(group=id_.group, version=id_.version) for old in self.earlier_ids
            )
        self.id = id_

    @property
    def original_key(self) -> ResourceId:
        return self.earlier_ids[0] if self.earlier_ids else self.key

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

    def add_to_all(self, mappings: list[Tree], key: str, text: str) -> None:
        """Set a label or an annotation in several mappings.

        kustomize puts the same node in each mapping that lacked the key. A later change to one of
        them therefore shows in all, and overlays rely on it to keep selectors in step with labels.
        """
        added = [mapping for mapping in mappings if key not in mapping]
        for mapping in mappings:
            set_string(mapping, key, text)
        if len(added) > 1:
            value = added[0][key]
            for mapping in added:
                mapping[key] = value
            self._shared_values.append(_SharedValue(key, value, added))

    def spread_shared_values(self) -> None:
        for shared in self._shared_values:
            shared.spread()


def to_yaml(resources: list[Resource]) -> str:
    writer, documents = yaml.Writer(), []
    for resource in resources:
        with resource.place:
            documents.append(writer.write(resource.body))
    return "---\n".join(documents)
