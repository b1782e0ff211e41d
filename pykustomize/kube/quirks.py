"""What kustomize's YAML nodes remember of a resource, and plain dicts and lists do not."""

from __future__ import annotations

from typing import Any

from pykustomize import yaml
from pykustomize.kube.fields import Tree, set_string


class _SharedValue:
    """One label or annotation that was put in several mappings of a resource at once."""

    __slots__ = ("key", "mappings", "value")

    def __init__(self, key: str, value: Any, mappings: list[Tree]) -> None:
        self.key = key
        self.value = value
        self.mappings = mappings

    def spread(self) -> None:
        key = self.key
        self.mappings = [mapping for mapping in self.mappings if key in mapping]
        changed = [m[key] for m in self.mappings if m[key] is not self.value]
        if changed:
            # A merge may have only quoted a copy, which must not undo a real change.
            changed.sort(key=lambda value: yaml.text_of(value) != yaml.text_of(self.value))
            self.value = changed[-1]
            for mapping in self.mappings:
                mapping[key] = self.value


class Quirks:
    __slots__ = ("_shared_values", "filled_braces", "untyped")

    def __init__(self) -> None:
        self.filled_braces: list[Any] = []
        """The `{}` and `[]` in the body that replacements have filled. They stay in flow style."""
        self.untyped: dict[tuple[str, ...], dict[int, Any]] = {}
        """The scalars that replacements created, by path and `id`.

        A replacement keeps the type of the field that it overwrites, but these have none.
        """
        self._shared_values: list[_SharedValue] = []

    def add_to_all(self, mappings: list[Tree], key: str, text: str) -> None:
        """Set a label or an annotation in several mappings.

        kustomize puts the same node in each mapping that lacked the key. A later change to one of
        them therefore shows in all, and overlays rely on it to keep selectors in step with labels.
        """
        added = [mapping for mapping in mappings if key not in mapping]
        for mapping in mappings:
            set_string(mapping, key, text)
        if len(added) > 1:
            value = added[0][key]
            for mapping in added:
                mapping[key] = value
            self._shared_values.append(_SharedValue(key, value, added))

    def spread_shared_values(self) -> None:
        for shared in self._shared_values:
            shared.spread()
