"""Merging two lists of mappings by their merge keys, in kustomize's order and with its oddities.

Results that differ from kubectl's, and that builds depend on:
- Of elements that repeat a key in the target, the last one stays, unpatched.
- `$patch: replace` on an element that the target has changes nothing.
- An element without its key wipes out the target's other elements.
- If a port has a protocol on one side only, the target's port stays, unpatched.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from pykustomize import limits
from pykustomize.errors import LimitError
from pykustomize.yaml import is_null, text_at, text_of

Identity = tuple[str, ...]  # an element's text under each merge key, or "" where it has none
Wanted = Sequence[tuple[str, str]]  # merge keys, each with the text that it must have


def split_off_bystanders(
    target: list[Any], patch: list[Any], keys: Sequence[str]
) -> tuple[list[Any], list[Any]]:
    """Return the elements that need merging, and those sure to follow them in their old order.

    Where keys are missing, repeated or more than one, the first is `target` itself.
    """
    if len(keys) > (1 if patch else 2):
        return target, []
    by_key = {text_at(element, keys[0]): element for element in target}
    named = {text_at(element, keys[0]) for element in patch}
    if len(by_key) < len(target) or len(named) < len(patch) or "" in by_key or "" in named:
        return target, []
    involved = [by_key.pop(text) for text in named if text in by_key]
    return involved, list(by_key.values())


def merge_by_keys(
    target: list[Any],
    patch: list[Any],
    keys: Sequence[str],
    merge_elements: Callable[[Any, Any], Any],
    patch_first: bool,
) -> list[Any]:
    """Merge each pair of elements that match. `merge_elements` gets None for a missing one."""
    elements = patch + target if patch_first else target + patch
    _check_ambiguity(elements, keys[0])
    identities = list(dict.fromkeys(tuple(text_at(e, key) for key in keys) for e in elements))
    if len(keys) > 1:
        _fill_in_from_each_other(identities)
    used = [key for i, key in enumerate(keys) if any(each[i] for each in identities)] or keys

    old = _Elements(used[0], target)
    new = old if patch is target else _Elements(used[0], patch)
    merged = _Elements(used[0], ())
    for identity in identities:
        wanted = [(key, text) for key, text in zip(keys, identity, strict=True) if key in used]
        given = [(key, text) for key, text in wanted if text] or wanted
        if element := merge_elements(old.find(given), new.find(given)):
            merged.put(wanted, element)
        else:
            old.remove(wanted)

    result, rest = (merged, old) if patch_first else (old, merged)
    for element in rest.to_list():
        result.absorb(element, used)
    return result.to_list()


def _check_ambiguity(elements: list[Any], key: str) -> None:
    """Elements that their first key does not tell apart are all compared with each other."""
    counts = Counter(text_at(element, key) for element in elements)
    sizes = [len(elements)] if "" in counts else counts.values()
    if sum(size * size for size in sizes if size > 2) > limits.MERGE_AMBIGUOUS_PAIRS:
        raise LimitError(
            f"elements of a list repeat or lack the merge key `{key}`,"
            f" past the limit of {limits.MERGE_AMBIGUOUS_PAIRS:,} ambiguous pairs"
        )


def _fill_in_from_each_other(identities: list[Identity]) -> None:
    """Make ("80", "") into ("80", "TCP") if that is in the list too."""
    all_have_first_key = all(identity[0] for identity in identities)
    groups: dict[str, list[int]] = {}
    for i, identity in enumerate(identities):
        groups.setdefault(identity[0] if all_have_first_key else "", []).append(i)
    for group in groups.values():
        for i in group:
            mine = identities[i]
            for j in group:
                pairs = list(zip(mine, identities[j], strict=True))
                conflict = any(a and b and a != b for a, b in pairs)
                if not conflict and any(a == b for a, b in pairs):
                    identities[i] = identities[j] = tuple(a or b for a, b in pairs)


class _Elements:
    """A list, with an index on the first merge key."""

    __slots__ = ("_blanks", "_by_place", "_key", "_next_place", "_places")

    def __init__(self, key: str, elements: Iterable[Any]) -> None:
        self._key = key
        self._by_place: dict[int, Any] = {}
        self._places: dict[str, set[int]] = {}  # may hold places that are gone or have changed
        self._blanks: set[int] = set()  # places of null and `{}`, which any later edit drops
        self._next_place = 0
        for element in elements:
            self._append(element)

    def to_list(self) -> list[Any]:
        return list(self._by_place.values())

    def find(self, wanted: Wanted) -> Any:
        for place in self._matches(wanted):
            element = self._by_place[place]
            if all(text_of(element[k]) == v for k, v in wanted):
                return element
        return None

    def put(self, wanted: Wanted, element: Any) -> None:
        self._drop_blanks()
        places = self._matches(wanted)
        for place in places:
            self._set(place, element)
        if not places:
            self._append(element)

    def remove(self, wanted: Wanted) -> None:
        self._drop_blanks()
        for place in self._matches(wanted):
            del self._by_place[place]

    def absorb(self, element: Any, keys: Sequence[str]) -> None:
        """Add an element: in its match's place under one key, and at the end under several."""
        texts = [text_of(element[key]) for key in keys if _has(element, key)]
        if not texts:
            self._by_place.clear()
            if not is_null(element):
                self._append(element)
            return
        for _missing_key in range(len(keys) - len(texts)):
            self._append(element)
        wanted = list(zip(keys, texts, strict=False))
        if len(keys) > 1:
            self.remove(wanted)
        self.put(wanted, element)

    def _matches(self, wanted: Wanted) -> list[int]:
        """An empty text matches any value of its key."""
        first_key, first_text = wanted[0]
        candidates: Iterable[int] = self._by_place
        if first_key == self._key and first_text:
            candidates = sorted(self._by_place.keys() & self._places.get(first_text, ()))
        return [place for place in candidates if _fits(self._by_place[place], wanted)]

    def _drop_blanks(self) -> None:
        while self._blanks:
            self._by_place.pop(self._blanks.pop(), None)

    def _append(self, element: Any) -> None:
        self._set(self._next_place, element)
        self._next_place += 1

    def _set(self, place: int, element: Any) -> None:
        self._by_place[place] = element
        if _has(element, self._key):
            self._places.setdefault(text_of(element[self._key]), set()).add(place)
        elif element == {} or is_null(element):
            self._blanks.add(place)


def _has(element: Any, key: str) -> bool:
    return type(element) is dict and key in element


def _fits(element: Any, wanted: Wanted) -> bool:
    return all(_has(element, key) and text in ("", text_of(element[key])) for key, text in wanted)
