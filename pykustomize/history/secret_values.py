"""Works out which of a release's values reach a Secret."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from pykustomize.base.trees import KeyPath, leaf_paths, value_at
from pykustomize.history.charts import Printed, TracedRelease
from pykustomize.history.masking import is_secret_data
from pykustomize.history.versions import Version

_SHORTEST_SECRET_NUMBER = 1000


class SecretValues:
    def __init__(self, release: TracedRelease, first_versions: Iterable[Version]) -> None:
        self._release_values = release.values
        self._merged = release.values.merged
        lines = [
            line
            for _, body, cause, _ in first_versions
            if isinstance(cause, Printed)
            and cause.release is release
            and "Secret" in cause.manifest.text
            for path in leaf_paths(body)
            if is_secret_data(body, path)
            for line in cause.line_sources(path)
        ]
        self.are_known = all(line.complete for line in lines)
        """False if a Secret got values that cannot be traced. Any value may then be among them."""
        keys = {key for line in lines for key in line.values}
        self._keys = set(map(_shared_form, keys))
        leaves = (path for key in keys for path in leaf_paths(value_at(self._merged, key), key))
        values = (value_at(self._merged, path) for path in leaves)
        self._values = set(filter(_is_distinctive, values))

    def include(self, key: KeyPath, values: list[Any]) -> bool:
        """Say whether to hide a key, given each value that it has had."""
        shared = _shared_form(key)
        return (
            any(
                each[:depth] in self._keys
                for each in (key, shared)
                for depth in range(len(each) + 1)
            )
            or is_secret_data(self._merged, key)
            or self._release_values.comes_from_secret(key)
            # An anchor or an import can give a secret to a second key.
            or any(value in self._values for value in values if _is_distinctive(value))
            or (not self.are_known and any(type(value) in (str, int, float) for value in values))
        )


def _shared_form(key: KeyPath) -> KeyPath:
    """`db.global.password` is `global.password`."""
    return key[key.index("global") :] if "global" in key else key


def _is_distinctive(value: Any) -> bool:
    if isinstance(value, str):
        return bool(value)
    return type(value) in (int, float) and abs(value) >= _SHORTEST_SECRET_NUMBER
