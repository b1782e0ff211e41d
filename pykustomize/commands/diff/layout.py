"""The changes as people read them, in lines that `text` and `markdown` each dress up."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Container, Iterable, Iterator
from itertools import groupby
from typing import Any, Literal, NamedTuple

from pykustomize import yaml
from pykustomize.base.wording import counted, few_of, harmless
from pykustomize.commands.diff.effects.summary import shown_once
from pykustomize.commands.diff.results import Change, Diff, FieldChange, VersionChange
from pykustomize.history.masking import MASK
from pykustomize.history.matching import Alignment

_MANY_OBJECTS = 3
_PLACES_SHOWN = 5
_KINDS = ("changed", "added", "removed", "moved")

Sign = Literal["+", "-", " ", "object", "place", "effect"]


class Line(NamedTuple):
    """`text` is free of line breaks and control characters."""

    sign: Sign
    text: str


class Section(NamedTuple):
    title: str
    lines: list[Line]


def headline(diff: Diff) -> str:
    kinds = Counter("moved" if c.moved_from else c.change for c in shown_once(diff.changes))
    counts = [f"{kinds[kind]:,} {kind}" for kind in _KINDS if kinds[kind]]
    roots = counted(len({change.folder for change in diff.changes}), "root")
    sentences = [f"{counted(kinds.total(), 'object')} in {roots}: {', '.join(counts)}."]
    if not diff.changes:
        sentences = ["No changes in what could be built." if diff.failures else "No changes."]
        if (diff.unread or diff.left_out) and not diff.failures:
            sentences = ["No changes in what was built."]
    if diff.ignored:
        sentences.append(f"Ignored: {counted(diff.ignored, 'change')}.")
    if diff.unread:
        sentences.append(f"Unread: {counted(len(diff.unread), 'file')}.")
    if diff.left_out:
        count = counted(len(diff.left_out), "followed object")
        sentences.append(f"Left out: {count}.")
    if diff.failures:
        sentences.append(f"Failed: {counted(len({f.folder for f in diff.failures}), 'root')}.")
    return " ".join(sentences)


def version_lines(diff: Diff) -> list[str]:
    return [
        harmless(f"{noun} {_version_text(each)}")
        for noun, changes in (("chart", diff.charts), ("image", diff.images))
        for each in changes
    ]


def unread_lines(diff: Diff) -> list[str]:
    lines = [f"{file} changed, but no build reads it" for file in diff.unread]
    if diff.left_out:
        lines.append(f"not compared: what comes from {few_of(diff.left_out, 20)}")
    return list(map(harmless, lines))


def _version_text(change: VersionChange) -> str:
    if change.old and change.new:
        return f"{change.old} -> {change.new}"
    return f"{change.new} (added)" if change.new else f"{change.old} (removed)"


def sections(changes: list[Change]) -> Iterator[Section]:
    """Yield the changes that many objects share, and then the others by root."""
    sharers: dict[str, list[tuple[Change, FieldChange]]] = {}
    changes = [
        each._replace(change="changed", fields=each.moved_from.fields) if each.moved_from else each
        for each in shown_once(changes)
    ]
    for change in changes:
        for field in change.fields:
            sharers.setdefault(_identity(field), []).append((change, field))
    shared = {key: each for key, each in sharers.items() if key and len(each) >= _MANY_OBJECTS}
    if shared:
        yield Section("In many objects", list(_shared_lines(shared.values())))
    for title, group in groupby(changes, _title):
        lines = [line for change in group for line in _object_lines(change, shared)]
        if lines:
            yield Section(harmless(title), lines)


def _title(change: Change) -> str:
    return f"{change.folder}, from {change.owner}" if change.owner else change.folder


def _identity(field: FieldChange) -> str:
    """Return a key that equal changes share. It is empty for a whole object or a hidden value."""
    identity = repr((field.field, field.change, field.old, field.new))
    return identity if field.field and MASK not in identity else ""


def _shared_lines(shared: Iterable[list[tuple[Change, FieldChange]]]) -> Iterator[Line]:
    """Changes that are in just the same objects come together, with one list of those."""
    by_objects: dict[tuple[tuple[str, str], ...], list[list[FieldChange]]] = {}
    for sharers in shared:
        objects = tuple((_title(change), change.object) for change, _ in sharers)
        by_objects.setdefault(objects, []).append([field for _, field in sharers])
    for objects, each_change in by_objects.items():
        yield Line("object", counted(len(objects), "object"))
        for title, group in groupby(objects, lambda each: each[0]):
            yield Line(" ", harmless(f"in {title}: {', '.join(name for _, name in group)}"))
        for fields in each_change:
            places = list(dict.fromkeys(filter(None, map(_place, fields))))
            yield from _field_lines(fields[0], few_of(places, _PLACES_SHOWN))


def _object_lines(change: Change, shared: Container[str]) -> Iterator[Line]:
    effects = [
        Line("effect", harmless(f"{each.effect}: {each.message}"))
        for each in change.effects
        if each.effect not in ("moved", "restarts")
    ]
    if change.change != "changed":
        (whole,) = change.fields
        yield Line("object", harmless(f"{change.object} ({change.change})"))
        yield from effects
        if whole.file:
            yield Line("place", harmless(_place(whole)))
        yield from _value_lines("+", whole.new) if whole.new else ()
        return
    fields = [field for field in change.fields if _identity(field) not in shared]
    if fields or effects or change.moved_from:
        yield Line("object", harmless(change.object + _origin(change)))
        yield from effects
        for field in fields:
            yield from _field_lines(field, _place(field))


def _origin(change: Change) -> str:
    if not (move := change.moved_from):
        return ""
    folder = "" if move.owner and move.folder == change.folder else move.folder
    return f" (moved from {', '.join(filter(None, (folder, move.owner)))})"


def _place(field: FieldChange) -> str:
    return f"{field.file}:{field.line}" if field.file and field.line else field.file or ""


def _field_lines(field: FieldChange, place: str) -> Iterator[Line]:
    path = f"{field.field} (reordered)" if field.change == "reordered" else field.field
    yield Line("place", harmless(f"{path}  # {place}" if place else path))
    if _is_file(field.old, field.new):
        yield from _line_diff(field.old, field.new)
        return
    if field.change != "added":
        yield from _value_lines("-", field.old)
    if field.change != "removed":
        yield from _value_lines("+", field.new)


def _is_file(old: Any, new: Any) -> bool:
    return isinstance(old, str) and isinstance(new, str) and "\n" in old + new and old != new


def _line_diff(old: str, new: str) -> Iterator[Line]:
    before, after = (text.removesuffix("\n").split("\n") for text in (old, new))
    if old.endswith("\n") != new.endswith("\n"):
        (after if old.endswith("\n") else before).append("(no line break at the end)")
    for hunk in Alignment(before, after).get_grouped_opcodes():
        first, last = hunk[0], hunk[-1]
        yield Line(" ", f"@@ -{_span(first[1], last[2])} +{_span(first[3], last[4])} @@")
        for tag, old_start, old_end, new_start, new_end in hunk:
            sign: Sign = " " if tag == "equal" else "-"
            yield from (Line(sign, harmless(line)) for line in before[old_start:old_end])
            if tag != "equal":
                yield from (Line("+", harmless(line)) for line in after[new_start:new_end])


def _span(start: int, end: int) -> str:
    """Spell the lines of a hunk as a unified diff does."""
    count = end - start
    return str(end) if count == 1 else f"{start + 1 if count else start},{count}"


def _value_lines(sign: Sign, value: Any) -> Iterator[Line]:
    if isinstance(value, str):
        is_bare = "\n" in value or value == MASK or yaml.write(value) == f"{value}\n"
        text = value if is_bare else json.dumps(value, ensure_ascii=False)
    else:
        text = yaml.write(value)
    return (Line(sign, harmless(line)) for line in text.removesuffix("\n").split("\n"))
