"""Other answers for a chart's random functions, its clock and `lookup`, and what they change."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any, ClassVar, Literal, NamedTuple

from pykustomize import yaml
from pykustomize.base.trees import KeyPath
from pykustomize.commands.check.values.draws import ReleaseDraws
from pykustomize.errors import BuildError
from pykustomize.go.template import Map
from pykustomize.go.template.chance import Chance, Draw, DrawArguments
from pykustomize.helm import Rendering, Trace
from pykustomize.helm.finished import FinishedRelease, PrintedObject, entries_in, objects_of
from pykustomize.helm.templates import LineSource
from pykustomize.history.chance import Draws
from pykustomize.kube.fields import is_scalar

Cause = Literal["random", "now", "lookup"]

_MOST_DRAWS = 30
_FROM_THE_CLUSTER = "Y2x1c3Rlcg=="
"""Valid base64, since charts decode what they find in a Secret."""


class ChanceEffect(NamedTuple):
    """The fields of an object that depend on a cause. The empty path is the object itself."""

    cause: Cause
    name: str
    fields: dict[KeyPath, LineSource]


class _Traced(NamedTuple):
    rendering: Rendering
    trace: Trace


def changes_by_chance(release: FinishedRelease, draws: ReleaseDraws) -> Iterator[ChanceEffect]:
    """Render again for each cause, with only its answers changed. A field is named only once."""
    if not draws.functions:
        return
    before, named = _render_varying(None, release, draws), set[tuple[str, KeyPath]]()
    for cause in sorted(set(map(_cause_of, draws.functions)), reverse=True):
        try:
            after = _render_varying(cause, release, draws)
        except BuildError:
            continue  # The chart cannot use our stand-in for an object of the cluster.
        for change in _changes(cause, before, after):
            if fields := {p: s for p, s in change.fields.items() if (change.name, p) not in named}:
                named.update((change.name, path) for path in fields)
                yield change._replace(fields=fields)


def _cause_of(function: str) -> Cause:
    return "now" if function == "now" else "lookup" if function == "lookup" else "random"


def _render_varying(cause: Cause | None, release: FinishedRelease, draws: Draws) -> _Traced:
    later = draws.others().chance_for(release.spec)

    def render(same: Draws) -> _Traced:
        trace: Trace = {}
        chance = _varying(cause, same.chance_for(release.spec), later)
        return _Traced(release.render_again(release.user_values, chance, trace), trace)

    return draws.repeat_in(render)


def _varying(cause: Cause | None, same: Chance, later: Chance) -> Chance:
    def answer(template: str, function: str, arguments: DrawArguments, draw: Draw, by: str) -> Any:
        if _cause_of(function) != cause:
            return same(template, function, arguments, draw, by)
        if cause == "now":
            return later(template, function, arguments, draw, by)
        if cause == "lookup":
            return _found_in_cluster(is_list=not arguments[-1])
        # A call such as `randInt 0 2` may well give the same again.
        before = same(template, function, arguments, lambda: None, by)
        return next((new for _ in range(_MOST_DRAWS) if (new := draw()) != before), before)

    return answer


class _Texts(Map):
    """A mapping that has text under every key."""

    go_type: ClassVar[str] = "map[string]interface {}"

    def __contains__(self, key: object) -> bool:
        return True

    def __missing__(self, key: str) -> Any:
        return _FROM_THE_CLUSTER

    def get(self, key: str, default: Any = None) -> Any:
        return self[key]


class _Fields(_Texts):
    """A mapping that has another such mapping under every key."""

    def __missing__(self, key: str) -> Any:
        return _Fields(self)


def _found_in_cluster(is_list: bool) -> dict[str, Any]:
    some = {"found": _FROM_THE_CLUSTER}
    metadata = _Texts(labels=_Texts(some), annotations=_Texts(some))
    found = _Fields(metadata=metadata, data=_Texts(some), spec=_Fields(some), status=_Fields(some))
    return {"items": [found]} if is_list else found


def _changes(cause: Cause, before: _Traced, after: _Traced) -> Iterator[ChanceEffect]:
    olds, news = _by_position(before.rendering), _by_position(after.rendering)
    for position, shown in (news | olds).items():
        old, new = olds.get(position), news.get(position)
        if not (old and new):
            source = shown.sources_of((), before.trace if old else after.trace, bool)[0]
            yield ChanceEffect(cause, shown.name, {(): source})
        elif old.manifest.text != new.manifest.text:
            fields = _not_in(old, new, after.trace) | _not_in(new, old, before.trace)
            yield ChanceEffect(cause, shown.name, fields)


def _by_position(rendering: Rendering) -> dict[tuple[str, str, int], PrintedObject]:
    """An object is known by its template, its kind and its turn, since its name may be random."""
    counts, objects = Counter[tuple[str, str]](), {}
    for each in objects_of(rendering):
        group = each.manifest.name, yaml.text_at(each.body, "kind")
        counts[group] += 1
        objects[(*group, counts[group])] = each
    return objects


def _not_in(
    other: PrintedObject, printed: PrintedObject, trace: Trace
) -> dict[KeyPath, LineSource]:
    """Return each field of `printed` that `other` does not have alike, and its first such line."""
    fields, lines = dict(entries_in(other.body)), set(other.manifest.text.split("\n"))
    return {
        path: printed.sources_of(path, trace, lambda line: line not in lines)[0]
        for path, value in entries_in(printed.body)
        if is_scalar(value) and value != fields.get(path)
    }
