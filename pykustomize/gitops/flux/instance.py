"""A FluxInstance of Flux Operator. Of all that it installs, only the objects of `sync` are made."""

from typing import Any

from pykustomize.base.records import Record
from pykustomize.gitops.flux.edits import CommonMetadata, Edits, Patch, owner_labels
from pykustomize.gitops.flux.sources import MADE_BY_OPERATOR, SOURCE_GROUP
from pykustomize.gitops.following import Deployment, Following
from pykustomize.gitops.specs import namespace_of, read_spec
from pykustomize.kube.documents import read_inline, read_merge_patches
from pykustomize.kube.fields import Tree
from pykustomize.kube.resource import Resource, ResourceId
from pykustomize.kustomize.kustomization import Kustomization

_KUSTOMIZE_GROUP = "kustomize.toolkit.fluxcd.io"


class _Sync(Record):
    name: str
    kind: str
    url: str
    ref: str
    path: str
    interval: str
    pull_secret: str
    provider: str


class _Spec(Record):
    sync: _Sync | None
    kustomize: Edits
    common_metadata: CommonMetadata


def follow_instance(owner: Resource, following: Following) -> Deployment:
    spec = read_spec(_Spec, owner)
    if spec.sync is None:
        return Deployment([])
    namespace, place = namespace_of(owner), spec.sync.place
    resources = [Resource(body, place) for body in _sync_objects(spec.sync, namespace)]
    patches = [each for each in spec.kustomize.patches if _reaches(each, resources)]
    root = spec.kustomize.replace(patches=patches).added_to(Kustomization(spec.kustomize.place))
    if patches:
        resources = following.build(root, None, start_with=resources, reorder="none")
    marks = CommonMetadata(
        place,
        labels=MADE_BY_OPERATOR
        | {"app.kubernetes.io/instance": namespace, "app.kubernetes.io/part-of": "flux"},
        annotations={f"{_KUSTOMIZE_GROUP}/ssa": "Ignore", f"{_KUSTOMIZE_GROUP}/prune": "Disabled"},
    )
    steps = *marks.steps(), owner_labels(owner), *spec.common_metadata.steps()
    return Deployment(following.transform(resources, steps))


def _sync_objects(sync: _Sync, namespace: str) -> list[Tree]:
    """Return the source, and the Kustomization of a path in it."""
    addresses: dict[str, Tree] = {
        "GitRepository": {"url": sync.url, "ref": {"name": sync.ref}},
        "OCIRepository": {"url": sync.url, "ref": {"tag": sync.ref}},
        "Bucket": {"endpoint": sync.url, "bucketName": sync.ref},
    }
    if sync.kind not in addresses:
        raise sync.place.child("kind").error(f"the kind must be one of {', '.join(addresses)}")
    name = sync.name or namespace
    source = addresses[sync.kind] | {"interval": sync.interval or "1m0s"}
    if sync.pull_secret:
        source["secretRef"] = {"name": sync.pull_secret}
    if sync.provider:
        source["provider"] = sync.provider

    def body(group: str, kind: str, **spec: Any) -> Tree:
        metadata = {"name": name, "namespace": namespace}
        return {"apiVersion": f"{group}/v1", "kind": kind, "metadata": metadata, "spec": spec}

    applying = {"path": sync.path, "prune": True, "sourceRef": {"kind": sync.kind, "name": name}}
    return [
        body(SOURCE_GROUP, sync.kind, **source),
        body(_KUSTOMIZE_GROUP, "Kustomization", interval="10m0s", **applying),
    ]


def _reaches(patch: Patch, resources: list[Resource]) -> bool:
    """Most patches are for the controllers, which are not made here."""
    with patch.place:
        if patch.target:
            target = patch.target
            return any(target.matches_any_id(r) and target.matches_metadata(r) for r in resources)
        named, _ = read_inline(read_merge_patches, patch.patch, patch.place.child("patch"))
    kinds = {each.id.kind for each in resources}
    return any(ResourceId.of(body).kind in kinds for body, _ in named)
