"""Compares a merge patch with its result, and reports each part that did not take effect."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any

from pykustomize.base.places import Place
from pykustomize.base.reports import Mistake, Rule
from pykustomize.base.trees import KeyPath
from pykustomize.base.tuples import NamedTuple
from pykustomize.kube.fields import Tree, is_scalar, texts_in
from pykustomize.kube.keyed_list import Identity
from pykustomize.kube.merge import DIRECTIVE, ListMerge
from pykustomize.kube.nodes import path_by_names
from pykustomize.kube.resource import Resource, ResourceId
from pykustomize.kube.targets import ids_of
from pykustomize.kustomize.context import Context
from pykustomize.kustomize.rules import IGNORED_PATCH, LOST_FIELDS, OVERREACH
from pykustomize.yaml import is_null, text_at, text_of

_DIRECTIVES = (DIRECTIVE, "$retainKeys", "$setElementOrder/", "$deleteFromPrimitiveList/")
# Tools print these as `{}` in an object that does not set them, and patches are cut from those.
_PRINTED_EMPTY = ("spec", "status", "selector", "strategy", "updateStrategy", "template")
_USE_JSON = "use a JSON patch"
_NO_EFFECT = "this field of the patch has no effect"
# By the field of an identity: its path, and how to change it.
_RENAMING = {
    "namespace": (("metadata", "namespace"), _USE_JSON),
    "name": (("metadata", "name"), "add `options: {allowNameChange: true}` to its entry"),
    "kind": (("kind",), "add `options: {allowKindChange: true}` to its entry"),
    "api_version": (("apiVersion",), _USE_JSON),
}
_IDENTITY = {path for path, _ in _RENAMING.values()}


class _Fault(NamedTuple):
    path: KeyPath
    message: str
    advice: str
    rule: Rule = IGNORED_PATCH
    is_warning: bool = True
    is_hint: bool = False


class _Items:
    """The items of a merged list, as Kubernetes tells them apart."""

    def __init__(self, merge: ListMerge, keys: tuple[str, ...]) -> None:
        self.keys = keys
        self.new = {self.identity_of(item): item for item in merge.new}
        old = [self.identity_of(item) for item in merge.old]
        self.gone = Counter(old) - Counter(map(self.identity_of, merge.new))
        self.had_keyless = not all(identity[0] for identity in old)

    def identity_of(self, item: Any) -> Identity:
        """The second key is a port's protocol, as a rule, and that is TCP if it is not given."""
        return text_at(item, self.keys[0]), *(text_at(item, key) or "TCP" for key in self.keys[1:])


class PatchReview:
    """`target` has just been patched, and `lists` says how its lists were merged.

    A patch `with_other_targets` may be meant to delete what only some of them have.
    """

    def __init__(
        self,
        target: Resource,
        lists: dict[int, ListMerge],
        context: Context,
        with_other_targets: bool,
    ) -> None:
        self._target = target
        self._lists = lists
        self._context = context
        self._with_other_targets = with_other_targets
        self._deletions: list[KeyPath] = []

    def report_on(self, patch: Tree, place: Place) -> None:
        report, subject = self._context.report, str(self._target.id)
        faults = [*self._mapping(patch, self._target.body, ()), *self._renaming(patch)]
        for path, message, advice, rule, is_warning, is_hint in faults:
            field = path_by_names(patch, path)
            mistake = Mistake(
                rule, subject, place.child(*path), message, advice, field, is_hint=is_hint
            )
            report.add(mistake, warn=is_warning)
        report.used_settings += (place.child(*path) for path in self._deletions)

    def _renaming(self, patch: Tree) -> Iterator[_Fault]:
        """Under a target a patch's name is often a dummy, but not if that is all that it holds."""
        wanted, ids = ResourceId.of(patch), list(ids_of(self._target))
        changed = [
            field
            for field in _RENAMING
            if getattr(wanted, field) not in ("", *(getattr(id_, field) for id_ in ids))
        ]
        paths: set[KeyPath] = {(key,) for key in patch if key != "metadata"}
        paths.update(("metadata", key) for key in texts_in(patch.get("metadata")))
        if changed and (paths <= _IDENTITY or changed == ["namespace"]):
            path, advice = _RENAMING[changed[0]]
            yield _Fault(path, f"a merge patch does not change an object's {path[-1]}", advice)

    def _node(self, patch: Any, merged: Any, path: KeyPath) -> Iterator[_Fault]:
        if is_null(patch) or text_at(patch, DIRECTIVE) == "delete":
            if not is_null(merged):
                yield _not_removed(path)
        elif type(patch) is dict and type(merged) is dict:
            yield from self._mapping(patch, merged, path)
        elif type(patch) is list and id(merged) in self._lists:
            yield from self._list(patch, self._lists[id(merged)], path)
        elif is_scalar(patch) and (merged is None or text_of(patch) != text_of(merged)):
            yield _Fault(path, _NO_EFFECT, _USE_JSON)

    def _mapping(self, patch: Tree, merged: Tree, path: KeyPath) -> Iterator[_Fault]:
        if text_at(patch, DIRECTIVE) == "replace" and not path:
            message = "with `$patch: replace` on a whole object, the patch has no effect"
            yield _Fault((DIRECTIVE,), message, f"take it out, put it under `spec`, or {_USE_JSON}")
            return
        if not patch and merged and "metadata" not in path and path[-1] not in _PRINTED_EMPTY:
            advice = "to empty it, write `{$patch: replace}`; to remove it, null"
            yield _Fault(path, f"`{path[-1]}: {{}}` leaves the fields that are there", advice)
        for key, value in patch.items():
            if key.startswith(_DIRECTIVES):
                yield from [_leak((*path, key))] if key in merged else ()
            elif len(path) > 1 or (*path, key) not in _IDENTITY:
                yield from self._node(value, merged.get(key), (*path, key))

    def _list(self, patch: list[Any], merge: ListMerge, path: KeyPath) -> Iterator[_Fault]:
        whole = [each[DIRECTIVE] for each in patch if type(each) is dict and [*each] == [DIRECTIVE]]
        if merge.keys is None:
            yield from _leaks(patch, path)
            yield from () if "replace" in whole else self._losses(merge, path)
        elif not patch and merge.new:
            advice = "to remove them, write null"
            yield _Fault(path, f"`{path[-1]}: []` leaves the items that are there", advice)
        elif merge.keys:
            items = _Items(merge, merge.keys)
            for number, item in enumerate(patch):
                if type(item) is dict and item.keys() - {DIRECTIVE}:
                    yield from self._item(item, items, (*path, number))
            if items.had_keyless and items.gone and not whole:
                key = merge.keys[0]
                message = f"items of {path[-1]} vanish, as one of the object's own has no `{key}`"
                yield _Fault(path, message, f"give each item its `{key}`", LOST_FIELDS)

    def _losses(self, merge: ListMerge, path: KeyPath) -> Iterator[_Fault]:
        if merge.old and type(merge.old[0]) is dict:
            from pykustomize.kustomize.transformers.lost_fields import describe_losses

            if loss := describe_losses(merge, path, self._target.id, self._context.schema):
                yield _Fault(
                    path, loss.message, loss.advice, LOST_FIELDS, is_hint=loss.may_be_meant
                )

    def _item(self, item: Tree, items: _Items, path: KeyPath) -> Iterator[_Fault]:
        directive, identity = text_at(item, DIRECTIVE), items.identity_of(item)
        twin = items.new.get(identity)
        if not identity[0] and twin is None:
            yield from _keyless(items, path, is_deletion=directive == "delete")
        elif directive == "delete":
            yield from self._deletion(identity, items, path)
        elif twin is None:
            yield _dropped(items.keys, path)
        elif directive == "replace" and _differs(item, twin):
            message = "`$patch: replace` on an item of a list leaves the item as it was"
            advice = f"take it out and set the unwanted fields to null, or {_USE_JSON}"
            yield _Fault((*path, DIRECTIVE), message, advice)
        else:
            faults = list(self._mapping(item, twin, path))
            is_untouched = any(fault.message == _NO_EFFECT for fault in faults)
            yield from [_dropped(items.keys, path)] if is_untouched else faults

    def _deletion(self, identity: Identity, items: _Items, path: KeyPath) -> Iterator[_Fault]:
        if identity in items.new:
            yield _dropped(items.keys, path)
        elif identity in items.gone:
            self._deletions.append(path)
        else:
            message = f"there is no item with this `{items.keys[0]}` to delete"
            advice = "correct it, or take it out"
            yield _Fault(path, message, advice, is_warning=not self._with_other_targets)


def _differs(item: Tree, merged: Tree) -> bool:
    return {key: value for key, value in item.items() if key != DIRECTIVE} != merged


def _dropped(keys: tuple[str, ...], path: KeyPath) -> _Fault:
    if len(keys) == 1:
        message = f"this item has no effect, as another has the same `{keys[0]}`, or none"
        return _Fault(path, message, f"give each item its own `{keys[0]}`, here and in the object")
    message = f"this item has no effect, as some items have a `{keys[1]}` and some do not"
    advice = f"give `{keys[1]}` on every item, in the patch and in the object, or {_USE_JSON}"
    return _Fault(path, message, advice)


def _keyless(items: _Items, path: KeyPath, is_deletion: bool) -> Iterator[_Fault]:
    key, count = items.keys[0], len(items.gone)
    message = f"this item has no `{key}`, by which {path[-2]} merge, so it is dropped"
    advice = f"give its `{key}`"
    yield _Fault(path, f"{message}, and so are the object's own" if count else message, advice)
    if is_deletion and count > 1:
        message = f"a delete with no `{key}` removes {count} items of {path[-2]}"
        yield _Fault(path, message, advice, OVERREACH, is_warning=False)


def _not_removed(path: KeyPath) -> _Fault:
    if path[0] != "metadata":
        return _Fault(path, _NO_EFFECT, _USE_JSON)
    message = "under a target or in patchesStrategicMerge, null removes no label or annotation"
    return _Fault(path, message, f"list the patch under `patches` with no target, or {_USE_JSON}")


def _leaks(node: Any, path: KeyPath) -> Iterator[_Fault]:
    """A list that is replaced is copied as it stands. It may hold patches for another program."""
    if is_scalar(node) or "patch" in str(path[-1]).lower():
        return
    for step, child in node.items() if type(node) is dict else enumerate(node):
        if type(step) is str and step.startswith(_DIRECTIVES):
            yield _leak((*path, step))
        elif type(child) is not str:
            yield from _leaks(child, (*path, step))


def _leak(path: KeyPath) -> _Fault:
    directive = str(path[-1]).partition("/")[0]
    message = f"kustomize does not obey `{directive}` here, and prints it as a field"
    return _Fault(path, message, f"take it out, or {_USE_JSON}")
