"""The second pass: gathers resources up the plan, and runs each layer's steps on them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from pykustomize import yaml
from pykustomize.base.places import Place
from pykustomize.base.reports import Report
from pykustomize.errors import ResourceError
from pykustomize.kube import internal_annotations
from pykustomize.kube.default_fields import DEFAULT_FIELDS
from pykustomize.kube.documents import Located
from pykustomize.kube.field_config import NO_FIELDS, FieldConfig
from pykustomize.kube.fields import Tree, is_scalar, set_strings
from pykustomize.kube.origin import Origin
from pykustomize.kube.resource import Resource, ResourceId
from pykustomize.kube.resource_set import ResourceSet
from pykustomize.kustomize.context import Context
from pykustomize.kustomize.layers import FileUse, Layer, ListedChart, TransformerStep
from pykustomize.kustomize.observer import Actor, Chore
from pykustomize.kustomize.steps import Generation, own_transformers
from pykustomize.kustomize.transformers.namespace import NamespaceTransformer

if TYPE_CHECKING:
    from pykustomize.kustomize.generators.chart_entry import PlannedRelease
    from pykustomize.kustomize.splits import Neighbours
    from pykustomize.kustomize.transformers.variables import Var

_VALIDATED_BY = "validated-by"


class Accumulation:
    """What a kustomization has gathered so far. Its components work on the same one."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self.resources = ResourceSet(context.schema.is_cluster_scoped)
        context.observer.watch(self.resources)
        self.fields = NO_FIELDS
        self.variables: dict[str, Var] = {}
        self.neighbours: list[Neighbours] = []
        self._pinned: list[PlannedRelease] = []

    def add_objects(self, objects: Iterable[Located], origin: Origin | None) -> None:
        for body, place in objects:
            resource = Resource(body, place)
            self._admit(resource, origin)
            self.resources.add(resource)

    def _admit(self, resource: Resource, origin: Origin | None, maker: Actor | None = None) -> None:
        self._context.observer.joining(resource, maker)
        resource.lineage.origin = origin
        _check_annotations(resource, self._context.report)
        internal_annotations.obey(resource)

    def add_source(self, source: FileUse | Layer) -> None:
        if isinstance(source, FileUse):
            self.add_objects(source.file.objects(self._context.report.warn), source.origin)
            return
        base = Accumulation(self._context)
        base.add_layer(source)
        for resource in base.resources:
            self.resources.add(resource)
        self._add_fields(base.fields)
        self._add_variables(base.variables.values())
        self.neighbours += base.neighbours
        self._pinned += base._pinned

    def add_layer(self, layer: Layer) -> None:
        own = layer.kustomization
        context = self._context._replace(loader=layer.loader, moved_releases=layer.moved_releases)
        context.observer.entered(layer.loader, own)
        if "path" in own.openapi:
            with own.place.child("openapi", "path"):
                _adopt_schema(own.openapi["path"], context)
        elif own.openapi.get("version"):
            context.schema.keep_builtin()
        for source in layer.sources:
            self.add_source(source)
        self._configure(layer, context)
        if layer.generators:
            self._generate(layer, context)
        self._pinned += layer.pinned_releases
        for component in layer.components:
            self.add_layer(component)
            self.resources.check_unique()
        for step in (*own_transformers(layer, self.fields), *layer.transformers):
            if self._pinned and isinstance(step.transformer, NamespaceTransformer):
                self._note_neighbours(layer, step.transformer)
            self.transform(step, context)
        for step in layer.validators:
            self._validate(step, context)
        for var in own.vars:
            var.bind(self.resources)
        self._add_variables(own.vars)
        context.observer.step(None)

    def _generate(self, layer: Layer, context: Context) -> None:
        from pykustomize.kustomize.generators.base import absorb

        charts_to_come = sum(isinstance(step, ListedChart) for step in layer.generators)
        for step in layer.generators:
            if isinstance(step, ListedChart):
                self.add_release(layer.releases[step], step.origin, context)
                charts_to_come -= 1
                continue
            with step.generator.place:
                maker = Generation(step.generator, layer.kustomization, context)
                for resource in step.generator.generate(context):
                    self._admit(resource, step.origin, maker)
                    absorb(self.resources, resource, charts_follow=charts_to_come > 0)

    def add_release(self, release: PlannedRelease, origin: Origin | None, context: Context) -> None:
        from pykustomize.kustomize.generators.base import absorb
        from pykustomize.kustomize.generators.chart import generate_release

        placing = Chore("release namespace", release.namespace_place or release.spec.place)
        with release.spec.place:
            for resource in generate_release(release, context):
                self._admit(resource, origin, placing)
                absorb(self.resources, resource)

    def _note_neighbours(self, layer: Layer, move: NamespaceTransformer) -> None:
        """A layer that pins a release and itself sets another namespace means to split them."""
        from pykustomize.kustomize.splits import find_neighbours

        if layer.kustomization.namespace != layer.written_namespace:
            pinned, all_in = self._pinned, layer.written_namespace
        else:
            own = set(map(id, layer.pinned_releases))
            pinned, all_in = [each for each in self._pinned if id(each) not in own], ""
        self.neighbours += find_neighbours(pinned, self.resources, move.place, all_in)

    def transform(self, step: TransformerStep, context: Context) -> None:
        context.observer.transforming(step.transformer, self.resources)
        with step.transformer.place:
            step.transformer.apply(self.resources, context)
        context.observer.step(None)
        for origin in step.origins:
            for resource in self.resources:
                resource.stringify_annotations()
                if resource.lineage.origin is None:
                    resource.lineage.origin = origin
                else:
                    resource.lineage.transformations += (origin,)

    def _configure(self, layer: Layer, context: Context) -> None:
        own = layer.kustomization
        custom = NO_FIELDS
        for number, reference in enumerate(own.configurations):
            with own.place.child("configurations", number):
                tree, place = context.read_config(reference)
            custom = custom.merge(FieldConfig.read(tree, place, numbers_as_text=True).in_order())
        self._add_fields(DEFAULT_FIELDS if custom is NO_FIELDS else DEFAULT_FIELDS.merge(custom))
        for number, reference in enumerate(own.crds):
            from pykustomize.kube.crd_fields import fields_from_definitions

            with own.place.child("crds", number):
                self._add_fields(fields_from_definitions(*context.read_config(reference)))

    def _add_fields(self, more: FieldConfig) -> None:
        # Merging drops overlapping specs, even into nothing. The defaults have none.
        if self.fields is NO_FIELDS and more is DEFAULT_FIELDS:
            self.fields = more
        elif more is not self.fields:
            self.fields = self.fields.merge(more)

    def _add_variables(self, more: Iterable[Var]) -> None:
        for var in more:
            if var.name in self.variables:
                first = self.variables[var.name].place
                message = f"the var {var.name} is defined twice; the other one is in {first}"
                raise var.place.error(message, ResourceError)
            self.variables[var.name] = var

    def _validate(self, step: TransformerStep, context: Context) -> None:
        before = _contents(self.resources)
        self.transform(step._replace(origins=()), context)
        after = _contents(self.resources)
        for id_ in before | after:
            if before.get(id_) != after.get(id_):
                message = f"a validator may not change resources, but this one changes {id_}"
                raise step.transformer.place.error(message, ResourceError)


def _check_annotations(resource: Resource, report: Report) -> None:
    """Only a mapping of text reaches the output."""
    annotations = resource.metadata.get("annotations")
    if not annotations or yaml.is_null(annotations):
        return
    place = resource.place.child("metadata", "annotations")
    if type(annotations) is list:
        raise place.error(f"the annotations of {resource.id} must be a mapping, but are a list")
    if type(annotations) is not dict:
        report.warn(f"{place}: dropped the annotations of {resource.id}, which are not a mapping")
        return
    for key, value in annotations.items():
        if value and not is_scalar(value):
            report.warn(
                f"{place.child(key)}: emptied the annotation {key}; put its value in quotes"
            )


def _adopt_schema(reference: str, context: Context) -> None:
    """A schema may have megabytes, and every root of a repository may name it."""
    text, file = context.loader.read_text(reference), context.loader.display(reference)

    def parse() -> Any:
        return yaml.read_json(text) if text.startswith("{") else yaml.read(text, yaml.CONFIG)

    with Place(file):
        parses = context.loader.workspace.parses
        context.schema.adopt(parses.get(("openapi", text), len(text), parse))


def _contents(resources: ResourceSet) -> dict[ResourceId, Tree]:
    contents = {}
    for resource in resources:
        body = contents[resource.id] = yaml.to_plain(resource.body)
        labels = {key: text for key, text in resource.labels.items() if key != _VALIDATED_BY}
        set_strings(body["metadata"], "labels", labels)
        set_strings(body["metadata"], "annotations", resource.annotations)
    return contents
