"""Finds the object or the release that a user names."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pykustomize.base.trees import ABSENT
from pykustomize.base.wording import few_of, nearest
from pykustomize.errors import InputError, ResourceError
from pykustomize.history.paths import nearest_names
from pykustomize.history.recorder import Recorder
from pykustomize.kube.resource import DEFAULT_NAMESPACE, Resource, ResourceId

if TYPE_CHECKING:
    from pykustomize.history.charts import TracedRelease

_LISTED_TIES = 10


class ObjectName:
    """`[NAMESPACE/]KIND[.GROUP]/NAME`, with the kind in any letter case."""

    def __init__(self, text: str) -> None:
        parts = text.split("/")
        if len(parts) not in (2, 3) or not all(parts):
            raise InputError(f'"{text}" must have the form KIND/NAME or NAMESPACE/KIND/NAME')
        self.text = text
        self._namespace, kind, self._name = ["", *parts][-3:]
        self._kind, _, self._group = kind.lower().partition(".")

    def find(self, built: list[Resource], recorder: Recorder) -> Resource:
        """A final name beats an earlier one, and both beat that of an object that was removed."""
        gone = filter(recorder.is_gone, recorder.versions)
        matches = (
            [each for each in built if self._fits([each.id])]
            or [each for each in built if self._fits(_all_ids(each, recorder))]
            or [each for each in gone if self._fits(_all_ids(each, recorder))]
        )
        if self._namespace:
            matches = [each for each in matches if self._is_in_namespace(each.id)] or matches
        if not matches:
            raise ResourceError(f"there is no {self.text}; {self._nearest(built)}")
        ids = list(dict.fromkeys(each.id for each in matches))
        if len(ids) > 1:
            needs_group = len({_spelled(id_) for id_ in ids}) < len(ids)
            raise _tie(self.text, [_spelled(id_, needs_group) for id_ in ids])
        return matches[0]

    def _fits(self, ids: list[ResourceId]) -> bool:
        return any(
            (id_.name, id_.kind.lower()) == (self._name, self._kind)
            and self._group in ("", id_.group)
            for id_ in ids
        ) and any(map(self._is_in_namespace, ids))

    def _is_in_namespace(self, id_: ResourceId) -> bool:
        return self._namespace in ("", id_.namespace or DEFAULT_NAMESPACE)

    def _nearest(self, built: list[Resource]) -> str:
        names = {f"{each.id.kind}/{each.id.name}": each.id for each in built}
        meant = nearest(f"{self._kind}/{self._name}", names, most=3)
        return nearest_names(_spelled(names[name]) for name in meant) or "the build is empty"


def _all_ids(resource: Resource, recorder: Recorder) -> list[ResourceId]:
    bodies = (version.body for version in recorder.versions.get(resource, ()))
    return [resource.id, *(ResourceId.of(body) for body in bodies if body is not ABSENT)]


def _spelled(id_: ResourceId, with_group: bool = False) -> str:
    kind = f"{id_.kind}.{id_.group}" if with_group and id_.group else id_.kind
    return "/".join(filter(None, (id_.namespace, kind, id_.name)))


def find_release(text: str, releases: list[TracedRelease]) -> TracedRelease:
    """Find `[NAMESPACE/]RELEASE`. Where no release has the name, a chart's will do."""
    namespace, _, name = text.rpartition("/")
    within = [each for each in releases if namespace in ("", _namespace_of(each))]
    matches = [each for each in within if each.name == name] or [
        each for each in within if each.chart.name == name
    ]
    if not matches:
        names = {_full_name(each) if namespace else each.name for each in releases}
        meant = nearest_names(nearest(text, names, most=3)) or "the build has no charts"
        raise ResourceError(f"there is no release {text}; {meant}")
    places = {f"{_full_name(each)} (from {each.spec.place})": each for each in matches}
    if len(places) > 1:
        raise _tie(text, list(places))
    return matches[-1]


def _namespace_of(release: TracedRelease) -> str:
    return release.spec.options.namespace or DEFAULT_NAMESPACE


def _full_name(release: TracedRelease) -> str:
    return f"{_namespace_of(release)}/{release.name}"


def _tie(text: str, names: list[str]) -> ResourceError:
    return ResourceError(f"{text} could mean {few_of(names, _LISTED_TIES)}; name one")
