"""Strategic merge patches, as kustomize applies them.

Of Kubernetes' directives kustomize knows only `$patch`. To it `$retainKeys`, `$setElementOrder`
and `$deleteFromPrimitiveList` are ordinary keys, and they reach the output.

A merge also tidies the parts of the target that the patch does not mention: `key:` without a
value is dropped, and merged lists lose their repeats. Lists that are replaced whole are left alone.
"""

from __future__ import annotations

from collections.abc import Container
from typing import Any

from pykustomize.base.tuples import NamedTuple
from pykustomize.errors import ResourceError
from pykustomize.kube.keyed_list import merge_by_keys, split_off_bystanders
from pykustomize.kube.nodes import describe, is_collection, name_path
from pykustomize.kube.schema import Schema, Shape
from pykustomize.yaml import (
    CONFIG,
    EMPTY,
    Quoted,
    Spelled,
    copy_tree,
    is_null,
    read_scalar,
    text_at,
    text_of,
)

DIRECTIVE = "$patch"
_DIRECTIVES = ("merge", "replace", "delete")
_OLD_BOOLEANS = frozenset(
    spelling
    for word in ("y", "yes", "on", "n", "no", "off")
    for spelling in (word, word.title(), word.upper())
)


class ListMerge(NamedTuple):
    """What became of a list that a patch has. `keys` is None if the list was replaced whole."""

    old: list[Any]
    new: list[Any]
    keys: tuple[str, ...] | None


class MergeNotes:
    """What a merge met, for telling afterwards whether the whole patch took effect."""

    __slots__ = ("is_plain", "lists")

    def __init__(self) -> None:
        self.lists: dict[int, ListMerge] = {}
        """By the `id` of the new list."""
        self.is_plain = True
        """True if the patch only set fields and merged distinct items, so nothing was lost."""


def strategic_merge(
    target: dict[str, Any], patch: dict[str, Any], schema: Schema, untyped: Container[int] = ()
) -> tuple[dict[str, Any] | None, MergeNotes]:
    """Return the patched object, or None if the patch deletes it. Both trees are used up.

    `untyped` has the `id` of each scalar that a replacement created. A merge takes those for text.
    """
    is_replacement = text_at(patch, DIRECTIVE) == "replace"
    merger = _Merger(schema, True, untyped)
    merged: dict[str, Any] | None = merger.run(target, patch)
    # kustomize works out the replacement of a whole object, and then loses it.
    return target if is_replacement else merged, merger.notes


def merge_trees(base: Any, over: Any) -> Any:
    """Layer Helm values. A null in `over` removes the key, and so does `key:` on either side."""
    return _Merger(Schema(), is_patch=False).run(copy_tree(base), copy_tree(over))


class _Conflict(Exception):
    """Collects its path on the way out, so that merges that succeed keep none."""

    def __init__(self, problem: str) -> None:
        self.problem = problem
        self.path: list[str] = []


class _Merger:
    """Merges in place. A node that only the patch has is merged with itself, to run its directives.

    In a patch, new elements come first in their list and a scalar keeps the target's quoting.
    """

    __slots__ = ("_is_patch", "_schema", "_untyped", "notes")

    def __init__(self, schema: Schema, is_patch: bool, untyped: Container[int] = ()) -> None:
        self._schema = schema
        self._is_patch = is_patch
        self._untyped = untyped
        self.notes = MergeNotes()

    def run(self, target: Any, patch: Any) -> Any:
        try:
            return self._merge(target, {} if is_null(patch) else patch, None)
        except _Conflict as conflict:
            place = name_path(conflict.path[::-1])
            raise ResourceError(f"cannot merge at {place}: {conflict.problem}") from None

    def _merge(self, target: Any, patch: Any, shape: Shape | None) -> Any:
        """Return the merged node, or None if it is to be removed."""
        if is_null(patch) or patch == EMPTY:
            return None
        if is_null(target) or target == EMPTY:
            target = None
        elif type(target) is not type(patch) and (is_collection(target) or is_collection(patch)):
            if self._is_patch:
                raise _Conflict(f"{describe(patch)} cannot be laid over {describe(target)}")
            # Among values the winning layer's stands, as in Helm.
            target = None
        if type(patch) is dict:
            return self._merge_mappings(target, patch, shape)
        if type(patch) is list:
            return self._merge_or_replace_list(target, patch, shape)
        return patch

    def _merge_or_replace_list(
        self, target: list[Any] | None, patch: list[Any], shape: Shape | None
    ) -> list[Any] | None:
        keys, length = shape.merge_keys if shape else None, len(patch)
        if shape is None or keys is None:
            merged: list[Any] | None = patch
            self.notes.is_plain &= not any(map(is_collection, patch))
        else:
            merged = self._merge_lists(target, patch, shape)
            is_new = target is None or target is patch
            self.notes.is_plain &= 0 < length == len(patch) and (not is_new or merged == patch)
        if merged is not None:
            self.notes.lists[id(merged)] = ListMerge(target or [], merged, keys)
        return merged

    def _merge_mappings(
        self, target: dict[str, Any] | None, patch: dict[str, Any], shape: Shape | None
    ) -> dict[str, Any] | None:
        shape = shape or self._shape_of_object(target) or self._shape_of_object(patch)
        directive = _take_directive(patch, strict=target is not None)
        keys = sorted(patch)
        # A directive starts with `$`, which sorts before letters and digits.
        if directive or (keys[0] < "%" if keys else target):
            self.notes.is_plain = False
        if directive == "delete":
            return None
        if target is None or directive == "replace":
            target = patch
        else:
            self._tidy(target, shape, patch)
        _refuse_empty_key(patch)
        for key in keys:
            old, value = target.get(key), patch[key]
            field = None
            if is_collection(value):
                field = self._schema.shape_of_field(shape, key, target, patch)
            try:
                merged = self._merge(old, value, field)
            except _Conflict as conflict:
                conflict.path.append(key)
                raise
            if merged is None:
                target.pop(key, None)
            elif target is patch or key not in target:
                target[key] = _quote_if_ambiguous(merged)
            else:
                target[key] = _in_quoting_of(old, merged) if self._is_patch else merged
        return target

    def _tidy(self, mapping: dict[str, Any], shape: Shape | None, skip: Container[str]) -> None:
        """Do to a mapping what a merge does to the keys that the patch does not have."""
        if shape is None and "apiVersion" in mapping:
            shape = self._shape_of_object(mapping)
        _refuse_empty_key(mapping)
        valueless = []
        for key, value in mapping.items():
            kind = type(value)
            if kind is str:
                if (value in _OLD_BOOLEANS or value < ":") and key not in skip:
                    mapping[key] = _quote_if_ambiguous(value)
            elif kind is dict or kind is list:
                if key in skip:
                    continue
                field = self._schema.shape_of_field(shape, key, mapping)
                try:
                    if kind is dict:
                        self._tidy(value, field, ())
                    elif field and field.merge_keys is not None:
                        mapping[key] = self._merge_lists(value, [], field)
                except _Conflict as conflict:
                    conflict.path.append(key)
                    raise
            elif kind is Spelled and key not in skip:
                if value == EMPTY:
                    valueless.append(key)
                elif id(value) in self._untyped and type(value.value) is not str:
                    mapping[key] = _quote_if_ambiguous(value.text)
        for key in valueless:
            del mapping[key]

    def _merge_lists(
        self, target: list[Any] | None, patch: list[Any], shape: Shape
    ) -> list[Any] | None:
        directive = _take_list_directive(patch) if patch and target is not None else None
        if directive == "delete":
            return None
        if target is None or directive == "replace":
            target = patch
        keys = shape.merge_keys
        if not keys:
            return self._merge_scalar_lists(target, patch)
        element_shape = shape.elements()
        bystanders: list[Any] = []
        if self._is_patch and target is not patch:
            involved, bystanders = split_off_bystanders(target, patch, keys)
            if patch and involved is target:
                self.notes.is_plain = False
            target = involved
        for element in bystanders:
            self._tidy(element, element_shape, ())
        if not target and not patch:
            return bystanders
        for element in target:
            if type(element) is not dict and not is_null(element):
                raise _Conflict(f"the list merges by `{keys[0]}` but holds {describe(element)}")

        def merge_elements(old: Any, new: Any) -> Any:
            if new is not None:
                return self._merge_mappings(old, new, element_shape)
            if old is not None:
                self._tidy(old, element_shape, ())
            return old

        return merge_by_keys(target, patch, keys, merge_elements, self._is_patch) + bystanders

    def _merge_scalar_lists(self, target: list[Any], patch: list[Any]) -> list[Any]:
        merged: dict[str, Any] = {}
        for element in patch + target if self._is_patch else target + patch:
            if type(element) is dict:
                _take_directive(element, strict=True)
            if is_null(element) or element == {}:
                continue
            if is_collection(element):
                raise _Conflict(f"the list merges scalars but holds {describe(element)}")
            merged.setdefault(text_of(element), element)
        # Where `1` meets `"1"`, the target's spelling wins.
        spelled = {text_of(each): each for each in target if not is_collection(each)}
        return [spelled.get(text, element) for text, element in merged.items()]

    def _shape_of_object(self, mapping: dict[str, Any] | None) -> Shape | None:
        """Where the schema is silent, any mapping that names a known kind merges as that kind."""
        api_version, kind = text_at(mapping, "apiVersion"), text_at(mapping, "kind")
        return self._schema.shape_of_kind((api_version, kind)) if api_version and kind else None


def _take_directive(patch: dict[str, Any], strict: bool) -> str | None:
    if DIRECTIVE not in patch:
        return None
    directive = text_of(patch[DIRECTIVE])
    if directive in _DIRECTIVES:
        del patch[DIRECTIVE]
        return directive
    if strict:
        raise _Conflict(f"`{DIRECTIVE}` must be merge, replace or delete")
    return None


def _take_list_directive(patch: list[Any]) -> str | None:
    """The first element with a directive speaks for the whole list, if it has no other key."""
    first = next((each for each in patch if type(each) is dict and DIRECTIVE in each), {})
    if len(first) != 1:
        return None
    directive = _take_directive(first, strict=True)
    patch[:] = [
        each
        for each in patch
        if each != {} and not is_null(each) and text_at(each, DIRECTIVE) != directive
    ]
    return directive


def _refuse_empty_key(mapping: dict[str, Any]) -> None:
    if "" in mapping:
        raise _Conflict("a mapping there has an empty key")


def _in_quoting_of(old: Any, new: Any) -> Any:
    if type(old) is Quoted:
        return Quoted(text_of(new))
    return str(new) if type(new) is Quoted else new


def _quote_if_ambiguous(node: Any) -> Any:
    """A merge quotes the strings that YAML 1.1 would misread, and later merges keep the quotes."""
    if type(node) is str and node and not isinstance(read_scalar(node, CONFIG), str):
        return Quoted(node)
    return node
