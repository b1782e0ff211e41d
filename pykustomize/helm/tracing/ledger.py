"""The origins of the entries of maps and lists, which templates share and change."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pykustomize import limits
from pykustomize.helm.context import original_of
from pykustomize.helm.tracing.provenance import UNKNOWN, Provenance, Traced, combine
from pykustomize.limits import Budget

_Entries = dict[Any, Traced]
_NO_ENTRIES: _Entries = {}


def keys_of(value: Any) -> Iterable[Any]:
    """Return the keys of a map, the indexes of a list, or nothing."""
    if isinstance(value, dict):
        return value
    return range(len(value)) if isinstance(value, list) else ()


class Ledger:
    """Records what was put into a collection. Any other entry takes after its collection."""

    __slots__ = ("_budget", "_collections", "_entries")

    def __init__(self) -> None:
        limit = limits.TEMPLATE_STEPS
        self._budget = Budget(limit, f"tracing takes more than the limit of {limit:,} steps")
        self._entries: dict[int, _Entries] = {}
        # A collection must stay alive, or another could get its id.
        self._collections: list[Any] = []

    def record(self, collection: Any, entries: Iterable[tuple[Any, Traced]]) -> None:
        identity = _identity(collection)
        if identity not in self._entries:
            self._entries[identity] = {}
            self._collections.append(collection)
        self._entries[identity].update(entries)

    def recorded(self, collection: Any) -> _Entries:
        return self._entries.get(_identity(collection), _NO_ENTRIES)

    def entry(self, collection: Traced, key: Any) -> Traced:
        """Return an entry that the collection has."""
        value = collection.value[key]
        if (known := self._entries.get(_identity(collection.value))) and key in known:
            return known[key] if known[key].value is value else Traced(value, UNKNOWN)
        if collection.is_at_key:
            return Traced(value, Provenance(((*collection.origin.keys[0], key),)), True)
        return Traced(value, collection.origin)

    def entries(self, collection: Traced) -> _Entries:
        keys = keys_of(collection.value)
        found = {key: self.entry(collection, key) for key in keys}
        self._budget.spend(len(found))
        return found

    def name_of(self, entry: Traced, key: Any) -> Traced:
        """Return the key of an entry. If the values have it, it comes from them."""
        if type(key) is not str:
            return Traced(key)
        if entry.is_at_key and entry.origin.keys[0][-1:] == (key,):
            return Traced(key, entry.origin)
        return Traced(key, UNKNOWN)

    def origin_of_all(self, traced: Traced) -> Provenance:
        """Return the origin of a value with all that it holds."""
        if traced.lines:
            return combine(traced.lines)
        if not keys_of(traced.value):
            return traced.origin
        origins = {key: self.origin_of_all(entry) for key, entry in self.entries(traced).items()}
        if traced.is_at_key:
            [path] = traced.origin.keys
            if all(origin.keys == ((*path, key),) for key, origin in origins.items()):
                return traced.origin
        return combine(origins.values())

    def copy(self, original: Traced, value: Any) -> Traced:
        """Give a deep copy the origins that its original has."""
        if not isinstance(value, dict | list):
            if original.value != value:
                return Traced(value, UNKNOWN)
            return Traced(value, original.origin, original.is_at_key, original.lines)
        if not isinstance(original.value, dict if isinstance(value, dict) else list):
            return Traced(value, self.origin_of_all(original))
        known, kept = self.recorded(original.value), keys_of(original.value)
        copies = [
            (key, self.copy(self.entry(original, key), value[key]))
            if key in kept
            else (key, Traced(value[key], UNKNOWN))
            for key in keys_of(value)
            if key in known or key not in kept or isinstance(value[key], dict | list)
        ]
        if copies:
            self.record(value, copies)
        return original.holding(value)


def _identity(collection: Any) -> int:
    return id(collection if type(collection) is dict else original_of(collection))
