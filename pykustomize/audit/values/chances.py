"""Other answers for a chart's random functions, its clock and `lookup`, and what they change."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import zip_longest
from typing import Any, ClassVar, Literal, NamedTuple

from pykustomize import yaml
from pykustomize.audit.values.draws import ReleaseDraws
from pykustomize.chance import Draws
from pykustomize.errors import BuildError
from pykustomize.helm import Rendering, Trace
from pykustomize.helm.finished import FinishedRelease, Path, PrintedObject, entries_in, objects_of
from pykustomize.kube.fields import is_scalar
from pykustomize.template import Map
from pykustomize.template.chance import Arguments, Chance, Draw

Cause = Literal["random", "now", "lookup"]

_MOST_DRAWS = 30
_FROM_THE_CLUSTER = "Y2x1c3Rlcg=="
"""Valid base64, since charts decode what they find in a Secret."""


class Change(NamedTuple):
    """The fields of an object that depend on a cause. With none, the object itself does."""

    cause: Cause
    name: str
    fields: list[Path]
    source: str
    """The template's file and line, for the first field."""


def changes_by_chance(release: FinishedRelease, draws: ReleaseDraws) -> Iterator[Change]:
    """Render again for each cause, with only its answers changed. A field is named only once."""
    called, named = set(map(_cause_of, draws.functions)), set[tuple[str, Path]]()
    for cause in sorted(called, reverse=True):
        try:
            other, trace = _render_varying(cause, release, draws)
        except BuildError:
            continue  # The chart cannot use our stand-in for an object of the cluster.
        for old, new in _pairs(release.rendering, other):
            first = next(filter(None, (old, new)))
            name = first.name
            paths = _differences(old.body, new.body) if old and new else [()]
            if paths := [path for path in paths if (name, path) not in named]:
                named.update((name, path) for path in paths)
                source = _source(new, old, paths[0], trace) if new else first.manifest.template
                yield Change(cause, name, [path for path in paths if path], source)


def _cause_of(function: str) -> Cause:
    return "now" if function == "now" else "lookup" if function == "lookup" else "random"


def _render_varying(
    cause: Cause, release: FinishedRelease, draws: Draws
) -> tuple[Rendering, Trace]:
    later = draws.others().chance_for(release.spec)

    def render(same: Draws) -> tuple[Rendering, Trace]:
        trace: Trace = {}
        chance = _varying(cause, same.chance_for(release.spec), later)
        return release.render_again(release.user_values, chance, trace), trace

    return draws.repeat_in(render)


def _varying(cause: Cause, same: Chance, later: Chance) -> Chance:
    def answer(template: str, function: str, arguments: Arguments, draw: Draw, by: str) -> Any:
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


def _pairs(
    old: Rendering, new: Rendering
) -> Iterator[tuple[PrintedObject | None, PrintedObject | None]]:
    """Pair objects by their order in each template, since even a name may be random."""
    groups: dict[str, tuple[list[PrintedObject], list[PrintedObject]]] = defaultdict(
        lambda: ([], [])
    )
    for side, rendering in enumerate((old, new)):
        for each in objects_of(rendering):
            groups[f"{each.manifest.name} {each.body.get('kind')}"][side].append(each)
    for olds, news in groups.values():
        for one, other in zip_longest(olds, news):
            if not (one and other and one.manifest.text == other.manifest.text):
                yield one, other


def _differences(old: Any, new: Any) -> list[Path]:
    one, other = (
        {path: yaml.text_at(value) for path, value in entries_in(body) if is_scalar(value)}
        for body in (old, new)
    )
    return [path for path in other | one if one.get(path) != other.get(path)]


def _source(new: PrintedObject, old: PrintedObject | None, path: Path, trace: Trace) -> str:
    """Of a field with many lines, take the first that changed."""
    before = set(old.manifest.text.split("\n")) if old else set()
    first = new.sources_of(path, trace, lambda line: line not in before)[0]
    return f"{first.file}:{first.line}"
