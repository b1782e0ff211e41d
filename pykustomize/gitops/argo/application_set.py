"""An ApplicationSet. Its objects are the Applications that it generates."""

import re
from collections.abc import Iterator
from typing import Any

from pykustomize import limits, yaml
from pykustomize.base.places import Place
from pykustomize.base.records import Record
from pykustomize.base.trees import mapping_at
from pykustomize.errors import LimitError
from pykustomize.gitops.argo.generators import Generators, kinds_in
from pykustomize.gitops.argo.merge_patches import PatchedPlace, merge_patch
from pykustomize.gitops.argo.templates import GoStyle, Row, Style
from pykustomize.gitops.argo.unset import GeneratedApplication, find_unset
from pykustomize.gitops.following import Deployment, Following
from pykustomize.gitops.specs import read_record, read_spec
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
    budget = following.budget
    with spec.place.child("goTemplateOptions"):
        style = GoStyle(budget, spec.go_template_options) if spec.go_template else Style(budget)
    by_name: dict[str, GeneratedApplication] = {}
    for row, template, place in _rows_and_templates(spec, Generators(style, following)):
        # For a row with no parameters, Argo CD takes the template as it stands.
        tree = (style if row else Style(budget)).tree(template, row, place)
        new = _application(read_record(_Template, tree, place), row, spec, style, owner)
        name, name_place = new.id.name, new.place.child("metadata", "name")
        if not re.fullmatch(_NAME, name):
            raise name_place.error(f'it generates the name "{name}", which Kubernetes refuses')
        if name in by_name:
            raise name_place.error(f"it generates two Applications named {name}")
        by_name[name] = GeneratedApplication(new, row, template, spec.template_patch)
        if len(by_name) > limits.FOLLOWED_OBJECTS:
            limit = limits.FOLLOWED_OBJECTS
            raise LimitError(f"it generates more Applications than the limit of {limit:,}")
    for mistake in find_unset(owner, list(by_name.values()), style.is_go):
        following.report.add(mistake)
    return Deployment([each.application for each in by_name.values()])


def _rows_and_templates(spec: _Spec, generators: Generators) -> Iterator[tuple[Row, Tree, Place]]:
    for number, entry in enumerate(spec.generators):
        entry_place = spec.place.child("generators", number)
        for kind in kinds_in(entry):
            rows = generators.rows(entry, entry_place, kind)
            template, place = _template_for(entry[kind], entry_place.child(kind), spec)
            yield from ((row, template, place) for row in rows)


def _application(
    filled_in: _Template, row: Row, spec: _Spec, style: Style, owner: Resource
) -> Resource:
    metadata = {key: value for key, value in filled_in.metadata.given().items() if value}
    if row and not spec.sync_policy.preserve_resources_on_deletion:
        metadata.setdefault("finalizers", [_FINALIZER])
    fields, place = {"metadata": metadata, "spec": filled_in.spec}, filled_in.place
    patch_place = spec.place.child("templatePatch")
    if patch := style.tree(spec.template_patch, row, patch_place):
        fields, place = _patched(fields, place, patch, patch_place)
    body = {"apiVersion": owner.id.api_version, "kind": "Application", **fields}
    if owner.id.namespace:
        body = merge_patch(body, {"metadata": {"namespace": owner.id.namespace}})
    return Resource(yaml.copy_tree(body), place)


def _template_for(generator: Tree, place: Place, spec: _Spec) -> tuple[Tree, Place]:
    own = _what_wins(read_record(_Generator, generator, place).template, spec.template)
    template = merge_patch(spec.template, own)
    # Unlike the other mappings, a `valuesObject` wins as a whole.
    path = "spec", "source", "helm"
    if "valuesObject" in mapping_at(own, *path):
        mapping_at(template, *path)["valuesObject"] = mapping_at(own, *path)["valuesObject"]
    return template, PatchedPlace(spec.place.child("template"), own, place.child("template"))


def _what_wins(own: Tree, common: Tree) -> Tree:
    """A generator's own template wins, but its false, 0, "" and [] yield to what the set's has."""
    wins = {}
    for key, value in own.items():
        if isinstance(value, dict):
            is_whole = key == "valuesObject"
            wins[key] = value if is_whole else _what_wins(value, mapping_at(common, key))
        elif value or (value is not None and key not in common):
            wins[key] = value
    return wins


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
