"""What labels, a namespace and a delete patch change beyond the objects that they are for."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from pykustomize.base.trees import KeyPath, items_at, mapping_at, mappings_in, node_at
from pykustomize.commands.check.trees import pod_specs_in, same_path_in
from pykustomize.kube.fields import Tree, texts_in
from pykustomize.kube.merge import DIRECTIVE
from pykustomize.kube.resource import DEFAULT_NAMESPACE, Resource, ResourceId
from pykustomize.kube.resource_set import ResourceSet
from pykustomize.kube.targets import Selector, ids_of
from pykustomize.kustomize.transformers.labels import LabelTransformer
from pykustomize.kustomize.transformers.namespace import NamespaceTransformer
from pykustomize.yaml import text_at, to_plain

_PEER_LISTS = (("ingress", "from"), ("egress", "to"))
_NAME_LABEL = "kubernetes.io/metadata.name"
_AUTH_READER = "extension-apiserver-authentication-reader"


class Overreaching(NamedTuple):
    """A field that a transformer is about to change, and its `old` value."""

    resource: Resource
    path: KeyPath
    old: Any
    message: str
    advice: str


def foreign_peers(labels: LabelTransformer, resources: ResourceSet) -> Iterator[Overreaching]:
    for policy in resources.candidates([("kind", "NetworkPolicy")]):
        paths = {spec.path for spec in labels.field_specs if spec.selects(policy.id)}
        for path, peer in _peers_of(policy):
            path += ("podSelector", "matchLabels")
            old = node_at(policy.body, path)
            is_reached = "/".join(step for step in path if type(step) is str) in paths
            if not is_reached or type(old) is not dict:
                continue
            changed = [key for key, text in labels.labels.items() if text_at(old, key) != text]
            if changed and _is_foreign(peer, policy, resources):
                message = (
                    f"the label {changed[0]} is put into a peer that selects pods from elsewhere, "
                    "so it no longer selects them"
                )
                advice = (
                    "write the peer with `matchExpressions`, or use `labels` with "
                    "`includeTemplates` and no `includeSelectors`"
                )
                yield Overreaching(policy, path, to_plain(old), message, advice)


def _peers_of(policy: Resource) -> Iterator[tuple[KeyPath, Tree]]:
    for rules, peers in _PEER_LISTS:
        for rule_number, rule in items_at(policy.body.get("spec"), rules):
            for number, peer in items_at(rule, peers):
                yield ("spec", rules, rule_number, peers, number), peer


def _is_foreign(peer: Tree, policy: Resource, resources: ResourceSet) -> bool:
    """A peer is the kustomization's own if it selects pods that get the labels too."""
    wanted = texts_in(mapping_at(peer, "podSelector", "matchLabels")).items()
    if "namespaceSelector" in peer and not wanted:
        return True
    selector = texts_in(mapping_at(peer, "namespaceSelector", "matchLabels"))
    namespace = selector.get(_NAME_LABEL)
    if selector and not namespace and not _selects_own_namespace(selector, resources):
        return True
    return not any(
        wanted <= texts_in(mapping_at(resource.body, *path[:-1], "metadata", "labels")).items()
        for resource in resources
        if not namespace or resource.id.namespace in ("", namespace)
        for path, _ in pod_specs_in(resource.body)
    )


def _selects_own_namespace(selector: dict[str, str], resources: ResourceSet) -> bool:
    """A namespace is often labelled with its name, as in `name: shop`. An unset one may be any."""
    return any(
        (each.id.kind == "NetworkPolicy" and not each.id.namespace)
        or each.id.namespace in selector.values()
        or (
            each.id.kind == "Namespace"
            and selector.items() <= texts_in(each.metadata.get("labels")).items()
        )
        for each in resources
    )


def foreign_subjects(move: NamespaceTransformer, resources: ResourceSet) -> Iterator[Overreaching]:
    """A subject is the kustomization's own if its namespace is one that the resources are in."""
    new = move.metadata.namespace
    if move.unset_only or not new:
        return
    own = {"", new, DEFAULT_NAMESPACE, *(resource.id.namespace for resource in resources)}
    own.update(resource.id.name for resource in resources if resource.id.kind == "Namespace")
    for binding in resources:
        if binding.placement or binding.id.kind not in ("RoleBinding", "ClusterRoleBinding"):
            continue
        moved = [subject for subject, _ in move.moved_subjects(binding)]
        for number, subject in items_at(binding.body, "subjects"):
            if subject in moved and (old := text_at(subject, "namespace")) not in own:
                message = f"the subject {old}/{text_at(subject, 'name')} is moved to {new}"
                advice = (
                    "set the namespace with a NamespaceTransformer that has "
                    "`setRoleBindingSubjects: none`, or bind an account not named default"
                )
                yield Overreaching(binding, ("subjects", number, "namespace"), old, message, advice)
        is_auth_reader = text_at(binding.body, "roleRef", "name") == _AUTH_READER
        if is_auth_reader and binding.id.namespace == "kube-system" != new:
            message = f"it is moved to {new}, but its Role is only in kube-system"
            advice = "set the namespace with a NamespaceTransformer that has `unsetOnly: true`"
            yield Overreaching(binding, ("metadata", "namespace"), "kube-system", message, advice)


def deleted_unnamed(target: Selector, named: ResourceId, deleted: list[Resource]) -> list[str]:
    """Return the deleted objects that neither the patch nor its target names.

    A patch that names none of them is a dummy for whatever its target selects, if it has one.
    """
    is_dummy = not any(_has(resource, "name", named.name) for resource in deleted)
    if target.label_selector or target.annotation_selector or (is_dummy and any(target.patterns)):
        return []
    meant = [] if is_dummy else deleted
    for field in ("kind", "name", "namespace"):
        if not getattr(target, field):
            meant = [each for each in meant if _has(each, field, getattr(named, field))] or meant
    return [str(resource.id) for resource in deleted if resource not in meant]


def deleted_whole(patch: Tree, before: Tree) -> Iterator[KeyPath]:
    """Yield each mapping or list of a patch that names a part, but deletes all of the object's."""
    for path, mapping in mappings_in(patch):
        if not path or text_at(mapping, DIRECTIVE) != "delete":
            continue
        if type(path[-1]) is int:
            if len(mapping) > 1:
                continue
            path = path[:-1]
        named, old_path = node_at(patch, path), same_path_in(before, patch, path)
        old = node_at(before, old_path)
        # One of the entries is the directive.
        if len(old_path) == len(path) and type(old) is type(named) and 1 < len(named) <= len(old):
            yield path


def _has(resource: Resource, field: str, text: str) -> bool:
    return bool(text) and any(getattr(id_, field) == text for id_ in ids_of(resource))
