"""Hides a Secret's data in the objects of one root, wherever it was copied to."""

from __future__ import annotations

import base64
import binascii
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from pykustomize.compare import value_at
from pykustomize.diffing.builds import SideBuild
from pykustomize.explaining.copies import Expanded, Replaced
from pykustomize.explaining.paths import Found
from pykustomize.explaining.recorder import Recorder
from pykustomize.kube.fields import texts_in
from pykustomize.kube.resource import Resource
from pykustomize.masking import MASK, masked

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
        if any(isinstance(version.cause, Replaced | Expanded) for version in versions):
            for leaf in Found.root(recorder.fields(resource)).leaves():
                *above, last = leaf.indexes
                if leaf.field.holds_secret() and value_at(copy, leaf.indexes) == leaf.field.value:
                    value_at(copy, tuple(above))[last] = MASK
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


def _data(secret: Resource) -> Iterator[str]:
    """Yield each value of a Secret, as it is and in base64."""
    for text in texts_in(secret.body.get("stringData")).values():
        yield from (text.strip(), base64.b64encode(text.encode(errors="replace")).decode())
    for text in texts_in(secret.body.get("data")).values():
        yield text
        with suppress(binascii.Error, ValueError):
            yield base64.b64decode(text).decode().strip()
