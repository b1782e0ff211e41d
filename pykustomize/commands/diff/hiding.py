"""Hides a Secret's data in the objects of one root, wherever it was copied to."""

from __future__ import annotations

from typing import Any

from pykustomize.base.trees import ABSENT, map_texts, value_at
from pykustomize.commands.diff.builds import SideBuild
from pykustomize.history.compare import FieldPath, Item
from pykustomize.history.masking import MASK, SecretTexts, masked
from pykustomize.history.paths import Found
from pykustomize.history.recorder import Recorder
from pykustomize.history.versions import Copy
from pykustomize.kube.resource import Resource
from pykustomize.yaml import text_at


class Hider:
    def __init__(self, *sides: SideBuild) -> None:
        self._secrets = SecretTexts(each for side in sides for each in side.built.resources)

    def shown(self, body: Any, resource: Resource, recorder: Recorder) -> Any:
        """Return a copy of a resource's plain `body`, of the same shape, with MASK for secrets."""
        copy = map_texts(masked(body), self._secrets.hidden_in)
        versions = recorder.versions.get(resource, ())
        if any(isinstance(version.cause, Copy) for version in versions):
            for leaf in Found.root(recorder.fields(resource)).leaves():
                if leaf.field.holds_secret() and value_at(copy, leaf.indexes) is not ABSENT:
                    value_at(copy, leaf.indexes[:-1])[leaf.indexes[-1]] = MASK
        return copy


def shown_path(path: FieldPath, old: Any, new: Any) -> str:
    """Spell a path, given the objects as shown. An item named by a secret is a number."""
    steps = list(path)
    for depth, step in enumerate(path):
        if isinstance(step, Item):
            above = FieldPath(path[:depth])
            if not _is_in_view(step.condition, value_at(old, above.old), value_at(new, above.new)):
                steps[depth] = step._replace(condition="")
    return str(FieldPath(steps))


def shown_names(names: list[str], items: Any) -> list[str]:
    """Return the names of a list's items, given the list as it is shown."""
    return [name if name.isdigit() or _is_in_view(name, items) else MASK for name in names]


def _is_in_view(condition: str, *lists: Any) -> bool:
    key, _, text = condition[1:-1].partition("=")
    return any(text_at(item, key) == text for items in lists for item in items)
