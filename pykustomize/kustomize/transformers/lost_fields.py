"""Says what a patch drops when it replaces a list of named items, where a merge was expected."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any

from pykustomize.base.trees import KeyPath
from pykustomize.base.tuples import NamedTuple
from pykustomize.base.wording import few_of
from pykustomize.kube.fields import Tree, is_scalar
from pykustomize.kube.merge import ListMerge
from pykustomize.kube.resource import ResourceId
from pykustomize.kube.schema import Schema
from pykustomize.yaml import is_null, shown_key, text_at, text_of

# The lists that merge in Kubernetes' own kinds, so that a patch is written with only the changes.
_USUAL_KEYS = {
    **dict.fromkeys(("containers", "initContainers", "env", "volumes"), ("name",)),
    **dict.fromkeys(("imagePullSecrets", "webhooks", "valuesFrom"), ("name",)),
    "volumeMounts": ("mountPath",),
    "ports": ("containerPort", "port"),
}
# An item of these has one source, and a patch that gives another means to drop the old one.
_WITH_ONE_SOURCE = ("env", "volumes")
_VALUES_IN_A_COPY = 20
_KEYS_OF_A_REFERENCE = {"name", "namespace", "kind", "apiGroup", "apiVersion", "group"}


class Loss(NamedTuple):
    message: str
    advice: str
    may_be_meant: bool


def describe_losses(
    merge: ListMerge, path: KeyPath, id_: ResourceId, schema: Schema
) -> Loss | None:
    """Return None if the patch drops nothing that it seems to keep."""
    field = str(path[-1])
    lost = list(_lost_in_list(field, merge.old, merge.new)) if merge.new else []
    if not lost or _only_removes_items(merge) or _is_restated(merge):
        return None
    advice = "repeat them in the patch, or use a JSON patch"
    if schema.displaces_builtin((id_.api_version, id_.kind)):
        cause = "an `openapi` file in this build displaced the built-in schema"
        advice = f"add Kubernetes' own definitions to that file, {advice}"
    else:
        cause = f"kustomize knows no merge key for it in a {id_.kind}"
    message = f"the patch replaces all of {field}, as {cause}, and drops {few_of(lost)}"
    # A list that no kind merges, given with all new names, is most often meant as a new list.
    names = _by_name(field, merge.old).keys()
    is_new_list = bool(names) and names.isdisjoint(_by_name(field, merge.new))
    return Loss(message, advice, may_be_meant=is_new_list and field not in _USUAL_KEYS)


def _lost_in_list(field: str, old: list[Any], new: list[Any]) -> Iterator[str]:
    before, after = _by_name(field, old), _by_name(field, new)
    if not before and len(old) == len(new):
        for old_item, new_item in zip(old, new, strict=True):
            yield from _lost_in_unnamed(old_item, new_item)
    # References with all new names are meant to take the place of the old ones.
    is_swap = before.keys().isdisjoint(after) and _holds_references(field, before)
    for name, item in before.items():
        if name not in after:
            yield from () if is_swap else [f"{field}[{name}]"]
        elif not (field in _WITH_ONE_SOURCE and after[name].keys() - item.keys()):
            yield from (f"{field}[{name}].{lost}" for lost in _lost_in_mapping(item, after[name]))


def _holds_references(field: str, items: dict[str, Tree]) -> bool:
    are_bare = all(item.keys() <= _KEYS_OF_A_REFERENCE for item in items.values())
    return field not in _USUAL_KEYS and (field.endswith("Refs") or are_bare)


def _lost_in_unnamed(old: Any, new: Any) -> Iterator[str]:
    """An item with no name, such as a route's rule, may hold a list of named ones."""
    for key, value in old.items() if type(old) is dict and type(new) is dict else ():
        if type(value) is list and type(new.get(key)) is list and new[key]:
            yield from _lost_in_list(key, value, new[key])


def _lost_in_mapping(old: Tree, new: Tree) -> Iterator[str]:
    for key, value in old.items():
        if key not in new:
            yield from () if is_null(value) or value in ({}, []) else [shown_key(key)]
        elif type(value) is dict and type(new[key]) is dict:
            yield from (f"{shown_key(key)}.{lost}" for lost in _lost_in_mapping(value, new[key]))
        elif type(value) is list and type(new[key]) is list and new[key]:
            yield from _lost_in_list(key, value, new[key])


def _only_removes_items(merge: ListMerge) -> bool:
    return all(item in merge.old for item in merge.new)


def _is_restated(merge: ListMerge) -> bool:
    """Whoever repeats most of a long list, or of any list with no change, omits by choice."""
    old, new = Counter(_leaves(merge.old, "")), Counter(_leaves(merge.new, ""))
    repeated = (old & new).total()
    is_most = repeated > 2 * (old.total() - repeated)
    return is_most and (repeated >= _VALUES_IN_A_COPY or new <= old)


def _leaves(node: Any, key: str) -> Iterator[tuple[str, str]]:
    if is_scalar(node):
        yield key, text_of(node)
        return
    for step, child in node.items() if type(node) is dict else ((key, item) for item in node):
        yield from _leaves(child, step)


def _by_name(field: str, items: list[Any]) -> dict[str, Tree]:
    paths = [*((key,) for key in _USUAL_KEYS.get(field, ())), ("name",), ("metadata", "name")]
    named = ((next(filter(None, (text_at(i, *path) for path in paths)), ""), i) for i in items)
    return {name: item for name, item in named if name}
