"""`replacements`: copies a value from one resource into fields of others."""

from collections.abc import Callable, Iterator
from typing import Any

from pykustomize import yaml
from pykustomize.base.records import Record
from pykustomize.errors import ResourceError
from pykustomize.kube.field_specs import KindFilter
from pykustomize.kube.resource import DEFAULT_NAMESPACE, Resource, ResourceId
from pykustomize.kube.resource_set import ResourceSet, best_matches
from pykustomize.kube.targets import Selector, ids_of, nearest_resources
from pykustomize.kustomize.context import Context
from pykustomize.kustomize.transformers.base import Transformer

_DEFAULT_PATH = "metadata.name"


class FieldOptions(Record):
    delimiter: str
    index: int
    encoding: str
    create: bool


class Source(KindFilter):
    name: str
    namespace: str
    field_path: str
    options: FieldOptions

    @property
    def path(self) -> str:
        return self.field_path or _DEFAULT_PATH

    def reader(self, source: Resource) -> Callable[[], Any]:
        """As in kustomize, if a target overwrites the source, later ones get the new text."""
        from pykustomize.kube.replace import read_field

        path, how = self.path, self.options
        try:
            first = read_field(source.body, path, how.delimiter, how.index)
        except ResourceError as error:
            raise self.place.error(f"{source.id}: {error.message}", ResourceError) from None

        def read_again() -> Any:
            try:
                return first if how.delimiter else read_field(source.body, path)
            except ResourceError:
                return first

        return read_again

    def find(self, resources: ResourceSet) -> Resource:
        terms = [term for term in (("name", self.name), ("kind", self.kind)) if term[1]]
        matches = best_matches(
            [
                resource
                for resource in resources.candidates(terms)
                if any(self._selects_id(id_) for id_ in ids_of(resource))
            ],
            self.namespace,
        )
        if len(matches) == 1:
            return matches[0]
        wanted = ResourceId(*self.gvk, self.name, self.namespace)
        if matches:
            problem = "matches several resources: " + ", ".join(str(m.id) for m in matches[:3])
        else:
            problem = f"matches nothing; {nearest_resources(resources, wanted)}"
        described = str(wanted).strip()
        raise self.place.error(f"the replacement source {described} {problem}", ResourceError)

    def _selects_id(self, id_: ResourceId) -> bool:
        return (
            self.name in ("", id_.name)
            and self.selects(id_)
            and self.namespace in ("", id_.namespace or DEFAULT_NAMESPACE)
        )


class Target(Record):
    select: Selector | None
    reject: list[Selector]
    field_paths: list[str]
    options: FieldOptions

    def write(self, read: Callable[[], Any], resources: ResourceSet, context: Context) -> None:
        for resource in self.selected(resources):
            for path in self.field_paths or [_DEFAULT_PATH]:
                self._write_field(read(), resource, path, context)
                resources.refresh(resource)

    def selected(self, resources: ResourceSet) -> Iterator[Resource]:
        select = self.select
        if select is None:
            raise self.place.error("a replacement target needs `select`")
        return (
            resource
            for resource in select.candidates(resources)
            if select.matches_any_id(resource)
            and select.matches_metadata(resource)
            and not any(_rejects(selector, resource) for selector in self.reject)
        )

    def _write_field(self, value: Any, resource: Resource, path: str, context: Context) -> None:
        from pykustomize.kube.replace import FieldWrite

        if resource.has_internal_annotations and yaml.is_null(resource.metadata.get("annotations")):
            # In kustomize this mapping exists, since it holds the internal annotations.
            resource.metadata["annotations"] = {}
        how = self.options
        write = FieldWrite(value, context.growth, how.delimiter, how.index, how.create)
        try:
            write.to(resource, path)
        except ResourceError as error:
            raise self.place.error(f"{resource.id}: {error.message}", ResourceError) from None
        if write.was_lost:
            context.report.warn(
                f"{self.place}: {resource.id}: the replacement does not change {path}, as in "
                "kustomize: the path goes through null, or into a string that cannot be edited "
                "that way"
            )


def _rejects(selector: Selector, resource: Resource) -> bool:
    """Either half of a selector is enough to reject."""
    has_metadata = bool(selector.label_selector or selector.annotation_selector)
    return (has_metadata and selector.matches_metadata(resource)) or (
        any(selector.patterns) and selector.matches_any_id(resource)
    )


class Replacement(Record):
    source: Source | None
    source_value: str | None
    targets: list[Target]

    def apply(self, resources: ResourceSet, context: Context) -> None:
        if (self.source is None) == (self.source_value is None) or not self.has("targets"):
            raise self.place.error("a replacement needs targets, and either source or sourceValue")
        source, read = None, self._given_value
        if self.source is not None:
            source = self.source.find(resources)
            read = self.source.reader(source)
        context.observer.step(self, source=source)
        for target in self.targets:
            with target.place:
                target.write(read, resources, context)

    def _given_value(self) -> Any:
        return self.source_value and yaml.read_scalar(self.source_value, yaml.RESOURCE)


class ReplacementEntry(Replacement):
    """A replacement, or the path of a file with one or a list of them."""

    path: str

    def expand(self, context: Context) -> list[Replacement]:
        if not self.path:
            return [self]
        if self.source is not None or self.targets:
            raise self.place.error("give either the path of a replacement or its fields")
        with self.place:
            tree, place = context.read_config(self.path)
        if type(tree) is list:
            items = enumerate(tree)
            return [context.read_leniently(Replacement, item, place.child(i)) for i, item in items]
        return [context.read_leniently(Replacement, tree, place)]


class ReplacementTransformer(Transformer):
    replacements: list[ReplacementEntry]

    def apply(self, resources: ResourceSet, context: Context) -> None:
        for entry in self.replacements:
            for replacement in entry.expand(context):
                replacement.apply(resources, context)
