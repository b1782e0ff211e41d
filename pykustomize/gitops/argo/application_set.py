"""An ApplicationSet. Its objects are the Applications that it generates."""

import re
from collections.abc import Iterator
from typing import Any

from pykustomize import yaml
from pykustomize.base.places import Place
from pykustomize.base.records import Record
from pykustomize.gitops.argo.generators import Generators, kinds_in
from pykustomize.gitops.argo.merge_patches import PatchedPlace, merge_patch, without_empty
from pykustomize.gitops.argo.templates import GoStyle, Style
from pykustomize.gitops.following import Deployment, Following
from pykustomize.gitops.specs import read_record, read_spec
from pykustomize.helm.values import value_at
from pykustomize.kube.documents import read_inline
from pykustomize.kube.fields import Tree
from pykustomize.kube.resource import Resource

_NAME = r"[a-z0-9]([-.a-z0-9]{0,251}[a-z0-9])?"
_FINALIZER = "resources-finalizer.argocd.argoproj.io"


class _SyncPolicy(Record):
    preserve_resources_on_deletion: bool


class _Spec(Record):
    generators: list[dict[str, Any]]
    template: dict[str, Any]
    template_patch: str
    go_template: bool
    go_template_options: list[str]
    sync_policy: _SyncPolicy


class _Metadata(Record):
    name: str
    labels: dict[str, str]
    annotations: dict[str, str]
    finalizers: list[str]


class _Template(Record):
    metadata: _Metadata
    spec: dict[str, Any]


class _Generator(Record):
    template: dict[str, Any]


def follow_application_set(owner: Resource, following: Following) -> Deployment:
    spec = read_spec(_Spec, owner)
    with spec.place.child("goTemplateOptions"):
        style = GoStyle(spec.go_template_options) if spec.go_template else Style()
    applications: dict[str, Resource] = {}
    for fields, place in _generated(spec, style, Generators(style, following)):
        body = {"apiVersion": owner.id.api_version, "kind": "Application", **fields}
        if owner.id.namespace:
            body = merge_patch(body, {"metadata": {"namespace": owner.id.namespace}})
        new, name_place = Resource(yaml.copy_tree(body), place), place.child("metadata", "name")
        if not re.fullmatch(_NAME, new.id.name):
            raise name_place.error(
                f'it generates the name "{new.id.name}", which Kubernetes refuses'
            )
        if applications.setdefault(new.id.name, new) is not new:
            raise name_place.error(f"it generates two Applications named {new.id.name}")
    return Deployment(list(applications.values()))


def _generated(spec: _Spec, style: Style, generators: Generators) -> Iterator[tuple[Tree, Place]]:
    """Yield the `metadata` and `spec` of each Application, with the place of its template."""
    listed = (
        (n, entry, kind) for n, entry in enumerate(spec.generators) for kind in kinds_in(entry)
    )
    for number, entry, kind in listed:
        entry_place = spec.place.child("generators", number)
        rows = generators.rows(entry, entry_place, kind)
        template, place = _template_for(entry[kind], entry_place.child(kind), spec)
        for row in rows:
            filled_in = read_record(_Template, style.tree(template, row, place), place)
            metadata = without_empty(filled_in.metadata.given())
            if not spec.sync_policy.preserve_resources_on_deletion:
                metadata.setdefault("finalizers", [_FINALIZER])
            fields = {"metadata": metadata, "spec": filled_in.spec}
            patch_place = spec.place.child("templatePatch")
            patch = style.text(spec.template_patch, row, patch_place)
            yield _patched(fields, place, patch, patch_place) if patch else (fields, place)


def _template_for(generator: Tree, place: Place, spec: _Spec) -> tuple[Tree, Place]:
    """What a generator's own template sets wins. Its `valuesObject` does so as a whole."""
    written = read_record(_Generator, generator, place).template
    own = without_empty(written)
    template = merge_patch(spec.template, own)
    if values := value_at(written, "spec.source.helm.valuesObject"):
        for replacement in (None, values):
            patch = {"spec": {"source": {"helm": {"valuesObject": replacement}}}}
            template = merge_patch(template, patch)
    return template, PatchedPlace(spec.place.child("template"), own, place.child("template"))


def _patched(fields: Tree, place: Place, text: str, text_place: Place) -> tuple[Tree, Place]:
    """Apply a merge patch, except that finalizers add up and the project cannot be changed."""
    patch = read_inline(lambda text, file: yaml.read(text, yaml.CONFIG, file), text, text_place)
    patch_place = Place(text_place.file, text).within(text_place)
    added = read_record(_Template, patch, patch_place).metadata.finalizers
    patch = merge_patch(patch, {"spec": {"project": None}})
    if added:
        finalizers = [*added, *fields["metadata"].get("finalizers", [])]
        patch = merge_patch(patch, {"metadata": {"finalizers": list(dict.fromkeys(finalizers))}})
    return merge_patch(fields, patch), PatchedPlace(place, patch, patch_place)
