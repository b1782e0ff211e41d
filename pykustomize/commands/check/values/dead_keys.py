"""Finds the keys that a user set and that a chart cannot read."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Any

from pykustomize import yaml
from pykustomize.base import wording
from pykustomize.base.field_paths import spelled
from pykustomize.base.lazy import lazy
from pykustomize.base.places import Place
from pykustomize.base.trees import KeyPath, node_at
from pykustomize.commands.check.values.draws import ReleaseDraws
from pykustomize.commands.check.values.reading import keys_read
from pykustomize.commands.check.values.shapes import ANY, Key
from pykustomize.helm.finished import FinishedRelease, LayerEntries, block_at

_A_TYPO, _A_LIKENESS = 0.8, 0.65
"""How alike two names must be, from 0 to 1."""
_ALIAS = r"[:,\[-]\s*\*[\w-]"
_ANCHOR = r"(?:^|[:,\[-])\s*&[\w-]+(?:\s|$)"


class DeadKeys:
    """A key is dead if no branch of any template reads it, and a render without it agrees."""

    def __init__(self, release: FinishedRelease, draws: ReleaseDraws) -> None:
        self._release = release
        self._draws = draws

    def find(self) -> list[tuple[LayerEntries, KeyPath]]:
        """Return the topmost dead keys, in each layer that sets them."""
        suspects = [
            (layer, path)
            for layer in self._release.user_layers
            for path in self._unread(layer)
            if self._spelt_alike(path, _A_TYPO) or not self._serves_aliases(layer, path)
        ]
        dead = self._without_effect(list(dict.fromkeys(path for _, path in suspects)))
        return [(layer, path) for layer, path in suspects if path in dead]

    @property
    def can_tell(self) -> bool:
        return self._top is not None

    def nearest(self, path: KeyPath) -> str | None:
        """Return a key that was likely meant: one spelt alike, or this one in another place."""
        nearest = (
            self._spelt_alike(path, _A_TYPO)
            or self._moved(path)
            or self._spelt_alike(path, _A_LIKENESS)
        )
        return spelled(nearest) if nearest else None

    def _spelt_alike(self, path: KeyPath, cutoff: float) -> KeyPath | None:
        above, name = path[:-1], str(path[-1])
        holders = self._top.keys_at(above) if self._top else []
        beside = {child for key in holders for child in key.children if child != ANY}
        beside.update(str(each[-1]) for each in self._defaults if each[:-1] == above)
        alike = wording.nearest(name, sorted(beside - {name}), likeness=cutoff)
        return (*above, alike[0]) if alike else None

    def _moved(self, path: KeyPath) -> KeyPath | None:
        """Find the key a level higher or lower."""
        namesakes = (each for each in self._defaults if each[-1] == path[-1] and each != path)
        near = [each for each in namesakes if len(set(each) ^ set(path)) <= 1]
        return near[0] if near else None

    @lazy
    def _top(self) -> Key | None:
        return keys_read(self._release)

    @lazy
    def _defaults(self) -> dict[KeyPath, Any]:
        layers = self._release.default_layers
        return {path: value for layer in layers for path, value in layer.entries.items()}

    def _unread(self, layer: LayerEntries) -> Iterator[KeyPath]:
        looked_into: set[KeyPath] = {()}
        for path, value in layer.entries.items():
            if path[:-1] not in looked_into:
                continue
            if self._is_read(path):
                looked_into.add(path)
            elif isinstance(path[-1], str) and not self._is_vouched_for(path, value):
                yield path

    def _serves_aliases(self, layer: LayerEntries, path: KeyPath) -> bool:
        """Whether YAML's aliases put the key, or a part of it, where it is read."""
        if not re.search(_ALIAS, layer.place.text):
            return False
        place = layer.place_of(path)
        namesakes = (each for each in layer.entries if each[-1] == path[-1])
        copies = (each for each in namesakes if layer.place_of(each).line == place.line)
        return _has_anchor(place) or any(map(self._is_read, copies))

    def _is_read(self, path: KeyPath) -> bool:
        return self._top is None or self._top.is_read_at(path)

    def _is_vouched_for(self, path: KeyPath, value: Any) -> bool:
        """A key of the chart's own is dead only if the user changed it and nothing names it."""
        if path not in self._defaults:
            return False
        return value == self._defaults[path] or self._release.has_text(str(path[-1]))

    def _without_effect(self, paths: list[KeyPath]) -> list[KeyPath]:
        """Return those that can go with no change in the output. Mostly one render shows it."""
        if not paths or self._can_go(paths):
            return paths
        if len(paths) == 1:
            return []
        half = len(paths) // 2
        return self._without_effect(paths[:half]) + self._without_effect(paths[half:])

    def _can_go(self, paths: list[KeyPath]) -> bool:
        release = self._release
        return self._draws.is_alike(release, _without(release.user_values, paths))


def _without(values: dict[str, Any], paths: list[KeyPath]) -> dict[str, Any]:
    copy: dict[str, Any] = yaml.copy_tree(values)
    for path in paths:
        if isinstance(holder := node_at(copy, path[:-1]), dict):
            holder.pop(path[-1], None)
    return copy


def _has_anchor(place: Place) -> bool:
    """A key such as `x-common: &common` is there to be used elsewhere in the file."""
    line = yaml.locate(place.text, place.path, place.start_line)
    return any(re.search(_ANCHOR, text) for text in block_at(place.text, line or 1))
