"""A Flux Kustomization, built as kustomize-controller builds it."""

import os

from pykustomize.base.places import Place
from pykustomize.base.records import Record, read_config
from pykustomize.errors import NotAllowedError, ResourceError
from pykustomize.gitops.flux.edits import CommonMetadata, Edits, KubeConfig, owner_labels
from pykustomize.gitops.flux.post_build import PostBuild, PostBuildVariables, Substitution
from pykustomize.gitops.flux.sources import SourceReference, open_source
from pykustomize.gitops.following import Deployment, Following
from pykustomize.gitops.handling import why_flux_skips
from pykustomize.gitops.kustomizations import (
    has_kustomization,
    listing,
    manifests_below,
    with_component,
    with_text,
)
from pykustomize.gitops.placeholders import Decryption, is_encrypted
from pykustomize.gitops.specs import namespace_of, read_spec
from pykustomize.kube.resource import Resource
from pykustomize.kustomize import kustomization
from pykustomize.kustomize.kustomization import FILE_NAMES, Kustomization
from pykustomize.kustomize.transformers.base import Transformer
from pykustomize.sources.loader import Loader, git_location

_GROUP = "kustomize.toolkit.fluxcd.io"


class _Decryption(Record):
    provider: str


class _Spec(Edits):
    source_ref: SourceReference
    path: str
    target_namespace: str
    name_prefix: str
    name_suffix: str
    components: list[str]
    ignore_missing_components: bool
    build_metadata: list[str]
    decryption: _Decryption
    post_build: PostBuild | None
    common_metadata: CommonMetadata
    kube_config: KubeConfig


def follow_kustomization(owner: Resource, following: Following) -> Deployment:
    spec = read_spec(_Spec, owner)
    variables = spec.post_build and PostBuildVariables(
        spec.post_build, namespace_of(owner), following
    )
    top = open_source(spec.source_ref, owner, following, spec.path)
    with spec.place.child("path"):
        loader = top.enter(f"./{spec.path}")
        root, file_name = _root_at(loader, spec, following)
    root = _with_components(_with_names(spec.added_to(root), spec), spec, loader)
    resources = _build(root, file_name, loader, following)
    steps: list[Transformer] = [_decryption(resources, spec, following)]
    if variables and variables.are_used:
        steps.append(Substitution(spec.place.child("postBuild"), variables=variables))
    steps += owner_labels(owner), *spec.common_metadata.steps()
    applied = [each for each in following.transform(resources, steps) if not why_flux_skips(each)]
    return Deployment(applied, spec.kube_config.cluster(owner))


def _decryption(resources: list[Resource], spec: _Spec, following: Following) -> Transformer:
    """Without `decryption`, Flux refuses an encrypted Secret and applies other ciphertext."""
    encrypted = [
        each
        for each in filter(is_encrypted, resources)
        if each.annotations.get(f"{_GROUP}/decrypt", "").lower() != "disabled"
    ]
    place = spec.place.child("decryption")
    if spec.decryption.provider == "sops":
        return Decryption(
            place, supplied={each: following.lookups.supplied(each) for each in encrypted}
        )
    for each in encrypted:
        if each.id.kind == "Secret" and "sops" in each.body:
            raise spec.place.error(
                f"{each.id}, from {each.place}, is encrypted with SOPS, which Flux refuses "
                "without `decryption: {provider: sops}`",
                ResourceError,
            )
        cause = f"the Kustomization at {spec.place} has no `decryption`"
        following.report.warn_alike(
            f"{each.place}: the cluster gets {each.id} encrypted with SOPS, since {cause}",
            str(each.id),
            f"reach the cluster encrypted with SOPS, since {cause}",
        )
    return Decryption(place, supplied={})


def _build(
    root: Kustomization, file_name: str, loader: Loader, following: Following
) -> list[Resource]:
    try:
        return following.build(
            root, loader, file_name, reorder=None if root.sort_options else "none"
        )
    except NotAllowedError as error:
        if error._lifted_by == "enable_helm":
            error.message = "Flux does not render helmCharts; use a HelmRelease"
        raise


def _root_at(loader: Loader, spec: _Spec, following: Following) -> tuple[Kustomization, str]:
    """Flux drops unknown fields, and adds `buildMetadata` so that the file is never empty."""
    if not has_kustomization(loader):
        paths = manifests_below(loader, (".yaml", ".yml"))
        return listing(list(paths), spec.place.child("path")), FILE_NAMES[0]
    name, warn = kustomization.find_file(loader), following.report.warn
    place = Place(loader.display(name), loader.read_text(name))
    tree = read_config(place.text, place.file, warn) or {}
    if isinstance(tree, dict) and not tree.get("resources"):
        tree["buildMetadata"] = ["originAnnotations"]
    return kustomization.from_tree(tree, place, warn, skips_unknown=True), name


def _with_names(root: Kustomization, spec: _Spec) -> Kustomization:
    if spec.has("target_namespace"):
        place = spec.place.child("targetNamespace")
        root = with_text(root, "namespace", spec.target_namespace, place)
    if spec.has("name_prefix"):
        root = with_text(root, "namePrefix", spec.name_prefix, spec.place.child("namePrefix"))
    if spec.has("name_suffix"):
        root = with_text(root, "nameSuffix", spec.name_suffix, spec.place.child("nameSuffix"))
    return root.replace(build_metadata=spec.build_metadata or root.build_metadata)


def _with_components(root: Kustomization, spec: _Spec, loader: Loader) -> Kustomization:
    for number, path in enumerate(spec.components):
        place = spec.place.child("components", number)
        if os.path.isabs(path) or git_location(path):
            raise place.error("a component must be a relative path within the source")
        root = with_component(root, path, place, loader, spec.ignore_missing_components)
    return root
