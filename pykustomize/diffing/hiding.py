"""Hides a Secret's data in the objects of one root, wherever it was copied to."""

from __future__ import annotations

import base64
import binascii
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pykustomize.compare import ABSENT, FieldPath, Item, value_at
from pykustomize.diffing.builds import SideBuild
from pykustomize.explaining.paths import Found
from pykustomize.explaining.recorder import Recorder
from pykustomize.explaining.versions import Copy
from pykustomize.kube.fields import texts_in
from pykustomize.kube.resource import Resource
from pykustomize.masking import MASK, masked
from pykustomize.yaml import text_at

# A shorter text, such as `admin`, is too likely to stand elsewhere by chance.
_SHORTEST_COPY = 8


class Hider:
    def __init__(self, *sides: SideBuild) -> None:
        resources = [resource for side in sides for resource in side.built.resources]
        names = "\n".join(f"{each.id.name}.{each.id.namespace}" for each in resources)
        secrets = (text for each in resources if each.id.kind == "Secret" for text in _data(each))
        # A Secret often holds the name of a host or a database too, which is in plain view anyway.
        hidden = {text for text in secrets if len(text) >= _SHORTEST_COPY and text not in names}
        self._texts = sorted(hidden, key=len, reverse=True)

    def shown(self, body: Any, resource: Resource, recorder: Recorder) -> Any:
        """Return a copy of a resource's plain `body`, of the same shape, with MASK for secrets."""
        copy = self._without_copies(masked(body))
        versions = recorder.versions.get(resource, ())
        if any(isinstance(version.cause, Copy) for version in versions):
            for leaf in Found.root(recorder.fields(resource)).leaves():
                if leaf.field.holds_secret() and value_at(copy, leaf.indexes) is not ABSENT:
                    value_at(copy, leaf.indexes[:-1])[leaf.indexes[-1]] = MASK
        return copy

    def _without_copies(self, node: Any) -> Any:
        if type(node) is dict:
            return {key: self._without_copies(value) for key, value in node.items()}
        if type(node) is list:
            return [self._without_copies(item) for item in node]
        if isinstance(node, str):
            for text in self._texts:
                node = node.replace(text, MASK)
        return node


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


def _data(secret: Resource) -> Iterator[str]:
    """Yield each value of a Secret, as it is and in base64."""
    for text in texts_in(secret.body.get("stringData")).values():
        yield from (text.strip(), base64.b64encode(text.encode(errors="replace")).decode())
    for text in texts_in(secret.body.get("data")).values():
        yield text
        with suppress(binascii.Error, ValueError):
            yield base64.b64decode(text).decode().strip()
