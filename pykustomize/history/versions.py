"""The states that a resource goes through, and what caused each."""

from __future__ import annotations

import os
from functools import lru_cache
from operator import is_
from typing import Any, NamedTuple, Protocol

from pykustomize.base.places import Place
from pykustomize.base.trees import ABSENT, KeyPath
from pykustomize.history.results import Step
from pykustomize.kube.internal_annotations import KEYS as INTERNAL_KEYS
from pykustomize.kube.resource import Resource
from pykustomize.yaml import to_plain


class Cause(Protocol):
    """One step of a build, which can say where it set a field."""

    def step_for(self, change: Edit) -> Step:
        """Return the file, the line and what did it. The caller fills in the value."""


class Copy:
    """A cause that takes its value from another resource."""

    def copies_secret(self, change: Edit) -> bool:
        raise NotImplementedError


class Relaying(Copy):
    """Wraps an ordinary cause, such as a patch, whose value has a history of its own."""

    def __init__(self, cause: Cause) -> None:
        self.cause = cause

    def step_for(self, change: Edit) -> Step:
        return self.cause.step_for(change)


class Version(NamedTuple):
    """A resource as a step left it. `body` is ABSENT if the step took it out of the build."""

    resource: Resource
    body: Any
    cause: Cause
    time: int
    """Counts the steps of the build, so that the versions of two resources can be ordered."""


class Edit(NamedTuple):
    """What one step did to one field. `path` leads to it in `body`."""

    version: Version
    body: Any
    """The resource after the step or, if that removed the field, before it."""
    path: KeyPath
    old: Any
    new: Any


def step_at(place: Place | None, by: str) -> Step:
    """A place with no line is an option or a mapping in memory, and is no file to point at."""
    line = place and place.line
    return Step(relative(place.file), line, by) if place and line else Step(None, None, by)


def with_value(step: Step, value: Any) -> Step:
    return step._replace(removed=True) if value is ABSENT else step._replace(value=value)


def relative(file: str) -> str:
    """Messages show a file outside the working folder by its absolute path. Steps do not."""
    return _path_from(os.getcwd(), file) if os.path.isabs(file) else file


@lru_cache
def _path_from(folder: str, file: str) -> str:
    try:
        return os.path.relpath(file, folder).replace(os.sep, "/")
    except ValueError:  # on Windows, no path leads to another drive
        return file


def snapshot(resource: Resource, earlier: Any) -> Any:
    """Return a plain copy of a resource. It shares with `earlier` each part that is unchanged."""
    body = resource.body
    metadata = body.get("metadata")
    if type(metadata) is dict and "annotations" in metadata:
        # Show annotations as they are printed, or their turning into text would look like a step.
        texts = {k: text for k, text in resource.annotations.items() if k not in INTERNAL_KEYS}
        metadata = metadata | {"annotations": texts}
        if not texts:
            del metadata["annotations"]
        body = body | {"metadata": metadata}
    return _copy(body, earlier)


def _copy(node: Any, earlier: Any) -> Any:
    kind = type(node)
    if kind is dict and type(earlier) is dict:
        mapping, is_same = {}, len(node) == len(earlier)
        for key, value in node.items():
            old = mapping[key] = earlier.get(key, ABSENT)
            if not (isinstance(value, str) and value == old):
                mapping[key] = _copy(value, old)
                is_same = is_same and mapping[key] is old
        return earlier if is_same else mapping
    if kind is list and type(earlier) is list and len(node) == len(earlier):
        items = list(map(_copy, node, earlier))
        return earlier if all(map(is_, items, earlier)) else items
    plain = to_plain(node)
    return earlier if type(plain) is type(earlier) and plain == earlier else plain
