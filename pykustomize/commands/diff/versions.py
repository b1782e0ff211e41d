"""The images and the charts that the summary lists."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from operator import attrgetter
from typing import Any

from pykustomize.commands.diff.results import Change, VersionChange
from pykustomize.history.masking import MASK
from pykustomize.history.matching import paired
from pykustomize.kustomize.context import RenderedRelease
from pykustomize.kustomize.transformers.images import split_image

_KEYS_OF_RELEASES = [
    attrgetter(*names)
    for names in (("chart", "name", "namespace"), ("chart", "name"), ("chart",), ("name",))
]


def summed_up(changes: Iterable[VersionChange]) -> list[VersionChange]:
    """List each once. What only moved, or came as the new form of another, did not come or go."""
    distinct = dict.fromkeys(changes)
    replaced = {old for old, new in distinct if old and new}
    replacing = {new for old, new in distinct if old and new}
    came = {new for old, new in distinct if not old}
    went = {old for old, new in distinct if not new}
    told = {
        *(VersionChange(None, each) for each in replacing | went),
        *(VersionChange(each, None) for each in replaced | came),
    }
    return [each for each in distinct if each not in told]


def changed_charts(
    old: Sequence[RenderedRelease], new: Sequence[RenderedRelease]
) -> Iterator[VersionChange]:
    for releases in paired(old, new, _KEYS_OF_RELEASES):
        before, after = (each and f"{each.chart} {each.version}" for each in releases)
        if before != after:
            yield VersionChange(before, after)


def changed_images(change: Change) -> Iterator[VersionChange]:
    olds, news = list[str](), list[str]()
    for field in change.fields:
        key = field.field.rpartition(".")[2]
        old, new = list(_images(field.old, key)), list(_images(field.new, key))
        if len(old) == len(new) == 1 and old != new:
            yield VersionChange(*old, *new)
        else:
            olds += old
            news += new
    for before, after in paired(olds, news, [str, lambda image: split_image(image)[0]]):
        if before != after:
            yield VersionChange(before, after)


def _images(node: Any, key: str) -> Iterator[str]:
    if type(node) is dict:
        for name, value in node.items():
            yield from _images(value, name)
    elif type(node) is list:
        for item in node:
            yield from _images(item, "")
    elif key == "image" and isinstance(node, str) and node not in ("", MASK) and "\n" not in node:
        yield node
