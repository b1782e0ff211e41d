"""What an expression of a template may stand for, whichever branches are taken.

That is a set of shapes. A shape is a text, a `Collection` that a template made, or a `Key` of the
chart's values. To look a key up is to note that the chart can read it.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator
from itertools import product
from math import prod

from pykustomize.base.trees import KeyPath

ANY = "\0"
"""Stands for text that is not known: a whole key, or a stretch of a longer text."""

_MOST_TEXTS = 32


class Collection:
    """A mapping, or a list with the keys "0", "1" and so on. It only ever gains entries."""

    def __init__(
        self, entries: Iterable[tuple[str, Shapes]] = (), merged: Iterable[Possibility] = ()
    ):
        self.entries = dict(entries)
        self.merged = frozenset(merged)
        """The collections whose entries it has too."""
        self.is_used_whole = False

    def add(self, name: str, value: Shapes) -> None:
        self.entries[name] = self.entries.get(name, NOTHING) | value
        if self.is_used_whole:
            use_whole(value)

    def merge(self, sources: Shapes) -> None:
        self.merged |= sources
        if self.is_used_whole:
            use_whole(sources)

    def own(self, name: str) -> list[Shapes]:
        """Return the entries that a name may select, without those of `merged`."""
        if name == ANY:
            return list(self.entries.values())
        return [self.entries[each] for each in (name, ANY) if each in self.entries]

    def parts(self) -> Iterable[Possibility]:
        return self.merged.union(*self.entries.values())


class Key(Collection):
    """A key of the values. Its `entries` are what templates put into it with `set`."""

    def __init__(self, path: tuple[str, ...] = ()) -> None:
        super().__init__()
        self.path = path
        self.children: dict[str, Key] = {}
        """The keys below it that are read. `ANY` reads them all, as `range` does."""
        self.is_chart_root = False

    def child(self, name: str) -> Key:
        if name not in self.children:
            self.children[name] = Key((*self.path, name))
            self.children[name].is_used_whole = self.is_used_whole
        return self.children[name]

    def keys_at(self, path: KeyPath) -> list[Key]:
        """Return the keys below it that are read and that a path may name."""
        keys = [self]
        for step in path:
            keys = [k.children[n] for k in keys for n in (str(step), ANY) if n in k.children]
        return keys

    def is_read_at(self, path: KeyPath) -> bool:
        above = (key for depth in range(len(path)) for key in self.keys_at(path[:depth]))
        return bool(self.keys_at(path)) or any(key.is_used_whole for key in above)

    def own(self, name: str) -> list[Shapes]:
        return [frozenset([self.child(name)]), *super().own(name)]

    def parts(self) -> Iterable[Possibility]:
        return (*self.children.values(), *super().parts())


Possibility = str | Collection
Shapes = frozenset[Possibility]

NOTHING: Shapes = frozenset()
UNKNOWN: Shapes = frozenset([ANY])


def only(shape: Possibility) -> Shapes:
    return frozenset([shape])


def union(values: Iterable[Shapes]) -> Shapes:
    return NOTHING.union(*values)


def collections_in(value: Iterable[Possibility]) -> list[Collection]:
    return [shape for shape in value if not isinstance(shape, str)]


def texts_of(value: Shapes) -> set[str]:
    return {shape if isinstance(shape, str) else ANY for shape in value} or {""}


def names_of(value: Shapes) -> set[str]:
    """Return the keys that a value may name."""
    return {ANY if ANY in text else text for text in texts_of(value)}


def combinations(values: Iterable[Shapes]) -> Iterable[tuple[str, ...]]:
    """Return each way to take a text from every value, or none if there are too many."""
    choices = [texts_of(value) for value in values]
    return product(*choices) if prod(map(len, choices)) <= _MOST_TEXTS else ()


def with_merged(value: Shapes) -> list[Collection]:
    found = collections_in(value)
    for collection in found:
        if collection.merged:
            found += [each for each in collections_in(collection.merged) if each not in found]
    return found


def member(value: Shapes, name: str) -> Shapes:
    found = union(entry for each in with_merged(value) for entry in each.own(name))
    return found or UNKNOWN


def reachable(value: Shapes, stop: Callable[[Collection], bool]) -> Iterator[Collection]:
    """Yield the collections in a value at any depth, but go neither to nor past a `stop`."""
    seen, waiting = set(), collections_in(value)
    while waiting:
        collection = waiting.pop()
        if collection not in seen and not stop(collection):
            seen.add(collection)
            waiting += collections_in(collection.parts())
            yield collection


def use_whole(value: Shapes, spared: Container[Collection] = ()) -> None:
    """Note that everything in a value counts, as when it is printed."""
    for collection in reachable(value, lambda each: each.is_used_whole or each in spared):
        collection.is_used_whole = True
