"""The states that a resource goes through, and what caused each."""

from __future__ import annotations

from collections.abc import Callable
from operator import is_
from typing import Any, NamedTuple, Protocol

from pykustomize.base.field_paths import spelled
from pykustomize.base.places import Place
from pykustomize.base.trees import ABSENT, KeyPath
from pykustomize.history.results import Step, ValueSource
from pykustomize.kube.internal_annotations import KEYS as INTERNAL_KEYS
from pykustomize.kube.resource import Resource
from pykustomize.yaml import to_plain


class BlamedValue(NamedTuple):
    """One of a release's values, and where it was set last."""

    key: KeyPath
    place: Place | None
    is_default: bool


class Blame(NamedTuple):
    """Where a step set a field, and what the step was."""

    place: Place | None
    by: str
    values: tuple[BlamedValue, ...] | None = None
    """For a template's line, the values that it printed."""

    def as_step(self, value: Any = None) -> Step:
        """`value` is the field's after the step, or ABSENT."""
        step = Step(*file_and_line(self.place), self.by)
        if self.values is not None:
            sources = (ValueSource(spelled(v.key), *file_and_line(v.place)) for v in self.values)
            step = step._replace(values=tuple(sources))
        return step._replace(removed=True) if value is ABSENT else step._replace(value=value)


def file_and_line(place: Place | None) -> tuple[str | None, int | None]:
    """A place with no line is an option or a mapping in memory, and is no file to point at."""
    line = place and place.line
    return (place.file, line) if place and line else (None, None)


class Cause(Protocol):
    """One step of a build, which can say where it set a field."""

    def blame(self, edit: Edit) -> Blame: ...


class Copy:
    """A cause that takes its value from another resource."""

    def copies_secret(self, edit: Edit) -> bool:
        raise NotImplementedError

    def public_lines(self, edit: Edit) -> Callable[[str], bool]:
        """Return the test for the lines of a new text, and their starts, that hold no secret."""
        return was_there(edit)


def was_there(edit: Edit) -> Callable[[str], bool]:
    """Return the test for a line, or the start of one, that a text had before an edit."""
    lines = {line.strip() for line in str(edit.old).split("\n")}
    return lambda text: text in lines or any(line.startswith(text) for line in lines)


class Relaying(Copy):
    """Wraps an ordinary cause, such as a patch, whose value has a history of its own."""

    def __init__(self, cause: Cause) -> None:
        self.cause = cause

    def blame(self, edit: Edit) -> Blame:
        return self.cause.blame(edit)


def own_cause(cause: Cause) -> Cause:
    return own_cause(cause.cause) if isinstance(cause, Relaying) else cause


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
