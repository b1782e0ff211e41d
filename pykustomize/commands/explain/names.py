"""Finds the object or the release that a user names."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

from pykustomize.base.wording import few_of, nearest
from pykustomize.errors import InputError, ResourceError
from pykustomize.history.paths import nearest_names
from pykustomize.history.recorder import Recorder
from pykustomize.kube.resource import DEFAULT_NAMESPACE, Resource, ResourceId

if TYPE_CHECKING:
    from pykustomize.history.charts import TracedRelease

_LISTED_TIES = 10
_AS_PRINTED = r"(?P<kind>[^\s/]+) (?:(?P<namespace>[^/]+)/)?(?P<name>.+)"
_WITH_SLASHES = r"(?:(?P<namespace>[^/]+)/)?(?P<kind>[^/]+)/(?P<name>[^/]+)"


class ObjectName(NamedTuple):
    """What a user says of an object. The kind is in any letter case, and the rest may be empty."""

    text: str
    kind: str
    group: str
    namespace: str
    name: str

    @classmethod
    def of(cls, given: str | Mapping[str, Any]) -> ObjectName:
        """Read a resource, a name as it is printed, or one with no space, for a shell."""
        if isinstance(given, Mapping):
            id_ = ResourceId.of(dict(given))
            return cls(str(id_), id_.kind, id_.group, id_.namespace, id_.name)
        match = re.fullmatch(_AS_PRINTED, given) or re.fullmatch(_WITH_SLASHES, given)
        if match is None:
            forms = '"KIND NAMESPACE/NAME", KIND/NAME or NAMESPACE/KIND/NAME'
            raise InputError(f'"{given}" must have the form {forms}')
        kind, _, group = match["kind"].partition(".")
        return cls(given, kind, group.lower(), match["namespace"] or "", match["name"])

    def find(self, built: list[Resource], recorder: Recorder) -> Resource | None:
        """A final name beats an earlier one, and both beat that of an object that was removed."""
        gone = filter(recorder.is_gone, recorder.versions)
        matches = (
            [each for each in built if self._fits([each.id]) and str(each.id) == self.text]
            or [each for each in built if self._fits([each.id])]
            or [each for each in built if self._fits(recorder.identities(each))]
            or [each for each in gone if self._fits(recorder.identities(each))]
        )
        if self.namespace:
            matches = [each for each in matches if self._is_in_namespace(each.id)] or matches
        if not matches:
            return None
        ids = list(dict.fromkeys(each.id for each in matches))
        if len(ids) > 1:
            if len(set(map(str, ids))) < len(ids):
                ids = [id_._replace(kind=f"{id_.kind}.{id_.group}".rstrip(".")) for id_ in ids]
            raise _tie(self.text, list(map(str, ids)))
        return matches[0]

    def _fits(self, ids: list[ResourceId]) -> bool:
        return any(
            (id_.name, id_.kind.lower()) == (self.name, self.kind.lower())
            and self.group in ("", id_.group)
            for id_ in ids
        ) and any(map(self._is_in_namespace, ids))

    def _is_in_namespace(self, id_: ResourceId) -> bool:
        return self.namespace in ("", id_.namespace or DEFAULT_NAMESPACE)

    def nearest_in(self, built: list[Resource], shown: Callable[[Resource], str]) -> str:
        names = {f"{each.id.kind}/{each.id.name}": each for each in built}
        meant = nearest(f"{self.kind}/{self.name}", names, most=3)
        return nearest_names(shown(names[name]) for name in meant) or "the build is empty"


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
