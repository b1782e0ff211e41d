"""Writes the objects of many roots. Most come unchanged from a base, so each is written once."""

from __future__ import annotations

from typing import Any

from pykustomize import yaml
from pykustomize.base.lazy import lazy
from pykustomize.kube.resource import ResourceId

_KEPT_CHARACTERS = 8_000_000
_KEPT_FOR_ONE_ID = 4


class _Written:
    def __init__(self, body: Any, text: str) -> None:
        self.body = body
        self.text = text

    @lazy
    def _spelling(self) -> int:
        return hash(repr(self.body))

    def is_of(self, body: Any) -> bool:
        """`==` is quick to say no, but it takes `true` for `1`, which `repr` tells apart."""
        return bool(body == self.body) and hash(repr(body)) == self._spelling


class RememberingWriter(yaml.Writer):
    """It keeps the objects that it is given, so they must not be changed afterwards."""

    def __init__(self) -> None:
        super().__init__()
        self._kept: dict[ResourceId, list[_Written]] = {}
        self._kept_characters = 0

    def write(self, tree: Any) -> str:
        id_ = ResourceId.of(tree)
        namesakes = self._kept.get(id_, [])
        for written in namesakes:
            if written.is_of(tree):
                return written.text
        text = super().write(tree)
        self._kept[id_] = [_Written(tree, text), *namesakes][:_KEPT_FOR_ONE_ID]
        self._kept_characters += len(text)
        if self._kept_characters > _KEPT_CHARACTERS:
            self._kept, self._kept_characters = {}, 0
        return text


# One for each process. The roots of a repository also repeat their keys and words.
ROOTS_WRITER = RememberingWriter()
